//! What any learner gives: a way from a row's bins to a class.
//!
//! Users store fitted models, so the serialised shape of these types stays as it is.

use serde::{Deserialize, Serialize};

use super::{points::Scorecard, sum::Sum, training::Training};
use crate::{Formula, dataset::Conjunction};

/// An ordered list of rules, which may be the leaves of a tree; or else a weighted sum.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Model {
    /// The first that holds decides.
    pub rules: Vec<Case>,
    /// The class where none holds.
    pub otherwise: usize,
    /// For a tree, a quicker way to the rule, starting from the first branch.
    pub branches: Vec<Branch>,
    /// A weighted sum, in place of rules.
    pub sum: Option<Sum>,
    /// For a tree of real numbers, the key of each class's number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub means: Vec<i64>,
    /// For rules that count points, each one's card, which takes the place of its tests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scorecards: Vec<Scorecard>,
}

/// Some tests, and the class of the rows that pass them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "(Conjunction, usize)", into = "(Conjunction, usize)")]
pub(super) struct Case {
    pub tests: Conjunction,
    pub class: usize,
}

/// A node of a tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Branch {
    /// Rows at or below the threshold go to the branch `below`, and the others to the one after it.
    Split { column: usize, threshold: u8, below: usize },
    /// A leaf, with its place among the rules.
    Rule(usize),
}

impl Model {
    /// The number of its outlets, which are the places where a row may end: a tree's branches, or a list's rules and
    /// then its `otherwise`.
    pub fn outlets(&self) -> usize {
        if self.is_tree() { self.branches.len() } else { self.rules.len() + 1 }
    }

    /// Where a row ends, given its bin in each column.
    #[inline]
    pub fn outlet(&self, bin: impl Fn(usize) -> u8) -> usize {
        if self.counts_points() {
            return self.scorecards.iter().take_while(|card| !card.holds(&bin)).count();
        }
        if !self.is_tree() {
            return self.rules.iter().take_while(|rule| !rule.tests.admits(&bin)).count();
        }
        let mut place = 0;
        while let Branch::Split { column, threshold, below } = self.branches[place] {
            place = below + usize::from(bin(column) > threshold);
        }
        place
    }

    /// The place of the rule that decides at an outlet. The last place is `otherwise`.
    #[inline]
    pub fn rule_of_outlet(&self, outlet: usize) -> usize {
        match self.branches.get(outlet) {
            Some(&Branch::Rule(rule)) => rule,
            Some(Branch::Split { .. }) => self.rules.len(),
            None => outlet,
        }
    }

    #[inline]
    pub fn class_of_outlet(&self, outlet: usize) -> usize {
        self.class_of_rule(self.rule_of_outlet(outlet))
    }

    pub fn is_tree(&self) -> bool {
        !self.branches.is_empty()
    }

    pub fn counts_points(&self) -> bool {
        !self.scorecards.is_empty()
    }

    /// The size of its scorecards. Their numbers count too, where they are formulas about an ending.
    pub fn size_of_scorecards(&self, training: Training) -> usize {
        let formulas: Vec<Formula> = self.scorecards.iter().map(|card| card.formula(training.columns)).collect();
        let multipliers: usize = self.scorecards.iter().map(Scorecard::multipliers).sum();
        let plain_size = || training.sizes.exact(&Vec::from_iter(self.uses())) + multipliers;
        training.sizes.of_formulas(&formulas).unwrap_or_else(plain_size)
    }

    pub fn class_of_rule(&self, place: usize) -> usize {
        self.rules.get(place).map_or(self.otherwise, |rule| rule.class)
    }

    /// The columns that it uses, once for each use.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        let tested = self.rules.iter().flat_map(|rule| rule.tests.columns());
        tested.chain(self.scorecards.iter().flat_map(Scorecard::uses)).chain(self.sum.iter().flat_map(Sum::columns))
    }
}

impl From<(Conjunction, usize)> for Case {
    fn from((tests, class): (Conjunction, usize)) -> Case {
        Case { tests, class }
    }
}

impl From<Case> for (Conjunction, usize) {
    fn from(case: Case) -> (Conjunction, usize) {
        (case.tests, case.class)
    }
}
