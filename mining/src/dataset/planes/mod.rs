//! Positions as the arrays that networks take. An [`Encoding`] says what each plane and each action stands for.
//! [`Planes`] gives a dataset's rows in any order, and [`Episodes`] plays games one move at a time.

mod array;
mod encoding;
mod episodes;
mod index;
mod npz;
mod rows;
mod scene;

pub use array::Array;
pub(crate) use encoding::Encoder;
pub use encoding::Encoding;
pub use episodes::{Episodes, Terms};
pub use npz::Saved;
pub use rows::{Output, Planes, View};
