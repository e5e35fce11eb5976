//! Positions as lists of men: `White: Ke6 Ra7; Black: Ke8 Be4`, or `WKc7 WPc5 BKc4`.
//!
//! Leniencies: any punctuation between men; `w` and `b` in either case; a pawn as its bare square; `S` for a knight
//! unless a man has that letter; figurines; and `Black to move`, `BTM` or a last `b` for the side. White moves if
//! nothing says.

use std::sync::Arc;

use super::{Colour, Piece, Position, Variant};
use crate::error::{Result, excerpt, refuse};

/// The most characters before a man's square, as in `WKe6`.
const LONGEST_PREFIX: usize = 2;

fn colour(word: &str) -> Option<Colour> {
    let named =
        |colour: &Colour| [colour.name(), &colour.name()[..1]].iter().any(|name| name.eq_ignore_ascii_case(word));
    Colour::BOTH.into_iter().find(named)
}

pub(super) fn read(variant: &Arc<Variant>, text: &str) -> Result<Position> {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || ",;:.()".contains(c)).filter(|word| !word.is_empty()).collect();
    let (mut men, mut side, mut turn) = (Vec::new(), None, Colour::White);
    for (place, &word) in words.iter().enumerate() {
        let (lower, next) = (word.to_lowercase(), words.get(place + 1).map(|next| next.to_lowercase()));
        if let Some(mover) = lower.strip_suffix("tm").and_then(colour) {
            turn = mover;
        } else if let Some(named) = colour(word) {
            match next.as_deref() {
                None | Some("to" | "moves" | "plays") => turn = named,
                _ => side = Some(named),
            }
        } else if !["to", "move", "moves", "play", "plays", "and", "win", "draw", "-"].contains(&&*lower) {
            men.push(man(variant, word, side)?);
        }
    }
    Position::new(variant.clone(), men, turn)
}

fn man(variant: &Variant, word: &str, side: Option<Colour>) -> Result<(Piece, crate::Square)> {
    let board = variant.board();
    let mut splits = word.char_indices().take(LONGEST_PREFIX + 1).map(|(at, _)| word.split_at(at));
    let Some((start, square)) = splits.find_map(|(start, name)| Some((start, board.square(name)?))) else {
        refuse!("`{}` is not a man on a square of the {board} board, such as Ke6", excerpt(word))
    };
    let (colour, letter) = match start.chars().collect::<Vec<_>>()[..] {
        [] => (side, 'P'),
        [figure @ '♔'..='♟'] => {
            let place = figure as usize - '♔' as usize;
            (side.or(Some(Colour::BOTH[place / 6])), char::from(b"KQRBNP"[place % 6]))
        }
        [letter] if side.is_some() => (side, letter),
        [own, letter] => (colour(&own.to_string()), letter),
        _ => (None, 'P'),
    };
    let Some(colour) = colour else {
        refuse!("`{}` does not say whose man it is; write WKe6, or White: Ke6", excerpt(word))
    };
    let letter = letter.to_ascii_uppercase();
    Ok((Piece { colour, letter: if letter == 'S' && variant.man('S').is_none() { 'N' } else { letter } }, square))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_like_their_fen() {
        let read = |text| Position::from_fen(&Arc::default(), text).map_err(|error| error.to_string());
        for (list, fen) in [
            ("White: Ke6 Ra7; Black: Ke8 Be4", "4k3/R7/4K3/8/4b3/8/8/8 w"),
            ("White: Ke6 Ra7; Black: Ke8 Be4; White to move and to win.", "4k3/R7/4K3/8/4b3/8/8/8 w"),
            ("WKc7 WPc5 BKc4", "8/2K5/8/2P5/2k5/8/8/8 w"),
            ("wKc7, wSc5, bKc4 (BTM)", "8/2K5/8/2N5/2k5/8/8/8 b"),
            ("W: Kc7, c5. B: Kc4, Bb2. Black to play", "8/2K5/8/2P5/2k5/8/1b6/8 b"),
            ("♔c7 ♙c5 ♚c4 b", "8/2K5/8/2P5/2k5/8/8/8 b"),
        ] {
            assert_eq!(read(list), read(fen), "{list}");
        }
        for (list, cause) in [("Ke6 Ke8", "whose man"), ("WKe6 BKe9", "BKe9"), ("WKe6 WRe6 BKa1", "two men")] {
            assert!(read(list).unwrap_err().contains(cause), "{list}");
        }
    }
}
