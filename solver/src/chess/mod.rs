//! The rules of the game: men, endings, positions and their moves.

mod ending;
mod fen;
mod list;
mod man;
mod pasted;
mod position;
mod reach;
mod slice;
mod variant;

pub use ending::{BLACK_KING, Ending, MAX_MEN, WHITE_KING};
pub use man::{Colour, Man, Piece};
pub use position::{Move, Position};
pub use reach::Reach;
pub(crate) use slice::{Pawn, Slice};
pub use variant::Variant;
