//! What a `.lore` file says, before any ending gives it meaning.

use std::{ops::Range, path::Path, sync::Arc};

use endlore_solver::{Colour, Ending, Metric};

use super::{parser, statements};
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
    /// The number of the first condition that holds, or else the last; and whether the numbers are truth values.
    Cases(Vec<(Expr, i64)>, i64, bool),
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

/// A weighted sum that predicts a number.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// What it predicts.
    pub target: String,
    /// The side to move that it speaks of, if only one.
    pub turn: Option<Colour>,
    /// The sum.
    pub sum: Formula,
    /// What the sum is divided by.
    pub divisor: i64,
}

impl RuleList {
    /// The list as one number, given one for each verdict. Errors point into the document that it is from.
    pub(crate) fn cases(&self, source: &Arc<Source>, span: Range<usize>, number: impl Fn(&str) -> i64) -> Formula {
        let rules = self.rules.iter().map(|(condition, verdict)| (condition.expr.clone(), number(verdict))).collect();
        let last = self.otherwise.as_deref().map_or(0, number);
        let truths = self.verdicts().all(|verdict| matches!(verdict, "true" | "false"));
        Formula { expr: Expr { at: span.start, form: Form::Cases(rules, last, truths) }, source: source.clone(), span }
    }

    /// Each rule's verdict, and then the last one.
    pub fn verdicts(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|rule| rule.1.as_str()).chain(self.otherwise.as_deref())
    }

    /// A verdict as a number: the one that it starts with; 1, 0 and -1 for results; or its place among the verdicts.
    pub(crate) fn number(&self, verdict: &str) -> i64 {
        match verdict {
            "true" | "win" => 1,
            "draw" if self.target != "result" => -1,
            "false" | "draw" => 0,
            "loss" => -1,
            _ => (verdict.split(' ').next().and_then(|first| first.parse().ok()))
                .unwrap_or_else(|| self.verdicts().position(|other| other == verdict).unwrap_or(0) as i64),
        }
    }
}

/// The end of the game that a preference asks for. Mate will always do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wish {
    /// Any conversion that succeeds.
    Any,
    Mate,
    Capture,
    Promotion,
    Ending(Formula),
}

impl PartialEq for Formula {
    fn eq(&self, other: &Formula) -> bool {
        self.text() == other.text()
    }
}

/// One of the statements that pick a move.
#[derive(Clone, Debug)]
pub(crate) enum Clause {
    Prefer(Wish, Option<u32>),
    /// Where the first goal stands. The goals act together.
    Goals,
    /// The stages, best first.
    Stages(Vec<Goal>),
    /// With `within`, the goal is to be forced; without, it is a condition on the move.
    Advice {
        when: Option<Formula>,
        goal: Goal,
        within: Option<u32>,
    },
    Avoid(Goal),
    Search {
        plies: u32,
        evaluation: Option<Formula>,
    },
    /// The table's best move, in so many positions of a hundred.
    Oracle {
        metric: Metric,
        skill: u32,
        seed: u64,
    },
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
    /// Its weighted sums.
    pub estimates: Vec<Estimate>,
    /// Whether mirror images are alike to it, as they are unless it says `symmetry none`.
    pub symmetric: bool,
    /// The side that its strategy plays.
    pub side: Colour,
    /// The positions that its strategy is to be proved from, if not all.
    pub start: Option<Formula>,
    pub(crate) clauses: Vec<Clause>,
}

impl Document {
    /// Reads `.lore` text. `name` stands for it in errors.
    pub fn parse(name: &str, text: &str) -> Result<Document> {
        statements::document(Arc::new(Source { name: name.into(), text: text.into() }))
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
