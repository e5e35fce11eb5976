//! The tree of an expression, and the operators and precedences that the parser and the printer agree on.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

use super::{Diagram, Extreme};

/// How tightly a form holds its operands, from the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Union,
    Intersection,
    Sum,
    Product,
    Primary,
}

impl Precedence {
    /// The loosest that an operand at this level may be without brackets.
    pub fn tighter(self) -> Precedence {
        match self {
            Precedence::Or => Precedence::And,
            Precedence::And => Precedence::Not,
            Precedence::Not => Precedence::Comparison,
            Precedence::Comparison => Precedence::Union,
            Precedence::Union => Precedence::Intersection,
            Precedence::Intersection => Precedence::Sum,
            Precedence::Sum => Precedence::Product,
            Precedence::Product | Precedence::Primary => Precedence::Primary,
        }
    }
}

/// A word or sign that stands between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

impl Operator {
    pub(super) const ALL: [Operator; 14] = {
        use Operator::*;
        [Or, And, Less, AtMost, Greater, AtLeast, Equal, Unequal, In, Union, Intersection, Plus, Minus, Times]
    };

    pub(super) fn symbol(self) -> &'static str {
        match self {
            Operator::Or => "or",
            Operator::And => "and",
            Operator::Less => "<",
            Operator::AtMost => "<=",
            Operator::Greater => ">",
            Operator::AtLeast => ">=",
            Operator::Equal => "==",
            Operator::Unequal => "!=",
            Operator::In => "in",
            Operator::Union => "|",
            Operator::Intersection => "&",
            Operator::Plus => "+",
            Operator::Minus => "-",
            Operator::Times => "*",
        }
    }

    pub(super) fn precedence(self) -> Precedence {
        use Operator::*;
        match self {
            Or => Precedence::Or,
            And => Precedence::And,
            Less | AtMost | Greater | AtLeast | Equal | Unequal | In => Precedence::Comparison,
            Union => Precedence::Union,
            Intersection => Precedence::Intersection,
            Plus | Minus => Precedence::Sum,
            Times => Precedence::Product,
        }
    }
}

/// What is made of a body's values over a domain, as in `any(x in men: attacked(x))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Quantifier {
    Min,
    Max,
    Sum,
    Count,
    Any,
    All,
}

impl Quantifier {
    pub(super) const ALL: [Quantifier; 6] =
        [Quantifier::Min, Quantifier::Max, Quantifier::Sum, Quantifier::Count, Quantifier::Any, Quantifier::All];

    pub(super) fn named(name: &str) -> Option<Quantifier> {
        Quantifier::ALL.into_iter().find(|quantifier| quantifier.word() == name)
    }

    pub(super) fn word(self) -> &'static str {
        match self {
            Quantifier::Min => "min",
            Quantifier::Max => "max",
            Quantifier::Sum => "sum",
            Quantifier::Count => "count",
            Quantifier::Any => "any",
            Quantifier::All => "all",
        }
    }
}

/// A form and its place in a source. Two expressions are equal if their forms are, wherever they stand.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub form: Form,
    /// The byte that errors point at: its first, inside any brackets.
    pub at: usize,
    /// Its bytes, with any brackets around it.
    pub span: Range<usize>,
}

/// What an expression is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// A number without a sign.
    Number(i64),
    /// A decimal or a quotation as it is written. Only rules about a user's own data have these.
    Datum(String),
    /// A name, with its arguments if it has any.
    Use(String, Vec<Expr>),
    /// Squares listed in braces.
    Set(Vec<Expr>),
    /// The squares between two corners, as in `a1..c3`.
    Rectangle(String, String),
    Not(Box<Expr>),
    Negative(Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// Comparisons between neighbours, all of which must hold.
    Comparison(Box<Expr>, Vec<(Operator, Expr)>),
    /// A condition, the value where it holds, and the value elsewhere.
    If(Box<[Expr; 3]>),
    /// The number of the first condition that holds, or else the last; and whether the numbers are truth values.
    /// Only a list of rules has this form.
    Cases(Vec<(Expr, i64)>, i64, bool),
    /// The variable, its domain and the body.
    Over(Quantifier, String, Box<[Expr; 2]>),
    Diagram(Box<Diagram>),
    /// Features in order of priority. Only a whole measure has this form.
    Priorities(Vec<(Extreme, Expr)>),
}

