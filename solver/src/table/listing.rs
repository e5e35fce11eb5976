//! Lists what a table folder holds.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::PathBuf,
};

use super::{
    Tablebase,
    file::read_identity,
    id::EXTENSION,
    part::{RESULTS_EXTENSION, SLICE_EXTENSION},
};
use crate::{Error, Result};

/// A table in a folder, a part of one that is kept, or the checkpoint or journal of one that is not finished.
#[derive(Debug)]
pub struct Cached {
    /// The file.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// The ending that its name begins with.
    pub ending: String,
    /// What its header says it holds, or why that cannot be read. A checkpoint or journal has none.
    pub identity: Option<Result<String>>,
}

impl Tablebase {
    /// The folder's tables, parts and checkpoints, smallest endings first. Other files are passed over.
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
            let has_values = [EXTENSION, SLICE_EXTENSION, RESULTS_EXTENSION].contains(&extension);
            if ending.starts_with('K')
                && ending.contains("vK")
                && (has_values || ["checkpoint", "journal"].contains(&extension))
            {
                let identity = has_values.then(|| {
                    File::open(&path)
                        .map_err(Error::at(&path))
                        .and_then(|mut file| read_identity(&mut file, &path))
                        .map(|(_, identity)| identity)
                });
                let bytes = fs::metadata(&path).map_or(0, |metadata| metadata.len());
                cached.push(Cached { ending: ending.to_owned(), path, bytes, identity });
            }
        }
        cached.sort_by_key(|table| (table.ending.len(), table.path.clone()));
        Ok(cached)
    }
}
