//! Sets of positions, and numbers over positions.
//!
//! A [`Space`] lays out the diagrams of one ending. Black's king runs across *lanes*: the bits of a
//! word, or the 16-bit lanes of a vector. A *cell* holds the lanes of one placement of the other men.
//! A *row* holds one cell for each square of the *inner* man. Rows are numbered by White's king, which
//! symmetry confines to a few *anchor* squares, and by the remaining *outer* men, like men ascending.

mod buffer;
mod classes;
mod confinement;
mod field;
mod lane;
mod legality;
mod moves;
mod space;
mod web;
mod words;

pub use buffer::Buffer;
pub(crate) use buffer::Recycling;
pub use field::{Field, Set};
pub(crate) use field::{any, filled};
pub use lane::Lane;
pub use moves::QuietMove;
pub(crate) use space::{INNER_PAWN, inner_slot};
pub use space::{Placement, Space};
pub use web::{Node, Ply, Web};
pub(crate) use words::{Words, decode};
