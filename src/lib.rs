//! Endlore turns endgame tables into knowledge that a person can read, and proves how good it is.
//!
//! This crate joins [`solver`] and [`mining`] into one pipeline, and adds notation, diagrams and the report.

pub mod analysis;
pub mod cli;
pub mod commands;
mod error;
pub mod games;
mod released;
pub mod render;
pub mod server;

pub use endlore_mining as mining;
pub use endlore_solver as solver;
pub use error::{Error, Result};
#[doc(hidden)]
pub use released::*;
