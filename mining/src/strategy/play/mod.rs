//! Playing a strategy: its move in a position, and why.

mod agent;
mod decision;
mod effort;
mod pick;
mod player;
mod prospects;

pub use agent::Agent;
pub use decision::Decision;
pub(super) use effort::Searches;
pub(super) use pick::{Pick, RuleId};
pub use player::{Aim, Choice, Player};
