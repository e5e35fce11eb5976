//! Walks a population in order, a batch of rows at a time, in bounded memory.

use std::ops::Range;

use endlore_solver::{BLACK_KING, Bits, Colour, Node, Placement, Set, Table, Value, WHITE_KING};
use rayon::prelude::*;

use super::{Population, population::count};
use crate::{Context, Feature, Result, concept::Prepared};

/// A batch ends once it has so many rows or so many cells; if it is large, at the end of a block of the table.
const BATCH_ROWS: usize = 400_000;
const BATCH_CELLS: usize = 16_000_000;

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
    /// The position in each row.
    pub fn nodes(&self, context: &Context) -> Vec<Node> {
        let node = |row: usize| {
            let squares: Placement =
                std::array::from_fn(|slot| self.squares.get(slot).map_or(0, |own| own[row] as usize));
            let (cell, lane) = context.space().find(&squares).expect("a stored diagram");
            Node { ending: 0, cell, lane, turn: self.turn }
        };
        (0..self.values.len()).map(node).collect()
    }

    /// The batch that has some of these rows, each as often as it is listed.
    pub fn repeated(&self, rows: &[u32]) -> Batch {
        fn take<T: Copy>(column: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| column[row as usize]).collect()
        }
        let [squares, features] =
            [&self.squares, &self.features].map(|all| all.iter().map(|own| take(own, rows)).collect());
        Batch {
            turn: self.turn,
            squares,
            values: take(&self.values, rows),
            weights: take(&self.weights, rows),
            features,
        }
    }
}

/// Makes something of each batch in parallel, and hands those on in order. What is made is about
/// `expansion` times as large as the batch.
pub(super) fn scan<T: Send>(
    context: &Context,
    population: &Population,
    features: &[Feature],
    (job, expansion): (&str, usize),
    make: impl Fn(Batch) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (table, all, mut done) = (context.table()?, population.classes(), 0);
    let most = BATCH_ROWS.min(BATCH_CELLS / (features.len() + 1)) / expansion;
    for (turn, members) in &population.sides {
        let prepared = context.prepare(*turn, features.iter().map(|feature| (&feature.usage, None)))?;
        let (mut batches, mut start, mut size) = (Vec::new(), 0, 0);
        let rows = context.space().diagram_rows();
        for row in 0..rows {
            size += count(members.row(row));
            if row + 1 == rows || (size >= most && (most < BATCH_ROWS / 2 || (row + 1) % table.block_rows() == 0)) {
                batches.extend((size > 0).then_some((start..row + 1, size)));
                (start, size) = (row + 1, 0);
            }
        }
        for wave in batches.chunks(2 * rayon::current_num_threads()) {
            context.report(&format!("{job}: {}%", 100 * done / all));
            let one = |(rows, size): &(Range<usize>, usize)| {
                make(gather(context, &table, &prepared, members, rows.clone(), *size)?)
            };
            wave.par_iter().map(one).collect::<Vec<_>>().into_iter().try_for_each(|made| take(made?))?;
            done += wave.iter().map(|batch| batch.1).sum::<usize>();
        }
    }
    Ok(())
}

fn gather(
    context: &Context,
    table: &Table,
    prepared: &Prepared,
    members: &Set,
    rows: Range<usize>,
    size: usize,
) -> Result<Batch> {
    let (space, turn) = (context.space(), prepared.program.turn);
    let (squares, words) = (space.board().squares(), space.board().words());
    let columns = |count| (0..count).map(|_| Vec::with_capacity(size)).collect();
    let mut batch = Batch {
        turn,
        squares: columns(space.ending().men().len()),
        values: Vec::with_capacity(size),
        weights: Vec::with_capacity(size),
        features: columns(prepared.program.outputs.len()),
    };
    let (mut evaluator, mut oracle) = (prepared.evaluator(), table.rows(turn));
    let mut places: Vec<u32> = Vec::new();
    for row in rows.filter(|&row| members.row_any(row)) {
        places.clear();
        let on_axis = space.stabiliser(space.placement(row)[WHITE_KING]).count() > 1;
        for (cell, bits) in members.row(row).chunks_exact(words).enumerate() {
            let mut diagram = space.diagram(row * space.cells() + cell, 0);
            for (word, &bits) in bits.iter().enumerate() {
                for lane in Bits([bits]).squares().map(|bit| 64 * word + bit) {
                    diagram[BLACK_KING] = lane;
                    places.push((cell * squares + lane) as u32);
                    batch.squares[BLACK_KING].push(lane as i16);
                    batch.weights.push(if on_axis { space.weight(&diagram) } else { space.group().len() } as u8);
                }
            }
            for (column, &square) in batch.squares.iter_mut().zip(&diagram) {
                column.resize(batch.weights.len(), square as i16);
            }
        }
        let values = oracle.get(row)?;
        batch.values.extend(places.iter().map(|&place| Value(values[place as usize])));
        for (column, lanes) in batch.features.iter_mut().zip(evaluator.row(row)?) {
            column.extend(places.iter().map(|&place| lanes[place as usize]));
        }
    }
    Ok(batch)
}
