//! The files that a request touches, and the guard that keeps it from writing over its own input.

use std::path::{Path, PathBuf};

use crate::{
    Error, Result,
    solver::{self, AtomicFile},
};

/// The paths that a request reads and writes.
#[derive(Clone, Debug, Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl Files {
    /// No files but the cached tables.
    pub fn none() -> Files {
        Files::default()
    }

    /// Adds some that are read.
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Files {
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds some that are written.
    pub fn writing(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Files {
        self.outputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.outputs.is_empty()
    }

    /// Fails if an output is one of the inputs.
    pub(super) fn check(&self) -> Result<()> {
        let inputs: Vec<PathBuf> = self.inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        for output in &self.outputs {
            if output.canonicalize().is_ok_and(|output| inputs.contains(&output)) {
                return Err(Error::Input(format!("{} is the input; write to another file", output.display())));
            }
        }
        Ok(())
    }
}

/// Writes a whole file, or nothing.
pub(super) fn save(path: &Path, text: &str) -> solver::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.append(text.as_bytes())?;
    file.commit()
}
