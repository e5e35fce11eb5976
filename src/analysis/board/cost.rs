//! What it would take to have an ending's table.

use serde::Serialize;

use crate::solver::{Ending, Scoring, Space, Tablebase};

/// The most diagrams of a small ending: those of four men on the orthodox board, with no symmetry.
const SMALL: f64 = (1 << 24) as f64;

/// The tables that an ending lacks, and its size.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The ending, White's men first.
    pub ending: String,
    /// The tables that are still to be built: its own, and those that it converts to.
    pub tables: usize,
    /// About how many positions its own table stores.
    pub positions: f64,
    /// Whether it is solved in moments, and with little memory.
    pub small: bool,
}

impl Cost {
    /// Looks at the folder, and builds nothing.
    pub fn new(tables: &Tablebase, ending: &Ending, scoring: Scoring) -> Cost {
        let diagrams = 8.0 * Space::set_bytes(ending);
        Cost {
            ending: ending.to_string(),
            tables: tables.missing(ending, scoring).len(),
            positions: 2.0 * diagrams,
            small: diagrams <= SMALL,
        }
    }
}
