//! A feature with more values than one column has bins.
//!
//! Such a feature becomes several columns, each a *slice* of its values with one more bin for all below and one for
//! all above. Every threshold is then a threshold of some slice, and the learners still read one byte a row.

use super::{Column, NULL};

/// The bins of a slice, besides those for gaps, for all below and for all above.
const BINS: usize = 253;
const MOST_SLICES: usize = 32;
/// A feature gets as many slices as fit in so many bytes, and at least one.
const BYTES: usize = 1 << 20;
/// Values that must share bins are still parted where the answer changes, if it does so no more often than this.
const MOST_CHANGES: usize = 16;

/// The columns of one feature.
pub(crate) struct Slices {
    pub columns: Vec<Column>,
    /// Each row's value, if the first column's bins do not tell it.
    pub numbers: Option<Vec<f64>>,
    /// Whether there were so many values that neighbours share a bin.
    pub is_grouped: bool,
}

/// The least and greatest key in a bin.
type Range = (i64, i64);

impl Slices {
    /// The most columns that a feature with so many rows becomes.
    pub fn most(rows: usize) -> usize {
        (BYTES / rows.max(1)).clamp(1, MOST_SLICES)
    }

    /// Fills copies of an empty column with some keys, given the class of each row that has one.
    pub fn new(empty: &Column, keys: &[i64], class: impl Fn(usize) -> Option<usize>) -> Slices {
        let mut column = empty.clone();
        column.fill(keys);
        if column.has_one_value_a_bin() {
            return Slices { columns: vec![column], numbers: None, is_grouped: false };
        }

        let mut distinct: Vec<i64> = keys.iter().copied().filter(|&key| key != NULL).collect();
        let has_gaps = distinct.len() < keys.len();
        distinct.sort_unstable();
        distinct.dedup();
        let room = Slices::most(keys.len()) * BINS;
        let is_grouped = distinct.len() > room;
        let ranges = if is_grouped {
            grouped(&distinct, room - MOST_CHANGES, &changes(keys, class))
        } else {
            distinct.iter().map(|&key| (key, key)).collect()
        };

        let mut columns = Vec::new();
        for start in (0..ranges.len()).step_by(BINS) {
            let mut slice = Column { ranges: slice_ranges(&ranges, start, has_gaps), ..empty.clone() };
            slice.bins = keys.iter().map(|&key| slice.bin_for(key)).collect();
            columns.push(slice);
        }
        let notation = empty.notation();
        let numbers = (!has_gaps).then(|| keys.iter().map(|&key| notation.number(key)).collect());
        Slices { columns, numbers, is_grouped }
    }
}

/// The bins of the slice that starts at some place among all the ranges.
fn slice_ranges(all: &[Range], start: usize, has_gaps: bool) -> Vec<Range> {
    let end = all.len().min(start + BINS);
    let joined = |ranges: &[Range]| Some((ranges.first()?.0, ranges.last()?.1));
    let mut ranges = Vec::from_iter(has_gaps.then_some((NULL, NULL)));
    ranges.extend(joined(&all[..start]));
    ranges.extend(&all[start..end]);
    ranges.extend(joined(&all[end..]));
    ranges
}

/// The keys at which the class changes, or none if it changes often.
fn changes(keys: &[i64], class: impl Fn(usize) -> Option<usize>) -> Vec<i64> {
    let mut rows: Vec<(i64, usize)> = (0..keys.len()).filter_map(|row| Some((keys[row], class(row)?))).collect();
    rows.sort_unstable();
    let mut changes = Vec::new();
    for (&(_, earlier_class), &(key, class)) in rows.iter().zip(rows.iter().skip(1)) {
        if class != earlier_class {
            changes.push(key);
        }
        if changes.len() > MOST_CHANGES {
            return vec![];
        }
    }
    changes
}

/// At most so many equal runs of some keys, which are cut again before each of the changes.
fn grouped(distinct: &[i64], runs: usize, changes: &[i64]) -> Vec<Range> {
    let equal_runs = distinct.chunks(distinct.len().div_ceil(runs));
    let cut = equal_runs.flat_map(|run| run.chunk_by(|_, next| !changes.contains(next)));
    cut.map(|run| (run[0], run[run.len() - 1])).collect()
}
