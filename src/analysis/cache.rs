//! The files in the folder of tables.

use std::path::PathBuf;

use serde::Serialize;

use crate::{
    Result,
    solver::{self, Board, Cached, Tablebase},
};

/// Some of the folder's files.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Inventory {
    /// The folder.
    #[serde(serialize_with = "super::lossy_path")]
    pub folder: PathBuf,
    /// The files, and what became of them.
    #[serde(flatten)]
    pub files: Listing,
}

/// Files that are there, or were.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Listing {
    /// All that are there.
    Tables(Vec<CachedFile>),
    /// Those that have just been removed.
    Removed(Vec<CachedFile>),
}

/// A table or a checkpoint.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CachedFile {
    /// Its name in the folder.
    pub file: String,
    /// The ending that its name begins with.
    pub ending: String,
    /// Its size.
    pub bytes: u64,
    /// The table's identity, or why it has none.
    pub holds: String,
    /// Its whole path.
    #[serde(skip)]
    pub path: PathBuf,
}

impl CachedFile {
    /// Every table and checkpoint in the folder.
    pub fn all(tables: &Tablebase) -> Result<Vec<CachedFile>> {
        Ok(tables.list()?.into_iter().map(CachedFile::new).collect())
    }

    fn new(cached: Cached) -> CachedFile {
        let holds = match cached.identity {
            None => "part of an unfinished solve".to_owned(),
            Some(Ok(identity)) => solver::excerpt(&identity),
            Some(Err(solver::Error::Damaged { problem, .. })) => problem,
            Some(Err(error)) => error.to_string(),
        };
        let file = cached.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        CachedFile { file, ending: cached.ending, bytes: cached.bytes, holds, path: cached.path }
    }

    /// Its board. A file's name has that after its ending, unless it is the standard one.
    pub fn board(&self) -> Board {
        let part = self.file.split('-').nth(1).filter(|part| part.contains('x'));
        part.and_then(|part| part.parse().ok()).unwrap_or(Board::STANDARD)
    }
}
