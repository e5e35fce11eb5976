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
/// What starts a reason.
pub(super) const WHY: &str = "Why: ";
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

/// Whether a comment is like `Why: Nf2 allows a fork (Rf3+). The line: 82. Nf2 Rf3+. [%csl Rf3][%cal Rh3f3]`.
pub(super) fn is_reason(comment: &str, san: &str) -> bool {
    let comment = on_one_line(comment);
    let Some((text, marks)) = comment.strip_prefix(WHY).and_then(|rest| rest.split_once(". [%csl ")) else {
        return false;
    };
    let (text, line) = text.split_once(". The line: ").unwrap_or((text, ""));
    let is_number = |word: &str| word.trim_end_matches('.').parse::<u32>().is_ok();
    let is_sentence = |sentence: &str| {
        let is_contrast = sentence
            .strip_prefix("After ")
            .and_then(|rest| rest.split_once(", "))
            .is_some_and(|(better, _)| is_move(better));
        is_contrast || sentence.starts_with(&format!("{san} "))
    };
    let is_squares = |list: &str| list.chars().all(|c| c.is_ascii_alphanumeric() || c == ',');
    text.split(". ").all(is_sentence)
        && line.split_whitespace().all(|word| is_move(word) || is_number(word))
        && marks.strip_suffix(']').is_some_and(|marks| marks.split("][%cal ").all(is_squares))
}

/// Whether a comment has the words of a reason in it, as PGN holds them.
pub(super) fn holds(comment: &str, reason: &str) -> bool {
    let words = reason.split(" [%").next().unwrap_or(reason).replace('{', "(").replace('}', ")");
    on_one_line(comment).contains(&on_one_line(&words))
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
