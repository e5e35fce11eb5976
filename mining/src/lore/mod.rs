//! The `.lore` language as text: its syntax, and the names that files bring into scope.
//! docs/language.md is its manual.

mod lexer;
mod parser;
mod scope;
mod syntax;
mod write;

pub use scope::Scope;
pub(crate) use syntax::{Definition, Expr, Form, Operator, Quantifier, Source};
pub use syntax::{Document, Formula, Goal, RuleList};
pub(crate) use write::{comment, heading, quoted};

/// The version of the language that files declare with `lore 1`.
pub const VERSION: i64 = 1;
