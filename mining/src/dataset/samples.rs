//! A whole population in memory, a byte for each feature of each class.

use endlore_solver::{Bits, Colour, Field, Position, Value};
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
        scan(context, &population, features, &format!("describing {ending}"), Ok, |mut batch: Batch| {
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
        Ok(Samples { population, columns: columns.into_par_iter().zip(lows).map(finish).collect(), values, weights })
    }

    /// The canonical position of the class in a row.
    pub fn position(&self, context: &Context, mut row: usize) -> Result<Option<Position>> {
        let words = context.space().board().words();
        for (turn, set) in &self.population.sides {
            for (word, bits) in set.words() {
                if let Some(bit) = (row < count(&[bits])).then(|| Bits([bits]).squares().nth(row)).flatten() {
                    return Ok(Some(context.space().position(word / words, word % words * 64 + bit, *turn)?));
                }
                row -= count(&[bits]);
            }
        }
        Ok(None)
    }

    /// A field's value for each class. The population must have one side to move.
    pub(crate) fn read(&self, context: &Context, field: &Field<u16>) -> Vec<u16> {
        let squares = context.space().board().squares();
        let mut values = Vec::with_capacity(self.values.len());
        self.population.sides[0].1.members().for_each(|(cell, lane)| values.push(field[cell * squares + lane]));
        values
    }
}
