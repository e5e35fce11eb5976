//! Words, diagrams, plots and pages, made from the values of [`analysis`](crate::analysis).

pub mod concepts;
pub mod diagram;
pub mod learning;
pub(crate) mod plot;
pub mod survey;
pub mod tables;
pub mod words;
