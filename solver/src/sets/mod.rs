//! Sets of positions, and numbers over positions.
//!
//! A [`Space`] lays out the diagrams of one ending. Black's king runs across *lanes*: the bits of a
//! word, or the 16-bit lanes of a vector. A *cell* holds the lanes of one placement of the other men.
//! A *row* holds one cell for each square of the *inner* man. Rows are numbered by White's king, which
//! symmetry confines to a few *anchor* squares, and by the remaining *outer* men, like men ascending.

mod buffer;
mod classes;
mod field;
mod lane;
mod legality;
mod moves;
mod space;
mod web;

pub use buffer::Buffer;
pub(crate) use field::any;
pub use field::{Field, Set};
pub use lane::Lane;
pub use moves::QuietMove;
pub(crate) use space::INNER_PAWN;
pub use space::{Placement, Space};
pub use web::{Node, Ply, Web};
