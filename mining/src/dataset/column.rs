//! A feature's values as one byte a row, and conjunctions of tests on such columns.

use std::collections::BTreeMap;

use crate::lore::{Bounds, Formula, Test};

/// A feature's values, each replaced by the number of its bin.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Column {
    /// The feature's name.
    pub name: String,
    /// How a formula uses it.
    pub usage: String,
    /// What it says, in words.
    pub meaning: String,
    /// Whether it is a condition, with the values 0 and 1.
    pub is_condition: bool,
    /// Each row's bin.
    pub bins: Vec<u8>,
    /// Each bin's least and greatest value, ascending. A bin has one value unless there are over 256.
    pub ranges: Vec<(i64, i64)>,
}

impl Column {
    /// A column with no rows.
    pub(crate) fn empty(name: &str, usage: &str, meaning: &str, is_condition: bool) -> Column {
        Column {
            name: name.into(),
            usage: usage.into(),
            meaning: meaning.into(),
            is_condition,
            bins: vec![],
            ranges: vec![],
        }
    }

    /// Bins any numbers, so that bins hold about as many distinct values each.
    pub(crate) fn fill<T: Copy + Into<i64>>(&mut self, values: &[T]) {
        self.fill_by(values, T::into);
    }

    /// The same for anything that gives a number.
    pub(crate) fn fill_by<T: Copy>(&mut self, values: &[T], number: impl Fn(T) -> i64) {
        let numbers = || values.iter().map(|&value| number(value));
        let (low, high) = numbers().fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        if low > high || high.abs_diff(low) < 256 {
            self.bins = numbers().map(|value| (value - low) as u8).collect();
            return self.close_gaps(low);
        }
        let mut distinct: Vec<i64> = numbers().collect();
        distinct.sort_unstable();
        distinct.dedup();
        self.ranges = distinct.chunks(distinct.len().div_ceil(256)).map(|run| (run[0], run[run.len() - 1])).collect();
        self.bins = numbers().map(|value| self.ranges.partition_point(|range| range.1 < value) as u8).collect();
    }

    /// Given bins that are values less `low`, drops those that no row has.
    pub(super) fn close_gaps(&mut self, low: i64) {
        let mut present = [false; 256];
        self.bins.iter().for_each(|&bin| present[usize::from(bin)] = true);
        let mut renumbered = [0; 256];
        for bin in (0..256).filter(|&bin| present[bin]) {
            renumbered[bin] = self.ranges.len() as u8;
            self.ranges.push((low + bin as i64, low + bin as i64));
        }
        if present.iter().take_while(|&&present| present).count() < self.ranges.len() {
            self.bins.iter_mut().for_each(|bin| *bin = renumbered[usize::from(*bin)]);
        }
    }

    /// The feature as a formula. A usage that is no expression is taken as a name.
    pub fn formula(&self) -> Formula {
        Formula::parse("a feature", &self.usage).unwrap_or_else(|_| Formula::name(&self.usage))
    }

    /// A test that the bin lies in a range: in `.lore`, and in words.
    fn test(&self, (first, last): (u8, u8)) -> (Formula, String) {
        let meaning = &self.meaning;
        let test = |range| Test::new(self.formula(), range).formula();
        let (low, high) = (self.ranges[usize::from(first)].0, self.ranges[usize::from(last)].1);
        match (first == 0, usize::from(last) + 1 == self.ranges.len()) {
            _ if self.is_condition && low == 1 => (self.formula(), meaning.clone()),
            _ if self.is_condition => (!self.formula(), format!("not so: {meaning}")),
            _ if low == high => (test(Bounds::exactly(low)), format!("{meaning}: {low}")),
            (true, _) => (test(Bounds::at_most(high)), format!("{meaning}: at most {high}")),
            (_, true) => (test(Bounds::at_least(low)), format!("{meaning}: at least {low}")),
            _ => (test(Bounds::between(low, high)), format!("{meaning}: {low} to {high}")),
        }
    }
}

/// Tests that must all hold: for some columns, a range of bins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Conjunction {
    /// The first and last bin allowed, by column.
    pub(crate) ranges: BTreeMap<usize, (u8, u8)>,
}

impl Conjunction {
    /// With one more test: that a column's bin is above a threshold, or that it is not.
    pub(crate) fn and(&self, columns: &[Column], column: usize, threshold: u8, above: bool) -> Conjunction {
        let mut narrower = self.clone();
        let (first, last) = narrower.ranges.entry(column).or_insert((0, (columns[column].ranges.len() - 1) as u8));
        if above {
            *first = (*first).max(threshold + 1);
        } else {
            *last = (*last).min(threshold);
        }
        narrower
    }

    /// The tests that fail, given each column's bin.
    pub(crate) fn misses(&self, bin: impl Fn(usize) -> u8) -> impl Iterator<Item = usize> {
        self.ranges
            .iter()
            .filter(move |&(&column, range)| !(range.0..=range.1).contains(&bin(column)))
            .map(|test| *test.0)
    }

    /// The condition that all its tests hold.
    pub fn formula(&self, columns: &[Column]) -> Formula {
        Formula::all(self.ranges.iter().map(|(&column, &range)| columns[column].test(range).0))
    }

    /// In `.lore`.
    pub fn text(&self, columns: &[Column]) -> String {
        self.formula(columns).to_string()
    }

    /// Each test in words.
    pub fn words(&self, columns: &[Column]) -> Vec<String> {
        self.ranges.iter().map(|(&column, &range)| columns[column].test(range).1).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_keep_order_and_tests_name_real_values() {
        let mut column = Column::empty("x", "x", "x", false);
        column.fill(&[7i16, -2, 7, 40]);
        assert_eq!((&column.bins[..], column.ranges.len()), (&[1, 0, 1, 2][..], 3));
        let columns = [column];
        assert_eq!(Conjunction::default().and(&columns, 0, 0, true).text(&columns), "x >= 7");

        let mut wide = Column::empty("y", "y", "y", false);
        wide.fill(&Vec::from_iter((0..1000).map(|value| value * 3)));
        assert!(wide.bins.is_sorted() && wide.ranges.len() == 250 && wide.ranges[1] == (12, 21));
    }
}
