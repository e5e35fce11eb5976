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
    /// Those that are needed in the position before a move.
    pub(super) needed_before: Vec<Id>,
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
    /// Whether a formula speaks of the move that led to the position.
    pub about_move: bool,
}

/// Some nodes and all that they are worked out from, in order.
pub(super) fn closure(nodes: &[Node], roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
    let mut is_needed = vec![false; nodes.len()];
    roots.into_iter().for_each(|root| is_needed[root] = true);
    for id in (0..nodes.len()).rev() {
        if is_needed[id] {
            nodes[id].op.operands().into_iter().for_each(|operand| is_needed[operand] = true);
        }
    }
    (0..nodes.len()).filter(|&id| is_needed[id]).collect()
}

impl Program {
    /// Whether it reads nothing of the ending's own table, and searches no further than `safe(3)`.
    pub fn is_oracle_free(&self) -> bool {
        !self.oracle && self.guard.is_none_or(|guard| guard <= super::MAX_GUARD)
    }

    /// The program for one of this one's conditions, with a side to move.
    pub(super) fn part(&self, node: Id, turn: Colour) -> Program {
        Program {
            nodes: self.nodes.clone(),
            needed: closure(&self.nodes, [node]),
            needed_before: vec![],
            knight_moves: self.knight_moves.clone(),
            outputs: vec![Output { kind: Kind::Condition, low: 0, high: 1, node }],
            turn,
            about_move: false,
            ..*self
        }
    }

    /// Compiles formulas, each of which must be of the kind given, if one is. A condition will do for a number.
    pub fn compile<'a>(
        scope: &Scope,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'a Formula, Option<Kind>)>,
    ) -> Result<Program> {
        Program::build(Compiler::new(scope, false), turn, formulas)
    }

    /// Compiles formulas that may speak of a move by one side. The program's turn is the other's.
    pub fn compile_for_moves<'a>(
        scope: &Scope,
        mover: Colour,
        formulas: impl IntoIterator<Item = (&'a Formula, Option<Kind>)>,
    ) -> Result<Program> {
        Program::build(Compiler::new(scope, true), !mover, formulas)
    }

    fn build<'a>(
        mut compiler: Compiler,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'a Formula, Option<Kind>)>,
    ) -> Result<Program> {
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
        let Compiler { graph, oriented, oracle, guard, about_move, .. } = compiler;
        let needed = closure(&graph.nodes, outputs.iter().map(|output| output.node));
        // What is before the position before is that position itself, so those nodes are needed there too.
        let earlier = (0..graph.nodes.len()).filter_map(|id| graph.nodes[id].op.earlier());
        let needed_before = closure(&graph.nodes, earlier);
        Ok(Program {
            nodes: graph.nodes,
            needed,
            needed_before,
            about_move,
            knight_moves: graph.knight_moves,
            outputs,
            turn,
            oriented,
            oracle,
            guard,
        })
    }
}
