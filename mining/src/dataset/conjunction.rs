//! Tests on columns' bins, as learners search them, and as formulas and words.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Column;
use crate::lore::{Bounds, Formula, Test};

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

impl Column {
    /// The test that a row's bin lies from a first to a last.
    fn test(&self, bins @ (first, _): (u8, u8)) -> Formula {
        if !self.is_condition {
            Test::new(self.formula(), self.bounds(bins)).formula()
        } else if self.least_in(first) == 1 {
            self.formula()
        } else {
            !self.formula()
        }
    }

    /// The same test in words.
    pub(crate) fn test_in_words(&self, bins @ (first, last): (u8, u8)) -> String {
        let meaning = &self.meaning;
        let least = self.least_in(first);
        let most = self.greatest_in(last);
        match self.bounds(bins) {
            _ if self.is_condition && least == 1 => meaning.clone(),
            _ if self.is_condition => format!("not so: {meaning}"),
            _ if least == most => format!("{meaning}: {least}"),
            Bounds { least: None, .. } => format!("{meaning}: at most {most}"),
            Bounds { most: None, .. } => format!("{meaning}: at least {least}"),
            _ => format!("{meaning}: {least} to {most}"),
        }
    }

    /// The values in some bins. An end that no row lies beyond is left open.
    fn bounds(&self, (first, last): (u8, u8)) -> Bounds {
        let least = self.least_in(first);
        let most = self.greatest_in(last);
        if least == most {
            Bounds::exactly(least)
        } else if first == 0 {
            Bounds::at_most(most)
        } else if last == self.last_bin() {
            Bounds::at_least(least)
        } else {
            Bounds::between(least, most)
        }
    }
}
