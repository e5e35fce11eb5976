//! What the compiler keeps track of, and the checks that a term has the type that is wanted.

use std::{collections::HashMap, sync::Arc};

use super::term::{Placed, Term};
use crate::{
    Error, Result, Scope,
    concept::graph::{Graph, Id, SetOp},
    lore::Source,
};

/// The most moves that a table or a search can count.
pub(super) const DEEPEST: i32 = endlore_solver::Value::MAX_PLIES as i32 / 2;

/// A definition's file in the scope, and its place there.
pub(super) type Address = (usize, usize);

pub(super) struct Compiler<'a> {
    pub scope: &'a Scope,
    pub graph: Graph,
    /// Whether formulas may speak of a move.
    pub moves_allowed: bool,
    /// Whether one has.
    pub about_move: bool,
    /// Whether anything so far may differ between a position and its mirror images.
    pub oriented: bool,
    /// Whether anything so far reads the ending's own table.
    pub oracle: bool,
    /// What `depth` is taken never to exceed.
    pub deepest: i32,
    /// The largest n in a `safe(n)` so far.
    pub guard: Option<u32>,
    /// Where the built-in being applied stands.
    pub call: usize,
    pub frame: Frame,
    /// The definitions being unrolled.
    pub unrolling: Vec<Address>,
    /// Those with no parameters that are done.
    pub unrolled: HashMap<Address, Unrolled>,
    /// How deep the expression being compiled is nested.
    pub depth: usize,
    /// The expressions visited for the present formula or definition.
    pub work: usize,
}

/// What a definition with no parameters stands for.
pub(super) struct Unrolled {
    pub term: Term,
    pub oriented: bool,
}

/// Where the expression being compiled stands.
pub(super) struct Frame {
    pub source: Arc<Source>,
    /// How many of the scope's files it can see.
    pub view: usize,
    /// The parameters and variables, innermost last.
    pub locals: Vec<(String, Term)>,
}

impl Frame {
    pub fn local(&self, name: &str) -> Option<&Term> {
        self.locals.iter().rev().find(|(local, _)| local == name).map(|(_, term)| term)
    }
}

impl<'a> Compiler<'a> {
    pub fn new(scope: &'a Scope, moves_allowed: bool) -> Self {
        let frame =
            Frame { source: Arc::new(Source { name: String::new(), text: String::new() }), view: 0, locals: vec![] };
        let graph = Graph::new(scope.ending());
        Compiler {
            graph,
            moves_allowed,
            about_move: false,
            oriented: false,
            oracle: false,
            deepest: DEEPEST,
            guard: None,
            call: 0,
            scope,
            frame,
            unrolling: vec![],
            unrolled: HashMap::new(),
            depth: 0,
            work: 0,
        }
    }

    pub fn error(&self, at: usize, message: impl Into<String>) -> Error {
        self.frame.source.error(at, message)
    }

    pub fn mismatch(&self, placed: &Placed, wanted: &str) -> Error {
        self.error(placed.at, format!("expected {wanted}, but this is {}", placed.term.description()))
    }

    /// A condition counts as 0 or 1.
    pub fn number(&self, placed: &Placed) -> Result<Id> {
        if let Term::Number(id) | Term::Condition(id) = placed.term {
            Ok(id)
        } else {
            Err(self.mismatch(placed, "a number"))
        }
    }

    pub fn condition(&self, placed: &Placed) -> Result<Id> {
        if let Term::Condition(id) = placed.term { Ok(id) } else { Err(self.mismatch(placed, "a condition")) }
    }

    /// A square, or the square of each of some men.
    pub fn each_square(&mut self, placed: &Placed) -> Result<Vec<Id>> {
        match &placed.term {
            Term::Square(id) => Ok(vec![*id]),
            Term::Men(slots) => Ok(slots.iter().map(|&slot| self.graph.man(slot)).collect()),
            _ => Err(self.mismatch(placed, "a square or men")),
        }
    }

    pub fn square(&mut self, placed: &Placed) -> Result<Id> {
        match self.each_square(placed).as_deref() {
            Ok(&[square]) => Ok(square),
            _ => Err(self.mismatch(placed, "one square or man")),
        }
    }

    pub fn squares(&mut self, placed: &Placed) -> Result<Id> {
        match &placed.term {
            Term::Squares(id) => Ok(*id),
            Term::Square(id) => Ok(self.graph.set(SetOp::Single(*id))),
            Term::Men(slots) => Ok(self.graph.occupied(slots)),
            _ => Err(self.mismatch(placed, "squares")),
        }
    }

    pub fn men(&self, placed: &Placed) -> Result<Vec<usize>> {
        if let Term::Men(slots) = &placed.term { Ok(slots.clone()) } else { Err(self.mismatch(placed, "men")) }
    }
}
