//! What a learner is shown: the columns, the labels, and what each column adds to a model's size.

use std::collections::BTreeMap;

use endlore_solver::Colour;

use super::Labels;
use crate::{Formula, Scope, concept::Program, dataset::Column};

/// About the memory that a column takes besides its rows: its names, its ranges, and its histograms' heads.
pub(super) const BYTES_A_COLUMN: usize = 600;

/// The rows to learn from.
#[derive(Clone, Copy)]
pub(super) struct Training<'a> {
    pub columns: &'a [Column],
    pub labels: &'a Labels,
    pub sizes: &'a Sizes<'a>,
    pub unbinned: &'a Unbinned,
}

/// By column, each row's value in the features that have more values than a column has bins.
pub(super) type Unbinned = BTreeMap<usize, Vec<f64>>;

/// A column's exact value in each row.
pub(super) enum Numbers<'a> {
    ByRow(&'a [f64]),
    ByBin { numbers: Vec<f64>, bins: &'a [u8] },
}

impl Numbers<'_> {
    #[inline]
    pub fn at(&self, row: usize) -> f64 {
        match self {
            Numbers::ByRow(numbers) => numbers[row],
            Numbers::ByBin { numbers, bins } => numbers[usize::from(bins[row])],
        }
    }
}

impl<'a> Training<'a> {
    /// A column's values, unless some are missing or only their bins are known.
    pub fn numbers(&self, column: usize) -> Option<Numbers<'a>> {
        if let Some(numbers) = self.unbinned.get(&column) {
            return Some(Numbers::ByRow(numbers));
        }
        let column = &self.columns[column];
        let is_exact = column.has_one_value_a_bin() && !column.has_gaps();
        is_exact.then(|| Numbers::ByBin { numbers: column.numbers(), bins: &column.bins })
    }

    /// What a test of each column costs a reader, who knows the concepts and the default features already. A coordinate
    /// depends on how the board is turned, and a sum of unlike measures means nothing to a player.
    pub fn reading_prices(&self) -> Vec<usize> {
        let price = |(column, origin): (&Column, &Origin)| match origin {
            Origin::Concept | Origin::Given => 1,
            Origin::Invented if column.formula().mixes_measures() => 4,
            Origin::Coordinate | Origin::Invented => 2,
        };
        self.columns.iter().zip(&self.sizes.origins).map(price).collect()
    }

    /// About the memory that the columns, the labels and a tree's order of the rows take.
    pub fn bytes(&self) -> f64 {
        let bytes_a_row = self.columns.len() + 8 * self.unbinned.len() + 12;
        self.labels.classes.len() as f64 * bytes_a_row as f64 + (self.columns.len() * BYTES_A_COLUMN) as f64
    }
}

/// The size that a column adds to a model.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// With each use.
    pub each: usize,
    /// With the first, for the body of its definition.
    pub once: usize,
}

impl Cost {
    /// The size of the first use.
    pub fn first(self) -> usize {
        self.each + self.once
    }
}

/// Where a column comes from. They stand in the order in which a player would reach for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// One of the ending's named concepts.
    Concept,
    /// A default feature, one that was asked for, or a file's column.
    Given,
    /// A man's file or rank.
    Coordinate,
    Invented,
}

impl Origin {
    /// Whether invention added it.
    pub fn is_added(self) -> bool {
        matches!(self, Origin::Concept | Origin::Invented)
    }
}

/// Measures models by the columns that they use.
pub(super) struct Sizes<'a> {
    /// By column.
    pub costs: Vec<Cost>,
    pub origins: Vec<Origin>,
    /// What the columns' names mean, if that is known.
    scope: Option<&'a Scope>,
    /// With a scope, the largest test of each column.
    features: Vec<Formula>,
}

impl<'a> Sizes<'a> {
    /// For columns that are no formulas about an ending, so that each use counts one.
    pub fn plain(columns: &[Column]) -> Sizes<'a> {
        Sizes::new(columns, vec![Origin::Given; columns.len()], None)
    }

    /// With no scope, each use of a column counts one, or two for an invented difference.
    pub fn new(columns: &[Column], origins: Vec<Origin>, scope: Option<&'a Scope>) -> Sizes<'a> {
        let features = if scope.is_some() { columns.iter().map(largest_test).collect() } else { vec![] };
        let mut sizes = Sizes { costs: vec![], origins, scope, features };
        for column in 0..columns.len() {
            let used_once = sizes.exact(&[column]);
            let each = sizes.exact(&[column, column]) - used_once;
            sizes.costs.push(Cost { each: each.max(1), once: used_once - each });
        }
        sizes
    }

    /// The size of some uses of columns, in which a definition that several of them share counts once.
    pub fn exact(&self, uses: &[usize]) -> usize {
        match self.scope {
            Some(scope) => scope.size(uses.iter().map(|&column| &self.features[column])),
            None => uses.iter().map(|&column| if self.origins[column] == Origin::Invented { 2 } else { 1 }).sum(),
        }
    }

    /// The size of a weighted sum of so many columns. Without a scope, only their uses count.
    pub fn of_sum(&self, sum: &Formula, terms: usize) -> usize {
        self.scope.map_or(terms, |scope| scope.size([sum]))
    }

    /// The size of some formulas, if there is a scope to measure them in.
    pub fn of_formulas(&self, formulas: &[Formula]) -> Option<usize> {
        self.scope.map(|scope| scope.size(formulas))
    }

    /// Whether models are formulas about an ending, in which weights count and numbers are limited.
    pub fn has_scope(&self) -> bool {
        self.scope.is_some()
    }

    /// Whether a sum stays within the numbers that formulas about the ending may reach.
    pub fn can_evaluate(&self, sum: &Formula) -> bool {
        self.scope.is_none_or(|scope| Program::compile_for_moves(scope, Colour::White, [(sum, None)]).is_ok())
    }

    /// Nearly the same as [`Sizes::exact`] and much quicker, for use inside a search. It takes columns to share no definitions.
    pub fn rough(&self, uses: impl Iterator<Item = usize>) -> usize {
        let mut is_used = vec![false; self.costs.len()];
        let mut size = 0;
        for column in uses {
            size += if is_used[column] { self.costs[column].each } else { self.costs[column].first() };
            is_used[column] = true;
        }
        size
    }
}

/// A test that is as large as any of a column's. Bounds of more than a byte add to the size.
fn largest_test(column: &Column) -> Formula {
    let magnitudes = column.ranges.iter().map(|&(least, greatest)| least.saturating_abs().max(greatest));
    let bound = Formula::number(magnitudes.max().unwrap_or(0));
    column.formula().between(bound.clone(), bound)
}
