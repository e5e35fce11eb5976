//! Evaluates a program, a row of the space at a time.

use std::{ops::Range, sync::Arc};

use endlore_solver::{
    BLACK_KING, Bits, Placement, Rows, Set, Space, Table, Value,
    vector::{unpack, vectorised},
    with_bits,
};

use super::{
    Program,
    graph::{ALL_SLOTS, Arithmetic, Combination, Id, Input, Op, SetOp, Slots},
    squares::{Masks, shifted},
};

/// The most diagrams that are worked on at once, so that large boards stay in the cache.
const TILE: usize = 4096;

/// What a program reads besides the diagram.
#[derive(Default)]
pub(super) struct Inputs {
    /// `safe(n)` for each n.
    pub safe: Vec<Arc<Set>>,
    pub table: Option<Arc<Table>>,
    /// The positions that only the 50-move rule draws.
    pub cursed: Option<Set>,
}

/// One thread's means of evaluating a program. It is fastest on rows in ascending order.
pub struct Evaluator<'a> {
    machine: Box<dyn Run + Send + 'a>,
    oracle: Option<Rows<'a>>,
    outputs: Vec<Vec<i16>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(space: &'a Space, program: &'a Program, inputs: &'a Inputs) -> Self {
        let machine =
            with_bits!(space.board(), N => Box::new(Machine::<N>::new(space, program, inputs)) as Box<dyn Run + Send>);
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

trait Run {
    /// `values` are the oracle's for the row, if the program reads them.
    fn run(&mut self, row: usize, values: &[u16], outputs: &mut [Vec<i16>]);
}

/// A node's values: one, or one for each cell of the tile, each lane, or both.
#[derive(Clone, Default)]
struct Register<T> {
    values: Vec<T>,
    by_cell: bool,
    /// 1, or the number of squares.
    lanes: usize,
}

impl<T: Copy> Register<T> {
    #[inline(always)]
    fn cell(&self, cell: usize) -> &[T] {
        &self.values[if self.by_cell { cell * self.lanes } else { 0 }..][..self.lanes]
    }

    #[inline(always)]
    fn cells(&mut self) -> impl Iterator<Item = (usize, &mut [T])> {
        self.values.chunks_exact_mut(self.lanes).enumerate()
    }

    #[inline(always)]
    fn map<A: Copy>(&mut self, a: &Register<A>, function: impl Fn(A) -> T) {
        self.values.iter_mut().zip(&a.values).for_each(|(out, &a)| *out = function(a));
    }

    #[inline(always)]
    fn zip<A: Copy, B: Copy>(&mut self, a: &Register<A>, b: &Register<B>, function: impl Fn(A, B) -> T) {
        if (a.by_cell, a.lanes) == (b.by_cell, b.lanes) {
            return self
                .values
                .iter_mut()
                .zip(&a.values)
                .zip(&b.values)
                .for_each(|((out, &a), &b)| *out = function(a, b));
        }
        for (cell, out) in self.cells() {
            match (a.cell(cell), b.cell(cell)) {
                (&[a], b) => out.iter_mut().zip(b).for_each(|(out, &b)| *out = function(a, b)),
                (a, &[b]) => out.iter_mut().zip(a).for_each(|(out, &a)| *out = function(a, b)),
                (a, b) => out.iter_mut().zip(a).zip(b).for_each(|((out, &a), &b)| *out = function(a, b)),
            }
        }
    }
}

struct Machine<'a, const N: usize> {
    space: &'a Space,
    program: &'a Program,
    inputs: &'a Inputs,
    masks: Masks<N>,
    numbers: Vec<Register<i16>>,
    sets: Vec<Register<Bits<N>>>,
    row: usize,
    /// The tile's cells, and its first placement.
    tile: Range<usize>,
    placement: Placement,
}

impl<const N: usize> Run for Machine<'_, N> {
    fn run(&mut self, row: usize, values: &[u16], outputs: &mut [Vec<i16>]) {
        let (space, program) = (self.space, self.program);
        let squares = space.board().squares();
        let tile_cells = (TILE / squares).min(space.cells());
        for start in (0..space.cells()).step_by(tile_cells) {
            // The last tile overlaps the one before, so that all have one size.
            let start = start.min(space.cells() - tile_cells);
            let (first, placement) = (self.tile.is_empty(), space.diagram(row * space.cells() + start, 0));
            let moved = (0..placement.len())
                .fold(0, |moved, slot| moved | Slots::from(placement[slot] != self.placement[slot]) << slot);
            let other_row = std::mem::replace(&mut self.row, row) != row;
            (self.tile, self.placement) = (start..start + tile_cells, placement);
            let stale = |id: Id| {
                let depends = program.nodes[id].depends;
                first || depends & moved != 0 || (depends == ALL_SLOTS && other_row)
            };
            vectorised(
                #[inline(always)]
                || {
                    for &id in &program.needed {
                        if stale(id) {
                            self.evaluate(id, values);
                        }
                    }
                    for (output, lanes) in program.outputs.iter().zip(&mut *outputs) {
                        if stale(output.node) || tile_cells < space.cells() {
                            for (cell, lanes) in
                                lanes[start * squares..].chunks_exact_mut(squares).take(tile_cells).enumerate()
                            {
                                match self.numbers[output.node].cell(cell) {
                                    &[value] => lanes.fill(value),
                                    values => lanes.iter_mut().zip(values).for_each(|(lane, &value)| *lane = value),
                                }
                            }
                        }
                    }
                },
            );
        }
    }
}

