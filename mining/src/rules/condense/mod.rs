//! Makes an exact list shorter: first in its rules, and then in the plainness of their tests.
//!
//! A rule is taken away, and small changes to the others try to make up for it. Every row that is wrong grows heavier
//! at each step, until putting it right is worth making others wrong, so the search cannot stay in a dead end. Only a
//! window of hard rows is looked at. A list that gets those right is checked on all, and some of its errors join them.

mod search;
mod window;

use search::Search;
use window::Rule;

use super::{
    bound::Bound,
    model::{Case, Model},
    training::Training,
};

/// A pass ends once so many steps, times the square of the list's rules, have come to nothing.
const PATIENCE: f64 = 200.0;
/// The search ends once so many passes have left the number of rules as it was.
const MOST_FRUITLESS_PASSES: usize = 6;
/// The share of the time that is kept for making the tests plainer.
const PLAINER_SHARE: f64 = 0.2;
/// The steps from one report to the next.
const REPORT_EVERY: u64 = 1000;

/// What a pass is after.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    FewerRules,
    PlainerTests,
}

/// How far a search may go.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub seconds: f64,
    pub steps: u64,
}

pub(super) struct Condensed {
    pub model: Model,
    pub steps: u64,
    /// The nominal seconds that it took.
    pub effort: f64,
}

/// A list that is exact too, with no more rules. It tests only the columns on offer, which must include the list's.
pub(super) fn condense(
    training: Training,
    list: &Model,
    offered: &[usize],
    allowance: Allowance,
    seed: u64,
    report: &dyn Fn(&str),
) -> Condensed {
    let columns = training.columns;
    let rule = |case: &Case| Rule { bounds: Bound::all_of(&case.tests, columns), class: case.class };
    let mut search = Search::new(training, offered, list.rules.iter().map(rule).collect(), list.otherwise, seed);
    let for_fewer = Allowance {
        seconds: allowance.seconds * (1.0 - PLAINER_SHARE),
        steps: (allowance.steps as f64 * (1.0 - PLAINER_SHARE)) as u64,
    };
    let mut fruitless = 0;
    while fruitless < MOST_FRUITLESS_PASSES && search.is_within(for_fewer) {
        let rules = search.best.len();
        search.pass(Goal::FewerRules, for_fewer, report);
        fruitless = if search.best.len() < rules { 0 } else { fruitless + 1 };
        search.pass(Goal::PlainerTests, allowance, report);
    }
    Condensed { model: search.model(&search.best), steps: search.steps, effort: search.effort() }
}

/// The columns that a search can take: some that it must, and as many of the others as there is room for.
pub(super) fn columns_to_offer(training: Training, list: &Model, others: &[usize]) -> Option<Vec<usize>> {
    let mut offered = Vec::from_iter(std::collections::BTreeSet::from_iter(list.uses()));
    let bins = |column: usize| training.columns[column].ranges.len();
    let mut room = window::MOST_BINS.checked_sub(offered.iter().map(|&column| bins(column)).sum())?;
    for &column in others {
        if bins(column) <= room && !offered.contains(&column) {
            room -= bins(column);
            offered.push(column);
        }
    }
    Some(offered)
}

impl Search<'_> {
    fn is_within(&self, allowance: Allowance) -> bool {
        self.effort() < allowance.seconds && self.steps < allowance.steps
    }

    /// Goes on from the best list, until the search is stuck or the allowance is spent.
    fn pass(&mut self, goal: Goal, allowance: Allowance, report: &dyn Fn(&str)) {
        self.start(goal);
        let mut last_gain = self.steps;
        while self.is_within(allowance) && !self.best.is_empty() {
            if self.steps.is_multiple_of(REPORT_EVERY) {
                report(&format!("shortening a list: step {}, {} rules", self.steps, self.best.len() + 1));
            }
            if self.step() {
                last_gain = self.steps;
            }
            let patience = if goal == Goal::FewerRules { PATIENCE } else { PATIENCE / 2.0 };
            if (self.steps - last_gain) as f64 > patience * ((self.best.len() + 2) as f64).powi(2) {
                break;
            }
        }
    }
}
