//! Reads and writes PGN. A stream is cut into [`Score`]s, each score into tokens, and the tokens are played through.
//!
//! Leniencies, beyond the standard's import format:
//! - Games: no tags; no result, or one in the tag alone; no blank line, or even line break, between them; a forfeit such as `0-0` as the result.
//! - Tags: blank lines and comments among them; any name; no value, no quotes, curly quotes or unescaped quotes.
//! - Comments: nested braces, if they balance; after the result.
//! - Moves: numbers with any dots or none; signs of evaluation, loose or attached; `½` and any dash in results; a sign alone in brackets.
//! - A variation is kept as a comment from the first move that cannot be played, or whole if it is never closed, and
//!   the game says so.

mod reader;
mod scores;
mod signs;
mod tags;
mod tokens;
mod writer;

pub use scores::{LARGEST_GAME, Score, scores, scores_in};
pub use writer::write;
pub(crate) use writer::{Commentary, Notes, write_with};
