//! A reason as scripts and pages get it.

use endlore_solver::Colour;
use serde::Serialize;

use super::Role;

/// A reason as `--json` gives it. [`render::reasons::worded`](crate::render::reasons::worded) supplies the words.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedReason {
    /// See [`Reason::kind`](super::Reason::kind).
    pub kind: String,
    /// See [`Role::name`](super::Role::name).
    pub role: &'static str,
    /// The side that brings the fact about, or could have.
    pub side: Colour,
    /// A sentence or two, which start with the move.
    pub text: String,
    /// What it has in common with the same reason in other positions, such as `allows a fork`.
    pub theme: String,
    /// The squares to mark.
    pub squares: Vec<String>,
    /// The moves that show it, in UCI, from after the move.
    pub line: Vec<String>,
    /// The move and its line, as people write them.
    pub line_text: String,
    /// The moves to draw as arrows, in UCI.
    pub arrows: Vec<String>,
    /// The better move that the text names, in UCI.
    pub better: Option<String>,
    /// The squares and arrows as PGN's commands.
    #[serde(skip)]
    pub pgn_marks: String,
}

impl WordedReason {
    /// Whether it speaks for the move, rather than against it.
    pub fn is_merit(&self) -> bool {
        [Role::Makes, Role::Keeps].map(Role::name).contains(&self.role)
    }
}
