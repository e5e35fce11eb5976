//! Searches for a short, oracle-free strategy that is proved on every won position.
//!
//! A [`Search`] says what to look for, and [`induce`] gives an [`Induction`]: the best strategies found, from the
//! smallest to the one that looks least far ahead. The oracle guides the search, but what is found never reads it.
//! [`induce_plain`] searches among diagrams and plain measures, and [`induce`] among general formulas.

mod budget;
mod formulas;
mod found;
mod induction;
mod plain;
mod search;
mod state;

pub use formulas::{induce, induce_with};
pub use found::Found;
pub use induction::Induction;
pub use plain::{induce_plain, usual_goals};
pub use search::{Guidance, Keeper, Search};

#[doc(hidden)]
pub use crate::strategy::Explanation;
