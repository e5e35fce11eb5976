//! From text to values. The lexer cuts tokens, the parser steps through them, and the other files are its grammar.

mod clauses;
mod diagrams;
mod expressions;
mod headings;
mod lexer;
mod parser;
mod statements;

pub(super) use expressions::formula;
pub(super) use parser::is_keyword;
pub(super) use statements::document;
