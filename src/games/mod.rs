//! Games as people have them: PGN, and moves in any usual notation.

mod algebraic;
mod descriptive;
mod game;
mod reader;
mod state;
mod writer;

pub use algebraic::{Letters, Misread};
pub use game::{Game, Line, Step};
pub use reader::{Score, scores};
pub(crate) use state::orthodox;
pub use state::{Played, State};
pub use writer::write;
