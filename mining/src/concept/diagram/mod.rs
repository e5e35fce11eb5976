//! Diagrams, given meaning in an ending and compiled to masks.

mod pen;
mod picture;
mod stencil;

pub(crate) use pen::Pens;
pub use picture::Picture;
pub(crate) use stencil::{Stencil, View, views};
