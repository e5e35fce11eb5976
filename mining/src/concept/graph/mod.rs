//! The graph of simple operations that formulas compile to, and the notions of chess that are built from them.

mod builder;
mod geometry;
mod men;
mod ops;
mod sets;

pub(super) use builder::Graph;
pub(super) use geometry::{Distance, corners, is_light, margins};
pub(super) use men::mask;
pub(super) use ops::{ALL_SLOTS, Arithmetic, Combination, Id, Input, Node, Op, SetOp, Slots, closure};
