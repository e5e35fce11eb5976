//! Formulas compiled for one ending and one side to move.

use std::sync::Arc;

use endlore_solver::Colour;

use super::{
    compile::{Compiler, Term},
    graph::{Id, Node},
};
use crate::{Formula, Result, Scope};

/// What a formula's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// 0 or 1.
    Condition,
    /// A whole number.
    Number,
    /// A square's number.
    Square,
}

/// One compiled formula.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    /// What its values are.
    pub kind: Kind,
    /// No value is less.
    pub low: i16,
    /// No value is greater.
    pub high: i16,
    pub(super) node: Id,
}

/// Well-typed formulas, ready for an [`Evaluator`](super::Evaluator).
#[derive(Debug)]
pub struct Program {
    pub(super) nodes: Vec<Node>,
    /// The nodes that the outputs need, in order.
    pub(super) needed: Vec<Id>,
    pub(super) knight_moves: Option<Arc<[i16]>>,
    /// The formulas, in the order given.
    pub outputs: Vec<Output>,
    /// The side to move.
    pub turn: Colour,
    /// Whether a formula names a square, a direction or one of several like men, and so may differ
    /// within a symmetry class. It is then taken in the canonical orientation.
    pub oriented: bool,
    /// Whether a formula reads the ending's own table.
    pub oracle: bool,
    /// The largest n in a `safe(n)`, if there is one.
    pub guard: Option<u32>,
}

impl Program {
    /// Compiles formulas, each of which must be of the kind given, if one is. A condition will do for a number.
    pub fn compile<'a>(
        scope: &Scope,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'a Formula, Option<Kind>)>,
    ) -> Result<Program> {
        let mut compiler = Compiler::new(scope, turn);
        let mut outputs = Vec::new();
        for (formula, wanted) in formulas {
            let placed = compiler.formula(formula)?;
            let (kind, node) = match (wanted, &placed.0) {
                (Some(Kind::Condition), _) | (None, Term::Condition(_)) => {
                    (Kind::Condition, compiler.condition(&placed)?)
                }
                (Some(Kind::Number), _) | (None, Term::Number(_)) => (Kind::Number, compiler.number(&placed)?),
                _ => {
                    let square = compiler.square(&placed);
                    (Kind::Square, square.map_err(|_| compiler.mismatch(&placed, "a number, a condition or a square"))?)
                }
            };
            let (low, high) = compiler.graph.range(node);
            outputs.push(Output { kind, low: low as i16, high: high as i16, node });
        }
        let Compiler { graph, oriented, oracle, guard, .. } = compiler;
        let mut is_needed = vec![false; graph.nodes.len()];
        outputs.iter().for_each(|output| is_needed[output.node] = true);
        for id in (0..graph.nodes.len()).rev() {
            if is_needed[id] {
                graph.nodes[id].op.operands().into_iter().for_each(|operand| is_needed[operand] = true);
            }
        }
        let needed = (0..graph.nodes.len()).filter(|&id| is_needed[id]).collect();
        Ok(Program {
            nodes: graph.nodes,
            needed,
            knight_moves: graph.knight_moves,
            outputs,
            turn,
            oriented,
            oracle,
            guard,
        })
    }
}
