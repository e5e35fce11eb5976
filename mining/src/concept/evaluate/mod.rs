//! Evaluates a program, on a row of the space at a time or on a list of diagrams.

mod evaluator;
mod inputs;
mod list;
mod machine;
mod memory;
mod numbers;
mod register;
mod sets;
mod squares;

pub use evaluator::Evaluator;
pub(super) use inputs::{Inputs, Source};
pub(super) use list::{List, on_list};
pub(super) use machine::Entry;
