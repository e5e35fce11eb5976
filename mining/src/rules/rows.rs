//! Sets of a task's rows, so that counting is popcount.

use std::sync::OnceLock;

use endlore_solver::{
    Bits,
    vector::{pack, vectorised},
};
use rand::Rng;

use crate::dataset::{Column, Conjunction};

pub(super) type Rows = Vec<u64>;

/// The rows whose items pass a test.
pub(super) fn rows_where<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Rows {
    let mut rows = vec![0; items.len().div_ceil(64)];
    vectorised(
        #[inline(always)]
        || pack(64, items, &mut rows, &test),
    );
    for (place, &item) in items.iter().enumerate().skip(items.len() / 64 * 64) {
        rows[place / 64] |= u64::from(test(item)) << (place % 64);
    }
    rows
}

/// Combines some sets word by word.
#[inline(always)]
pub(super) fn combined<const N: usize>(sets: [&[u64]; N], word: impl Fn([u64; N]) -> u64) -> Rows {
    let sets = sets.map(|set| &set[..sets[0].len()]);
    vectorised(
        #[inline(always)]
        || (0..sets[0].len()).map(|place| word(std::array::from_fn(|set| sets[set][place]))).collect(),
    )
}

/// The members of such a combination.
#[inline(always)]
pub(super) fn count<const N: usize>(sets: [&[u64]; N], word: impl Fn([u64; N]) -> u64) -> u64 {
    let sets = sets.map(|set| &set[..sets[0].len()]);
    vectorised(
        #[inline(always)]
        || {
            let mut all = 0;
            for place in 0..sets[0].len() {
                all += u64::from(word(sets.map(|set| set[place])).count_ones());
            }
            all
        },
    )
}

/// Up to `most` members, evenly spread.
pub(super) fn sample(rows: &[u64], most: usize, random: &mut impl Rng) -> Vec<u32> {
    let all = count([rows], |[word]| word) as usize;
    let (taken, mut word, mut before) = (all.min(most), 0, 0);
    let member = |part: usize| {
        let number = random.random_range(part * all / taken..(part + 1) * all / taken);
        while before + rows[word].count_ones() as usize <= number {
            (before, word) = (before + rows[word].count_ones() as usize, word + 1);
        }
        (64 * word + Bits([rows[word]]).squares().nth(number - before).unwrap_or(0)) as u32
    };
    (0..taken).map(member).collect()
}

/// For each column and threshold, the rows at or below it, once they are asked for.
pub(super) struct Thresholds<'a> {
    columns: &'a [Column],
    below: Vec<Vec<OnceLock<Rows>>>,
}

impl<'a> Thresholds<'a> {
    pub fn new(columns: &'a [Column]) -> Self {
        Thresholds { columns, below: columns.iter().map(|column| vec![OnceLock::new(); column.ranges.len()]).collect() }
    }

    /// Those of some rows that a conjunction admits.
    pub fn admitted(&self, rows: &[u64], conjunction: &Conjunction) -> Rows {
        let mut rows = rows.to_vec();
        for (&column, &(first, last)) in &conjunction.ranges {
            let bounds = [
                first.checked_sub(1).map(|bin| (bin, u64::MAX)),
                (usize::from(last) + 1 < self.below[column].len()).then_some((last, 0)),
            ];
            for (bin, flip) in bounds.into_iter().flatten() {
                let below = self.below[column][usize::from(bin)]
                    .get_or_init(|| rows_where(&self.columns[column].bins, |own| own <= bin));
                rows.iter_mut().zip(below).for_each(|(word, below)| *word &= below ^ flip);
            }
        }
        rows
    }
}
