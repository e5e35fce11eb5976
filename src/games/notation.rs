//! Moves and games as text: UCI, SAN and PGN.

use endlore_solver::{Board, Colour, Move, Piece, Position};

use super::{Game, Letters, Misread, Played, State};

/// The legal move that a word names, in any notation that [`State::read`] knows.
pub fn read(position: &Position, word: &str, letters: &Letters) -> Result<Move, Misread> {
    match State::Plain(position.clone()).read(word, letters)? {
        Played::Plain(played) => Ok(played),
        Played::Orthodox(_) => unreachable!("a move of another position"),
    }
}

/// A move as UCI writes it: `e7e8q`.
pub fn uci(board: Board, played: Move) -> String {
    let promotion = played.promotion.map(|letter| letter.to_ascii_lowercase());
    format!("{}{}{}", board.name(played.from), board.name(played.to), String::from_iter(promotion))
}

/// A legal move in standard algebraic notation.
pub fn san(position: &Position, played: Move) -> String {
    let board = position.board();
    let mut text = match position.piece_at(played.from) {
        Some(piece) if !piece.is_pawn() => format!("{}{}", piece.letter, origin(position, piece, played)),
        _ if played.capture.is_some() => board.file_name(board.file(played.from)),
        _ => String::new(),
    };
    if played.capture.is_some() {
        text.push('x');
    }
    text += &board.name(played.to);
    if let Some(letter) = played.promotion {
        text.extend(['=', letter]);
    }
    let next = position.play(played);
    if next.in_check() {
        text.push(if next.is_mate() { '#' } else { '+' });
    }
    text
}

/// As much of a piece's square as tells its move from those of like pieces to the same place.
fn origin(position: &Position, piece: Piece, played: Move) -> String {
    if position.men().iter().filter(|&&(man, _)| man == piece).count() == 1 {
        return String::new();
    }
    let board = position.board();
    let mut rivals = position.moves();
    rivals.retain(|other| other.to == played.to && other != &played && position.piece_at(other.from) == Some(piece));
    let shares_file = rivals.iter().any(|other| board.file(other.from) == board.file(played.from));
    let shares_rank = rivals.iter().any(|other| board.rank(other.from) == board.rank(played.from));
    match (shares_file, shares_rank) {
        _ if rivals.is_empty() => String::new(),
        (false, _) => board.file_name(board.file(played.from)),
        (true, false) => (board.rank(played.from) + 1).to_string(),
        (true, true) => board.name(played.from),
    }
}

/// Each move of a line in SAN, after its number if it is White's or the first.
pub fn numbered(start: &Position, line: &[Move]) -> Vec<String> {
    let mut position = start.clone();
    let mut words = Vec::new();
    for &played in line {
        let number = match position.turn() {
            Colour::White => format!("{}. ", position.number()),
            Colour::Black if words.is_empty() => format!("{}... ", position.number()),
            Colour::Black => String::new(),
        };
        words.push(number + &san(&position, played));
        position = position.play(played);
    }
    words
}

/// A line as a PGN game, with a closing comment if one is given.
pub fn pgn(event: &str, start: &Position, line: &[Move], comment: Option<&str>) -> String {
    let end = line.iter().fold(start.clone(), |position, &played| position.play(played));
    let result = match end.turn() {
        _ if !end.moves().is_empty() => "*",
        _ if !end.in_check() => "1/2-1/2",
        Colour::White => "0-1",
        Colour::Black => "1-0",
    };
    let mut game = Game::of(vec![("Event".into(), event.into())], start, line, result);
    if let Some(comment) = comment {
        game.line.add_comment(comment);
    }
    super::write(&game)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(fen: &str) -> Vec<String> {
        let position = Position::from_fen(&Default::default(), fen).unwrap();
        position.moves().into_iter().map(|played| san(&position, played)).collect()
    }

    #[test]
    fn san_says_no_more_than_it_must() {
        for (fen, expected) in [
            ("7k/8/8/8/8/8/4K3/R5R1 w", "Rad1"),
            ("7k/8/8/R7/8/8/4K3/R7 w", "R1a3"),
            ("8/7k/8/8/8/Q7/4K3/Q1Q5 w", "Qa1b2"),
            ("7k/8/8/8/2pPp3/8/8/K7 b - d3", "cxd3"),
            ("5n1k/4P3/6K1/8/8/8/8/8 w", "exf8=R#"),
        ] {
            assert!(moves(fen).iter().any(|san| san == expected), "{fen}: {:?}", moves(fen));
        }
    }

    #[test]
    fn pgn_keeps_text_as_text() {
        let start = Position::from_fen(&Default::default(), "6k1/8/6K1/8/8/8/8/R7 w - - 0 7").unwrap();
        let mate = start.moves().into_iter().find(|&played| uci(start.board(), played) == "a1a8").unwrap();
        let text = pgn("a \"b\"\n", &start, &[mate], Some("x } y"));
        assert!(text.starts_with("[Event \"a \\\"b\\\" \"]\n"), "{text}");
        assert!(text.ends_with("\"]\n\n7. Ra8# { x ) y } 1-0\n"), "{text}");
    }
}
