//! The kinds of strategy. Each is a `Tier` that rates moves, and `assemble` makes one from each statement.

mod actions;
mod advice;
mod assemble;
mod goals;
mod scores;
mod search;
mod shortest;
mod stages;
mod tier;

pub(super) use assemble::Tiers;
pub(super) use goals::RankedGoals;
pub(super) use tier::{Candidates, Rating, Rule};
