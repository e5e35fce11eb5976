//! FEN, with Fairy-Stockfish's extension to large boards (`10` for ten empty squares, `j10`).
//!
//! Leniencies: one to six fields (White moves if none says); underscores or `%20` for spaces; quotes,
//! brackets, a byte-order mark and trailing punctuation; a slash after the last rank; `W` or `B` for the
//! side; any dash for `-`; move number 0; a link to an analysis board; a title after `|`; EPD operations after the
//! fourth field, of which `hmvc` and `fmvn` are read; and UCI's `moves`, which are played. A castling right is dropped
//! if the king or the rook has left home, and otherwise refused, since no table holds one.

use std::{fmt, iter::Peekable, str::SplitWhitespace, sync::Arc};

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

type Fields<'a> = Peekable<SplitWhitespace<'a>>;

fn read(variant: &Arc<Variant>, pasted: &str) -> Result<Position> {
    let text = super::pasted::unwrapped(pasted);
    if !text.contains('/') && text.contains(|c: char| c.is_ascii_digit()) && text.contains([' ', ',']) {
        return super::list::read(variant, &text);
    }
    let (fen, moves) = match text.split_once(" moves ") {
        // In EPD the word may be part of an operation.
        Some((fen, moves)) if !fen.split_whitespace().skip(4).any(is_opcode) && !fen.contains([';', '#']) => {
            (fen, moves)
        }
        _ => (&text[..], ""),
    };
    let mut fields = fen.split_whitespace().peekable();
    let men = read_diagram(variant.board(), fields.next().unwrap_or(""))?;
    let mut position = Position::new(variant.clone(), men, read_turn(fields.next())?)?;
    if let Some(rights) = fields.next().filter(|&rights| rights != "-") {
        check_castling(&position, rights, pasted.contains("chess960"))?;
    }
    if let Some(name) = fields.next().map(|field| field.trim_end_matches(';')).filter(|&name| name != "-") {
        let Some(square) = variant.board().square(name) else {
            refuse!("the en passant field is a square or -, not `{}`", excerpt(name))
        };
        position = position.with_en_passant(square)?;
    }
    position = read_counters(position, fields)?;
    moves.split_whitespace().try_fold(position, after_move)
}

fn read_turn(field: Option<&str>) -> Result<Colour> {
    Ok(match field.map(str::to_ascii_lowercase).as_deref() {
        None | Some("w" | "white") => Colour::White,
        Some("b" | "black") => Colour::Black,
        Some(other) => refuse!("the side to move is w or b, not `{}`", excerpt(other)),
    })
}

/// Refuses any right that could still be used. `shuffled` is for Chess960.
fn check_castling(position: &Position, rights: &str, shuffled: bool) -> Result<()> {
    if position.men().len() > MAX_MEN {
        // Having too many men is the more useful thing to say.
        position.ending()?;
    }
    if !rights.chars().all(|right| "KQkqABCDEFGHabcdefgh".contains(right)) {
        refuse!("the third field is for castling rights, not `{}`; write -", excerpt(rights));
    }
    if rights.chars().any(|right| could_castle(position, right, shuffled)) {
        refuse!("tables hold no castling right; write - for `{}` to do without it", excerpt(rights));
    }
    Ok(())
}

/// Whether the king and the rook stand where a right needs them.
fn could_castle(position: &Position, right: char, shuffled: bool) -> bool {
    let board = position.board();
    let colour = if right.is_ascii_uppercase() { Colour::White } else { Colour::Black };
    let rank = if colour == Colour::White { 0 } else { board.ranks() - 1 };
    let stands = |letter, file| position.piece_at(board.at(file, rank)) == Some(Piece { colour, letter });
    let Some(king) = (0..board.files()).find(|&file| stands('K', file)) else { return false };
    let mut rooks = (0..board.files()).filter(|&file| stands('R', file));
    let is_central = king == board.files() / 2;
    match right.to_ascii_uppercase() {
        'K' if shuffled => rooks.any(|rook| rook > king),
        'Q' if shuffled => rooks.any(|rook| rook < king),
        'K' => is_central && stands('R', board.files() - 1),
        'Q' => is_central && stands('R', 0),
        file => rooks.any(|rook| rook == file as usize - 'A' as usize),
    }
}

/// Reads the clock and the move number, from FEN's last two fields or from EPD's operations.
fn read_counters(position: Position, mut fields: Fields) -> Result<Position> {
    let mut next_counter =
        |default| match fields.next_if(|field| !field.starts_with([';', '#', '[']) && !is_opcode(field)) {
            Some(field) => read_counter(field.split([';', ',', '"']).next().unwrap_or(field)),
            None => Ok(default),
        };
    let mut clock = next_counter(0)?;
    let mut number = next_counter(1)?;
    let operations = fields.collect::<Vec<_>>().join(" ");
    let unquoted: String = operations.split('"').step_by(2).collect();
    if unquoted.matches('/').count() >= position.board().ranks() - 1 {
        refuse!("a second position follows the first; give each a line of its own");
    }
    for operation in unquoted.split(';') {
        match operation.trim().split_once(' ') {
            Some(("hmvc", value)) => clock = read_counter(value)?,
            Some(("fmvn", value)) => number = read_counter(value)?,
            _ => {}
        }
    }
    Ok(position.with_counters(clock, number))
}

/// The position after a move as UCI writes it.
fn after_move(position: Position, word: &str) -> Result<Position> {
    let board = position.board();
    for played in position.moves() {
        let name =
            format!("{}{}{}", board.name(played.from), board.name(played.to), String::from_iter(played.promotion));
        if name.eq_ignore_ascii_case(word) {
            return Ok(position.play(played));
        }
    }
    refuse!("after `moves`, `{}` is not a legal move written as in e7e8q", excerpt(word))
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
            "lichess.org/analysis/chess960/8/8/8/3k4/8/8/8/KR6+w",
            "https://www.chess.com/analysis?fen=8%2F8%2F8%2F3k4%2F8%2F8%2F8%2FKR6+w+-+-+0+1&flip=false",
            "position fen 8/8/8/3k4/8/8/8/KR6 w KQkq - 0 1",
            "8/8/8/3k4/8/8/8/KR6 w - - 0 1|Mate in 15|1. Rb4",
            "8/8/8/3k4/8/8/8/KR6 w - -\0",
            "8/8/8/3k4/8/8/8/KR6 w - - 0 1;D1 16;D2 97",
            "8/8/8/3k4/8/8/8/KR6 w - - [1.0]",
            "\"8/8/8/3k4/8/8/8/KR6 w - - 0 1\",win",
            "8/8/8/3k4/8/8/8/KR6 w - - c0 \"few moves left\";",
            "8/8/8/3k4/8/8/8/KR6 w - - bm Rb5+; c0 \"a; hmvc 9\";",
        ] {
            assert_eq!(Position::from_fen(&Arc::default(), text).unwrap().to_string(), PLAIN, "{text}");
        }
    }

    #[test]
    fn moves_after_a_position_are_played_or_refused() {
        let read = |moves| Position::from_fen(&Arc::default(), &format!("{PLAIN} moves {moves}"));
        assert_eq!(read("b1b4 d5c5").unwrap().to_string(), "8/8/8/2k5/1R6/8/8/K7 w - - 2 2");
        assert!(read("b1b4 d5d4").unwrap_err().to_string().contains("`d5d4` is not a legal move"));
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
