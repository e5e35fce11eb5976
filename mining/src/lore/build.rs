//! Builds formulas from smaller ones.
//!
//! A built formula gets its text as it is made, so that errors can point into it. Each operand keeps its own
//! spelling, so a user finds their feature in a learned rule as they wrote it. Brackets are added where needed.

use std::ops;

use super::{Diagram, Expr, Form, Formula, Operator, Priority, Quantifier, Source, syntax::Precedence};

/// What stands for a file's name in errors about a built formula.
const ORIGIN: &str = "a formula";

impl Formula {
    /// A whole number.
    pub fn number(number: i64) -> Formula {
        let magnitude = number.saturating_abs();
        let unsigned = Builder::starting(&magnitude.to_string()).finish(Form::Number(magnitude));
        if number < 0 { -unsigned } else { unsigned }
    }

    /// A finite number, with no more digits than it needs.
    pub(crate) fn decimal(number: f64) -> Formula {
        if f64::from(number as i32) == number {
            return Formula::number(number as i64);
        }
        let digits = format!("{:?}", number.abs());
        let unsigned = Builder::starting(&digits).finish(Form::Datum(digits));
        if number < 0.0 { -unsigned } else { unsigned }
    }

    /// A text or a date in a user's data.
    pub(crate) fn quotation(text: &str) -> Formula {
        let quoted = super::quoted(text);
        Builder::starting(&quoted).finish(Form::Datum(quoted))
    }

    /// The condition that it is less than a limit, and no less than a least value if there is one.
    pub(crate) fn below(self, least: Option<Formula>, limit: Formula) -> Formula {
        match least {
            Some(least) => least.join([(Operator::AtMost, self), (Operator::Less, limit)]),
            None => self.join([(Operator::Less, limit)]),
        }
    }

    /// `true` or `false`.
    pub fn truth(value: bool) -> Formula {
        Formula::name(if value { "true" } else { "false" })
    }

    /// A use of a name that takes no arguments, such as `check` or the man `K`.
    pub fn name(name: &str) -> Formula {
        Builder::starting(name).finish(Form::Use(name.to_owned(), vec![]))
    }

    /// A use of a name with arguments, such as `distance(K, k)`.
    pub fn call(name: &str, arguments: impl IntoIterator<Item = Formula>) -> Formula {
        let mut builder = Builder::starting(name);
        let mut written = Vec::new();
        for argument in arguments {
            builder.write(if written.is_empty() { "(" } else { ", " });
            let is_ambiguous = written.is_empty() && super::print::reads_as_quantifier(name, &argument.expr);
            written.push(builder.copy(if is_ambiguous { argument.bracketed() } else { argument }));
        }
        if !written.is_empty() {
            builder.write(")");
        }
        builder.finish(Form::Use(name.to_owned(), written))
    }

    /// A diagram, with a line for each man.
    pub fn diagram(diagram: Diagram) -> Formula {
        Builder::starting(&super::print::diagrams::on_lines(&diagram)).finish(Form::Diagram(diagram.into()))
    }

    /// A goal's measure: some features in order of priority. It cannot be part of another formula.
    pub(crate) fn priorities(priorities: &[Priority]) -> Formula {
        let mut builder = Builder::default();
        let mut written = Vec::new();
        for Priority { extreme, feature } in priorities {
            builder.write(&format!("{}{} ", if written.is_empty() { "" } else { ", " }, extreme.word()));
            written.push((*extreme, builder.copy(feature.clone())));
        }
        builder.finish(Form::Priorities(written))
    }

    /// Some conditions joined with `and`, or `true` if there are none.
    pub fn all(conditions: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::connect(Operator::And, conditions).unwrap_or_else(|| Formula::truth(true))
    }

    /// Some conditions joined with `or`, or `false` if there are none.
    pub fn any(conditions: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::connect(Operator::Or, conditions).unwrap_or_else(|| Formula::truth(false))
    }

    /// `if condition then value else other`.
    pub fn choice(condition: Formula, value: Formula, other: Formula) -> Formula {
        let mut builder = Builder::starting("if ");
        let condition = builder.copy(condition);
        builder.write(" then ");
        let value = builder.copy(value);
        builder.write(" else ");
        let other = builder.copy(other);
        builder.finish(Form::If([condition, value, other].into()))
    }

    /// A quantifier, as in `count(variable in domain: body)`.
    pub(crate) fn over(quantifier: Quantifier, variable: &str, domain: Formula, body: Formula) -> Formula {
        let mut builder = Builder::starting(&format!("{}({variable} in ", quantifier.word()));
        let domain = builder.operand(domain, Precedence::Union);
        builder.write(": ");
        let body = builder.copy(body);
        builder.write(")");
        builder.finish(Form::Over(quantifier, variable.to_owned(), [domain, body].into()))
    }

    /// `self in squares`.
    pub(crate) fn among(self, squares: Formula) -> Formula {
        self.join([(Operator::In, squares)])
    }

    /// `self > limit`.
    pub(crate) fn above(self, limit: Formula) -> Formula {
        self.join([(Operator::Greater, limit)])
    }

    /// `self <= limit`.
    pub fn at_most(self, limit: Formula) -> Formula {
        self.join([(Operator::AtMost, limit)])
    }

    /// `self >= limit`.
    pub fn at_least(self, limit: Formula) -> Formula {
        self.join([(Operator::AtLeast, limit)])
    }

