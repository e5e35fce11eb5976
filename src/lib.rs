//! Endlore turns endgame tables into knowledge that a person can read, and proves how good it is.
//!
//! This crate joins [`solver`] and [`mining`] into one pipeline, and adds notation, diagrams and the report.

pub mod analysis;
pub mod annotate;
pub mod chart;
pub mod cli;
pub mod commands;
pub mod compare;
mod error;
pub mod figures;
pub mod games;
pub mod lesson;
pub mod mine;
mod released;
pub mod render;
pub mod report;
pub mod strategies;
pub mod study;

pub use endlore_mining as mining;
pub use endlore_solver as solver;
pub use error::{Error, Result};
#[doc(hidden)]
pub use released::*;
use render::plot;
