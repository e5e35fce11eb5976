//! A strategy's choices as data: columns for a dataset, and features for formulas.

mod chooser;
mod columns;
mod features;

pub use chooser::{Choices, HoldsAgent};
