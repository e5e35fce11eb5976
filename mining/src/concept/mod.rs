//! Gives formulas their meaning: compiles them for an ending, and evaluates them over all its diagrams.
//!
//! Definitions and quantifiers are unrolled into one graph of simple operations, in which equal parts
//! are shared and every number's range is known. The graph is evaluated a row of the space at a time.
//! Each node holds only as many values as it varies over, and is recomputed only when a man that it
//! depends on has moved.

mod builtins;
mod compile;
mod context;
mod example;
mod feature;
mod geometry;
mod graph;
mod inputs;
mod invention;
mod listed;
mod machine;
mod play;
mod program;
mod squares;

pub use builtins::{BUILTINS, Builtin};
pub use context::{Context, MAX_GUARD, Prepared};
pub use feature::Feature;
pub use listed::Listed;
pub use machine::Evaluator;
pub use program::{Kind, Output, Program};
