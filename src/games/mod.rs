//! Games as people have them: PGN, and moves in any usual notation.

mod algebraic;
mod descriptive;
pub mod engine;
mod game;
pub mod notation;
mod reader;
mod shipped;
mod state;
pub mod syzygy;
mod writer;

pub use algebraic::{Letters, Misread};
pub use game::{Game, Line, Step};
pub use reader::{LARGEST_GAME, Score, scores, scores_in};
pub use shipped::{SHIPPED, shipped};
pub(crate) use state::orthodox;
pub use state::{Played, State};
pub use writer::write;
