//! Opens the files that positions and games come from.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::{
    Error, Result,
    commands::Job,
    mining::text::{self, Lines},
    solver,
};

/// Whether a path is `-`, which stands for standard input.
pub(super) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path.is_dir() {
        return Err(Error::Input(format!("{} is a folder; give a file", path.display())));
    }
    let stream =
        if is_standard(path) { text::decompressed(io::stdin()) } else { File::open(path).and_then(text::decompressed) };
    Ok(stream.map_err(solver::Error::at(path))?)
}

/// The lines of a file or of standard input, each of up to so many bytes.
pub(super) fn lines(job: &Job, path: &Path, longest: usize) -> Result<impl Iterator<Item = io::Result<String>>> {
    let mut lines = Lines::new(open(path)?, job.encoding()).with_longest(longest);
    Ok(std::iter::from_fn(move || {
        let had_guessed = lines.guess().is_some();
        let line = lines.next();
        if !had_guessed {
            job.note_guess(path, lines.guess());
        }
        line
    }))
}
