//! Endings: the men of both sides, without squares.
//!
//! Names are read leniently: `KBBvKN`, `kbbkn`, `KBB-KN`, `KQ vs KR`, `K+R v K`, the men in any order
//! after their king, and the GBR code, as in `0023` or `0400.10`.

use std::{fmt, sync::Arc};

use super::{Colour, Man, Piece, Variant};
use crate::{
    Board, Symmetry,
    error::{Result, excerpt, refuse},
};

/// The most men in an ending, kings included.
pub const MAX_MEN: usize = 6;
/// The slot of White's king in [`Ending::men`].
pub const WHITE_KING: usize = 0;
/// The slot of Black's king in [`Ending::men`].
pub const BLACK_KING: usize = 1;

/// The men of both sides, under a variant's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    variant: Arc<Variant>,
    men: Vec<Piece>,
}

impl Ending {
    /// The ending with these men, in any order.
    pub fn new(variant: Arc<Variant>, men: impl IntoIterator<Item = Piece>) -> Result<Ending> {
        let mut men: Vec<Piece> = men.into_iter().collect();
        men.sort_by_key(|piece| (!piece.is_king(), piece.order()));
        if let Some(piece) = men.iter().find(|piece| variant.man(piece.letter).is_none()) {
            let letter = piece.letter.escape_default();
            refuse!("no man has the letter {letter}; use K Q R B N P A C M, or declare one with --man");
        }
        if !men.iter().filter(|piece| piece.is_king()).map(|king| king.colour).eq(Colour::BOTH) {
            refuse!("each side needs exactly one king");
        }
        if men.len() > MAX_MEN {
            refuse!("tables hold up to {MAX_MEN} men, not {}", men.len());
        }
        Ok(Ending { variant, men })
    }

    /// Reads an ending's name. White's men come first.
    pub fn parse(variant: &Arc<Variant>, name: &str) -> Result<Ending> {
        let problem = |cause: &dyn fmt::Display| {
            crate::Error::Input(format!("`{}` is not an ending such as KRvK: {cause}", excerpt(name)))
        };
        let letters = gbr_letters(name.trim()).unwrap_or_else(|| {
            let name = name.to_uppercase().replace("VS.", "V").replace("VSK", "VK").replace("VS ", "V");
            name.replace(|c: char| c.is_whitespace() || c == '+', "")
        });
        let separators = ['V', '-', '–', '_', ':', '/'];
        let (white, black) = match letters.split_once(separators) {
            Some(sides) => sides,
            None => letters.split_at(letters.rfind('K').unwrap_or(0)),
        };
        let side = |letters: &str, colour| letters.chars().map(|letter| Piece { colour, letter }).collect::<Vec<_>>();
        Ending::new(variant.clone(), [side(white, Colour::White), side(black, Colour::Black)].concat())
            .map_err(|cause| problem(&cause))
    }

    /// The rules.
    #[inline]
    pub fn variant(&self) -> &Arc<Variant> {
        &self.variant
    }

    /// The board.
    #[inline]
    pub fn board(&self) -> Board {
        self.variant.board()
    }

    /// White's king, Black's king, then the other men in the name's order. A man's place is its *slot*.
    #[inline]
    pub fn men(&self) -> &[Piece] {
        &self.men
    }

    /// How the man in a slot moves.
    pub fn man(&self, slot: usize) -> &Man {
        self.variant.man(self.men[slot].letter).expect("checked by Ending::new")
    }

    /// A slot's name, such as `white_king` or `white_bishop_1`. Only like men are numbered.
    pub fn slot_name(&self, slot: usize) -> String {
        let piece = self.men[slot];
        let name = format!("{}_{}", piece.colour.name(), self.man(slot).name());
        let like = |men: &[Piece]| men.iter().filter(|&&other| other == piece).count();
        if like(&self.men) == 1 { name } else { format!("{name}_{}", like(&self.men[..=slot])) }
    }

    /// Whether either side has a pawn.
    pub fn has_pawns(&self) -> bool {
        self.men.iter().any(|piece| piece.is_pawn())
    }

    /// The symmetries that keep this ending's rules.
    pub fn group(&self) -> &'static [Symmetry] {
        Symmetry::group(self.board(), self.has_pawns())
    }

    /// The same ending with the colours exchanged.
    pub fn swapped(&self) -> Ending {
        self.with_men(self.men.iter().map(|piece| piece.swapped()))
    }

    pub(crate) fn with_men(&self, men: impl IntoIterator<Item = Piece>) -> Ending {
        Ending::new(self.variant.clone(), men).expect("kings and known men")
    }

    /// Whether the table is stored with these colours: White has more men, or the greater ones.
    pub fn is_stored(&self) -> bool {
        let side = |colour| {
            let men: Vec<_> = self.side(colour).map(|piece| (piece.order().1, piece.letter)).collect();
            (std::cmp::Reverse(men.len()), men)
        };
        side(Colour::White) <= side(Colour::Black)
    }

    /// One side's men, king first.
    pub fn side(&self, colour: Colour) -> impl Iterator<Item = Piece> {
        self.men.iter().copied().filter(move |piece| piece.colour == colour)
    }
}

/// Spells out a GBR code: queens, rooks, bishops, knights (1 for White's, 3 for Black's), then pawns.
fn gbr_letters(code: &str) -> Option<String> {
    // A study's code starts with its stipulation.
    let code = code.strip_prefix(['+', '=']).unwrap_or(code);
    let (pieces, pawns) = code.split_once('.').unwrap_or((code, "00"));
    let digits = |text: &str| text.chars().map(|c| c.to_digit(10).map(|n| n as usize)).collect::<Option<Vec<_>>>();
    let (pieces, pawns) = (digits(pieces)?, digits(pawns)?);
    if pieces.len() != 4 || pawns.len() != 2 || pieces.contains(&9) {
        return None;
    }
    let side = |count: fn(usize) -> usize, pawns: usize| {
        let men = ["Q", "R", "B", "N"].iter().zip(&pieces).map(|(letter, &digit)| letter.repeat(count(digit)));
        format!("K{}{}", men.collect::<String>(), "P".repeat(pawns))
    };
    Some(format!("{}V{}", side(|digit| digit % 3, pawns[0]), side(|digit| digit / 3, pawns[1])))
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let side = |colour| self.side(colour).map(|piece| piece.letter).collect::<String>();
        write!(f, "{}v{}", side(Colour::White), side(Colour::Black))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_people_write_them() {
        let variant = Arc::default();
        for (text, name) in [
            ("kbbkn", "KBBvKN"),
            ("KBB-KN", "KBBvKN"),
            ("0023", "KBBvKN"),
            ("0400.10", "KRPvKR"),
            ("KQ vs KR", "KQvKR"),
            ("KQvsKR", "KQvKR"),
            (" K+N+B v K ", "KBNvK"),
            ("KvKP", "KvKP"),
            ("KACvKM", "KCAvKM"),
        ] {
            assert_eq!(Ending::parse(&variant, text).unwrap().to_string(), name);
        }
    }

    #[test]
    fn wrong_names_say_why() {
        let variant = Arc::default();
        for (text, cause) in
            [("KR", "one king"), ("KRvKK", "one king"), ("", "one king"), ("KXvK", "letter X"), ("KQRBvKQR", "up to 6")]
        {
            let message = Ending::parse(&variant, text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
