//! Compiles each form of expression, within limits on the work done.

use super::{
    compiler::{Compiler, Frame},
    term::{Placed, Term},
};
use crate::{
    Formula, Result,
    concept::{
        diagram::Picture,
        graph::{Arithmetic, Id, Op},
    },
    lore::{Expr, Form, Operator},
};

/// The deepest that expressions may nest, counting the definitions that they use.
const MAX_DEPTH: usize = 200;
/// The most expressions that unrolling one formula, or one definition with no parameters, may visit.
const MAX_WORK: usize = 200_000;
/// The most operations in one program.
const MAX_NODES: usize = 50_000;

impl Compiler<'_> {
    pub fn formula(&mut self, formula: &Formula) -> Result<Placed> {
        self.frame = Frame { source: formula.source.clone(), view: self.scope.view(formula), locals: vec![] };
        self.work = 0;
        self.unrolled.clear();
        self.term(&formula.expr)
    }

    pub fn term(&mut self, expr: &Expr) -> Result<Placed> {
        self.work += 1;
        if self.work > MAX_WORK || self.graph.nodes.len() > MAX_NODES {
            return Err(self
                .error(expr.at, format!("this unrolls past the limit of {MAX_WORK} steps or {MAX_NODES} operations")));
        }
        if self.depth == MAX_DEPTH {
            return Err(self.error(expr.at, format!("with its definitions, this is nested more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let term = self.form(expr)?;
        self.depth -= 1;
        if self.graph.overflowed {
            return Err(self.error(expr.at, format!("this can exceed ±{}, the limit for numbers", i16::MAX)));
        }
        Ok(Placed { term, at: expr.at })
    }

    fn terms(&mut self, exprs: &[Expr]) -> Result<Vec<Placed>> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    fn form(&mut self, expr: &Expr) -> Result<Term> {
        Ok(match &expr.form {
            Form::Number(number) => Term::Number(self.constant(*number)),
            Form::Datum(_) => return Err(self.error(expr.at, "formulas about positions take whole numbers only")),
            Form::Use(name, arguments) => self.usage(name, arguments, expr.at)?,
            Form::Set(parts) => {
                let parts = self.terms(parts)?;
                let sets = parts.iter().map(|part| self.squares(part)).collect::<Result<Vec<Id>>>()?;
                Term::Squares(self.graph.union(&sets))
            }
            Form::Rectangle(corner, opposite) => self.rectangle([corner, opposite], expr.at)?,
            Form::Not(inner) => {
                let inner = self.term(inner)?;
                Term::Condition(self.graph.not(self.condition(&inner)?))
            }
            Form::Negative(inner) => {
                let inner = self.term(inner)?;
                Term::Number(self.graph.negative(self.number(&inner)?))
            }
            Form::Chain(first, rest) => self.chain(first, rest)?,
            Form::Comparison(first, rest) => self.comparisons(first, rest)?,
            Form::If(parts) => {
                let parts = self.terms(&parts[..])?;
                self.choose(&parts[0], &parts[1], &parts[2])?
            }
            Form::Cases(cases, last, truths) => self.cases(cases, *last, *truths)?,
            Form::Diagram(diagram) => {
                let picture = Picture::new(self.scope.ending(), diagram).map_err(|fault| self.error(expr.at, fault))?;
                Term::Condition(self.graph.add(Op::Fits(picture.into()), (0, 1)))
            }
            Form::Priorities(priorities) => self.priorities(priorities)?,
            Form::Over(quantifier, variable, parts) => self.quantify(*quantifier, variable, &parts[0], &parts[1])?,
        })
    }

    /// A number too large for the graph stays too large, so that it is refused.
    fn constant(&mut self, number: i64) -> Id {
        self.graph.constant(number.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    fn usage(&mut self, name: &str, arguments: &[Expr], at: usize) -> Result<Term> {
        let was_oriented = self.oriented;
        let arguments = self.terms(arguments)?;
        let is_fixed = |placed: &Placed| match placed.term {
            Term::Square(id) | Term::Squares(id) => self.graph.nodes[id].depends == 0,
            _ => false,
        };
        // Every image of a fixed pattern comes in turn, so the pattern favours no orientation.
        if matches!(self.frame.local(name), Some(Term::Symmetry(_))) && arguments.iter().all(is_fixed) {
            self.oriented = was_oriented;
        }
        self.apply(name, arguments, at)
    }

    /// Operators of one precedence, applied from the left.
    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Result<Term> {
        let mut left = self.term(first)?;
        for (operator, right) in rest {
            let right = self.term(right)?;
            left.term = self.operate(*operator, &left, &right)?;
        }
        Ok(left.term)
    }

    /// Comparisons between neighbours, all of which must hold.
    fn comparisons(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Result<Term> {
        let mut left = self.term(first)?;
        let mut conditions = Vec::new();
        for (operator, right) in rest {
            let right = self.term(right)?;
            conditions.push(self.compare(*operator, &left, &right)?);
            left = right;
        }
        Ok(Term::Condition(self.graph.fold(Arithmetic::Min, &conditions)))
    }

    /// The number of the first condition that holds, or else the last.
    fn cases(&mut self, cases: &[(Expr, i64)], last: i64, are_truths: bool) -> Result<Term> {
        let mut value = self.constant(last);
        for (condition, number) in cases.iter().rev() {
            let condition = self.term(condition)?;
            let number = self.constant(*number);
            value = self.graph.choose(self.condition(&condition)?, number, value);
        }
        let is_condition = are_truths && self.graph.nodes[value].low >= 0;
        Ok(if is_condition { Term::Condition(value) } else { Term::Number(value) })
    }
}
