//! Walks a population in order, a batch of rows at a time, in bounded memory.

use std::ops::Range;

use endlore_solver::{BLACK_KING, Bits, Colour, Node, Placement, Set, Space, Table, Value, WHITE_KING};
use rayon::prelude::*;

use super::{
    Population,
    population::count,
    runs::{CHUNK, Runs},
};
use crate::{
    Context, Feature, Result,
    concept::{Listed, Prepared, Program},
};

/// A batch ends once it has so many rows or so many cells; if it is large, at the end of a block of the table.
const BATCH_ROWS: usize = 400_000;
const BATCH_CELLS: usize = 16_000_000;
/// A population is described a position at a time if it has less than one position in so many.
const SPARSE: usize = 100;

/// Consecutive rows of a dataset, with one side to move.
pub(super) struct Batch {
    pub turn: Colour,
    /// For each slot, each row's square.
    pub squares: Vec<Vec<i16>>,
    pub values: Vec<Value>,
    pub weights: Vec<u8>,
    pub features: Vec<Vec<i16>>,
}

impl Batch {
    /// The squares in one row.
    pub fn diagram(&self, row: usize) -> Placement {
        std::array::from_fn(|slot| self.squares.get(slot).map_or(0, |squares| squares[row] as usize))
    }

    /// The position in each row.
    pub fn nodes(&self, context: &Context) -> Vec<Node> {
        let node = |row: usize| {
            let (cell, lane) = context.space().find(&self.diagram(row)).expect("a stored diagram");
            Node { ending: 0, cell, lane, turn: self.turn }
        };
        (0..self.values.len()).map(node).collect()
    }

    /// The batch that has some of these rows, each as often as it is listed.
    pub fn repeated(&self, rows: &[u32]) -> Batch {
        fn take<T: Copy>(column: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| column[row as usize]).collect()
        }
        Batch {
            turn: self.turn,
            squares: self.squares.iter().map(|column| take(column, rows)).collect(),
            values: take(&self.values, rows),
            weights: take(&self.weights, rows),
            features: self.features.iter().map(|column| take(column, rows)).collect(),
        }
    }

    /// Adds the squares and weights of the members in one row of a space, and notes their places in that row.
    fn add_diagrams(&mut self, space: &Space, members: &Set, row: usize, places: &mut Runs) {
        let squares = space.board().squares();
        // Only with White's king on an axis can a diagram be its own image.
        let on_axis = space.stabiliser(space.placement(row)[WHITE_KING]).count() > 1;
        for (cell, words) in members.row(row).chunks_exact(space.board().words()).enumerate() {
            if words.iter().all(|&bits| bits == 0) {
                continue;
            }
            let mut diagram = space.diagram(row * space.cells() + cell, 0);
            let kings = &mut self.squares[BLACK_KING];
            for (word, &bits) in words.iter().enumerate() {
                places.add(cell * squares + 64 * word, bits);
                kings.extend(Bits([bits]).squares().map(|bit| (64 * word + bit) as i16));
            }
            if on_axis {
                for &lane in &kings[self.weights.len()..] {
                    diagram[BLACK_KING] = lane as usize;
                    self.weights.push(space.weight(&diagram) as u8);
                }
            } else {
                self.weights.resize(kings.len(), space.group().len() as u8);
            }
            // The other men stand still throughout a cell.
            for (column, &square) in self.squares.iter_mut().zip(&diagram) {
                column.resize(self.weights.len(), square as i16);
            }
        }
    }
}

/// A walk through a population.
pub(super) struct Scan<'a> {
    context: &'a Context<'a>,
    population: &'a Population,
    features: &'a [Feature],
    /// What reports of progress call it.
    job: &'a str,
    /// The rows after which a batch ends.
    batch_rows: usize,
}

