//! Colours, and the ways that men move.

use std::{fmt, ops::Not};

use crate::{
    Offset,
    error::{Result, excerpt, refuse},
};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// The side whose pawns move up the ranks.
    White,
    /// The side whose pawns move down the ranks.
    Black,
}

impl Colour {
    /// White, then Black.
    pub const BOTH: [Colour; 2] = [Colour::White, Colour::Black];

    /// 0 for White and 1 for Black.
    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }

    /// The change of rank when a pawn steps.
    pub fn forward(self) -> isize {
        if self == Colour::White { 1 } else { -1 }
    }

    /// `white` or `black`.
    pub fn name(self) -> &'static str {
        ["white", "black"][self.index()]
    }
}

impl Not for Colour {
    type Output = Colour;
    #[inline(always)]
    fn not(self) -> Colour {
        Colour::BOTH[1 - self.index()]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["White", "Black"][self.index()])
    }
}

/// A man of one colour, known by its capital letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Whose it is.
    pub colour: Colour,
    /// Its capital letter.
    pub letter: char,
}

impl Piece {
    /// Whether it is a king.
    #[inline]
    pub fn is_king(self) -> bool {
        self.letter == 'K'
    }

    /// Whether it is a pawn.
    #[inline]
    pub fn is_pawn(self) -> bool {
        self.letter == 'P'
    }

    /// The same man in the other colour.
    pub fn swapped(self) -> Piece {
        Piece { colour: !self.colour, ..self }
    }

    /// Its letter in a FEN: a capital for White.
    pub fn symbol(self) -> char {
        if self.colour == Colour::White { self.letter } else { self.letter.to_ascii_lowercase() }
    }

    /// Orders White's men before Black's, and each side's as ending names do.
    pub(crate) fn order(self) -> (Colour, usize, char) {
        let place = match self.letter {
            'K' => 0,
            'M' => 1,
            'Q' => 2,
            'C' => 3,
            'A' => 4,
            'R' => 5,
            'B' => 6,
            'N' => 7,
            _ => 8 + usize::from(self.is_pawn()),
        };
        (self.colour, place, self.letter)
    }
}

/// A kind of man: a union of leapers and riders, each the same in all eight directions.
/// A pawn has neither, and its moves belong to the [`Variant`](crate::Variant).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Man {
    name: String,
    leaps: Vec<Offset>,
    rides: Vec<Offset>,
}

const ATOMS: [(char, Offset); 9] = [
    ('W', (1, 0)),
    ('F', (1, 1)),
    ('D', (2, 0)),
    ('N', (2, 1)),
    ('A', (2, 2)),
    ('H', (3, 0)),
    ('C', (3, 1)),
    ('Z', (3, 2)),
    ('G', (3, 3)),
];

impl Man {
    /// Reads Betza notation: the atoms `W F D N A H C Z G` (with `L` for `C` and `J` for `Z`), the
    /// compounds `K R B Q`, and `(x,y)` for any leaper. A doubled atom, or one followed by `0`, rides.
    /// Leapers may also be listed as bare pairs: `1,2+0,3`.
    pub fn from_betza(name: &str, betza: &str) -> Result<Man> {
        let mut man = Man::pawn();
        man.name = name.to_owned();
        let mut rest = betza.trim();
        while !rest.is_empty() {
            let (atoms, mut rides, length) = first_atom(rest, betza)?;
            let (token, after) = rest.split_at(length);
            rest = after;
            if let Some(after) = rest.strip_prefix(token).or_else(|| rest.strip_prefix('0')) {
                (rest, rides) = (after, true);
            } else if rest.starts_with(|c: char| c.is_ascii_digit()) {
                refuse!("Betza ranges, as in `{}`, are not supported", excerpt(betza));
            }
            if rides { &mut man.rides } else { &mut man.leaps }.extend(atoms);
            rest = rest.trim_start_matches(['+', ' ', ';']);
        }
        man.rides.sort_unstable();
        man.leaps.retain(|leap| man.rides.binary_search(leap).is_err());
        (man.leaps, man.rides) = (images(&man.leaps), images(&man.rides));
        if man.leaps.is_empty() && man.rides.is_empty() {
            refuse!("a man needs a move, such as WF");
        }
        Ok(man)
    }

    pub(crate) fn pawn() -> Man {
        Man { name: "pawn".into(), leaps: vec![], rides: vec![] }
    }

    /// Its name in lower case, such as `bishop`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every displacement that it makes once.
    pub fn leaps(&self) -> Vec<Offset> {
        self.leaps.clone()
    }

