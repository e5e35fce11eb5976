//! What the name of an output stands for.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::folder_of;
use crate::{Error, Result};

/// The most symbolic links that are followed in a row, as on Linux.
const MOST_LINKS: usize = 40;

/// Where the bytes that are written to a path end up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// An ordinary file, which need not exist yet. This is its path at the end of any symbolic links.
    File(PathBuf),
    /// Standard output, named as `-` or as in `/dev/stdout`.
    StandardOutput,
    /// A pipe, a device, or a file that the shell holds open, such as `/dev/fd/3`. It is added to, never replaced.
    Stream(PathBuf),
}

impl Destination {
    /// Follows a path. Nothing is opened, since opening a pipe waits for its reader.
    pub fn of(path: &Path) -> Result<Destination> {
        if path.as_os_str() == "-" {
            return Ok(Destination::StandardOutput);
        }
        let mut target = path.to_owned();
        for _ in 0..MOST_LINKS {
            if is_descriptor(&target) {
                return Ok(if target.ends_with("1") {
                    Destination::StandardOutput
                } else {
                    Destination::Stream(target)
                });
            }
            if !target.is_symlink() {
                let is_special = target.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
                return Ok(if is_special { Destination::Stream(target) } else { Destination::File(target) });
            }
            let next = fs::read_link(&target).map_err(Error::at(path))?;
            target.pop();
            target.push(next);
        }
        Err(Error::at(path)(io::Error::new(io::ErrorKind::InvalidInput, "its symbolic links go round in a circle")))
    }

    /// Whether it is an ordinary file, which can be written again.
    pub fn is_file(&self) -> bool {
        matches!(self, Destination::File(_))
    }
}

/// Whether a path is one of this process's open files, by its number.
fn is_descriptor(path: &Path) -> bool {
    let Ok(descriptors) = fs::canonicalize("/dev/fd") else { return false };
    folder_of(path).canonicalize().is_ok_and(|folder| folder == descriptors)
}
