//! Opens the files that positions and games come from.

use std::{fs::File, io::Read, path::Path};

use crate::{Error, Result, solver};

/// Whether a path is `-`, which stands for standard input.
pub(super) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file, or standard input.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_standard(path) {
        return Ok(Box::new(std::io::stdin()));
    }
    if path.is_dir() {
        return Err(Error::Input(format!("{} is a folder; give a file", path.display())));
    }
    Ok(Box::new(File::open(path).map_err(solver::Error::at(path))?))
}
