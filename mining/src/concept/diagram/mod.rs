//! Diagrams, given meaning in an ending and compiled to masks.

mod fit;
mod pen;
mod picture;
mod stencil;

pub use fit::{Fit, pen};
pub(crate) use pen::Pens;
pub use picture::Picture;
pub(crate) use stencil::{Stencil, View, views};
