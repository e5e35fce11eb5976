//! Lists what a table folder holds.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::PathBuf,
};

use super::{Tablebase, file::read_identity, id::EXTENSION};
use crate::{Error, Result};

/// A table in a folder, or the checkpoint or journal of one that is not finished.
#[derive(Debug)]
pub struct Cached {
    /// The file.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// The ending that its name begins with.
    pub ending: String,
    /// What its header says it holds, or why that cannot be read. Only a table has one.
    pub identity: Option<Result<String>>,
}

impl Tablebase {
    /// The folder's tables and checkpoints, smallest endings first. Other files are passed over.
    pub fn list(&self) -> Result<Vec<Cached>> {
        let entries = match fs::read_dir(self.folder()) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(vec![]),
            entries => entries.map_err(Error::at(self.folder()))?,
        };
        let mut cached = Vec::new();
        for entry in entries {
            let path = entry.map_err(Error::at(self.folder()))?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let (Some((ending, _)), Some((_, extension))) = (name.split_once('-'), name.rsplit_once('.')) else {
                continue;
            };
            if ending.starts_with('K')
                && ending.contains("vK")
                && [EXTENSION, "checkpoint", "journal"].contains(&extension)
            {
                let identity = (extension == EXTENSION).then(|| {
                    File::open(&path).map_err(Error::at(&path)).and_then(|mut file| read_identity(&mut file, &path))
                });
                let bytes = fs::metadata(&path).map_or(0, |metadata| metadata.len());
                cached.push(Cached { ending: ending.to_owned(), path, bytes, identity });
            }
        }
        cached.sort_by_key(|table| (table.ending.len(), table.path.clone()));
        Ok(cached)
    }
}
