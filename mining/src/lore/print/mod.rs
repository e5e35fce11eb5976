//! From values to text that reads back as the same values.

pub(super) mod diagrams;
mod expressions;
mod pieces;
mod statements;

pub(super) use expressions::{expression, reads_as_quantifier};
pub(super) use pieces::heading_of_version;
pub(crate) use pieces::{comment, heading, identifier, label, quoted, subject};
pub(super) use statements::{document, goal};