impl Form {
    /// Operands with operators of one precedence between them. There must be at least one operator.
    pub(super) fn joining(first: Expr, rest: Vec<(Operator, Expr)>) -> Form {
        match rest[0].0.precedence() {
            Precedence::Comparison => Form::Comparison(first.into(), rest),
            _ => Form::Chain(first.into(), rest),
        }
    }

    pub(super) fn precedence(&self) -> Precedence {
        match self {
            Form::Chain(_, rest) | Form::Comparison(_, rest) => rest[0].0.precedence(),
            Form::Not(_) => Precedence::Not,
            _ => Precedence::Primary,
        }
    }

    /// The expressions directly inside it, from the left.
    pub(super) fn parts(&self) -> Vec<&Expr> {
        match self {
            Form::Number(_) | Form::Datum(_) | Form::Rectangle(..) | Form::Diagram(_) => vec![],
            Form::Priorities(priorities) => priorities.iter().map(|(_, feature)| feature).collect(),
            Form::Use(_, parts) | Form::Set(parts) => parts.iter().collect(),
            Form::Not(inner) | Form::Negative(inner) => vec![inner],
            Form::Chain(first, rest) | Form::Comparison(first, rest) => {
                std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Form::If(parts) => parts.iter().collect(),
            Form::Cases(cases, ..) => cases.iter().map(|(condition, _)| condition).collect(),
            Form::Over(_, _, parts) => parts.iter().collect(),
        }
    }

    fn parts_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Form::Number(_) | Form::Datum(_) | Form::Rectangle(..) | Form::Diagram(_) => vec![],
            Form::Priorities(priorities) => priorities.iter_mut().map(|(_, feature)| feature).collect(),
            Form::Use(_, parts) | Form::Set(parts) => parts.iter_mut().collect(),
            Form::Not(inner) | Form::Negative(inner) => vec![inner],
            Form::Chain(first, rest) | Form::Comparison(first, rest) => {
                std::iter::once(&mut **first).chain(rest.iter_mut().map(|(_, operand)| operand)).collect()
            }
            Form::If(parts) => parts.iter_mut().collect(),
            Form::Cases(cases, ..) => cases.iter_mut().map(|(condition, _)| condition).collect(),
            Form::Over(_, _, parts) => parts.iter_mut().collect(),
        }
    }
}

impl Expr {
    /// A form that is written in some bytes, with no brackets around it.
    pub(super) fn new(form: Form, span: Range<usize>) -> Expr {
        Expr { form, at: span.start, span }
    }

    /// The oldest version of the language that can say it.
    pub(super) fn version(&self) -> i64 {
        match self.form {
            Form::Diagram(_) | Form::Priorities(_) | Form::Datum(_) => super::NEWEST_VERSION,
            Form::Use(ref name, ref arguments) if name == "safe" && arguments.len() == 2 => super::NEWEST_VERSION,
            _ => self.form.parts().into_iter().map(Expr::version).max().unwrap_or(super::VERSION),
        }
    }

    /// Whether it was written in brackets of its own.
    pub fn is_bracketed(&self) -> bool {
        self.span.start < self.at
    }

    /// Follows its text, which has been copied from byte `from` of one source to byte `to` of another.
    pub(super) fn relocate(&mut self, from: usize, to: usize) {
        let moved = |byte: usize| byte - from + to;
        self.at = moved(self.at);
        self.span = moved(self.span.start)..moved(self.span.end);
        for part in self.form.parts_mut() {
            part.relocate(from, to);
        }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.form == other.form
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.form.hash(state);
    }
}
