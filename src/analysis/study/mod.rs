//! Checks a study against the tables, after van den Herik and Herschberg, or a short direct mate by forward search.

mod checker;
mod notes;
mod stipulation;
mod waste;

use endlore_solver::{Colour, Outcome};
use serde::Serialize;

use super::reasons::WordedReason;
pub use checker::{check, check_claim};
pub use notes::notes;
pub use stipulation::{Claim, Stipulation};

/// What is found of a study.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Who composed it, or what it is called.
    pub title: String,
    /// Where it starts.
    pub fen: String,
    /// What it claims, as in `White wins`.
    pub stipulation: String,
    /// Whether that is so.
    pub stipulation_right: bool,
    /// What `length` is measured by: a metric, or `search`.
    pub by: String,
    /// The solver's true result, if it is known.
    pub result: Option<Outcome>,
    /// The moves that the stipulation or the main line says it takes.
    pub claimed_length: Option<u32>,
    /// The moves that it takes with best play.
    pub length: Option<u32>,
    /// The first moves that solve it.
    pub keys: Vec<String>,
    /// Whether more than one of them does so without merely wasting time.
    pub cooked: bool,
    /// The moves of either side that leave the optimal path.
    pub deviations: Vec<Deviation>,
    /// The solver's moves that have no alternative.
    pub only_moves: Vec<String>,
    /// The alternatives to his other moves.
    pub alternatives: Vec<Alternatives>,
    /// Why the solver's moves work, and why any move that leaves the optimal path does. With no moves, why the keys work.
    pub reasons: Vec<Note>,
    /// Whether Syzygy files leave its length unsettled, or under the 50-move rule its result.
    #[serde(skip_serializing_if = "crate::analysis::is_unset")]
    pub uncertain: bool,
}

impl Verdict {
    /// Whether the stipulation and any claimed length are right.
    pub fn is_sound(&self) -> bool {
        self.stipulation_right && (self.claimed_length.is_none() || self.claimed_length == self.length)
    }
}

/// The reasons for one move of a study.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// The move, with its number.
    pub at: String,
    /// The simplest comes first.
    pub reasons: Vec<WordedReason>,
}

/// A move of the solution that leaves the optimal path.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Deviation {
    /// The move, with its number.
    pub at: String,
    /// Who makes it.
    pub side: Colour,
    /// The depth before it, unless drawn.
    pub from: Option<u32>,
    /// The depth after it, unless drawn.
    pub to: Option<u32>,
    /// Whether it gives a win or a draw away.
    pub changes_result: bool,
    /// The optimal moves.
    pub optimal: Vec<String>,
}

/// The solver's other moves that also solve the study.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Alternatives {
    /// The move of the solution, with its number.
    pub at: String,
    /// Those that succeed in a way of their own.
    pub duals: Vec<String>,
    /// Those that win only by coming back to the solution.
    pub waste_time: Vec<String>,
}
