//! FEN, with Fairy-Stockfish's extension to large boards (`10` for ten empty squares, `j10`).
//!
//! Leniencies: one to six fields (White moves if none says); underscores or `%20` for spaces; quotes,
//! brackets, a byte-order mark and trailing punctuation; a slash after the last rank; `W` or `B` for the
//! side; any dash for `-`; move number 0; a lichess link; and EPD operations after the fourth field, of which `hmvc` and
//! `fmvn` are read. A castling right is refused, since no table holds one.

use std::{fmt, sync::Arc};

use super::{Colour, MAX_MEN, Piece, Position, Variant};
use crate::{
    Board, Square,
    error::{Error, Result, excerpt, refuse},
};

impl Position {
    /// Reads a FEN, an EPD line, a lichess link or a list of men.
    pub fn from_fen(variant: &Arc<Variant>, text: &str) -> Result<Position> {
        read(variant, text).map_err(|cause| Error::Input(format!("position `{}`: {cause}", excerpt(text.trim()))))
    }

    /// Appends the first FEN field for men on squares.
    pub fn write_diagram(text: &mut String, board: Board, men: impl Iterator<Item = (Piece, Square)> + Clone) {
        let gap = |text: &mut String, squares: usize| {
            let digit = |value: usize| char::from(b'0' + value as u8);
            text.extend((squares > 9).then(|| digit(squares / 10)));
            text.extend((squares > 0).then(|| digit(squares % 10)));
        };
        for rank in (0..board.ranks()).rev() {
            let (mut next, end) = (board.at(0, rank), board.at(0, rank + 1));
            while let Some((piece, square)) =
                men.clone().filter(|man| (next..end).contains(&man.1)).min_by_key(|man| man.1)
            {
                gap(text, square - next);
                text.push(piece.symbol());
                next = square + 1;
            }
            gap(text, end - next);
            text.extend((rank > 0).then_some('/'));
        }
    }
}

impl fmt::Display for Position {
    /// Writes all six FEN fields.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut diagram = String::new();
        Position::write_diagram(&mut diagram, self.board(), self.men().iter().copied());
        let passant = self.en_passant().map_or("-".into(), |square| self.board().name(square));
        write!(f, "{diagram} {} - {passant} {} {}", &self.turn().name()[..1], self.clock(), self.number())
    }
}

fn read(variant: &Arc<Variant>, text: &str) -> Result<Position> {
    let text = text
        .replace("%20", " ")
        .replace("%2F", "/")
        .replace("%2f", "/")
        .replace('_', " ")
        .replace(['–', '—', '−'], "-");
    let text = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'`“”‘’[]().,;".contains(c));
    let text = text.strip_prefix("FEN").map_or(text, |rest| rest.trim_start_matches([' ', ':', '"']));
    // A link to an analysis board ends in its position.
    let link = text.strip_prefix("http").and_then(|link| {
        ["fen=", "/standard/", "/fromPosition/", "/analysis/", "/editor/"].iter().find_map(|mark| link.split_once(mark))
    });
    let text = link.map_or(text, |(_, position)| position.split(['?', '#', '&']).next().unwrap_or(position));
    if !text.contains('/') && text.contains(|c: char| c.is_ascii_digit()) && text.contains([' ', ',']) {
        return super::list::read(variant, text);
    }
    let mut fields = text.split_whitespace().peekable();
    let men = read_diagram(variant.board(), fields.next().unwrap_or(""))?;
    let turn = match fields.next().map(str::to_ascii_lowercase).as_deref() {
        None | Some("w" | "white") => Colour::White,
        Some("b" | "black") => Colour::Black,
        Some(other) => refuse!("the side to move is w or b, not `{}`", excerpt(other)),
    };
    let mut position = Position::new(variant.clone(), men, turn)?;
    match fields.next() {
        None | Some("-") => {}
        Some(_) if position.men().len() > MAX_MEN => return position.ending().map(|_| position),
        Some(rights) if rights.chars().all(|c| "KQkqABCDEFGHabcdefgh".contains(c)) => {
            refuse!("tables hold no castling right; write - for `{}` to do without it", excerpt(rights))
        }
        Some(other) => refuse!("the third field is for castling rights, not `{}`; write -", excerpt(other)),
    }
    if let Some(name) = fields.next().map(|field| field.trim_end_matches(';')).filter(|&name| name != "-") {
        let Some(square) = variant.board().square(name) else {
            refuse!("the en passant field is a square or -, not `{}`", excerpt(name))
        };
        position = position.with_en_passant(square)?;
    }
    let mut counters = [0, 1];
    for counter in &mut counters {
        if let Some(field) = fields.next_if(|field| !field.starts_with([';', '#']) && !is_opcode(field)) {
            *counter = read_counter(field.trim_end_matches([';', ',']))?;
        }
    }
    let operations = fields.collect::<Vec<_>>().join(" ");
    let unquoted: String = operations.split('"').step_by(2).collect();
    if unquoted.matches('/').count() >= variant.board().ranks() - 1 {
        refuse!("a second position follows the first; give each a line of its own");
    }
    for operation in unquoted.split(';') {
        match operation.trim().split_once(' ') {
            Some(("hmvc", value)) => counters[0] = read_counter(value)?,
            Some(("fmvn", value)) => counters[1] = read_counter(value)?,
            _ => {}
        }
    }
    Ok(position.with_counters(counters[0], counters[1]))
}

