//! Gives formulas their meaning: compiles them for an ending, and evaluates them over all its diagrams.
//!
//! Definitions and quantifiers are unrolled into one graph of simple operations, in which equal parts
//! are shared and every number's range is known. The graph is evaluated a row of the space at a time.
//! Each node holds only as many values as it varies over, and is recomputed only when a man that it
//! depends on has moved.
//!
//! Each part uses only those before it:
//!
//! | Part | Job |
//! |---|---|
//! | `diagram/` | diagrams as masks, which need no graph |
//! | `graph/` | the operations, and attacks, moves and distances built from them |
//! | `compile/` | formulas into a [`Program`], and the [`BUILTINS`] |
//! | `evaluate/` | a program's values on rows and on lists |
//! | `context/` | an ending with its tables, which supply what a program reads |
//! | `feature`, `invention`, `races` | named formulas that make columns |

mod compile;
mod context;
mod diagram;
mod evaluate;
mod feature;
mod graph;
mod invention;
mod races;
mod relations;

pub use compile::{BUILTINS, Builtin, Kind, MAX_GUARD, Output, Program};
#[doc(hidden)]
pub use context::ListEvaluator as Listed;
pub use context::{Context, ListEvaluator, Oracle, Prepared};
pub use diagram::{Fit, Picture, pen};
pub(crate) use diagram::{Pens, Stencil, View, views};
pub use evaluate::Evaluator;
pub use feature::Feature;
pub(crate) use races::Race;