impl<'a, const N: usize> Machine<'a, N> {
    fn new(space: &'a Space, program: &'a Program, inputs: &'a Inputs) -> Self {
        let (numbers, sets) =
            (vec![Register::default(); program.nodes.len()], vec![Register::default(); program.nodes.len()]);
        let masks = Masks::new(space.board());
        Machine { space, program, inputs, masks, numbers, sets, row: 0, tile: 0..0, placement: Placement::default() }
    }

    /// Takes a node's register out, sized for what the node depends on.
    #[inline(always)]
    fn shaped<T: Copy + Default>(&self, id: Id, mut register: Register<T>) -> Register<T> {
        if register.values.is_empty() {
            let depends = self.program.nodes[id].depends;
            register.by_cell = self.space.inner().is_some_and(|slot| depends >> slot & 1 != 0);
            register.lanes = if depends >> BLACK_KING & 1 != 0 { self.space.board().squares() } else { 1 };
            register.values = vec![T::default(); register.lanes * if register.by_cell { self.tile.len() } else { 1 }];
        }
        register
    }

    #[inline(always)]
    fn evaluate(&mut self, id: Id, values: &[u16]) {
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
                self.number(op, values, &mut register);
                self.numbers[id] = register;
            }
        }
    }

    #[inline(always)]
    fn number(&self, op: &Op, values: &[u16], out: &mut Register<i16>) {
        let (numbers, sets, board) = (&self.numbers, &self.sets, self.space.board());
        let (squares, tile) = (board.squares(), &self.tile);
        match *op {
            Op::Constant(value) => out.values.fill(value),
            Op::Man(slot) => {
                out.values.iter_mut().zip(self.placement[slot]..).for_each(|(out, square)| *out = square as i16)
            }
            Op::Input(input @ (Input::Safe(_) | Input::Cursed)) => {
                let set = if let Input::Safe(moves) = input {
                    Some(&*self.inputs.safe[moves as usize])
                } else {
                    self.inputs.cursed.as_ref()
                };
                if let Some(set) = set {
                    unpack(squares, &set.row(self.row)[tile.start * board.words()..], &mut out.values, |_, member| {
                        member.into()
                    });
                }
            }
            Op::Input(input) => {
                for (out, &value) in out.values.iter_mut().zip(&values[tile.start * squares..]) {
                    let value = Value(value);
                    let sign = i16::from(value.is_win()) - i16::from(value.is_loss());
                    *out = if input == Input::Result { sign } else { value.depth().map_or(-1, |depth| depth as i16) };
                }
            }
            Op::Map(ref table, a) => out.map(&numbers[a], |square| table[square as usize]),
            Op::KnightMoves(a, b) => {
                let table = self.program.knight_moves.as_deref().unwrap_or_default();
                out.zip(&numbers[a], &numbers[b], |a, b| table[a as usize * squares + b as usize]);
            }
            // The compiler has shown that no legal position overflows.
            Op::Arithmetic(kind, a, b) => match (kind, &numbers[a], &numbers[b]) {
                (Arithmetic::Add, a, b) => out.zip(a, b, i16::wrapping_add),
                (Arithmetic::Subtract, a, b) => out.zip(a, b, i16::wrapping_sub),
                (Arithmetic::Multiply, a, b) => out.zip(a, b, i16::wrapping_mul),
                (Arithmetic::Min, a, b) => out.zip(a, b, i16::min),
                (Arithmetic::Max, a, b) => out.zip(a, b, i16::max),
                (Arithmetic::Less, a, b) => out.zip(a, b, |a, b| (a < b).into()),
                (Arithmetic::Equal, a, b) => out.zip(a, b, |a, b| (a == b).into()),
            },
            Op::Count(set) => out.map(&sets[set], |set| set.count() as i16),
            Op::Has(square, set) => {
                out.zip(&numbers[square], &sets[set], |square, set| set.has(square as usize).into())
            }
            Op::Set(_) => unreachable!("sets have registers of their own"),
        }
    }

    #[inline(always)]
    fn set(&self, op: &SetOp, out: &mut Register<Bits<N>>) {
        let (numbers, sets, masks, board) = (&self.numbers, &self.sets, &self.masks, self.space.board());
        match *op {
            SetOp::Fixed(ref squares) => out.values.fill(squares.iter().copied().collect()),
            SetOp::Single(square) => out.map(&numbers[square], |square| Bits::one(square as usize)),
            SetOp::Combine(Combination::Union, a, b) => out.zip(&sets[a], &sets[b], |a, b| a | b),
            SetOp::Combine(Combination::Intersection, a, b) => out.zip(&sets[a], &sets[b], |a, b| a & b),
            SetOp::Combine(Combination::Difference, a, b) => out.zip(&sets[a], &sets[b], |a, b| a - b),
            SetOp::Gate(gate, set) => {
                out.zip(&numbers[gate], &sets[set], |open, set| if open == 0 { Bits::EMPTY } else { set })
            }
            SetOp::Shift(set, by) => {
                let (staying, places) = (Masks::<N>::staying(board, by), by.1 * board.files() as isize + by.0);
                out.map(&sets[set], |set| shifted(set & staying, places));
            }
            SetOp::Image(set, by) => {
                out.map(&sets[set], |set| set.squares().map(|square| by.apply(board, square)).collect())
            }
            SetOp::Between(a, b) => out.zip(&numbers[a], &numbers[b], |a, b| masks.between(a as usize, b as usize)),
            SetOp::Region(start, open) if sets[open].lanes < numbers[start].lanes => self.regions(start, open, out),
            SetOp::Region(start, open) => out.zip(&numbers[start], &sets[open], |start, open| {
                masks.flood(masks.spread(Bits::one(start as usize)) & open, open)
            }),
            SetOp::Attacks { slot: BLACK_KING, .. } => {
                out.values
                    .iter_mut()
                    .enumerate()
                    .for_each(|(lane, out)| *out = self.space.reach(BLACK_KING).span(lane));
            }
            SetOp::Attacks { slot, present } => {
                let reach = self.space.reach(slot);
                for (cell, out) in out.cells() {
                    let (placement, occupied) = self.cell(cell, present);
                    let attacks = reach.attacks(placement[slot], occupied);
                    out.fill(attacks);
                    if out.len() > 1 {
                        attacks
                            .squares()
                            .for_each(|lane| out[lane] = reach.attacks(placement[slot], occupied | Bits::one(lane)));
                    }
                }
            }
            SetOp::Shield { attacker, king, present } => {
                let reach = self.space.reach(attacker);
                for (cell, out) in out.cells() {
                    let (placement, occupied) = self.cell(cell, present);
                    let from = placement[attacker];
                    let shield = |king| reach.blockable(from, king, occupied).map(|between| between | Bits::one(from));
                    if king == BLACK_KING {
                        out.fill(masks.all);
                        reach
                            .attacks(from, occupied)
                            .squares()
                            .for_each(|lane| out[lane] = shield(lane).unwrap_or(masks.all));
                        continue;
                    }
                    let squares = shield(placement[king]);
                    out.fill(squares.unwrap_or(masks.all));
                    if out.len() > 1 && squares.is_some() {
                        // Black's king may stand in his own rider's way.
                        for lane in reach.span::<N>(from).squares() {
                            let blocked = reach.blockable(from, placement[king], occupied | Bits::one(lane));
                            out[lane] = blocked.map_or(masks.all, |between| between | Bits::one(from));
                        }
                    }
                }
            }
        }
    }

    /// A region for each lane's start, from one walk over each of the cell's components.
    #[inline(always)]
    fn regions(&self, start: Id, open: Id, out: &mut Register<Bits<N>>) {
        for (cell, out) in out.cells() {
            let (starts, mut left) = (self.numbers[start].cell(cell), self.sets[open].cell(cell)[0]);
            out.fill(Bits::EMPTY);
            while let Some(seed) = left.first() {
                let component = self.masks.flood(Bits::one(seed), left);
                let touching = self.masks.spread(component);
                for (out, &start) in out.iter_mut().zip(starts) {
                    *out |= if touching.has(start as usize) { component } else { Bits::EMPTY };
                }
                left -= component;
            }
        }
    }

    /// The placement of one of the tile's cells, and the squares of the men present, Black's king aside.
    #[inline(always)]
    fn cell(&self, cell: usize, present: Slots) -> (Placement, Bits<N>) {
        let mut placement = self.placement;
        placement[self.space.inner().unwrap_or(BLACK_KING)] += cell;
        let slots = (0..self.space.ending().men().len()).filter(|&slot| slot != BLACK_KING && present >> slot & 1 != 0);
        (placement, slots.map(|slot| placement[slot]).collect())
    }
}