fn is_opcode(field: &str) -> bool {
    field.len() > 1 && field.starts_with(|c: char| c.is_ascii_alphabetic())
}

fn read_counter(field: &str) -> Result<u32> {
    match field.parse() {
        Ok(value) => Ok(value),
        Err(_) if field == "-" => Ok(0),
        Err(_) => refuse!("the clock and move number are whole numbers, not `{}`", excerpt(field)),
    }
}

fn read_diagram(board: Board, diagram: &str) -> Result<Vec<(Piece, Square)>> {
    let ranks: Vec<&str> = diagram.trim_end_matches('/').split('/').collect();
    if ranks.len() == 1 {
        refuse!("a FEN has {} ranks separated by /", board.ranks());
    } else if ranks.len() != board.ranks() {
        refuse!("it has {} ranks and the board has {}; --board sets another", ranks.len(), board.ranks());
    }
    let mut men = Vec::new();
    for (rank, mut text) in ranks.into_iter().rev().enumerate() {
        let mut file = 0usize;
        while let Some(symbol) = text.chars().next() {
            let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
            // Below ten files each digit is a count of its own, so `11111111` is an empty rank.
            let digits = if board.files() < 10 { digits.min(1) } else { digits };
            if digits > 0 {
                file = file.saturating_add(text[..digits].parse().unwrap_or(usize::MAX));
            } else if symbol.is_ascii_alphabetic() {
                let colour = if symbol.is_ascii_uppercase() { Colour::White } else { Colour::Black };
                if file < board.files() {
                    men.push((Piece { colour, letter: symbol.to_ascii_uppercase() }, board.at(file, rank)));
                }
                file = file.saturating_add(1);
            } else {
                refuse!("rank {} has `{}`, which is neither a man nor a count", rank + 1, excerpt(&symbol.to_string()));
            }
            text = &text[digits.max(1)..];
        }
        if file != board.files() {
            refuse!("rank {} has {file} squares and the board has {} files", rank + 1, board.files());
        }
    }
    Ok(men)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = "8/8/8/3k4/8/8/8/KR6 w - - 0 1";

    #[test]
    fn untidy_forms_read_like_the_clean_one() {
        for text in [
            "8/8/8/3k4/8/8/8/KR6",
            "8/8/8/3k4/8/8/8/KR6/ w - - 0 0",
            "8/8/8/3k4/8/8/8/KR6_w_-_-_0_1",
            "https://lichess.org/analysis/standard/8/8/8/3k4/8/8/8/KR6_w_-_-_0_1?color=white",
            "\u{feff}\"8/8/8/3k4/8/8/8/KR6  W – –\";\r",
            "[FEN \"8/8/8/3k4/8/8/11111111/KR6 w - - 0 1\"]",
            "8/8/8/3k4/8/8/8/KR6 w - - bm Rb5+; c0 \"a; hmvc 9\";",
        ] {
            assert_eq!(Position::from_fen(&Arc::default(), text).unwrap().to_string(), PLAIN, "{text}");
        }
    }

    #[test]
    fn counters_come_from_fields_or_operations() {
        for text in ["8/8/8/3k4/8/8/8/KR6 w - - 37 60", "8/8/8/3k4/8/8/8/KR6 w - - hmvc 37; fmvn 60;"] {
            let position = Position::from_fen(&Arc::default(), text).unwrap();
            assert_eq!((position.clock(), position.number()), (37, 60));
        }
    }

    #[test]
    fn large_boards_count_in_tens() {
        let text = "12/12/12/12/Q11/2K9/11r/1k10 w - - 0 1";
        let variant = Arc::new(Variant::new(Board::new(12, 8).unwrap()));
        assert_eq!(Position::from_fen(&variant, text).unwrap().to_string(), text);
    }

    #[test]
    fn wrong_positions_say_why() {
        for (text, cause) in [
            ("", "8 ranks"),
            ("8/8/8/3k4/8/8/KR6 w", "7 ranks"),
            ("8/8/8/3k4/8/8/8/KR7 w", "rank 1 has 9"),
            ("8/8/8/3k4/8/8/8/K♖6 w", "♖"),
            ("8/8/8/3k4/8/8/8/KX6 w", "letter X"),
            ("8/8/8/3k4/8/8/8/KR6 x", "w or b"),
            ("8/8/8/3k4/8/8/8/KP6 w", "pawn cannot"),
            ("8/8/8/8/8/8/8/KR6 w", "Black has 0 kings"),
            ("4k3/8/8/8/8/8/8/K3R3 w", "Black is in check with White to move"),
            ("8/2k5/8/8/8/8/8/R3K3 w Q -", "castling"),
            ("7k/8/8/1pP5/8/8/8/K7 w - b5", "write b6"),
            ("7k/8/8/1pP5/8/8/8/K7 w - d6", "passed over d6"),
            ("8/8/8/3k4/8/8/8/KR6 w - - -3 1", "whole numbers"),
            ("8/8/8/3k4/8/8/8/KR6 w - - 0 1 8/8/8/3k4/8/8/8/KR6 b", "second position"),
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "up to 6 men"),
        ] {
            let message = Position::from_fen(&Arc::default(), text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
