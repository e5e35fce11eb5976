//! Tests on columns' bins, as learners search them, and as formulas and words.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Column;
use crate::Formula;

/// Tests that must all hold: for some columns, a range of bins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Conjunction {
    /// The first and last bin allowed, by column.
    pub(crate) ranges: BTreeMap<usize, (u8, u8)>,
}

impl Conjunction {
    /// The condition that all its tests hold.
    pub fn formula(&self, columns: &[Column]) -> Formula {
        Formula::all(self.ranges.iter().map(|(&column, &bins)| columns[column].test(bins)))
    }

    /// In `.lore`.
    pub fn text(&self, columns: &[Column]) -> String {
        self.formula(columns).to_string()
    }

    /// Each test in words.
    pub fn words(&self, columns: &[Column]) -> Vec<String> {
        self.ranges.iter().map(|(&column, &bins)| columns[column].test_in_words(bins)).collect()
    }

    /// The columns that it tests, ascending.
    pub(crate) fn columns(&self) -> impl Iterator<Item = usize> {
        self.ranges.keys().copied()
    }

    #[inline]
    pub(crate) fn uses(&self, column: usize) -> bool {
        self.ranges.contains_key(&column)
    }

    /// Whether a row passes, given its bin in each column.
    pub(crate) fn admits(&self, bin: impl Fn(usize) -> u8) -> bool {
        self.misses(bin).next().is_none()
    }

    /// The columns whose tests a row fails, given its bin in each.
    pub(crate) fn misses(&self, bin: impl Fn(usize) -> u8) -> impl Iterator<Item = usize> {
        let failed =
            self.ranges.iter().filter(move |&(&column, &(first, last))| !(first..=last).contains(&bin(column)));
        failed.map(|(&column, _)| column)
    }

    /// With one more test: that a column's bin is above a threshold, or that it is not.
    pub(crate) fn and(&self, columns: &[Column], column: usize, threshold: u8, above: bool) -> Conjunction {
        let mut narrower = self.clone();
        let (first, last) = narrower.ranges.entry(column).or_insert((0, columns[column].last_bin()));
        if above {
            *first = (*first).max(threshold + 1);
        } else {
            *last = (*last).min(threshold);
        }
        narrower
    }

    /// With no test on a column.
    pub(crate) fn without(&self, column: usize) -> Conjunction {
        let mut wider = self.clone();
        wider.ranges.remove(&column);
        wider
    }

    /// The narrowest conjunction that admits all that either of two does.
    pub(crate) fn hull(&self, other: &Conjunction) -> Conjunction {
        let mut hull = Conjunction::default();
        for (&column, &(first, last)) in &self.ranges {
            if let Some(&(other_first, other_last)) = other.ranges.get(&column) {
                hull.ranges.insert(column, (first.min(other_first), last.max(other_last)));
            }
        }
        hull
    }
}
