//! Games as people have them: PGN, and moves in any usual notation.

mod algebraic;
mod descriptive;
pub mod engine;
mod game;
pub mod notation;
mod pgn;
mod reading;
mod shipped;
mod state;
pub mod syzygy;
pub mod uci;

pub use algebraic::{Letters, Misread};
pub use game::{Game, Line, Step};
pub(crate) use pgn::{Commentary, Notes, write_with};
pub use pgn::{LARGEST_GAME, Score, scores, scores_in, write};
pub use shipped::{SHIPPED, shipped};
pub(crate) use state::orthodox;
pub use state::{Played, State};
