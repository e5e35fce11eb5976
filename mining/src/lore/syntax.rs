//! What a `.lore` file says, before any ending gives it meaning.

use std::{ops::Range, path::Path, sync::Arc};

use endlore_solver::{Colour, Ending};

use super::parser;
use crate::{Error, Result, text};

const LARGEST_FILE: u64 = 16 << 20;

/// Text, and where it came from.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// An error that points at a byte of the text.
    pub fn error(&self, at: usize, message: impl Into<String>) -> Error {
        let before = &self.text[..at];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Error::Lore { file: self.name.clone(), line, column, message: message.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    In,
    Union,
    Intersection,
    Plus,
    Minus,
    Times,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantifier {
    Min,
    Max,
    Sum,
    Count,
    Any,
    All,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub at: usize,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Number(i64),
    /// A name, with its arguments if it has any.
    Use(String, Vec<Expr>),
    Set(Vec<Expr>),
    Rectangle(String, String),
    Not(Box<Expr>),
    Negative(Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// Comparisons between neighbours, all of which must hold.
    Comparison(Box<Expr>, Vec<(Operator, Expr)>),
    If(Box<[Expr; 3]>),
    /// The variable, its domain and the body.
    Over(Quantifier, String, Box<[Expr; 2]>),
}

/// An expression, with the text that it was read from.
#[derive(Clone, Debug)]
pub struct Formula {
    pub(crate) expr: Expr,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Range<usize>,
}

impl Formula {
    /// Reads one expression. `origin` stands for a file's name in errors.
    pub fn parse(origin: &str, text: &str) -> Result<Formula> {
        parser::formula(Arc::new(Source { name: origin.into(), text: text.into() }))
    }

    /// The expression as it was written.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub parameters: Vec<String>,
    pub meaning: Option<String>,
    pub is_feature: bool,
    pub body: Formula,
    /// The whole statement in its source.
    pub span: Range<usize>,
}

/// A goal of a lexical strategy.
#[derive(Clone, Debug)]
pub struct Goal {
    /// Its name for people.
    pub label: Option<String>,
    /// The positions that reach it.
    pub condition: Formula,
    /// What to drive down among them.
    pub measure: Option<Formula>,
    /// What must hold on the way.
    pub holding: Option<Formula>,
}

/// An ordered list of rules that predicts something.
#[derive(Clone, Debug)]
pub struct RuleList {
    /// What it predicts.
    pub target: String,
    /// The side to move that it speaks of, if only one.
    pub turn: Option<Colour>,
    /// Each rule's condition and verdict. The first that holds decides.
    pub rules: Vec<(Formula, String)>,
    /// The verdict when none holds.
    pub otherwise: Option<String>,
}

/// A whole `.lore` file.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) source: Arc<Source>,
    pub(crate) definitions: Vec<Definition>,
    /// The ending that it is written for, with its board and men.
    pub ending: Option<Ending>,
    /// Its strategy's horizon.
    pub horizon: Option<u32>,
    /// Its strategy's goals, best first.
    pub goals: Vec<Goal>,
    /// Its lists of rules.
    pub rule_lists: Vec<RuleList>,
}

impl Document {
    /// Reads `.lore` text. `name` stands for it in errors.
    pub fn parse(name: &str, text: &str) -> Result<Document> {
        parser::document(Arc::new(Source { name: name.into(), text: text.into() }))
    }

    /// Reads a `.lore` file.
    pub fn read(path: &Path) -> Result<Document> {
        Document::parse(&path.display().to_string(), &text::read(path, LARGEST_FILE)?)
    }

    /// The name that stands for it in errors.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.source.text
    }
}