/// What works out the features.
enum Describer<'a> {
    /// On every position of each row that has a member.
    ByRow(Prepared<'a>),
    /// On the members alone, which is quicker for a small sample.
    ByPosition(Listed<'a>),
}

/// The rows of the space that make one batch.
struct Stretch {
    rows: Range<usize>,
    classes: usize,
}

impl<'a> Scan<'a> {
    pub fn new(context: &'a Context<'a>, population: &'a Population, features: &'a [Feature], job: &'a str) -> Self {
        let batch_rows = BATCH_ROWS.min(BATCH_CELLS / (features.len() + 1));
        Scan { context, population, features, job, batch_rows }
    }

    /// With smaller batches, for when what is made of each is so many times as large.
    pub fn expanding(self, times: usize) -> Self {
        Scan { batch_rows: self.batch_rows / times, ..self }
    }

    /// About the memory that the batches in hand take.
    pub fn bytes(&self) -> usize {
        let rows = self.population.classes().min(2 * rayon::current_num_threads() * self.batch_rows);
        rows * 2 * (self.features.len() + self.context.ending().men().len() + 2)
    }

    /// Makes something of each batch in parallel, and hands those on in order.
    pub fn run<T: Send>(
        &self,
        make: impl Fn(Batch) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let table = self.context.table()?;
        let all = self.population.classes();
        let mut done = 0;
        for (turn, members) in &self.population.sides {
            let describer = self.describer(*turn, members)?;
            for wave in self.stretches(members, &table).chunks(2 * rayon::current_num_threads()) {
                self.context.report(&format!("{}: {}%", self.job, 100 * done / all));
                let work = |stretch| make(self.gather(&table, &describer, members, stretch)?);
                for made in wave.par_iter().map(work).collect::<Vec<_>>() {
                    take(made?)?;
                }
                done += wave.iter().map(|stretch| stretch.classes).sum::<usize>();
            }
        }
        Ok(())
    }

    fn describer(&self, turn: Colour, members: &Set) -> Result<Describer<'a>> {
        let formulas = || self.features.iter().map(|feature| (&feature.usage, None));
        let is_sparse = count(members) * SPARSE < count(self.context.space().legal(turn));
        // The table is read far faster by rows.
        if is_sparse && !Program::compile(self.context.scope(), turn, formulas())?.oracle {
            return Ok(Describer::ByPosition(self.context.for_few_positions(turn, formulas())?));
        }
        Ok(Describer::ByRow(self.context.prepare(turn, formulas())?))
    }

    fn stretches(&self, members: &Set, table: &Table) -> Vec<Stretch> {
        let rows = self.context.space().diagram_rows();
        let are_small = self.batch_rows < BATCH_ROWS / 2;
        let mut stretches = Vec::new();
        let mut start = 0;
        let mut classes = 0;
        for end in 1..=rows {
            classes += count(members.row(end - 1));
            let is_full = classes >= self.batch_rows && (are_small || end % table.block_rows() == 0);
            if is_full || end == rows {
                if classes > 0 {
                    stretches.push(Stretch { rows: start..end, classes });
                }
                start = end;
                classes = 0;
            }
        }
        stretches
    }

    fn gather(&self, table: &Table, describer: &Describer, members: &Set, stretch: &Stretch) -> Result<Batch> {
        let program = match describer {
            Describer::ByRow(prepared) => &prepared.program,
            Describer::ByPosition(listed) => &listed.program,
        };
        let space = self.context.space();
        let columns = |count| (0..count).map(|_| Vec::with_capacity(stretch.classes + CHUNK)).collect();
        let mut batch = Batch {
            turn: program.turn,
            squares: columns(space.ending().men().len()),
            values: Vec::with_capacity(stretch.classes),
            weights: Vec::with_capacity(stretch.classes),
            features: columns(program.outputs.len()),
        };
        let mut evaluator = match describer {
            Describer::ByRow(prepared) => Some(prepared.evaluator()),
            Describer::ByPosition(_) => None,
        };
        let mut oracle = table.rows(batch.turn);
        let mut places = Runs::default();
        let mut codes = Vec::new();
        for row in stretch.rows.clone().filter(|&row| members.row_any(row)) {
            places.clear();
            batch.add_diagrams(space, members, row, &mut places);
            places.copy(oracle.get(row)?, &mut codes);
            batch.values.extend(codes.drain(..).map(Value));
            if let Some(evaluator) = &mut evaluator {
                for (column, lanes) in batch.features.iter_mut().zip(evaluator.row(row)?) {
                    places.copy(lanes, column);
                }
            }
        }
        if let Describer::ByPosition(listed) = describer {
            batch.features = listed.nodes(&batch.nodes(self.context));
        }
        Ok(batch)
    }
}
