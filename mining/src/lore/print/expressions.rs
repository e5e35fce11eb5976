//! Prints expressions with the fewest brackets.

use crate::lore::{Expr, Form, Operator, Quantifier, syntax::Precedence};

/// What surrounds an expression, which decides whether it needs brackets.
#[derive(Clone, Copy)]
struct Place {
    /// The loosest form that holds together here.
    loosest: Precedence,
    /// Whether an operator comes next, which the `else` part of an `if` would take in.
    before_operator: bool,
}

impl Place {
    /// Between brackets, commas or keywords.
    const ALONE: Place = Place { loosest: Precedence::Or, before_operator: false };
}

pub(in crate::lore) fn expression(expr: &Expr) -> String {
    placed(expr, Place::ALONE)
}

fn placed(expr: &Expr, place: Place) -> String {
    let is_open = matches!(expr.form, Form::If(_) | Form::Cases(..));
    if expr.form.precedence() < place.loosest || (is_open && place.before_operator) {
        return format!("({})", expression(expr));
    }
    match &expr.form {
        Form::Number(number) => number.to_string(),
        Form::Datum(text) => text.clone(),
        Form::Use(name, arguments) => call(name, arguments),
        Form::Set(members) => format!("{{{}}}", Vec::from_iter(members.iter().map(expression)).join(", ")),
        Form::Rectangle(corner, opposite) => format!("{corner}..{opposite}"),
        Form::Not(inner) => format!("not {}", placed(inner, Place { loosest: Precedence::Not, ..place })),
        Form::Negative(inner) => format!("-{}", placed(inner, Place { loosest: Precedence::Primary, ..place })),
        Form::Chain(first, rest) | Form::Comparison(first, rest) => {
            chain(first, rest, Place { loosest: expr.form.precedence().tighter(), ..place })
        }
        Form::If(parts) => {
            let [condition, value, other] = parts.each_ref().map(expression);
            format!("if {condition} then {value} else {other}")
        }
        Form::Cases(cases, otherwise, _) => {
            let mut text = String::new();
            for (condition, number) in cases {
                text += &format!("if {} then {number} else ", expression(condition));
            }
            text + &otherwise.to_string()
        }
        Form::Diagram(diagram) => super::diagrams::on_one_line(diagram),
        Form::Priorities(priorities) => {
            let each =
                priorities.iter().map(|(extreme, feature)| format!("{} {}", extreme.word(), expression(feature)));
            Vec::from_iter(each).join(", ")
        }
        Form::Over(quantifier, variable, parts) => {
            let [domain, body] = parts.each_ref().map(expression);
            format!("{}({variable} in {domain}: {body})", quantifier.word())
        }
    }
}

/// Operands and their operators, given the place of the last operand.
fn chain(first: &Expr, rest: &[(Operator, Expr)], last: Place) -> String {
    let inner = Place { before_operator: true, ..last };
    let mut text = placed(first, inner);
    for (index, (operator, operand)) in rest.iter().enumerate() {
        let place = if index + 1 == rest.len() { last } else { inner };
        text += &format!(" {} {}", operator.symbol(), placed(operand, place));
    }
    text
}

fn call(name: &str, arguments: &[Expr]) -> String {
    let Some(first) = arguments.first() else { return name.to_owned() };
    let mut printed: Vec<String> = arguments.iter().map(expression).collect();
    if reads_as_quantifier(name, first) {
        printed[0] = format!("({})", printed[0]);
    }
    format!("{name}({})", printed.join(", "))
}

/// Whether a call would be taken for a quantifier unless its first argument had brackets, as `min(K in zone, 1)` is.
pub(in crate::lore) fn reads_as_quantifier(name: &str, first_argument: &Expr) -> bool {
    Quantifier::named(name).is_some() && starts_with_membership(first_argument)
}

/// Whether an expression's first two tokens are a name and `in`.
fn starts_with_membership(expr: &Expr) -> bool {
    match &expr.form {
        Form::Comparison(first, rest) => {
            matches!(&first.form, Form::Use(_, arguments) if arguments.is_empty()) && rest[0].0 == Operator::In
        }
        Form::Chain(first, _) => first.form.precedence() > expr.form.precedence() && starts_with_membership(first),
        _ => false,
    }
}
