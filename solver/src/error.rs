//! Everything that can go wrong in the solver.

use std::path::{Path, PathBuf};

/// A result whose error is the solver's.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, worded as one line for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A board, man, ending or position that cannot be read or is not legal.
    #[error("{0}")]
    Input(String),
    /// A table that is not cached and may not be built.
    #[error("the table for {table} is not built ({cost}); {remedy}")]
    Missing {
        /// The table's name.
        table: String,
        /// What building it would take.
        cost: String,
        /// How to allow it.
        remedy: &'static str,
    },
    /// A job that cannot fit in memory.
    #[error("{job} needs about {} of memory, and this machine has {}", size(*.needed), size(*.available))]
    TooLarge {
        /// What was asked for.
        job: String,
        /// Bytes that it would take.
        needed: f64,
        /// Bytes that there are.
        available: f64,
    },
    /// A table file that is cut, altered, foreign or too new.
    #[error("{}: {problem}", .path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// A file that cannot be read or written.
    #[error("{}: {source}", .path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
}

impl Error {
    /// An adapter for `map_err` that names the file at fault.
    pub fn at(path: &Path) -> impl FnOnce(std::io::Error) -> Error + '_ {
        move |source| Error::Io { path: path.to_owned(), source }
    }
}

/// Returns early with [`Error::Input`].
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::Input(format!($($message)*))) };
}
pub(crate) use refuse;

/// A number of bytes in binary units, such as `1.5 GiB`.
pub fn size(bytes: f64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = ((bytes.max(1.0).log2() / 10.0) as usize).min(UNITS.len() - 1);
    let scaled = bytes / 1024f64.powi(unit as i32);
    format!("{scaled:.*} {}", usize::from(unit > 0 && scaled < 100.0), UNITS[unit])
}

/// The start of a user's text, on one line, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let mut shown = String::new();
    for character in text.chars().take(LONGEST) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}
