//! Moves with the positions that they lead to, and games as such moves.

use serde::Serialize;

use crate::{
    Error, Result,
    games::{
        Game, Line, Step,
        notation::{san, uci},
    },
    solver::{Colour, MAX_MEN, Move, Position},
};

/// One move, with all that is needed to draw it and to list it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ply {
    /// The move, as people write it.
    pub san: String,
    /// The move, as engines write it.
    pub uci: String,
    /// The square that the man leaves.
    pub from: String,
    /// The square that he goes to.
    pub to: String,
    /// The FEN letter of the man that a pawn becomes.
    pub promotion: Option<char>,
    /// Who makes it.
    pub side: Colour,
    /// Its number in the game.
    pub number: u32,
    /// The position after it.
    pub fen: String,
    /// The comments after it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
    /// The lines that are played instead of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<Vec<Ply>>,
}

impl Ply {
    /// One of a position's legal moves.
    pub fn new(position: &Position, played: Move) -> Ply {
        let board = position.board();
        let after = position.play(played);
        Ply {
            san: san(position, played),
            uci: uci(board, played),
            from: board.name(played.from),
            to: board.name(played.to),
            promotion: played.promotion.and(after.piece_at(played.to)).map(|man| man.symbol()),
            side: position.turn(),
            number: position.number(),
            fen: after.to_string(),
            comments: Vec::new(),
            variations: Vec::new(),
        }
    }

    /// Moves that follow one another from a position.
    pub fn line(start: &Position, moves: &[Move]) -> Vec<Ply> {
        let mut position = start.clone();
        let mut plies = Vec::new();
        for &played in moves {
            plies.push(Ply::new(&position, played));
            position = position.play(played);
        }
        plies
    }

    /// Steps as far as the first null move, which no table can judge.
    fn of_steps(steps: &[Step]) -> Vec<Ply> {
        let mut plies = Vec::new();
        for step in steps {
            let Some((position, played)) = step.in_tables() else { break };
            let lines = step.variations.iter().map(|line: &Line| Ply::of_steps(&line.steps));
            let variations = lines.filter(|line| !line.is_empty()).collect();
            plies.push(Ply { comments: step.comments.clone(), variations, ..Ply::new(position, played) });
        }
        plies
    }
}

/// A game, from its first position that a table could hold.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Who played, or what the game is called.
    pub title: String,
    /// That first position.
    pub fen: String,
    /// The moves from there.
    pub moves: Vec<Ply>,
}

impl Record {
    /// Some moves from a position.
    pub fn of_line(start: &Position, moves: &[Move]) -> Record {
        Record { title: String::new(), fen: start.to_string(), moves: Ply::line(start, moves) }
    }

    /// Fails if the game never comes within the tables.
    pub fn of_game(game: &Game) -> Result<Record> {
        let steps = &game.line.steps;
        let first = steps.iter().position(|step| step.from.is_some()).unwrap_or(steps.len());
        let entry = steps.get(first).and_then(|step| step.from.as_ref()).map(|(position, _)| position);
        let Some(start) = entry.or(game.start.position()) else {
            return Err(Error::Input(format!("the game has no move with {MAX_MEN} men or fewer on the board")));
        };
        Ok(Record { title: game.title(), fen: start.to_string(), moves: Ply::of_steps(&steps[first..]) })
    }
}