    /// Every displacement that it repeats until blocked.
    pub fn rides(&self) -> Vec<Offset> {
        self.rides.clone()
    }

    /// Whether it makes a displacement, given a test of the displacements that it would pass over.
    pub(crate) fn reaches(&self, (x, y): Offset, is_empty: impl Fn(Offset) -> bool) -> bool {
        let rides = |&(across, up): &Offset| {
            let steps = if across == 0 { y / up } else { x / across };
            steps > 0
                && (steps * across, steps * up) == (x, y)
                && (1..steps).all(|step| is_empty((step * across, step * up)))
        };
        self.leaps.contains(&(x, y)) || self.rides.iter().any(rides)
    }

    /// Its moves in a normal form, so that men who move alike read alike.
    pub fn betza(&self) -> String {
        let atom = |offset: &Offset| match ATOMS.iter().find(|atom| atom.1 == *offset) {
            Some(atom) => atom.0.to_string(),
            None => format!("({},{})", offset.0, offset.1),
        };
        let basic = |&&(x, y): &&Offset| x >= y && y >= 0;
        let rides = self.rides.iter().filter(basic).map(|ride| atom(ride).repeat(2));
        self.leaps.iter().filter(basic).map(atom).chain(rides).collect()
    }
}

/// The leaps that the start of `text` stands for, whether they ride, and the token's length.
fn first_atom(text: &str, whole: &str) -> Result<(Vec<Offset>, bool, usize)> {
    let first = text.chars().next().unwrap_or(' ');
    let letter = match first {
        'L' => 'C',
        'J' => 'Z',
        other => other,
    };
    if let Some(atom) = ATOMS.iter().find(|atom| atom.0 == letter) {
        return Ok((vec![atom.1], false, 1));
    }
    let (wazir, ferz) = (ATOMS[0].1, ATOMS[1].1);
    let length = match first {
        'K' => return Ok((vec![wazir, ferz], false, 1)),
        'Q' => return Ok((vec![wazir, ferz], true, 1)),
        'R' => return Ok((vec![wazir], true, 1)),
        'B' => return Ok((vec![ferz], true, 1)),
        '(' => text.find(')').map_or(text.len(), |close| close + 1),
        '0'..='9' => text.find(['+', ' ', ';']).unwrap_or(text.len()),
        other => {
            let meaning = match other {
                'm' | 'c' => "the move-only or capture-only modifier",
                'f' | 'b' | 'l' | 'r' | 's' | 'v' | 'h' => "the direction modifier",
                'p' | 'g' | 'j' => "the hopper modifier",
                'n' => "the lame-leaper modifier",
                'z' | 'q' | 'o' => "the bent or cylinder modifier",
                _ => "the symbol",
            };
            refuse!(
                "{meaning} `{}` in `{}` is not supported; use the atoms W F D N A H C Z G, K R B Q, or (x,y)",
                other.escape_default(),
                excerpt(whole)
            )
        }
    };
    let pair = text[..length].trim_matches(['(', ')']).split_once(',');
    match pair.map(|(x, y)| (x.trim().parse::<u8>(), y.trim().parse::<u8>())) {
        Some((Ok(x), Ok(y))) if x.max(y) > 0 => Ok((vec![(x.max(y).into(), x.min(y).into())], false, length)),
        _ => refuse!("`{}` is not a leap; write two distances, as in (1,2)", excerpt(&text[..length])),
    }
}

fn images(atoms: &[Offset]) -> Vec<Offset> {
    let mut all: Vec<Offset> = atoms
        .iter()
        .flat_map(|&(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y), (y, x), (-y, x), (y, -x), (-y, -x)])
        .collect();
    all.sort_unstable();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_man_have_one_normal_form() {
        for (text, normal) in [
            ("K", "WF"),
            ("FW", "WF"),
            ("RW", "WW"),
            ("N0", "NN"),
            ("1,2+0,3", "NH"),
            ("(1,4)(1,4)L", "C(4,1)(4,1)"),
            ("BN", "NFF"),
        ] {
            assert_eq!(Man::from_betza("x", text).unwrap().betza(), normal, "{text}");
        }
    }

    #[test]
    fn unsupported_betza_is_refused_by_name() {
        for (text, cause) in
            [("fW", "direction"), ("pR", "hopper"), ("R4", "range"), ("(0,0)", "leap"), ("", "needs a move")]
        {
            let message = Man::from_betza("x", text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
