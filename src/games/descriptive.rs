//! English descriptive notation: `P-K4`, `Kt-KB3`, `R(1)-Q1`, `BxN`, `KxP(KB7)`, `P-K8(Q)`.
//!
//! A wing in front of a rook, knight or bishop, as in `QN-Q2`, counts only if two men could make the move. It is
//! then read as the half of the board that the man stands on now.

use endlore_solver::{Colour, Square};

use super::reading::Legal;

/// A set of files, with the a-file as the lowest bit.
type Files = u8;

const ALL_FILES: Files = 0xff;
const QUEENS_WING: Files = 0x0f;
const KINGS_WING: Files = 0xf0;

fn is_on(files: Files, square: Square) -> bool {
    files >> (square % 8) & 1 != 0
}

/// The files that a name stands for: `B` is either bishop's, and `KB` the king's bishop's.
fn files(name: &str) -> Option<Files> {
    let (wing, piece) = match name {
        "" => return Some(ALL_FILES),
        "Q" => return Some(0b0000_1000),
        "K" => return Some(0b0001_0000),
        _ if name.starts_with('Q') => (QUEENS_WING, &name[1..]),
        _ if name.starts_with('K') => (KINGS_WING, &name[1..]),
        _ => (ALL_FILES, name),
    };
    match piece {
        "R" => Some(wing & 0b1000_0001),
        "N" => Some(wing & 0b0100_0010),
        "B" => Some(wing & 0b0010_0100),
        _ => None,
    }
}

/// As much of a square as is given.
#[derive(Clone, Copy)]
struct Place {
    files: Files,
    /// Counted from the mover's side, from 1.
    rank: Option<usize>,
}

impl Place {
    fn read(text: &str) -> Option<Place> {
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let rank = match &text[name.len()..] {
            "" => None,
            digits => Some(digits.parse().ok().filter(|rank| (1..=8).contains(rank))?),
        };
        Some(Place { files: files(name)?, rank })
    }

    fn holds(self, mover: Colour, square: Square) -> bool {
        let rank = if mover == Colour::White { square / 8 + 1 } else { 8 - square / 8 };
        is_on(self.files, square) && self.rank.is_none_or(|given| given == rank)
    }
}

#[derive(Clone, Copy)]
struct Man {
    letter: char,
    /// The wing that he is named for.
    wing: Files,
    place: Place,
}

impl Man {
    fn read(text: &str) -> Option<Man> {
        let (name, place) = text.split_once(['(', '/']).unwrap_or((text, ""));
        let letter = name.chars().last().filter(|&letter| "KQRBNP".contains(letter))?;
        let mut man = Man { letter, wing: ALL_FILES, place: Place::read(place.trim_end_matches(')'))? };
        match (&name[..name.len() - 1], letter) {
            (file, 'P') => man.place.files &= files(file)?,
            ("", _) => {}
            ("Q", 'R' | 'N' | 'B') => man.wing = QUEENS_WING,
            ("K", 'R' | 'N' | 'B') => man.wing = KINGS_WING,
            _ => return None,
        }
        Some(man)
    }
}

pub(super) struct Pattern {
    mover: Man,
    to: Place,
    victim: Option<Man>,
    promotion: Option<char>,
}

impl Pattern {
    pub fn read(text: &str) -> Option<Pattern> {
        let text = text.replace("Kt", "N").replace('S', "N");
        let (text, promotion) = split_promotion(&text);
        if let Some((mover, victim)) = text.split_once('x') {
            let victim = Man::read(victim)?;
            return Some(Pattern { mover: Man::read(mover)?, to: victim.place, victim: Some(victim), promotion });
        }
        let (mover, to) = text.split_once('-')?;
        let to = Place::read(to).filter(|to| to.files != ALL_FILES && to.rank.is_some())?;
        Some(Pattern { mover: Man::read(mover)?, to, victim: None, promotion })
    }

    pub fn fits(&self, turn: Colour, legal: &Legal) -> bool {
        legal.rook.is_none()
            && legal.letter == self.mover.letter
            && self.mover.place.holds(turn, legal.from)
            && self.to.holds(turn, legal.to)
            && legal.victim == self.victim.map(|victim| victim.letter)
            && self.promotion.is_none_or(|letter| legal.promotion == Some(letter))
    }

    pub fn is_on_its_wing(&self, legal: &Legal) -> bool {
        is_on(self.mover.wing, legal.from) && self.victim.is_none_or(|victim| is_on(victim.wing, legal.to))
    }
}

/// A pawn's move without its closing `(Q)`, `=Q` or `/Q`, and that letter.
fn split_promotion(text: &str) -> (&str, Option<char>) {
    let is_pawns = text.split(['-', 'x']).next().is_some_and(|mover| mover.contains('P'));
    for letter in "QRBN".chars().filter(|_| is_pawns) {
        for mark in [format!("({letter})"), format!("={letter}"), format!("/{letter}")] {
            if let Some(rest) = text.strip_suffix(&mark) {
                return (rest, Some(letter));
            }
        }
    }
    (text, None)
}
