//! The `.lore` language as text: its syntax, and the names that files bring into scope.
//! docs/language.md is its manual.

mod lexer;
mod parser;
mod scope;
mod statements;
mod syntax;
mod write;

pub use scope::Scope;
pub(crate) use syntax::{Clause, Definition, Expr, Form, Operator, Quantifier, Source, Wish};
pub use syntax::{Document, Estimate, Formula, Goal, RuleList};
pub(crate) use write::{comment, heading, identifier, label, quoted};

/// The version of the language that files declare with `lore 1`.
pub const VERSION: i64 = 1;
