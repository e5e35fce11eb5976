//! A plain measure as one number: each feature is a digit, and the first is the most significant.

use endlore_solver::Colour;

use super::{Kind, Program, compiler::Compiler, term::Term};
use crate::{
    Result, Scope,
    concept::graph::Arithmetic,
    lore::{Expr, Extreme, Priority},
};

impl Compiler<'_> {
    pub(super) fn priorities(&mut self, priorities: &[(Extreme, Expr)]) -> Result<Term> {
        let mut number = self.graph.constant(0);
        for (extreme, feature) in priorities {
            let feature = self.term(feature)?;
            let feature = self.number(&feature)?;
            let (low, high) = self.graph.range(feature);
            let [least, greatest, base] = [low, high, high - low + 1].map(|value| self.graph.constant(value));
            let digit = match extreme {
                Extreme::Least => self.graph.arithmetic(Arithmetic::Subtract, feature, least),
                Extreme::Greatest => self.graph.arithmetic(Arithmetic::Subtract, greatest, feature),
            };
            let shifted = self.graph.arithmetic(Arithmetic::Multiply, number, base);
            number = self.graph.arithmetic(Arithmetic::Add, shifted, digit);
        }
        Ok(Term::Number(number))
    }
}

impl Scope {
    /// The value of each of a plain measure's features, given the measure's value as one number.
    pub fn digits(&self, priorities: &[Priority], mut number: i32) -> Result<Vec<i32>> {
        let features = priorities.iter().map(|priority| (&priority.feature, Some(Kind::Number)));
        let program = Program::compile_for_moves(self, Colour::White, features)?;
        let mut values = vec![0; priorities.len()];
        for ((value, priority), output) in values.iter_mut().zip(priorities).zip(&program.outputs).rev() {
            let base = i32::from(output.high) - i32::from(output.low) + 1;
            *value = match priority.extreme {
                Extreme::Least => i32::from(output.low) + number % base,
                Extreme::Greatest => i32::from(output.high) - number % base,
            };
            number /= base;
        }
        Ok(values)
    }
}
