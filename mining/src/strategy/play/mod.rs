//! Playing a strategy: its move in a position, and why.

mod agent;
mod decision;
mod effort;
mod effort_meter;
mod pick;
mod player;
mod prospects;

pub use agent::Agent;
pub use decision::Decision;
pub(super) use effort::Searches;
pub use effort_meter::{EffortMeter, MoveEffort};
pub(super) use pick::{Pick, RuleId};
pub use player::{Aim, Choice, Player};
