//! Proving a strategy: all its games against all defences, how long they last, and why any of them fail.

mod choice;
mod costs;
mod counterexample;
mod duties;
mod fates;
mod faults;
mod games;
mod lanes;
mod lengths;
mod loops;
mod move_graph;
mod policy;
mod proof;
mod prover;
mod ranked_moves;
mod reach;
mod starts;
mod style;
mod subgoals;

pub use costs::{Cost, Costs, DifferenceKind};
pub use counterexample::{Counterexample, Fault};
pub(super) use fates::{Fate, Fates};
pub use faults::Blame;
pub(crate) use policy::Policy;
pub use proof::Proof;
pub use starts::Bearing;
pub use style::Style;
pub use subgoals::Subgoal;
