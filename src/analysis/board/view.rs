//! A position and its legal moves. No table is read.

use serde::Serialize;

use super::Ply;
use crate::solver::{Colour, Position, Variant};

/// What the rules alone say of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct View {
    /// The position, with all six fields.
    pub fen: String,
    /// The side to move.
    pub turn: Colour,
    /// Its ending, White's men first, unless it has too many men for a table.
    pub ending: Option<String>,
    /// The same with the stronger side first, as strategies and landmarks name it.
    pub stronger_first: Option<String>,
    /// The square of the king who is in check.
    pub check: Option<String>,
    /// How the game has ended, if there is no legal move.
    pub end: Option<End>,
    /// The legal moves.
    pub moves: Vec<Ply>,
}

/// The ways in which a side can have no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    /// It is in check.
    Mate,
    /// It is not.
    Stalemate,
}

impl View {
    /// Lists a position's moves.
    pub fn new(position: &Position) -> View {
        let moves: Vec<Ply> = position.moves().into_iter().map(|played| Ply::new(position, played)).collect();
        let ending = position.ending().ok();
        let stronger_first = ending.as_ref().map(|own| if own.is_stored() { own.clone() } else { own.swapped() });
        let (_, king) = position.men()[position.turn().index()];
        let end = if position.in_check() { End::Mate } else { End::Stalemate };
        View {
            fen: position.to_string(),
            turn: position.turn(),
            ending: ending.map(|ending| ending.to_string()),
            stronger_first: stronger_first.map(|ending| ending.to_string()),
            check: position.in_check().then(|| position.board().name(king)),
            end: moves.is_empty().then_some(end),
            moves,
        }
    }
}

/// A kind of man that may stand on the board.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Kind {
    /// His capital letter.
    pub letter: char,
    /// His name, such as `bishop`.
    pub name: String,
}

impl Kind {
    /// All those of a variant, in the order of a box of men.
    pub fn all(variant: &Variant) -> Vec<Kind> {
        const ORTHODOX: &str = "KQRBNP";
        let letters = ORTHODOX.chars().chain(('A'..='Z').filter(|&letter| !ORTHODOX.contains(letter)));
        letters.filter_map(|letter| Some(Kind { letter, name: variant.man(letter)?.name().into() })).collect()
    }
}
