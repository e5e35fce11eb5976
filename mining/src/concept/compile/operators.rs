//! Operators, whose meaning depends on the types of their operands.

use super::{
    compiler::Compiler,
    term::{Placed, Term},
};
use crate::{
    Result,
    concept::graph::{Arithmetic, Combination, Id, SetOp},
    lore::Operator,
};

impl Compiler<'_> {
    pub fn operate(&mut self, operator: Operator, left: &Placed, right: &Placed) -> Result<Term> {
        let is_numeric = left.term.is_numeric();
        match operator {
            Operator::Or => self.logic(Arithmetic::Max, left, right),
            Operator::And => self.logic(Arithmetic::Min, left, right),
            Operator::Union | Operator::Intersection if is_numeric => {
                Err(self.error(left.at, "`|` and `&` join sets of squares; conditions take `or` and `and`"))
            }
            Operator::Union => self.combine(Combination::Union, left, right),
            Operator::Intersection => self.combine(Combination::Intersection, left, right),
            Operator::Minus if matches!((&left.term, &right.term), (Term::Square(_), Term::Square(_))) => {
                Err(self.error(left.at, "one square cannot be taken from another; a rectangle is written a1..c3"))
            }
            Operator::Minus if !is_numeric => self.combine(Combination::Difference, left, right),
            Operator::Minus => self.arithmetic(Arithmetic::Subtract, left, right),
            Operator::Plus => self.arithmetic(Arithmetic::Add, left, right),
            _ => self.arithmetic(Arithmetic::Multiply, left, right),
        }
    }

    fn logic(&mut self, kind: Arithmetic, left: &Placed, right: &Placed) -> Result<Term> {
        Ok(Term::Condition(self.graph.arithmetic(kind, self.condition(left)?, self.condition(right)?)))
    }

    fn arithmetic(&mut self, kind: Arithmetic, left: &Placed, right: &Placed) -> Result<Term> {
        Ok(Term::Number(self.graph.arithmetic(kind, self.number(left)?, self.number(right)?)))
    }

    /// Men combine to men, unless none is left. Anything else combines as squares.
    fn combine(&mut self, combination: Combination, left: &Placed, right: &Placed) -> Result<Term> {
        if let (Term::Men(a), Term::Men(b)) = (&left.term, &right.term) {
            let keep = |slot: &usize| match combination {
                Combination::Union => a.contains(slot) || b.contains(slot),
                _ => a.contains(slot) && b.contains(slot) == (combination == Combination::Intersection),
            };
            let slots: Vec<usize> = (0..self.scope.ending().men().len()).filter(keep).collect();
            if !slots.is_empty() {
                return Ok(Term::Men(slots));
            }
        }
        let a = self.squares(left)?;
        let b = self.squares(right)?;
        Ok(Term::Squares(self.graph.combine(combination, a, b)))
    }

    pub fn compare(&mut self, operator: Operator, left: &Placed, right: &Placed) -> Result<Id> {
        let holds = match operator {
            Operator::In => {
                let square = self.square(left)?;
                let set = self.squares(right)?;
                self.graph.has(square, set)
            }
            Operator::Equal | Operator::Unequal if !left.term.is_numeric() => {
                match (self.square(left), self.square(right)) {
                    (Ok(a), Ok(b)) => self.graph.arithmetic(Arithmetic::Equal, a, b),
                    _ => {
                        let a = self.squares(left)?;
                        let b = self.squares(right)?;
                        let halves = [(a, b), (b, a)].map(|(a, b)| self.graph.combine(Combination::Difference, a, b));
                        let differing = self.graph.union(&halves);
                        let count = self.graph.count(differing);
                        self.graph.equals(count, 0)
                    }
                }
            }
            _ => {
                let a = self.number(left)?;
                let b = self.number(right)?;
                match operator {
                    Operator::Less | Operator::AtLeast => self.graph.arithmetic(Arithmetic::Less, a, b),
                    Operator::Greater | Operator::AtMost => self.graph.arithmetic(Arithmetic::Less, b, a),
                    _ => self.graph.arithmetic(Arithmetic::Equal, a, b),
                }
            }
        };
        let negated = matches!(operator, Operator::Unequal | Operator::AtLeast | Operator::AtMost);
        Ok(if negated { self.graph.not(holds) } else { holds })
    }

    pub fn choose(&mut self, condition: &Placed, yes: &Placed, no: &Placed) -> Result<Term> {
        let condition = self.condition(condition)?;
        if let (Term::Condition(yes), Term::Condition(no)) = (&yes.term, &no.term) {
            return Ok(Term::Condition(self.graph.choose(condition, *yes, *no)));
        }
        if let Ok(yes) = self.number(yes) {
            return Ok(Term::Number(self.graph.choose(condition, yes, self.number(no)?)));
        }
        if let (Ok(yes), Ok(no)) = (self.square(yes), self.square(no)) {
            return Ok(Term::Square(self.graph.choose(condition, yes, no)));
        }
        let parts = [(condition, self.squares(yes)?), (self.graph.not(condition), self.squares(no)?)];
        let parts = parts.map(|(gate, set)| self.graph.set(SetOp::Gate(gate, set)));
        Ok(Term::Squares(self.graph.union(&parts)))
    }
}
