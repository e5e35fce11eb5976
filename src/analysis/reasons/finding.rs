//! What the finders give back.

use endlore_solver::{Move, Square};

use super::Fact;

/// A fact about one move, with what shows it.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub fact: Fact,
    pub squares: Vec<Square>,
    /// From after the move.
    pub line: Vec<Move>,
}

impl Finding {
    pub fn new(fact: Fact, squares: impl IntoIterator<Item = Square>) -> Finding {
        Finding { fact, squares: squares.into_iter().collect(), line: Vec::new() }
    }

    /// The same, with some moves in front of its line.
    pub fn after(mut self, moves: &[Move]) -> Finding {
        self.line.splice(0..0, moves.iter().copied());
        self
    }

    /// Whether one of some findings says the same, or more.
    pub fn is_among(&self, others: &[Finding]) -> bool {
        others.iter().any(|other| self.fact.is_matched_by(&other.fact))
    }
}
