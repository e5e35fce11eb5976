//! Weighted sums, built from their terms and taken apart into them.

use super::{Form, Formula, Operator, syntax::Precedence};

/// A feature and its weight in a sum.
///
/// ```
/// use endlore_mining::lore::{Formula, Term};
///
/// let terms = [Term::new(3, Formula::name("room")), Term::new(-1, Formula::name("gap"))];
/// let measure = Formula::weighted_sum(terms.clone());
/// assert_eq!(measure.text(), "3 * room - gap");
/// assert_eq!(measure.terms(), terms);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Term {
    /// What the feature is multiplied by.
    pub weight: i64,
    /// The number that is weighted.
    pub feature: Formula,
}

impl Term {
    /// A feature with a weight.
    pub fn new(weight: i64, feature: Formula) -> Term {
        Term { weight, feature }
    }

    /// The term alone, with no weight written if that is 1 or -1. A minus stands apart, as it does between terms.
    fn formula(self) -> Formula {
        match self.weight {
            1 => self.feature,
            -1 => self.feature.negative("- "),
            weight if weight < 0 => Formula::number(weight.saturating_abs()).negative("- ") * self.feature,
            weight => Formula::number(weight) * self.feature,
        }
    }
}

impl Formula {
    /// The sum of some terms, or 0 if there are none.
    pub fn weighted_sum(terms: impl IntoIterator<Item = Term>) -> Formula {
        let mut terms = terms.into_iter();
        let Some(first) = terms.next() else { return Formula::number(0) };
        let signed = |term: Term| {
            let sign = if term.weight < 0 { Operator::Minus } else { Operator::Plus };
            (sign, Term::new(term.weight.saturating_abs(), term.feature).formula())
        };
        first.formula().join(terms.map(signed))
    }

    /// What it adds and subtracts. A formula that is no sum, or stands in brackets, is one term.
    pub fn terms(&self) -> Vec<Term> {
        match &self.expr.form {
            Form::Chain(first, rest) if self.precedence() == Precedence::Sum => {
                let mut terms = vec![self.part(first).as_term()];
                for (sign, operand) in rest {
                    let term = self.part(operand).as_term();
                    let weight = if *sign == Operator::Minus { -term.weight } else { term.weight };
                    terms.push(Term::new(weight, term.feature));
                }
                terms
            }
            _ => vec![self.as_term()],
        }
    }

    /// Takes a leading number or minus sign as the weight.
    fn as_term(&self) -> Term {
        match &self.expr.form {
            _ if self.expr.is_bracketed() => {}
            Form::Negative(feature) => return Term::new(-1, self.part(feature)),
            Form::Chain(first, rest) if self.precedence() == Precedence::Product => {
                if let Some(weight) = self.part(first).as_number() {
                    let factors = rest[1..].iter().map(|(times, factor)| (*times, self.part(factor)));
                    return Term::new(weight, self.part(&rest[0].1).join(factors));
                }
            }
            _ => {}
        }
        Term::new(1, self.clone())
    }
}
