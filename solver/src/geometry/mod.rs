//! Boards, their squares and symmetries, and sets of squares.

mod bits;
mod board;
mod symmetry;

pub use bits::Bits;
pub use board::{Board, Offset, Square};
pub use symmetry::Symmetry;
