//! Worksheets: exercises that have one idea and few right moves, graded from easy to hard, with no two nearly alike.

mod choose;
mod question;
mod setter;

pub use setter::{Mistake, Setter};

use super::{
    method::Purpose,
    reasons::{ExplainedMove, Reason},
};
use crate::solver::{Move, Position};

/// A position with a question, and its answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exercise {
    /// The position.
    pub position: Position,
    /// What the side to move is to do.
    pub task: Task,
    /// Every move that does it. The line starts with the first.
    pub right: Vec<Move>,
    /// Why the first works, if a reason was found.
    pub idea: Option<Reason>,
    /// What the first plainly does, if it is a method's.
    pub purposes: Vec<Purpose>,
    /// A few moves that show it.
    pub line: Vec<Move>,
    /// A move that fails: the one that was played, or else one that fails for a reason worth knowing.
    pub wrong: Option<ExplainedMove>,
    /// The game that it is from.
    pub game: Option<String>,
    /// An estimate of how hard it is, which only serves to order a sheet.
    pub difficulty: u32,
}

/// What an exercise asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// A move that wins, where all others fail to.
    Win,
    /// A move that draws, where all others lose.
    Draw,
    /// The quickest of several wins.
    Quickest,
    /// A method's move.
    Reach {
        /// The place of the goal that it heads for.
        goal: usize,
        /// The moves that it takes against the best defence.
        moves: u32,
    },
}

impl Exercise {
    /// The kind of its idea: that of the right move, or else of what is wrong with the other.
    pub fn kind(&self) -> Option<&'static str> {
        let fault = self.wrong.as_ref().and_then(|wrong| wrong.reasons.first());
        self.idea.as_ref().or(fault).map(|reason| reason.fact.kind())
    }
}
