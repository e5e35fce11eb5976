//! Evaluates a program on whole rows, a tile of cells at a time.

use endlore_solver::{Rows, Space, vector::vectorised, with_bits};

use super::{inputs::Inputs, machine::Machine};
use crate::concept::{
    compile::Program,
    graph::{ALL_SLOTS, Id, Slots},
};

/// The most diagrams that are worked on at once, so that large boards stay in the cache.
pub(super) const TILE: usize = 4096;

/// One thread's means of evaluating a program. It is fastest on rows in ascending order.
pub struct Evaluator<'a> {
    machine: Box<dyn Run + Send + 'a>,
    oracle: Option<Rows<'a>>,
    outputs: Vec<Vec<i16>>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(space: &'a Space, program: &'a Program, inputs: &'a Inputs) -> Self {
        let machine = with_bits!(space.board(), N => Box::new(Machine::<N>::new(space, program, inputs, program.turn)) as Box<dyn Run + Send>);
        let oracle = inputs.table.as_ref().map(|table| table.rows(program.turn));
        Evaluator { machine, oracle, outputs: vec![vec![0; space.row_len::<u16>()]; program.outputs.len()] }
    }

    /// Each formula's value for every cell and lane of a row, as it is stored. Only those of legal
    /// positions mean anything.
    pub fn row(&mut self, row: usize) -> crate::Result<&[Vec<i16>]> {
        let values = self.oracle.as_mut().map(|oracle| oracle.get(row)).transpose()?;
        self.machine.run(row, values.unwrap_or_default(), &mut self.outputs);
        Ok(&self.outputs)
    }
}

/// Hides how many words a set of squares takes on the board.
trait Run {
    /// `values` are the oracle's for the row, if the program reads them.
    fn run(&mut self, row: usize, values: &[u16], outputs: &mut [Vec<i16>]);
}

impl<const N: usize> Run for Machine<'_, N> {
    fn run(&mut self, row: usize, values: &[u16], outputs: &mut [Vec<i16>]) {
        let program = self.program;
        let cells = self.space.cells();
        let tile_cells = (TILE / self.space.board().squares()).min(cells);
        for start in (0..cells).step_by(tile_cells) {
            // The last tile overlaps the one before, so that all have one size.
            let change = self.move_to(row, start.min(cells - tile_cells), tile_cells);
            let is_stale = |id: Id| change.affects(program.nodes[id].depends);
            vectorised(
                #[inline(always)]
                || {
                    for &id in &program.needed {
                        if is_stale(id) {
                            self.evaluate(id, values);
                        }
                    }
                    for (output, lanes) in program.outputs.iter().zip(&mut *outputs) {
                        if is_stale(output.node) || tile_cells < cells {
                            self.write_tile(output.node, lanes);
                        }
                    }
                },
            );
        }
    }
}

/// How a tile differs from the one before.
struct Change {
    is_first_tile: bool,
    is_new_row: bool,
    moved: Slots,
}

impl Change {
    /// Whether a node that depends on some men must be worked out again.
    #[inline(always)]
    fn affects(&self, depends: Slots) -> bool {
        self.is_first_tile || depends & self.moved != 0 || (depends == ALL_SLOTS && self.is_new_row)
    }
}

impl<const N: usize> Machine<'_, N> {
    fn move_to(&mut self, row: usize, first_cell: usize, cells: usize) -> Change {
        let placement = self.space.diagram(row * self.space.cells() + first_cell, 0);
        let mut change = Change { is_first_tile: self.tile.is_empty(), is_new_row: self.row != row, moved: 0 };
        for (slot, (new, old)) in placement.iter().zip(&self.placement).enumerate() {
            change.moved |= Slots::from(new != old) << slot;
        }
        self.row = row;
        self.tile = first_cell..first_cell + cells;
        self.placement = placement;
        change
    }

    /// Copies a node's values to the tile's part of a row.
    #[inline(always)]
    fn write_tile(&self, node: Id, row: &mut [i16]) {
        let squares = self.space.board().squares();
        let tile = &mut row[self.tile.start * squares..self.tile.end * squares];
        for (cell, lanes) in tile.chunks_exact_mut(squares).enumerate() {
            match self.numbers[node].cell(cell) {
                &[value] => lanes.fill(value),
                values => lanes.iter_mut().zip(values).for_each(|(lane, &value)| *lane = value),
            }
        }
    }
}
