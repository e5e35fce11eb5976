//! Knows the columns that only number the rows. A rule that tests one has learned the order of the file.

use super::{Cells, Dataset};
use crate::dataset::Notation;

/// How the names start that pandas, Dask, polars and R make up for the rows' own numbers or names.
const MADE_UP_NAMES: [&str; 6] = ["__index_level_", "__null_dask_index__", "Unnamed: 0", "...1", "row_nr", "rownames"];
/// Names that people give to measurements too, in lower case.
const COMMON_NAMES: [&str; 7] = ["index", "idx", "level_0", "id", "row", "no.", "#"];
/// Fewer rows may be in order by chance.
const FEWEST_ROWS: usize = 5;

impl Dataset {
    /// Whether a column is where another program put the rows' own numbers or names.
    pub(crate) fn is_index(&self, name: &str) -> bool {
        if MADE_UP_NAMES.iter().any(|start| name.starts_with(start)) || (self.starts_unnamed && name == self.names[0]) {
            return true;
        }
        let is_common = !self.is_ours() && COMMON_NAMES.contains(&name.to_lowercase().as_str());
        is_common && matches!(self.cells(name), Ok(Some(cells)) if counts_rows(&cells))
    }
}

/// A first column, with a doubt if it could be the rows' numbers under any name.
pub(super) fn noted(mut cells: Cells) -> Cells {
    if cells.doubt.is_none() && counts_rows(&cells) {
        cells.doubt = Some("counts the rows; if it says nothing else, name the other columns in --features".into());
    }
    cells
}

/// Whether it goes up one by one, from 0 or 1.
fn counts_rows(cells: &Cells) -> bool {
    let is_whole = cells.words.is_none() && cells.notation == Notation::Whole;
    let counts_from = |first: i64| cells.keys.iter().zip(first..).all(|(&key, number)| key == number);
    is_whole && cells.keys.len() >= FEWEST_ROWS && (counts_from(0) || counts_from(1))
}
