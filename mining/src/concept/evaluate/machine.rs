//! The registers of a program's nodes, and the diagrams that they hold values for.

use std::ops::Range;

use endlore_solver::{BLACK_KING, Bits, Colour, Placement, Space, vector::vectorised};

use super::{inputs::Inputs, register::Register, squares::Masks};
use crate::concept::{
    compile::Program,
    graph::{Id, Op},
};

/// A diagram in any orientation, and where it is stored.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub squares: Placement,
    pub cell: usize,
    pub lane: usize,
}

/// `N` is the words in a set of squares.
pub(super) struct Machine<'a, const N: usize> {
    pub space: &'a Space,
    pub program: &'a Program,
    pub inputs: &'a Inputs,
    pub masks: Masks<N>,
    pub numbers: Vec<Register<i16>>,
    pub sets: Vec<Register<Bits<N>>>,
    pub row: usize,
    /// The tile's cells, and its first placement.
    pub tile: Range<usize>,
    pub placement: Placement,
    pub turn: Colour,
    /// If it is not empty, the diagrams to work on: each is a cell with one lane.
    pub list: &'a [Entry],
    /// The machine that has the positions before the moves.
    pub earlier: Option<Box<Machine<'a, N>>>,
}

impl<'a, const N: usize> Machine<'a, N> {
    pub fn new(space: &'a Space, program: &'a Program, inputs: &'a Inputs, turn: Colour) -> Self {
        let numbers = vec![Register::default(); program.nodes.len()];
        let sets = vec![Register::default(); program.nodes.len()];
        let masks = Masks::new(space.board());
        Machine {
            space,
            program,
            inputs,
            masks,
            numbers,
            sets,
            row: 0,
            tile: 0..0,
            placement: Placement::default(),
            turn,
            list: &[],
            earlier: None,
        }
    }

    pub fn run_list(&mut self, list: &'a [Entry], needed: &[Id]) {
        self.list = list;
        vectorised(
            #[inline(always)]
            || {
                for &id in needed {
                    self.evaluate(id, &[]);
                }
            },
        );
    }

    /// Takes a node's register out, sized for what the node depends on.
    #[inline(always)]
    fn shaped<T: Copy + Default>(&self, id: Id, mut register: Register<T>) -> Register<T> {
        if !self.list.is_empty() {
            register.by_cell = true;
            register.lanes = 1;
            register.values.resize(self.list.len(), T::default());
        } else if register.values.is_empty() {
            let depends = self.program.nodes[id].depends;
            register.by_cell = self.space.inner().is_some_and(|slot| depends >> slot & 1 != 0);
            register.lanes = if depends >> BLACK_KING & 1 != 0 { self.space.board().squares() } else { 1 };
            register.values = vec![T::default(); register.lanes * if register.by_cell { self.tile.len() } else { 1 }];
        }
        register
    }

    #[inline(always)]
    pub fn evaluate(&mut self, id: Id, values: &[u16]) {
        match &self.program.nodes[id].op {
            Op::Set(op) => {
                let register = std::mem::take(&mut self.sets[id]);
                let mut register = self.shaped(id, register);
                self.set(op, &mut register);
                self.sets[id] = register;
            }
            op => {
                let register = std::mem::take(&mut self.numbers[id]);
                let mut register = self.shaped(id, register);
                self.number(id, op, values, &mut register);
                self.numbers[id] = register;
            }
        }
    }
}
