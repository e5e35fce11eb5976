//! A formula, and the ways to take one apart.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use super::{
    Diagram, Expr, Form, Source, print, read,
    syntax::{Operator, Precedence},
};
use crate::Result;

/// An expression, with the text that says it.
///
/// Formulas are equal if they have the same structure, however they are spaced or bracketed.
///
/// ```
/// use endlore_mining::Formula;
///
/// let written = Formula::parse("example", "(edge(k)=0) && !check")?;
/// let on_edge = Formula::call("edge", [Formula::name("k")]).equals(Formula::number(0));
/// let built = Formula::all([on_edge, !Formula::name("check")]);
/// assert_eq!(written, built);
/// assert_eq!(written.text(), "(edge(k)=0) && !check");
/// assert_eq!(built.text(), "edge(k) == 0 and not check");
/// assert_eq!(written.print(), built.text());
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula {
    pub(crate) expr: Expr,
    pub(crate) source: Arc<Source>,
}

impl Formula {
    /// Reads one expression. `origin` stands for a file's name in errors.
    pub fn parse(origin: &str, text: &str) -> Result<Formula> {
        read::formula(Source::shared(origin, text))
    }

    /// The expression as it was written. In a built formula, each operand keeps the text that it had.
    pub fn text(&self) -> &str {
        &self.source.text[self.expr.span.clone()]
    }

    /// The expression on one line, with the usual spacing and the fewest brackets.
    pub fn print(&self) -> String {
        print::expression(&self.expr)
    }

    /// The same formula as it was written, but on one line and without comments.
    pub fn on_one_line(&self) -> Formula {
        let code = self.text().lines().filter_map(|line| line.split('#').next());
        let words: Vec<&str> = code.flat_map(str::split_whitespace).collect();
        // The text of a named list of rules is a statement, which stays as it is.
        Formula::parse(&self.source.name, &words.join(" ")).unwrap_or_else(|_| self.clone())
    }

    /// The conditions that it joins with `and`, or itself alone. What stands in brackets stays together.
    /// [`Formula::all`] joins them again.
    pub fn conjuncts(&self) -> Vec<Formula> {
        if self.precedence() != Precedence::And {
            return vec![self.clone()];
        }
        self.expr.form.parts().into_iter().map(|conjunct| self.part(conjunct)).collect()
    }

    /// Its value, if it is a plain number with or without a minus sign.
    pub fn as_number(&self) -> Option<i64> {
        match &self.expr.form {
            Form::Number(number) => Some(*number),
            Form::Negative(inner) => self.part(inner).as_number().map(|number| -number),
            _ => None,
        }
    }

    /// The name and the arguments, if it is one use of a name.
    pub fn as_use(&self) -> Option<(&str, Vec<Formula>)> {
        let Form::Use(name, arguments) = &self.expr.form else { return None };
        Some((name, arguments.iter().map(|argument| self.part(argument)).collect()))
    }

    /// Whether it adds two numbers, or takes one from another of a different kind, as `distance(K, k) - rank(P)` does.
    pub(crate) fn mixes_measures(&self) -> bool {
        let Form::Chain(first, rest) = &self.expr.form else { return false };
        rest.iter().any(|(operator, next)| match (operator, &first.form, &next.form) {
            (Operator::Minus, Form::Use(first, _), Form::Use(next, _)) => first != next,
            _ => true,
        })
    }

    /// The diagram, if it is one.
    pub fn as_diagram(&self) -> Option<&Diagram> {
        let Form::Diagram(diagram) = &self.expr.form else { return None };
        Some(diagram)
    }

    /// The condition that it denies, if it is `not` something.
    pub fn as_negation(&self) -> Option<Formula> {
        let Form::Not(inner) = &self.expr.form else { return None };
        Some(self.part(inner))
    }

    /// The condition, the value where that holds and the value elsewhere, if it is an `if`.
    pub fn as_choice(&self) -> Option<[Formula; 3]> {
        let Form::If(parts) = &self.expr.form else { return None };
        Some(parts.each_ref().map(|part| self.part(part)))
    }

    /// One of the expressions inside it, as a formula from the same source.
    pub(super) fn part(&self, expr: &Expr) -> Formula {
        Formula { expr: expr.clone(), source: self.source.clone() }
    }

    /// How tightly its text holds together.
    pub(super) fn precedence(&self) -> Precedence {
        if self.expr.is_bracketed() { Precedence::Primary } else { self.expr.form.precedence() }
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Formula) -> bool {
        self.expr == other.expr
    }
}

impl Eq for Formula {}

impl Hash for Formula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.expr.hash(state);
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.text())
    }
}
