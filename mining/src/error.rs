//! Everything that can go wrong in mining.

use std::path::Path;

/// A result whose error is this crate's.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, worded as one line for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A failure of the solver, or of a file.
    #[error(transparent)]
    Solver(#[from] endlore_solver::Error),
    /// A mistake at some place in `.lore` text.
    #[error("{file}:{line}:{column}: {message}")]
    Lore {
        /// The file's name, or the option that gave the text.
        file: String,
        /// The line, from 1.
        line: usize,
        /// The column, in characters from 1.
        column: usize,
        /// What is wrong.
        message: String,
    },
    /// A failure of one of linfa's own models or checks.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
    /// A request that cannot be met.
    #[error("{0}")]
    Input(String),
}

impl Error {
    /// An adapter for `map_err` that names the file at fault.
    pub(crate) fn file<E: std::fmt::Display>(path: &Path) -> impl FnOnce(E) -> Error + '_ {
        move |cause| endlore_solver::Error::at(path)(std::io::Error::other(cause.to_string())).into()
    }
}

/// `; did you mean ...?` for the nearest of some names, or nothing if none is near.
pub(crate) fn suggestion<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let lower = wrong.to_lowercase();
    let instead = match lower.as_str() {
        "maximise" | "maximize" => "minimise the measure's negative instead",
        "turn" => "the side to move is told by `white_to_move`",
        "result" => "the result is told by `win`, `draw` and `loss`",
        "weight" | "fen" => "that is a column of datasets, and formulas cannot use it",
        _ => "",
    };
    let names: Vec<&'a str> = names.into_iter().collect();
    if !instead.is_empty() && !names.iter().any(|name| name.eq_ignore_ascii_case(wrong)) {
        return format!("; {instead}");
    }
    let distance = |name: &'a str| (strsim::damerau_levenshtein(&lower, &name.to_lowercase()), name);
    match names.into_iter().take_while(|_| wrong.len() <= 100).map(distance).min() {
        Some((edits, name)) if edits <= wrong.chars().count().div_ceil(3) => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}
