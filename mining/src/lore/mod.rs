//! The `.lore` language as typed values, from the parser to the printer. docs/language.md is its manual.
//!
//! Text is read once, into a [`Formula`] or a [`Document`]. From then on programs build, take apart and compare
//! values, and text is made again only for people and files. A [`Scope`] says what the names mean for an ending.
//!
//! ```
//! use endlore_mining::lore::{Bounds, Formula, Test};
//!
//! let goal = Formula::parse("example", "edge(k) <= 1 and not check")?;
//! let mut conjuncts = goal.conjuncts();
//! let feature = conjuncts[0].as_test().unwrap().feature;
//! conjuncts[0] = Test::new(feature, Bounds::at_most(2)).formula();
//! assert_eq!(Formula::all(conjuncts).text(), "edge(k) <= 2 and not check");
//! # Ok::<(), endlore_mining::Error>(())
//! ```

mod build;
mod diagram;
mod document;
mod formula;
mod general;
pub(crate) mod men;
mod premises;
mod print;
mod priority;
mod read;
#[cfg(test)]
mod round_trip;
mod rule_list;
mod scope;
mod size;
mod source;
mod sum;
mod supplied;
mod syntax;
mod test;

pub use diagram::{Band, Diagram, Gauge, Post, Zone};
pub(crate) use document::{Clause, Definition, Wish};
pub use document::{Document, Goal};
pub use formula::Formula;
pub(crate) use men::men_named;
pub(crate) use premises::Premises;
pub(crate) use print::{comment, heading, identifier, label, quoted, subject};
pub use priority::{Extreme, Priority};
pub use rule_list::{Estimate, RuleList};
pub use scope::Scope;
pub(crate) use source::Source;
pub use sum::Term;
pub use supplied::Supplied;
pub(crate) use syntax::{Expr, Form, Operator, Quantifier};
pub use test::{Bounds, Test};

/// The version that a file declares, with `lore 1`, if it has no diagram, `seek`, `metric`, `rule50`, `each move`
/// or decimal.
pub const VERSION: i64 = 1;
/// The version that a file with those declares, and the newest that can be read.
pub const NEWEST_VERSION: i64 = 2;
