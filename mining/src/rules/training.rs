//! What a learner is shown: the columns, the labels, and what each column adds to a model's size.

use super::Labels;
use crate::{Formula, Scope, dataset::Column};

/// The rows to learn from.
#[derive(Clone, Copy)]
pub(super) struct Training<'a> {
    pub columns: &'a [Column],
    pub labels: &'a Labels,
    pub sizes: &'a Sizes<'a>,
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

/// Measures models by the columns that they use.
pub(super) struct Sizes<'a> {
    /// By column.
    pub costs: Vec<Cost>,
    /// What the columns' names mean, if that is known.
    scope: Option<&'a Scope>,
    /// With a scope, each column as a formula.
    features: Vec<Formula>,
}

impl<'a> Sizes<'a> {
    /// With no scope, each use of a column counts one.
    pub fn new(columns: &[Column], scope: Option<&'a Scope>) -> Sizes<'a> {
        let features = if scope.is_some() { columns.iter().map(Column::formula).collect() } else { vec![] };
        let mut sizes = Sizes { costs: vec![], scope, features };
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
            None => uses.len(),
        }
    }

    /// Nearly the same and much quicker, for use inside a search. It takes columns to share no definitions.
    pub fn rough(&self, uses: impl Iterator<Item = usize>) -> usize {
        let mut is_used = vec![false; self.costs.len()];
        let mut size = 0;
        for column in uses {
            let cost = self.costs[column];
            size += if is_used[column] { cost.each } else { cost.first() };
            is_used[column] = true;
        }
        size
    }
}
