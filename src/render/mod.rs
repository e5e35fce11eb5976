//! Words, diagrams, plots and pages, made from the values of [`analysis`](crate::analysis).

pub mod diagram;
pub(crate) mod plot;
pub mod tables;
pub mod words;
