//! A feature's values as one byte a row.

use super::{NULL, Notation};
use crate::{Feature, Formula, concept::Kind};

/// The most bins in a column, so that a bin's number is a byte.
const BINS: usize = 256;

/// A feature's values, each replaced by the number of its bin.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Column {
    /// The feature's name.
    pub name: String,
    /// How a formula uses it. It ends in ` as real` or ` as time` if the ranges only keep the order of such values.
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

    /// A column with no rows, for a feature of some kind.
    pub(crate) fn of_feature(feature: &Feature, kind: Kind) -> Column {
        Column::empty(&feature.name, feature.usage.text(), &feature.meaning, kind == Kind::Condition)
    }

    /// A column with no rows, for a user's numbers or times.
    pub(crate) fn of_data(name: &str, feature: &Formula, notation: Notation) -> Column {
        Column::empty(name, &format!("{feature}{}", notation.suffix()), name, false)
    }

    /// The feature as a formula. A usage that is no expression is taken as a name.
    pub fn formula(&self) -> Formula {
        let usage = self.usage.trim_end_matches(self.notation().suffix());
        Formula::parse("a feature", usage).unwrap_or_else(|_| Formula::name(usage))
    }

    /// What the numbers in its ranges stand for.
    pub(crate) fn notation(&self) -> Notation {
        let mut marked = [Notation::Real, Notation::Time].into_iter();
        marked.find(|notation| self.usage.ends_with(notation.suffix())).unwrap_or_default()
    }

    /// Whether its first bin is for missing values.
    pub(crate) fn has_gaps(&self) -> bool {
        self.ranges.first() == Some(&(NULL, NULL))
    }

    pub(crate) fn has_one_value_a_bin(&self) -> bool {
        self.ranges.iter().all(|(least, greatest)| least == greatest)
    }

    /// Each bin's least value, as a number that can be weighted. A gap counts as the least of all.
    pub(crate) fn numbers(&self) -> Vec<f64> {
        let notation = self.notation();
        let least_of_all = self.ranges.get(usize::from(self.has_gaps())).map_or(0, |&(least, _)| least);
        self.ranges.iter().map(|&(least, _)| notation.number(least.max(least_of_all))).collect()
    }

    /// A row's value; the least in its bin, if that has several.
    #[inline]
    pub(crate) fn value(&self, row: usize) -> i64 {
        self.least_in(self.bins[row])
    }

    #[inline]
    pub(crate) fn least_in(&self, bin: u8) -> i64 {
        let (least, _) = self.ranges[usize::from(bin)];
        least
    }

    pub(crate) fn greatest_in(&self, bin: u8) -> i64 {
        let (_, greatest) = self.ranges[usize::from(bin)];
        greatest
    }

    pub(crate) fn last_bin(&self) -> u8 {
        self.ranges.len().saturating_sub(1) as u8
    }

    /// The bin of any value. One that no row has goes to the next bin above it, or else to the last.
    #[inline]
    pub(crate) fn bin_for(&self, value: i64) -> u8 {
        self.ranges.partition_point(|&(_, greatest)| greatest < value).min(self.last_bin().into()) as u8
    }

    /// The same, but a value that no row has goes to the next bin below it, as tests of real numbers have it.
    #[inline]
    pub(crate) fn bin_from(&self, key: i64) -> u8 {
        self.ranges.partition_point(|&(least, _)| least <= key).saturating_sub(1) as u8
    }

    /// Bins any numbers, so that bins hold about as many distinct values each.
    pub(crate) fn fill<T: Copy + Into<i64>>(&mut self, values: &[T]) {
        self.fill_by(values, T::into);
    }

    /// The same for anything that gives a number.
    pub(crate) fn fill_by<T: Copy>(&mut self, values: &[T], number: impl Fn(T) -> i64) {
        let numbers = || values.iter().map(|&value| number(value));
        let mut least = i64::MAX;
        let mut greatest = i64::MIN;
        for value in numbers() {
            least = least.min(value);
            greatest = greatest.max(value);
        }
        if values.is_empty() || greatest.abs_diff(least) < BINS as u64 {
            self.bins = numbers().map(|value| (value - least) as u8).collect();
            return self.close_gaps(least);
        }
        let mut distinct: Vec<i64> = numbers().collect();
        distinct.sort_unstable();
        distinct.dedup();
        self.ranges = distinct.chunks(distinct.len().div_ceil(BINS)).map(|run| (run[0], run[run.len() - 1])).collect();
        self.bins = numbers().map(|value| self.bin_for(value)).collect();
    }

    /// Given bins that are values less `least`, drops those that no row has.
    pub(super) fn close_gaps(&mut self, least: i64) {
        let mut is_present = [false; BINS];
        for &bin in &self.bins {
            is_present[usize::from(bin)] = true;
        }
        let mut renumbered = [0; BINS];
        for bin in (0..BINS).filter(|&bin| is_present[bin]) {
            renumbered[bin] = self.ranges.len() as u8;
            self.ranges.push((least + bin as i64, least + bin as i64));
        }
        let has_gaps = is_present[..self.ranges.len()].contains(&false);
        if has_gaps {
            for bin in &mut self.bins {
                *bin = renumbered[usize::from(*bin)];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::Conjunction;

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
