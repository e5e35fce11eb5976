//! Finds one new rule for a list.

use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    attempt::Attempt,
    draft::{Aim, Draft, Rule},
};
use crate::{
    dataset::Conjunction,
    rules::{Examples, rows::Rows, separate},
};

/// The examples of each kind that a search starts from.
const WINDOW: usize = 1024;
/// The most times that a rule is checked on every row and sought again.
const MOST_CHECKS: usize = 30;
/// The most of a rule's mistakes that join the examples after a check.
const NEW_MISTAKES: usize = 128;
/// About how many columns that are not yet in use a new rule chooses from.
const CHOICE: usize = 70;
/// How often a rule may make a few errors, where the list's size is limited.
const LENIENCY: f64 = 0.8;

/// The nominal seconds that it takes to enter an example for a column; and in a whole beam search, to try one cut, and
/// for each example more.
const MARKING: f64 = 4e-9;
const TRYING: f64 = 2e-6;
const TRYING_AN_EXAMPLE: f64 = 1e-9;

/// What a new rule should do.
pub(super) struct Wanted {
    pub class: usize,
    /// The rows to admit many of.
    pub good: Rows,
    /// The rows to admit none of, or few if errors are allowed.
    pub bad: Rows,
}

pub(super) struct Candidate {
    pub rule: Rule,
    /// The size that it adds.
    pub size: usize,
}

impl Attempt<'_> {
    pub(super) fn candidate(&self, draft: &Draft, wanted: &Wanted, random: &mut ChaCha8Rng) -> Option<Candidate> {
        let costs = self.offer_columns(draft, random);
        let good_rows = wanted.good.sample(WINDOW, random);
        let tests = match self.search(wanted, &good_rows, &costs, random) {
            Some(tests) => tests,
            None => self.describe_row(*good_rows.choose(random)? as usize, &wanted.bad)?,
        };
        let size = tests.columns().map(|column| costs[column].max(1)).sum();
        Some(Candidate { rule: self.judge.rule(tests, wanted.class), size })
    }

    /// The size that each column would add, or 0 for one that is not on offer. Those in use always are.
    fn offer_columns(&self, draft: &Draft, random: &mut ChaCha8Rng) -> Vec<usize> {
        let costs = &self.judge.training.sizes.costs;
        let mut offer = Vec::new();
        for cost in costs {
            let chances = if cost.once == 0 { 3 * CHOICE } else { CHOICE };
            let is_offered = random.random_range(0..costs.len()) < chances;
            offer.push(if is_offered { cost.first() } else { 0 });
        }
        for column in draft.uses() {
            offer[column] = costs[column].each;
        }
        offer
    }

    /// Separates a window of examples, checks the result on every row, and goes again with its mistakes added.
    fn search(
        &self,
        wanted: &Wanted,
        good_rows: &[u32],
        costs: &[usize],
        random: &mut ChaCha8Rng,
    ) -> Option<Conjunction> {
        let columns = self.judge.training.columns;
        let thresholds = &self.judge.thresholds;
        let caution = random.random_range(0.1..0.7);
        let Aim { protected, limit, lightest, .. } = self.judge.aim;
        let may_err = (limit.is_some() || lightest > 0.0) && Some(wanted.class) != protected;
        let is_lenient = may_err && random.random_bool(LENIENCY);
        // The fewer bad examples it sees, the bolder a rule is.
        let bad_window = if is_lenient { (WINDOW / 4) << random.random_range(0..5) } else { WINDOW };

        let good = Examples::new(columns, costs, good_rows);
        let mut bad = Examples::new(columns, costs, &wanted.bad.sample(bad_window, random));
        let offered = || columns.iter().zip(costs).filter(|&(_, &cost)| cost > 0);
        let cuts: usize = offered().map(|(column, _)| usize::from(column.last_bin())).sum();
        self.spend(MARKING * (offered().count() * (good.rows.len() + bad.rows.len())) as f64);
        for _ in 0..MOST_CHECKS {
            self.spend(cuts as f64 * (TRYING + TRYING_AN_EXAMPLE * (good.rows.len() + bad.rows.len()) as f64));
            self.spend_on_sets(12);
            let tests = separate(columns, costs, &good, &bad, caution, |_, _, _| false)?;
            let mistakes = thresholds.admitted(&wanted.bad, &tests);
            let new_examples = mistakes.sample(NEW_MISTAKES, random);
            let weight = |rows: &Rows| self.judge.weigh(rows, rows);
            let is_mostly_right = || 4 * weight(&mistakes) < weight(&thresholds.admitted(&wanted.good, &tests));
            if new_examples.is_empty() || (is_lenient && is_mostly_right()) {
                return Some(tests);
            }
            bad.extend(columns, costs, &new_examples);
        }
        None
    }

    /// The last resort of a list that must be exact: one row by all its values, less those that it can do without.
    fn describe_row(&self, row: usize, bad: &Rows) -> Option<Conjunction> {
        let columns = self.judge.training.columns;
        let is_pure = |tests: &Conjunction| self.judge.thresholds.admitted(bad, tests).is_empty();
        let ranges = columns.iter().map(|column| (column.bins[row], column.bins[row])).enumerate().collect();
        let mut tests = Conjunction { ranges };
        self.spend_on_sets(columns.len().pow(2));
        if self.judge.aim.limit.is_some() || self.judge.aim.lightest > 0.0 || !is_pure(&tests) {
            return None;
        }
        for column in (0..columns.len()).rev() {
            let fewer = tests.without(column);
            if is_pure(&fewer) {
                tests = fewer;
            }
        }
        Some(tests)
    }
}
