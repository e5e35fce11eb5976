//! What any learner gives: a way from a row's bins to a class.

use serde::{Deserialize, Serialize};

use crate::dataset::{Column, Conjunction};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Branch {
    /// Rows above the threshold go to the branch after `below`.
    Split {
        column: usize,
        threshold: u8,
        below: usize,
    },
    Rule(usize),
}

/// Whole weights for some columns, a constant, and what their sum is divided by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sum {
    pub weights: Vec<(usize, i64)>,
    pub constant: i64,
    pub divisor: i64,
    /// Each class's number.
    pub numbers: Vec<i64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Model {
    /// Each rule's tests and class. The first that holds decides.
    pub rules: Vec<(Conjunction, usize)>,
    pub otherwise: usize,
    /// For a tree, a quicker way to the rule.
    pub branches: Vec<Branch>,
    /// A weighted sum, in place of rules.
    pub sum: Option<Sum>,
}

impl Model {
    /// The place of the rule that decides; the last is `otherwise`.
    #[inline]
    pub fn rule(&self, bin: impl Fn(usize) -> u8) -> usize {
        let mut place = 0;
        loop {
            match self.branches.get(place) {
                Some(&Branch::Split { column, threshold, below }) => {
                    place = below + usize::from(bin(column) > threshold)
                }
                Some(&Branch::Rule(rule)) => return rule,
                None => return self.rules.iter().take_while(|rule| rule.0.misses(&bin).next().is_some()).count(),
            }
        }
    }

    pub fn verdict(&self, rule: usize) -> usize {
        self.rules.get(rule).map_or(self.otherwise, |rule| rule.1)
    }

    /// A sum gives the class whose number is nearest.
    #[inline]
    pub fn class(&self, columns: &[Column], bin: impl Fn(usize) -> u8) -> usize {
        let Some(Sum { weights, constant, divisor, numbers }) = &self.sum else { return self.verdict(self.rule(bin)) };
        let sum = constant
            + weights
                .iter()
                .map(|&(column, weight)| weight * columns[column].ranges[usize::from(bin(column))].0)
                .sum::<i64>();
        numbers.windows(2).take_while(|pair| (pair[0] + pair[1]) * divisor <= 2 * sum).count()
    }

    /// The columns that it uses, once for each use.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        let tested = self.rules.iter().flat_map(|rule| rule.0.ranges.keys().copied());
        tested.chain(self.sum.iter().flat_map(|sum| sum.weights.iter().map(|term| term.0)))
    }
}

/// The size that a column adds.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// With each use.
    pub each: usize,
    /// With the first, for the body of its definition.
    pub once: usize,
}

impl Cost {
    pub const PLAIN: Cost = Cost { each: 1, once: 0 };
}

pub(super) fn size(uses: impl Iterator<Item = usize>, costs: &[Cost]) -> usize {
    let mut costs = costs.to_vec();
    uses.map(|column| costs[column].each + std::mem::take(&mut costs[column].once)).sum()
}

impl Sum {
    /// In `.lore`.
    pub fn text(&self, columns: &[Column]) -> String {
        let term = |&(column, weight): &(usize, i64)| {
            format!(" {} {} * {}", if weight < 0 { '-' } else { '+' }, weight.abs(), columns[column].usage)
        };
        format!("{}{} over {}", self.constant, self.weights.iter().map(term).collect::<String>(), self.divisor)
    }
}
