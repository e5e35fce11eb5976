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
    /// The games or lines of the user's own file that have no rows, because they cannot be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<Unreadable>,
}

/// A game, or a line of a file of positions, that cannot be read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unreadable {
    /// The game's number in its file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<usize>,
    /// The line that it starts on.
    pub line: usize,
    /// The cause.
    pub error: String,
}
