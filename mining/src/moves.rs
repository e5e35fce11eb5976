//! What the tables say of moves, for many positions at a time.

pub use crate::concept::Oracle;
