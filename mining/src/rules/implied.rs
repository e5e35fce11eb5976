//! Drops the tests that a rule's other tests imply.
//!
//! A tree's rule has every test on the way to its leaf, though the later ones often make the earlier needless: kings in
//! opposition are two steps apart.

use rayon::prelude::*;

use super::{
    model::Model,
    rows::{Rows, Thresholds},
    training::Training,
};
use crate::dataset::Conjunction;

/// The most rules times rows that are gone through. Rules beyond that are too many to read.
const MOST_WORK: usize = 1 << 32;

/// Each rule goes on admitting just the same rows.
pub(super) fn drop_implied_tests(model: &mut Model, training: Training) {
    let Training { columns, labels, sizes, .. } = training;
    let thresholds = Thresholds::new(columns);
    let all = Rows::answered(labels);
    let simplify = |tests: &mut Conjunction| {
        // Of two that imply each other, the one that is harder to read goes.
        let mut tested: Vec<usize> = tests.columns().collect();
        tested.sort_by_key(|&column| (sizes.origins[column], sizes.costs[column].first()));
        for column in tested.into_iter().rev() {
            if tests.ranges.len() > 1 && !thresholds.any_fails_only(&all, tests, column) {
                tests.ranges.remove(&column);
            }
        }
    };
    let most = MOST_WORK / labels.classes.len().max(1);
    model.rules.par_iter_mut().take(most).for_each(|rule| simplify(&mut rule.tests));
}
