//! Columns of few bins, packed several to a byte, so that one count serves them all.

use std::{borrow::Cow, cmp::Reverse};

use endlore_solver::require_memory;
use rayon::prelude::*;

use crate::{dataset::Column, rules::Labels};

/// The values of a byte.
pub(super) const CODES: usize = 256;
/// With fewer rows or more classes, unpacking the counts would cost more than packing saves.
const LEAST_ROWS: usize = 1 << 16;
const MOST_CLASSES: usize = 4;
/// The most memory that is spent on packing.
const MOST_BYTES: usize = 1 << 28;
/// The rows that are packed at a time, so that their codes stay in the cache.
const BLOCK: usize = 1 << 14;

pub(super) struct Bundle<'a> {
    /// Each row's bins, as the digits of a number whose first is the least significant.
    pub codes: Cow<'a, [u8]>,
    pub digits: Vec<Digit>,
}

/// One column in a bundle.
#[derive(Clone, Copy)]
pub(super) struct Digit {
    /// Its place among the columns on offer.
    pub offer: usize,
    pub bins: usize,
}

impl<'a> Bundle<'a> {
    /// A bundle for every few columns; or for each, if packing would not pay.
    pub fn all(columns: &[&'a Column], labels: &Labels) -> Vec<Bundle<'a>> {
        let rows = labels.classes.len();
        let digit = |(offer, column): (usize, &&Column)| Digit { offer, bins: column.ranges.len().max(1) };
        let digits: Vec<Digit> = columns.iter().enumerate().map(digit).collect();
        let are_counted = labels.weights.is_none() && labels.reals.is_none() && labels.class_count() <= MOST_CLASSES;
        let groups = (are_counted && rows >= LEAST_ROWS).then(|| grouped(digits.clone())).filter(|groups| {
            let bytes = rows * groups.len();
            let with_columns = (bytes + rows * columns.len()) as f64;
            bytes <= MOST_BYTES && require_memory(|| "packing columns".into(), 2.0 * with_columns).is_ok()
        });
        match groups {
            Some(groups) => groups.into_par_iter().map(|digits| Bundle::packed(columns, digits)).collect(),
            None => digits.into_iter().map(|digit| Bundle::packed(columns, vec![digit])).collect(),
        }
    }

    fn packed(columns: &[&'a Column], digits: Vec<Digit>) -> Bundle<'a> {
        let bins = |digit: &Digit| &columns[digit.offer].bins[..];
        if let [only] = &digits[..] {
            return Bundle { codes: Cow::Borrowed(bins(only)), digits };
        }
        let mut codes = vec![0u8; bins(&digits[0]).len()];
        for (block, codes) in codes.chunks_mut(BLOCK).enumerate() {
            for digit in digits.iter().rev() {
                for (code, bin) in codes.iter_mut().zip(&bins(digit)[block * BLOCK..]) {
                    *code = code.wrapping_mul(digit.bins as u8).wrapping_add(*bin);
                }
            }
        }
        Bundle { codes: Cow::Owned(codes), digits }
    }

    /// The histogram of each of its columns, given the count of each code and class.
    pub fn unpacked(&self, classes: usize, count: impl Fn(usize, usize) -> u32) -> Vec<(usize, Vec<f64>)> {
        let empty = |digit: &Digit| (digit.offer, vec![0.0; digit.bins * classes]);
        let mut histograms: Vec<_> = self.digits.iter().map(empty).collect();
        for code in 0..codes(&self.digits) {
            for class in (0..classes).filter(|&class| count(code, class) > 0) {
                let mut rest = code;
                for (digit, (_, histogram)) in self.digits.iter().zip(&mut histograms) {
                    histogram[rest % digit.bins * classes + class] += f64::from(count(code, class));
                    rest /= digit.bins;
                }
            }
        }
        histograms
    }
}

fn codes(digits: &[Digit]) -> usize {
    digits.iter().map(|digit| digit.bins).product()
}

/// The widest first, each into the first group that has room.
fn grouped(mut digits: Vec<Digit>) -> Vec<Vec<Digit>> {
    digits.sort_by_key(|digit| Reverse(digit.bins));
    let mut groups: Vec<Vec<Digit>> = Vec::new();
    for digit in digits {
        match groups.iter_mut().find(|group| codes(group) * digit.bins <= CODES) {
            Some(group) => group.push(digit),
            None => groups.push(vec![digit]),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{
        target::Verdict,
        tree::{histograms::Histograms, node_rows::NodeRows},
    };

    #[test]
    fn packed_columns_are_counted_as_each_would_be_alone() {
        let column = |bins: usize| {
            let mut column = Column::empty("x", "x", "x", false);
            column.fill(&Vec::from_iter((0..LEAST_ROWS).map(|row| ((row / 3 + row / bins) % bins) as i16)));
            column
        };
        let columns = [2, 256, 1, 16, 7, 16, 3, 100].map(column);
        let columns = Vec::from_iter(&columns);
        let labels = Labels::new("y", LEAST_ROWS, |row| Some(row as i64 % 7 % 3), Verdict::Number).unwrap();
        let bundles = Bundle::all(&columns, &labels);
        assert_eq!(bundles.len(), 4);
        let rows = Vec::from_iter((0..LEAST_ROWS as u32).step_by(5));
        let histograms = Histograms::count(&columns, &bundles, NodeRows { labels: &labels, rows: &rows });
        for (column, histogram) in columns.iter().zip(histograms.by_column) {
            let mut expected = vec![0.0; 3 * column.ranges.len()];
            for &row in &rows {
                expected[3 * usize::from(column.bins[row as usize]) + labels.class(row as usize)] += 1.0;
            }
            assert_eq!(histogram, expected);
        }
    }
}
