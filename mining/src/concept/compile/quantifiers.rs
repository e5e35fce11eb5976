//! Quantifiers, which are unrolled over everything that their domain may hold.

use endlore_solver::Square;

use super::{
    compiler::Compiler,
    term::{Placed, Term},
};
use crate::{
    Result,
    concept::graph::{Arithmetic, Id},
    lore::{Expr, Quantifier},
};

/// Something that counts only in the positions where a condition holds.
pub(super) struct Gated<T> {
    pub value: T,
    pub present: Id,
}

impl Compiler<'_> {
    /// The things that a variable ranges over, each with the condition under which it is there.
    pub fn members(&mut self, domain: &Placed) -> Result<Vec<Gated<Term>>> {
        let present = self.graph.constant(1);
        let always = |value| Gated { value, present };
        Ok(match &domain.term {
            Term::Symmetries => {
                self.scope.ending().group().iter().map(|&symmetry| always(Term::Symmetry(symmetry))).collect()
            }
            Term::Men(slots) => slots.iter().map(|&slot| always(Term::Men(vec![slot]))).collect(),
            Term::Square(_) => vec![always(domain.term.clone())],
            &Term::Squares(set) => {
                let candidates = self.graph.candidates(set);
                let member = |square: Square| {
                    let square = self.graph.constant(square as i32);
                    Gated { value: Term::Square(square), present: self.graph.has(square, set) }
                };
                candidates.into_iter().map(member).collect()
            }
            _ => return Err(self.mismatch(domain, "men, squares or `symmetries`")),
        })
    }

    /// The least or greatest of the values that are there. With none it is 99 or -99, or more if a value can be.
    pub fn extreme(&mut self, kind: Arithmetic, values: &[Gated<Id>]) -> Id {
        let ranges = values.iter().map(|gated| self.graph.range(gated.value));
        let none = match kind {
            Arithmetic::Min => ranges.fold(99, |most, (_, high)| most.max(high)),
            _ => ranges.fold(-99, |least, (low, _)| least.min(low)),
        };
        self.fold_present(kind, none, values)
    }

    /// Combines the values that are there, with `neutral` in place of the others.
    fn fold_present(&mut self, kind: Arithmetic, neutral: i32, values: &[Gated<Id>]) -> Id {
        let neutral = self.graph.constant(neutral);
        let mut numbers = vec![neutral];
        for gated in values {
            numbers.push(self.graph.choose(gated.present, gated.value, neutral));
        }
        self.graph.fold(kind, &numbers)
    }

    pub fn quantify(&mut self, quantifier: Quantifier, variable: &str, domain: &Expr, body: &Expr) -> Result<Term> {
        let domain = self.term(domain)?;
        let numeric = matches!(quantifier, Quantifier::Min | Quantifier::Max | Quantifier::Sum);
        let mut values = Vec::new();
        for Gated { value: member, present } in self.members(&domain)? {
            self.frame.locals.push((variable.to_owned(), member));
            let value = self.term(body)?;
            self.frame.locals.pop();
            let value = if numeric { self.number(&value)? } else { self.condition(&value)? };
            values.push(Gated { value, present });
        }
        Ok(match quantifier {
            Quantifier::Min => Term::Number(self.extreme(Arithmetic::Min, &values)),
            Quantifier::Max => Term::Number(self.extreme(Arithmetic::Max, &values)),
            Quantifier::Sum | Quantifier::Count => Term::Number(self.fold_present(Arithmetic::Add, 0, &values)),
            Quantifier::Any => Term::Condition(self.fold_present(Arithmetic::Max, 0, &values)),
            Quantifier::All => Term::Condition(self.fold_present(Arithmetic::Min, 1, &values)),
        })
    }
}
