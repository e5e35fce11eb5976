//! What a side can force, and how soon, worked out for all positions at once.

mod distances;
mod effort;
mod evaluated;
mod forcing;
mod options;
mod ranking;
mod spot;
mod tree;

pub(crate) use distances::{Confines, Distances};
pub use effort::LARGEST_EFFORT;
pub(super) use effort::{EffortCounter, Route};
pub(super) use evaluated::holding_positions;
pub(crate) use evaluated::{EvaluatedGoal, GoalSets};
pub(super) use forcing::Forcing;
pub(super) use options::KnownOptions;
pub(crate) use ranking::Ranking;
pub use tree::Tree;
