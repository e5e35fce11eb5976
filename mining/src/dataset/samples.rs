//! A whole population in memory, a byte for each feature of each class.

use endlore_solver::{Bits, Colour, Field, Position, Space, Square, Value};
use rayon::prelude::*;

use super::{
    Column, Population,
    population::count,
    scan::{Batch, scan},
};
use crate::{
    Context, Feature, Result,
    concept::{Kind, Program},
};

/// Every class of a population, with its features and its value.
pub struct Samples {
    population: Population,
    /// For each side to move and each row of the space, the classes that come before it; and then all of them.
    starts: Vec<usize>,
    /// A column for each feature, in the order given.
    pub columns: Vec<Column>,
    /// The oracle's value of each class.
    pub values: Vec<Value>,
    /// The positions in each class.
    pub weights: Vec<u8>,
}

impl Samples {
    /// Evaluates numbers and conditions on every class of a population.
    pub fn gather(context: &Context, population: Population, features: &[Feature]) -> Result<Samples> {
        let (ending, classes) = (context.ending(), population.classes());
        endlore_solver::require_memory(
            || format!("holding the features of {ending}"),
            (classes * (features.len() + 12)) as f64,
        )?;
        let compile =
            |turn, kind| Program::compile(context.scope(), turn, features.iter().map(|feature| (&feature.usage, kind)));
        let (kinds, white, black) =
            (compile(Colour::White, None)?, compile(Colour::White, Some(Kind::Number))?, compile(Colour::Black, None)?);
        // Each feature's least value, if all its values are sure to fit in a byte above that.
        let lows: Vec<Option<i16>> = (white.outputs.iter().zip(&black.outputs))
            .map(|(white, black)| (white.low.min(black.low), white.high.max(black.high)))
            .map(|(low, high)| (high.abs_diff(low) < 256).then_some(low))
            .collect();
        let column = |(feature, output): (&Feature, &crate::concept::Output)| {
            let column =
                Column::empty(&feature.name, feature.usage.text(), &feature.meaning, output.kind == Kind::Condition);
            (column, Vec::<i16>::new())
        };
        let mut columns: Vec<_> = features.iter().zip(&kinds.outputs).map(column).collect();
        columns
            .iter_mut()
            .zip(&lows)
            .filter(|(_, low)| low.is_some())
            .for_each(|((column, _), _)| column.bins.reserve_exact(classes));
        let (mut values, mut weights) = (Vec::with_capacity(classes), Vec::with_capacity(classes));
        scan(context, &population, features, (&format!("describing {ending}"), 1), Ok, |mut batch: Batch| {
            values.append(&mut batch.values);
            weights.append(&mut batch.weights);
            columns.par_iter_mut().zip(batch.features).zip(&lows).for_each(
                |(((column, wide), numbers), low)| match low {
                    Some(low) => column.bins.extend(numbers.iter().map(|number| (number - low) as u8)),
                    None => wide.extend(numbers),
                },
            );
            Ok(())
        })?;
        let finish = |((mut column, wide), low): ((Column, Vec<i16>), Option<i16>)| {
            match low {
                Some(low) => column.close_gaps(low.into()),
                None => column.fill(&wide),
            }
            column
        };
        let mut starts = vec![0];
        for (_, set) in &population.sides {
            (0..context.space().rows()).for_each(|row| starts.push(starts[starts.len() - 1] + count(set.row(row))));
        }
        Ok(Samples {
            population,
            starts,
            columns: columns.into_par_iter().zip(lows).map(finish).collect(),
            values,
            weights,
        })
    }

    /// The side to move, the cell and the lane of the class in a row.
    pub(crate) fn place(&self, space: &Space, row: usize) -> Option<(Colour, usize, Square)> {
        let run = self.starts.partition_point(|&start| start <= row) - 1;
        let ((turn, set), space_row) = (self.population.sides.get(run / space.rows())?, run % space.rows());
        let (words, mut left) = (space.board().words(), row - self.starts[run]);
        for (word, &bits) in set.row(space_row).iter().enumerate() {
            match left.checked_sub(count(&[bits])) {
                Some(later) => left = later,
                None => {
                    return Some((
                        *turn,
                        space_row * space.cells() + word / words,
                        word % words * 64 + Bits([bits]).squares().nth(left)?,
                    ));
                }
            }
        }
        None
    }

    /// The row of a position's class, if the population has it with no en passant right.
    pub(crate) fn row(&self, space: &Space, position: &Position) -> Option<usize> {
        let side = self.population.sides.iter().position(|side| side.0 == position.turn())?;
        let (set, (cell, lane)) = (&self.population.sides[side].1, space.place(position)?);
        let (space_row, word) = (cell / space.cells(), cell % space.cells() * space.board().words() + lane / 64);
        let before = count(&set.row(space_row)[..word]) + count(&[set.row(space_row)[word] & ((1 << (lane % 64)) - 1)]);
        set.has(cell, lane).then(|| self.starts[side * space.rows() + space_row] + before)
    }

    /// The canonical position of the class in a row.
    pub fn position(&self, context: &Context, row: usize) -> Result<Option<Position>> {
        let space = context.space();
        Ok(self.place(space, row).map(|(turn, cell, lane)| space.position(cell, lane, turn)).transpose()?)
    }

    /// A field's value for each class. The population must have one side to move.
    pub(crate) fn read(&self, context: &Context, field: &Field<u16>) -> Vec<u16> {
        let squares = context.space().board().squares();
        let mut values = Vec::with_capacity(self.values.len());
        self.population.sides[0].1.members().for_each(|(cell, lane)| values.push(field[cell * squares + lane]));
        values
    }
}
