//! Finds a strategy by its name or path, and sets its ending up.

use crate::{
    Result,
    analysis::strategies::Recipe,
    mining::{Context, Document, strategy::Plan},
    solver::{Ending, Scoring, Tablebase},
};
pub use crate::{analysis::strategies::find, render::advice::tree_text};

/// A file's plan, and its context for an ending, after any files of concepts.
pub fn load<'a>(
    tables: &'a Tablebase,
    document: &Document,
    ending: &Ending,
    concepts: &[Document],
    scoring: Scoring,
) -> Result<(Plan, Context<'a>)> {
    let mut recipe = Recipe::written(document.clone(), ending.clone(), scoring);
    recipe.concepts = concepts.to_vec();
    recipe.load(tables)
}
