//! Formulas compiled for one ending and one side to move.

use std::sync::Arc;

use endlore_solver::Colour;

use super::{
    compiler::{Compiler, DEEPEST},
    term::Term,
};
use crate::{
    Formula, Result, Scope,
    concept::graph::{Id, Node, closure},
};

/// The largest n for which `safe(n)` is oracle-free.
pub const MAX_GUARD: u32 = 3;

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
    pub(crate) node: Id,
}

/// Well-typed formulas, ready for an [`Evaluator`](crate::concept::Evaluator).
///
/// ```
/// use endlore_mining::{Document, Formula, Scope, concept::{Kind, Program}};
/// use endlore_solver::Colour;
///
/// let scope = Scope::new(&Document::parse("example", "ending KRvK")?.ending.unwrap())?;
/// let formula = Formula::parse("example", "edge(k) + 1")?;
/// let program = Program::compile(&scope, Colour::White, [(&formula, None)])?;
/// let output = program.outputs[0];
/// assert_eq!((output.kind, output.low, output.high), (Kind::Number, 1, 4));
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Debug)]
pub struct Program {
    pub(crate) nodes: Vec<Node>,
    /// The nodes that the outputs need, in order.
    pub(crate) needed: Vec<Id>,
    /// Those that are needed in the position before a move.
    pub(crate) needed_before: Vec<Id>,
    pub(crate) knight_moves: Option<Arc<[i16]>>,
    /// The greatest `depth` that its numbers have room for, if a table could have a greater. The table must be checked.
    pub(crate) deepest: Option<u32>,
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

impl Program {
    /// Whether it reads nothing of the ending's own table, and searches no further than `safe(3)`.
    pub fn is_oracle_free(&self) -> bool {
        !self.oracle && self.guard.is_none_or(|guard| guard <= MAX_GUARD)
    }

    /// The program for one of this one's conditions, with a side to move.
    pub(crate) fn part(&self, node: Id, turn: Colour) -> Program {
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
        Program::fit(scope, false, turn, &Vec::from_iter(formulas))
    }

    /// Compiles formulas that may speak of a move by one side. The program's turn is the other's.
    pub fn compile_for_moves<'a>(
        scope: &Scope,
        mover: Colour,
        formulas: impl IntoIterator<Item = (&'a Formula, Option<Kind>)>,
    ) -> Result<Program> {
        Program::fit(scope, true, !mover, &Vec::from_iter(formulas))
    }

    /// Arithmetic on `depth` may have no room for the deepest table that there could be, and plenty for the real one.
    /// It is then compiled for the greatest depth that fits.
    fn fit(scope: &Scope, moves_allowed: bool, turn: Colour, formulas: &[(&Formula, Option<Kind>)]) -> Result<Program> {
        let build =
            |deepest| Program::build(Compiler { deepest, ..Compiler::new(scope, moves_allowed) }, turn, formulas);
        if let Ok(program) = build(DEEPEST) {
            return Ok(program);
        }
        let mut program = build(1)?;
        let mut fits = 1;
        let mut overflows = DEEPEST;
        while fits + 1 < overflows {
            let middle = fits.midpoint(overflows);
            if let Ok(roomier) = build(middle) {
                program = roomier;
                fits = middle;
            } else {
                overflows = middle;
            }
        }
        Ok(program)
    }

    fn build(mut compiler: Compiler, turn: Colour, formulas: &[(&Formula, Option<Kind>)]) -> Result<Program> {
        let mut outputs = Vec::new();
        for &(formula, wanted) in formulas {
            outputs.push(compile_output(&mut compiler, formula, wanted)?);
        }
        let Compiler { graph, oriented, oracle, guard, about_move, deepest, .. } = compiler;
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
            deepest: (deepest < DEEPEST).then_some(deepest as u32),
            outputs,
            turn,
            oriented,
            oracle,
            guard,
        })
    }
}

fn compile_output(compiler: &mut Compiler, formula: &Formula, wanted: Option<Kind>) -> Result<Output> {
    let placed = compiler.formula(formula)?;
    let kind = wanted.unwrap_or(match placed.term {
        Term::Condition(_) => Kind::Condition,
        Term::Number(_) => Kind::Number,
        _ => Kind::Square,
    });
    let node = match kind {
        Kind::Condition => compiler.condition(&placed)?,
        Kind::Number => compiler.number(&placed)?,
        Kind::Square => {
            compiler.square(&placed).map_err(|_| compiler.mismatch(&placed, "a number, a condition or a square"))?
        }
    };
    let (low, high) = compiler.graph.range(node);
    Ok(Output { kind, low: low as i16, high: high as i16, node })
}
