//! Turns formulas into a [`Program`], checking their types on the way.

mod builtins;
mod compiler;
mod expressions;
mod names;
mod notions;
mod operators;
mod priorities;
mod program;
mod quantifiers;
mod term;

pub use builtins::{BUILTINS, Builtin};
pub use program::{Kind, MAX_GUARD, Output, Program};