    /// `self == other`.
    pub fn equals(self, other: Formula) -> Formula {
        self.join([(Operator::Equal, other)])
    }

    /// `least <= self <= most`.
    pub fn between(self, least: Formula, most: Formula) -> Formula {
        least.join([(Operator::AtMost, self), (Operator::AtMost, most)])
    }

    /// The same formula in brackets, so that it stays in one piece whatever it becomes part of.
    pub fn bracketed(self) -> Formula {
        let origin = self.source.name.clone();
        let mut builder = Builder::starting("(");
        let mut expr = builder.copy(self);
        builder.write(")");
        expr.span = 0..builder.text.len();
        Formula { expr, source: Source::shared(&origin, builder.text) }
    }

    /// The same formula apart from any file, with `origin` for a file's name in errors.
    pub fn with_origin(self, origin: &str) -> Formula {
        let mut builder = Builder::default();
        let expr = builder.copy(self);
        Formula { expr, source: Source::shared(origin, builder.text) }
    }

    /// Its negative, given how the sign is spaced.
    pub(super) fn negative(self, sign: &str) -> Formula {
        let mut builder = Builder::starting(sign);
        let inner = builder.operand(self, Precedence::Primary);
        builder.finish(Form::Negative(inner.into()))
    }

    /// Conditions with `and` or `or` between them. Those that are such a run already add their own operands.
    fn connect(operator: Operator, conditions: impl IntoIterator<Item = Formula>) -> Option<Formula> {
        let mut operands = Vec::new();
        for condition in conditions {
            if condition.precedence() == operator.precedence() {
                operands.extend(condition.expr.form.parts().into_iter().map(|operand| condition.part(operand)));
            } else {
                operands.push(condition);
            }
        }
        let mut operands = operands.into_iter();
        let first = operands.next()?;
        Some(first.join(operands.map(|operand| (operator, operand))))
    }

    /// Follows it with operators of one precedence, each with its operand.
    pub(super) fn join(self, rest: impl IntoIterator<Item = (Operator, Formula)>) -> Formula {
        let mut rest = rest.into_iter().peekable();
        let Some((operator, _)) = rest.peek() else { return self };
        let level = operator.precedence();

        let mut builder = Builder::default();
        // Arithmetic runs from the left, so `a + b` goes on to `a + b - c` without brackets.
        let goes_on = level != Precedence::Comparison && self.precedence() == level && !ends_in_if(&self.expr);
        let start = if goes_on { builder.copy(self) } else { builder.operand(self, level.tighter()) };
        let (first, mut written) = match start.form {
            Form::Chain(first, written) if goes_on => (*first, written),
            _ => (start, Vec::new()),
        };
        for (operator, operand) in rest {
            builder.write(&format!(" {} ", operator.symbol()));
            written.push((operator, builder.operand(operand, level.tighter())));
        }
        builder.finish(Form::joining(first, written))
    }
}

impl ops::Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        let mut builder = Builder::starting("not ");
        let inner = builder.operand(self, Precedence::Not);
        builder.finish(Form::Not(inner.into()))
    }
}

impl ops::Neg for Formula {
    type Output = Formula;

    fn neg(self) -> Formula {
        self.negative("-")
    }
}

impl ops::Add for Formula {
    type Output = Formula;

    fn add(self, other: Formula) -> Formula {
        self.join([(Operator::Plus, other)])
    }
}

impl ops::Sub for Formula {
    type Output = Formula;

    fn sub(self, other: Formula) -> Formula {
        self.join([(Operator::Minus, other)])
    }
}

impl ops::BitAnd for Formula {
    type Output = Formula;

    /// The squares that two sets share.
    fn bitand(self, other: Formula) -> Formula {
        self.join([(Operator::Intersection, other)])
    }
}

impl ops::Mul for Formula {
    type Output = Formula;

    fn mul(self, other: Formula) -> Formula {
        self.join([(Operator::Times, other)])
    }
}

/// The text of a formula that is being built.
#[derive(Default)]
struct Builder {
    text: String,
}

impl Builder {
    fn starting(text: &str) -> Builder {
        Builder { text: text.to_owned() }
    }

    fn write(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Writes a formula's text, and gives its expression as it stands in the new text.
    fn copy(&mut self, formula: Formula) -> Expr {
        let start = self.text.len();
        self.write(formula.text());
        let mut expr = formula.expr;
        expr.relocate(expr.span.start, start);
        expr
    }

    /// The same, but in brackets if the formula would not otherwise hold together there.
    fn operand(&mut self, formula: Formula, loosest: Precedence) -> Expr {
        let needs_brackets = formula.precedence() < loosest || ends_in_if(&formula.expr);
        self.copy(if needs_brackets { formula.bracketed() } else { formula })
    }

    fn finish(self, form: Form) -> Formula {
        Formula { expr: Expr::new(form, 0..self.text.len()), source: Source::shared(ORIGIN, self.text) }
    }
}

/// Whether an expression's text ends in an `else` part, which would take in whatever came after it.
fn ends_in_if(expr: &Expr) -> bool {
    if expr.is_bracketed() {
        return false;
    }
    match &expr.form {
        Form::If(_) => true,
        Form::Not(last) | Form::Negative(last) => ends_in_if(last),
        Form::Chain(_, rest) | Form::Comparison(_, rest) => rest.last().is_some_and(|(_, last)| ends_in_if(last)),
        _ => false,
    }
}
