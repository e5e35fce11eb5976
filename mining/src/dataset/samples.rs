//! A whole population in memory, a byte for each feature of each class.

use endlore_solver::{Bits, Colour, Field, Position, Space, Square, Value, require_memory};
use rayon::prelude::*;

use super::{
    Column, Population,
    population::count,
    scan::{Batch, Scan},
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
        let ending = context.ending();
        let classes = population.classes();
        let job = format!("describing {ending}");
        let scan = Scan::new(context, &population, features, &job);
        let bytes = classes * (features.len() + 12) + scan.bytes();
        require_memory(|| format!("holding the features of {ending}"), bytes as f64)?;

        let mut fillings = Filling::for_features(context, features, classes)?;
        let mut values = Vec::with_capacity(classes);
        let mut weights = Vec::with_capacity(classes);
        scan.run(Ok, |batch: Batch| {
            values.extend(batch.values);
            weights.extend(batch.weights);
            fillings.par_iter_mut().zip(batch.features).for_each(|(filling, numbers)| filling.extend(&numbers));
            Ok(())
        })?;
        let columns = fillings.into_par_iter().map(Filling::finish).collect();

        let mut starts = vec![0];
        for (_, set) in &population.sides {
            for row in 0..context.space().rows() {
                starts.push(starts[starts.len() - 1] + count(set.row(row)));
            }
        }
        Ok(Samples { population, starts, columns, values, weights })
    }

    /// The side to move, the cell and the lane of the class in a row.
    pub(crate) fn place(&self, space: &Space, row: usize) -> Option<(Colour, usize, Square)> {
        let run = self.starts.partition_point(|&start| start <= row) - 1;
        let (turn, set) = self.population.sides.get(run / space.rows())?;
        let space_row = run % space.rows();
        let words_a_cell = space.board().words();
        let mut rank = row - self.starts[run];
        for (word, &bits) in set.row(space_row).iter().enumerate() {
            let members = bits.count_ones() as usize;
            if rank < members {
                let cell = space_row * space.cells() + word / words_a_cell;
                let lane = word % words_a_cell * 64 + Bits([bits]).squares().nth(rank)?;
                return Some((*turn, cell, lane));
            }
            rank -= members;
        }
        None
    }

    /// The row of a position's class, if the population has it with no en passant right.
    pub(crate) fn row(&self, space: &Space, position: &Position) -> Option<usize> {
        let side = self.population.sides.iter().position(|(turn, _)| *turn == position.turn())?;
        let set = self.population.set(side);
        let (cell, lane) = space.place(position)?;
        let space_row = cell / space.cells();
        let words = set.row(space_row);
        let word = cell % space.cells() * space.board().words() + lane / 64;
        let earlier_lanes = words[word] & ((1 << (lane % 64)) - 1);
        let rank = count(&words[..word]) + count(&[earlier_lanes]);
        set.has(cell, lane).then(|| self.starts[side * space.rows() + space_row] + rank)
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
        self.population.set(0).members().for_each(|(cell, lane)| values.push(field[cell * squares + lane]));
        values
    }
}

/// A column whose rows are still coming.
enum Filling {
    /// Every value is sure to fit in a byte above the least possible, so it is binned as it comes.
    Narrow { column: Column, least: i16 },
    /// The values are kept, to be binned once all are known.
    Wide { column: Column, values: Vec<i16> },
}

impl Filling {
    fn for_features(context: &Context, features: &[Feature], rows: usize) -> Result<Vec<Filling>> {
        let compile =
            |turn, kind| Program::compile(context.scope(), turn, features.iter().map(|feature| (&feature.usage, kind)));
        let as_written = compile(Colour::White, None)?.outputs;
        let for_white = compile(Colour::White, Some(Kind::Number))?.outputs;
        let for_black = compile(Colour::Black, None)?.outputs;

        let mut fillings = Vec::new();
        for (place, feature) in features.iter().enumerate() {
            let mut column = Column::of_feature(feature, as_written[place].kind);
            let least = for_white[place].low.min(for_black[place].low);
            let greatest = for_white[place].high.max(for_black[place].high);
            if greatest.abs_diff(least) <= u8::MAX.into() {
                column.bins.reserve_exact(rows);
                fillings.push(Filling::Narrow { column, least });
            } else {
                fillings.push(Filling::Wide { column, values: vec![] });
            }
        }
        Ok(fillings)
    }

    fn extend(&mut self, numbers: &[i16]) {
        match *self {
            Filling::Narrow { ref mut column, least } => {
                column.bins.extend(numbers.iter().map(|number| (number - least) as u8))
            }
            Filling::Wide { ref mut values, .. } => values.extend(numbers),
        }
    }

    fn finish(self) -> Column {
        match self {
            Filling::Narrow { mut column, least } => {
                column.close_gaps(least.into());
                column
            }
            Filling::Wide { mut column, values } => {
                column.fill(&values);
                column
            }
        }
    }
}
