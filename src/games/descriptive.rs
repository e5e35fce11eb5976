//! English descriptive notation: `P-K4`, `Kt-KB3`, `R(1)-Q1`, `BxN`, `KxP(KB7)`, `P-K8(Q)`.
//!
//! A wing in front of a rook, knight or bishop, as in `QN-Q2`, counts only if two men could make the move. It is
//! then read as the half of the board that the man stands on now.

use endlore_solver::{Colour, Square};

use super::state::Legal;

/// Files as bits, and a rank from the mover's side.
#[derive(Clone, Copy)]
struct Place(u8, Option<usize>);

/// A man: his letter, the wing that he is named for, and where he stands.
#[derive(Clone, Copy)]
struct Man(char, u8, Place);

pub(super) struct Pattern {
    mover: Man,
    to: Place,
    victim: Option<Man>,
    promotion: Option<char>,
}

const ANYWHERE: Place = Place(0xff, None);

fn files(name: &str) -> Option<u8> {
    let both = |name| Some([0x81, 0x42, 0x24]["RNB".find(name).filter(|_| str::len(name) == 1)?]);
    match name {
        "" => Some(0xff),
        "Q" => Some(0x08),
        "K" => Some(0x10),
        _ => name.strip_prefix('Q').map_or_else(
            || name.strip_prefix('K').map_or_else(|| both(name), |name| Some(both(name)? & 0xf0)),
            |name| Some(both(name)? & 0x0f),
        ),
    }
}

fn place(text: &str) -> Option<Place> {
    let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let rank = (name.len() < text.len()).then(|| text[name.len()..].parse().ok().filter(|rank| (1..=8).contains(rank)));
    Some(Place(files(name)?, rank.map_or(Some(None), |rank| rank.map(Some))?))
}

fn man(text: &str) -> Option<Man> {
    let (name, at) = text.split_once(['(', '/']).unwrap_or((text, ""));
    let (mut at, letter) =
        (place(at.trim_end_matches(')'))?, name.chars().last().filter(|&letter| "KQRBNP".contains(letter))?);
    let wing = match (&name[..name.len() - 1], letter) {
        (file, 'P') => (at.0 &= files(file)?, 0xff).1,
        ("", _) => 0xff,
        ("Q", 'R' | 'N' | 'B') => 0x0f,
        ("K", 'R' | 'N' | 'B') => 0xf0,
        _ => return None,
    };
    Some(Man(letter, wing, at))
}

impl Pattern {
    pub fn read(text: &str) -> Option<Pattern> {
        let text = text.replace("Kt", "N").replace('S', "N");
        let promotions = ["Q", "R", "B", "N"]
            .into_iter()
            .flat_map(|letter| [format!("({letter})"), format!("={letter}"), format!("/{letter}")]);
        let promoted = promotions
            .filter(|_| text.split(['-', 'x']).next().is_some_and(|mover| mover.contains('P')))
            .find_map(|mark| Some((text.strip_suffix(&mark)?, mark.chars().nth(1))));
        let (text, promotion) = promoted.unwrap_or((&text, None));
        let (mover, to, victim) = match text.split_once('x') {
            Some((mover, victim)) => (mover, ANYWHERE, Some(man(victim)?)),
            None => text.split_once('-').and_then(|(mover, to)| {
                Some((mover, place(to).filter(|place| place.0 != 0xff && place.1.is_some())?, None))
            })?,
        };
        Some(Pattern { mover: man(mover)?, to, victim, promotion })
    }

    pub fn fits(&self, turn: Colour, legal: &Legal) -> bool {
        let at = |Place(files, rank): Place, square: Square| {
            files >> (square % 8) & 1 != 0
                && rank.is_none_or(|rank| rank == if turn == Colour::White { square / 8 + 1 } else { 8 - square / 8 })
        };
        legal.rook.is_none()
            && legal.letter == self.mover.0
            && at(self.mover.2, legal.from)
            && at(self.victim.map_or(self.to, |victim| victim.2), legal.to)
            && legal.victim == self.victim.map(|victim| victim.0)
            && self.promotion.is_none_or(|letter| legal.promotion == Some(letter))
    }

    pub fn is_on_its_wing(&self, legal: &Legal) -> bool {
        self.mover.1 >> (legal.from % 8) & 1 != 0
            && self.victim.is_none_or(|victim| victim.1 >> (legal.to % 8) & 1 != 0)
    }
}
