//! Endlore turns endgame tables into knowledge that a person can read, and proves how good it is.
//!
//! This crate joins [`solver`] and [`mining`] into one pipeline, and adds notation, diagrams and the report.

pub mod annotate;
pub mod chart;
pub mod cli;
pub mod compare;
pub mod diagram;
pub mod engine;
mod error;
pub mod figures;
pub mod games;
pub mod judge;
pub mod learning;
pub mod lesson;
pub mod mine;
pub mod notation;
mod plot;
pub mod report;
pub mod strategies;
pub mod study;
pub mod survey;
pub mod syzygy;
pub mod words;

pub use endlore_mining as mining;
pub use endlore_solver as solver;
pub use error::{Error, Result};
