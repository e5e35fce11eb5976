//! What the tables say about positions, games and strategies, as values. [`render`](crate::render) puts them into words.

pub mod annotation;
pub mod best_line;
pub mod board;
pub mod cache;
pub mod census;
pub mod chart;
pub mod choice;
pub mod comparison;
pub mod evidence;
pub mod exam;
pub mod exported;
pub mod findings;
pub mod frontier;
pub mod glossary;
pub mod judge;
pub mod landmarks;
pub mod learning;
pub mod lesson;
pub mod matches;
pub(crate) mod mates;
pub mod method;
pub mod occurrences;
pub mod planned;
pub mod probe;
pub mod proof;
pub mod reach;
pub mod reasons;
pub mod replay;
pub mod search;
pub mod solved;
pub mod strategies;
pub mod study;
pub mod subgoals;
pub mod survey;
pub mod traps;
pub mod verification;
pub mod worksheet;

/// Keeps a flag out of JSON unless it is set.
pub(crate) fn is_unset(flag: &bool) -> bool {
    !flag
}

/// Serialises a path as text, even one that is not valid Unicode.
pub(crate) fn lossy_path<S: serde::Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

/// Serialises a value as it is displayed, such as a position as its FEN.
pub(crate) fn displayed<S: serde::Serializer>(
    value: &impl std::fmt::Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
