//! The rows that a figure does not count.

use serde::Serialize;

/// Some rows that were left out, other than by a condition. A figure is always shown with these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Omission {
    /// Drawn positions, which have no depth.
    Draws,
    /// Captures and promotions, after which the ending's features mean nothing.
    Conversions,
    /// Rows whose answer is missing, or is not the number that the learner needs.
    Unanswered,
    /// The positions that a sample does not have.
    Unsampled,
    /// Those that did not occur in the user's file from which a dataset was made.
    Unlisted,
    /// Those of the shards that were not read.
    OtherShards,
}
