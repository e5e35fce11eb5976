//! A dataset that has been written.

use std::path::PathBuf;

use serde::Serialize;

/// Where a dataset is, and its shape.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// Its file.
    #[serde(serialize_with = "super::lossy_path")]
    pub path: PathBuf,
    /// The number of its rows.
    pub rows: usize,
    /// The names of its columns.
    pub columns: Vec<String>,
}
