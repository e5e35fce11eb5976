//! Recognises the comments that an earlier annotation wrote, so that a new one can replace them.
//!
//! Only a comment that is wholly in our words counts. One that a user has added to is his, and stays.

use endlore_solver::{Metric, Outcome};

use crate::analysis::judge::meaning;

/// How every release has begun its label for Syzygy's depths.
const SYZYGY: &str = "dtz from Syzygy files, ";

/// The clauses of a remark that are always the same, and the starts of those that end in moves.
pub(super) const FASTEST_MATE: &str = "the fastest mate";
pub(super) const LONGEST_DEFENCE: &str = "puts mate off longest";
pub(super) const OWN_TABLE: &str = "not from Syzygy files";
pub(super) const UNCERTAIN: &str = "uncertain";
const FIXED: [&str; 8] = [
    "only move",
    "optimal",
    "follows the strategy",
    "the strategy plays nothing",
    FASTEST_MATE,
    LONGEST_DEFENCE,
    OWN_TABLE,
    UNCERTAIN,
];
const BEFORE_MOVES: [&str; 3] = ["optimal, as are ", "optimal: ", "the strategy plays "];

fn on_one_line(comment: &str) -> String {
    comment.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a comment is like `win in 8, from win in 9; optimal`.
pub(super) fn is_remark(comment: &str) -> bool {
    let comment = on_one_line(comment);
    let Some((verdicts, clauses)) = comment.split_once("; ") else { return false };
    let Some((after, before)) = verdicts.split_once(", from ") else { return false };
    is_verdict(after) && is_verdict(before) && clauses.split("; ").all(is_clause)
}

fn is_verdict(text: &str) -> bool {
    let (result, depth) = text.split_once(" in ").unwrap_or((text, "0"));
    [Outcome::Win, Outcome::Draw, Outcome::Loss].map(Outcome::name).contains(&result) && depth.parse::<u32>().is_ok()
}

fn is_clause(text: &str) -> bool {
    let moves = BEFORE_MOVES.iter().find_map(|start| text.strip_prefix(start));
    let phases = text.strip_suffix(" phase lost").or(text.strip_suffix(" phases lost"));
    FIXED.contains(&text)
        || moves.is_some_and(|moves| moves.split(' ').all(is_move))
        || phases.is_some_and(|phases| phases.parse::<u32>().is_ok())
}

fn is_move(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.contains(|c: char| c.is_ascii_digit())
}

/// Whether a comment starts and ends as a game's summary does.
pub(super) fn is_summary(comment: &str) -> bool {
    let comment = on_one_line(comment);
    let Some(rest) = comment.strip_prefix("Depths are ") else { return false };
    let labels = [Metric::Dtc, Metric::Dtm, Metric::Dtz].map(|metric| meaning(metric.into()));
    let starts_so = rest.starts_with(SYZYGY) || labels.iter().any(|label| rest.starts_with(label));
    let ends_so = match rest.rsplitn(3, ' ').collect::<Vec<_>>()[..] {
        ["mark." | "marks.", "question", _] => true,
        ["more.", number, _] => number.parse::<u32>().is_ok(),
        [last, number, _] => {
            is_move(last) && number.ends_with('.') && number.trim_end_matches('.').parse::<u32>().is_ok()
        }
        _ => false,
    };
    starts_so && ends_so
}
