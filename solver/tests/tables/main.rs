//! The solver against known figures, and its files against damage.

mod facts;
mod files;
mod kernel;
mod slices;

use std::sync::Arc;

use endlore_solver::{Ending, Tablebase, Variant};
use tempfile::TempDir;

/// An empty table folder, which lasts as long as the second value.
fn tables() -> (Tablebase, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Tablebase::new(folder.path()), folder)
}

/// An ending on a board, in which X is the non-royal king.
fn ending(name: &str, board: &str) -> Ending {
    let mut variant = Variant::new(board.parse().unwrap());
    variant.declare("X=WF").unwrap();
    Ending::parse(&Arc::new(variant), name).unwrap()
}
