//! Describes solved endings with concepts, exports them, learns rules and strategies, and proves those.
//!
//! A [`Scope`] holds an ending's names, and a [`Context`] evaluates [`Formula`]s over all its positions.

pub mod concept;
mod error;
pub mod lore;
pub mod text;

pub use concept::{Context, Feature};
pub use error::{Error, Result};
pub use lore::{Document, Formula, Scope};
