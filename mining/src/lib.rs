//! Describes solved endings with concepts, exports them, learns rules and strategies, and proves those.
//!
//! A [`Scope`] holds an ending's names, and a [`Context`] evaluates [`Formula`]s over all its positions.
//! From there, [`dataset`] exports, [`rules`] learns, [`induce`] searches for a strategy, and
//! [`strategy`] plays and proves one.
//!
//! ```
//! use endlore_mining::{Context, Document, Scope, strategy::Strategy};
//! use endlore_solver::{Scoring, Tablebase};
//!
//! let folder = tempfile::tempdir()?;
//! let tables = Tablebase::new(folder.path());
//! let document = Document::parse("example", "ending KQvK\nhorizon 10")?;
//! let context = Context::new(&tables, Scope::new(document.ending.as_ref().unwrap())?, Scoring::default())?;
//! let proof = Strategy::from_document(&document)?.player(&context)?.prove()?;
//! assert_eq!((proof.proved, proof.search_only), (144_508, true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// The names and texts of some `.lore` files in a folder of data/.
macro_rules! shipped {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../data/", $folder, "/", $name, ".lore")))),*]
    };
}

pub mod concept;
pub mod dataset;
mod error;
mod example;
pub mod extension;
pub mod induce;
pub mod landmarks;
pub mod lore;
pub mod moves;
pub mod rules;
pub mod strategy;
pub mod text;

pub use concept::{Context, Feature};
pub use error::{Error, Result};
pub use lore::{Document, Formula, Scope};
