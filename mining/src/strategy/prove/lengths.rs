//! The lengths of a strategy's games, beside those of the shortest path.

use std::collections::BTreeMap;

use endlore_solver::{Colour, Field, Metric, Set, Value};
use rayon::prelude::*;

use crate::{Context, Result};

/// Histograms and sums over the positions that a strategy is to be proved from.
#[derive(Default)]
pub(super) struct GameLengths {
    /// The proved positions by the length of their game.
    pub played: BTreeMap<u32, u64>,
    /// All the positions by their depth.
    pub shortest: BTreeMap<u32, u64>,
    /// The sum of depth over length. This and the next two are over the proved positions.
    pub total_efficiency: f64,
    pub total_depth: f64,
    pub total_length: f64,
}

impl GameLengths {
    /// `lengths` is 0 wherever the strategy fails.
    pub fn new(context: &Context, lengths: &Field<u16>, starts: &Set) -> Result<GameLengths> {
        let mut games = GameLengths::default();
        for ((depth, length), count) in count_by_depth_and_length(context, lengths, starts)? {
            *games.shortest.entry(depth).or_default() += count;
            if length > 0 {
                *games.played.entry(length).or_default() += count;
                games.total_efficiency += count as f64 * f64::from(depth) / f64::from(length);
                games.total_depth += count as f64 * f64::from(depth);
                games.total_length += count as f64 * f64::from(length);
            }
        }
        Ok(games)
    }
}

impl Context<'_> {
    /// The won and lost members of a set, with White to move, by their `dtc` depth. Counts are over the full board.
    pub fn count_by_depth(&self, positions: &Set) -> Result<BTreeMap<u32, u64>> {
        Ok(GameLengths::new(self, &Field::new(self.space()), positions)?.shortest)
    }
}

fn count_by_depth_and_length(
    context: &Context,
    lengths: &Field<u16>,
    starts: &Set,
) -> Result<BTreeMap<(u32, u32), u64>> {
    let space = context.space();
    let squares = space.board().squares();
    let table = context.table_by(Metric::Dtc.into())?;
    // Each block of the table is counted in a grid, which is quicker than a map.
    let count_block = |block: usize| {
        let mut grid: Vec<Vec<u64>> = Vec::new();
        let mut values = table.rows(Colour::White);
        let rows = block * table.block_rows()..space.diagram_rows().min((block + 1) * table.block_rows());
        for row in rows.filter(|&row| starts.row_any(row)) {
            let weight = space.row_weight(row);
            let values = values.get(row)?;
            for node in context.nodes(starts, row, Colour::White) {
                let index = node.cell % space.cells() * squares + node.lane;
                let Some(depth) = Value(values[index]).depth() else { continue };
                let by_length = grown_to(&mut grid, depth as usize);
                *grown_to(by_length, lengths.row(row)[index].into()) += weight;
            }
        }
        Ok(grid)
    };
    let blocks = (0..space.diagram_rows().div_ceil(table.block_rows())).into_par_iter();
    let grids = blocks.map(count_block).collect::<Result<Vec<_>>>()?;
    let mut counts = BTreeMap::new();
    for grid in grids {
        for (depth, by_length) in (0..).zip(grid) {
            for (length, count) in (0..).zip(by_length) {
                if count > 0 {
                    *counts.entry((depth, length)).or_default() += count;
                }
            }
        }
    }
    for count in counts.values_mut() {
        *count /= space.copies();
    }
    Ok(counts)
}

/// An item of a list, which is lengthened if need be.
fn grown_to<T: Default>(list: &mut Vec<T>, place: usize) -> &mut T {
    if list.len() <= place {
        list.resize_with(place + 1, T::default);
    }
    &mut list[place]
}
