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
    let names: Vec<&str> = names.into_iter().collect();
    let differs_only_in_case = names.iter().any(|name| name.eq_ignore_ascii_case(wrong));
    if let Some(advice) = advice_on(wrong)
        && !differs_only_in_case
    {
        return format!("; {advice}");
    }
    nearest(wrong, &names).map_or(String::new(), |name| format!("; did you mean `{name}`?"))
}

/// What to write instead of a word that people often expect the language to have.
fn advice_on(word: &str) -> Option<&'static str> {
    match word.to_lowercase().as_str() {
        "maximise" | "maximize" => Some("minimise the measure's negative instead"),
        "turn" => Some("the side to move is told by `white_to_move`"),
        "result" => Some("the result is told by `win`, `draw` and `loss`"),
        "weight" | "fen" => Some("that is a column of datasets, and formulas cannot use it"),
        _ => None,
    }
}

/// The name that takes fewest edits, if those are at most about a third of the word.
fn nearest<'a>(wrong: &str, names: &[&'a str]) -> Option<&'a str> {
    const LONGEST_MISSPELLING: usize = 100;
    if wrong.len() > LONGEST_MISSPELLING {
        return None;
    }
    let lower = wrong.to_lowercase();
    let (edits, name) =
        names.iter().map(|&name| (strsim::damerau_levenshtein(&lower, &name.to_lowercase()), name)).min()?;
    (edits <= wrong.chars().count().div_ceil(3)).then_some(name)
}
