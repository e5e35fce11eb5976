//! Evaluates a program, on a row of the space at a time or on a list of diagrams.

use std::ops::Range;

use endlore_solver::{
    BLACK_KING, Bits, Colour, Placement, Rows, Space, Value,
    vector::{unpack, vectorised},
    with_bits,
};

use super::{
    Program,
    graph::{ALL_SLOTS, Arithmetic, Combination, Id, Input, Op, SetOp, Slots},
    inputs::{Inputs, Source},
    squares::{Masks, shifted},
};

/// The most diagrams that are worked on at once, so that large boards stay in the cache.
const TILE: usize = 4096;

/// A diagram in any orientation, and where it is stored.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub squares: Placement,
    pub cell: usize,
    pub lane: usize,
}

/// One thread's means of evaluating a program. It is fastest on rows in ascending order.
pub struct Evaluator<'a> {
    machine: Box<dyn Run + Send + 'a>,
    oracle: Option<Rows<'a>>,
    outputs: Vec<Vec<i16>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(space: &'a Space, program: &'a Program, inputs: &'a Inputs) -> Self {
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

/// Each output's value for each entry of a list. `earlier` has the entries before the moves, and what they read.
pub(super) fn on_list(
    space: &Space,
    program: &Program,
    (entries, inputs): (&[Entry], &Inputs),
    earlier: Option<(&[Entry], &Inputs)>,
) -> Vec<Vec<i16>> {
    const LIST: usize = 512;
    let mut outputs: Vec<Vec<i16>> = program.outputs.iter().map(|_| Vec::with_capacity(entries.len())).collect();
    with_bits!(space.board(), N => {
        let mut machine = Machine::<N>::new(space, program, inputs, program.turn);
        machine.earlier = earlier.map(|(_, inputs)| Box::new(Machine::new(space, program, inputs, !program.turn)));
        for start in (0..entries.len()).step_by(LIST) {
            let part = start..entries.len().min(start + LIST);
            if let Some((machine, (entries, _))) = machine.earlier.as_mut().zip(earlier) {
                machine.run_list(&entries[part.clone()], &program.needed_before);
            }
            machine.run_list(&entries[part], &program.needed);
            for (values, output) in outputs.iter_mut().zip(&program.outputs) {
                values.extend(&machine.numbers[output.node].values);
            }
        }
    });
    outputs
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
    turn: Colour,
    /// If it is not empty, the diagrams to work on: each is a cell with one lane.
    list: &'a [Entry],
    /// The machine that has the positions before the moves.
    earlier: Option<Box<Machine<'a, N>>>,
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
    fn new(space: &'a Space, program: &'a Program, inputs: &'a Inputs, turn: Colour) -> Self {
        let (numbers, sets) =
            (vec![Register::default(); program.nodes.len()], vec![Register::default(); program.nodes.len()]);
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

    fn run_list(&mut self, list: &'a [Entry], needed: &[Id]) {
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
            (register.by_cell, register.lanes) = (true, 1);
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
                self.number(id, op, values, &mut register);
                self.numbers[id] = register;
            }
        }
    }

    #[inline(always)]
    fn number(&self, id: Id, op: &Op, values: &[u16], out: &mut Register<i16>) {
        let (numbers, sets, board) = (&self.numbers, &self.sets, self.space.board());
        let squares = board.squares();
        match *op {
            Op::Constant(value) => out.values.fill(value),
            Op::Man(slot) if !self.list.is_empty() => {
                out.values.iter_mut().zip(self.list).for_each(|(out, entry)| *out = entry.squares[slot] as i16)
            }
            Op::Man(slot) => {
                out.values.iter_mut().zip(self.placement[slot]..).for_each(|(out, square)| *out = square as i16)
            }
            Op::Input(Input::Turn) => out.values.fill((self.turn == Colour::White).into()),
            Op::Input(input) => self.read(input, &self.inputs.sources[id], values, &mut out.values),
            Op::Before(id) => out.map(&self.earlier.as_deref().unwrap_or(self).numbers[id], |value| value),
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

    /// `row` has the oracle's values, if they are read a row at a time.
    #[inline(always)]
    fn read(&self, input: Input, source: &Source, row: &[u16], out: &mut [i16]) {
        let board = self.space.board();
        let (squares, first) = (board.squares(), self.tile.start);
        let number = |raw: u16| match (input, Value(raw)) {
            (Input::Result, value) => i16::from(value.is_win()) - i16::from(value.is_loss()),
            (Input::Depth, value) => value.depth().map_or(-1, |depth| depth as i16),
            _ => raw as i16 - 1,
        };
        let listed = out.iter_mut().zip(self.list);
        match source {
            Source::Nothing => out.fill(0),
            Source::Set(set) if !self.list.is_empty() => {
                listed.for_each(|(out, entry)| *out = set.has(entry.cell, entry.lane).into())
            }
            Source::Field(field) if !self.list.is_empty() => {
                listed.for_each(|(out, entry)| *out = number(field[entry.cell * squares + entry.lane]))
            }
            Source::Set(set) => unpack(squares, &set.row(self.row)[first * board.words()..], out, |_, has| has.into()),
            Source::Field(_) | Source::Table => {
                let row = if let Source::Field(field) = source { field.row(self.row) } else { row };
                out.iter_mut().zip(&row[first * squares..]).for_each(|(out, &raw)| *out = number(raw));
            }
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
            SetOp::Before(id) => out.map(&self.earlier.as_deref().unwrap_or(self).sets[id], |set| set),
            SetOp::AttacksFrom(slot, from, occupied) => {
                let reach = self.space.reach(slot);
                out.zip(&numbers[from], &sets[occupied], |from, occupied| reach.attacks(from as usize, occupied));
            }
            SetOp::Attacks { slot: BLACK_KING, .. } if self.list.is_empty() => {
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
                    if king == BLACK_KING && self.list.is_empty() {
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

    /// The placement of one of the cells, and the squares of the men present, but for a king that runs across lanes.
    #[inline(always)]
    fn cell(&self, cell: usize, mut present: Slots) -> (Placement, Bits<N>) {
        let mut placement = self.placement;
        if let Some(entry) = self.list.get(cell) {
            placement = entry.squares;
        } else {
            placement[self.space.inner().unwrap_or(BLACK_KING)] += cell;
            present &= !(1 << BLACK_KING);
        }
        let slots = (0..self.space.ending().men().len()).filter(|&slot| present >> slot & 1 != 0);
        (placement, slots.map(|slot| placement[slot]).collect())
    }
}
