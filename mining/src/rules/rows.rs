//! Sets of a task's rows as bits, so that counting is popcount.

use std::sync::OnceLock;

use endlore_solver::{
    Bits,
    vector::{pack, vectorised},
};
use rand::Rng;

use crate::{
    dataset::{Column, Conjunction},
    rules::{
        Labels,
        pick::{members_at, spread},
    },
};

/// The words that are searched at a time for a row that may well come early.
const BLOCK: usize = 256;

/// A set of rows, with a bit for each row of the task.
#[derive(Clone, Default)]
pub(super) struct Rows {
    words: Vec<u64>,
}

impl Rows {
    /// The rows whose items pass a test.
    pub fn passing<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Rows {
        let mut words = vec![0; items.len().div_ceil(64)];
        vectorised(
            #[inline(always)]
            || pack(64, items, &mut words, &test),
        );
        let packed = items.len() / 64 * 64;
        for (row, &item) in items.iter().enumerate().skip(packed) {
            words[row / 64] |= u64::from(test(item)) << (row % 64);
        }
        Rows { words }
    }

    /// The rows that have an answer.
    pub fn answered(labels: &Labels) -> Rows {
        Rows::passing(&labels.classes, Labels::is_answer)
    }

    /// Combines some sets word by word.
    #[inline(always)]
    pub fn combined<const N: usize>(sets: [&Rows; N], word: impl Fn([u64; N]) -> u64) -> Rows {
        // Slices of one length let the loop run without checks.
        let length = sets[0].words.len();
        let sets = sets.map(|set| &set.words[..length]);
        let words = vectorised(
            #[inline(always)]
            || (0..sets[0].len()).map(|place| word(std::array::from_fn(|set| sets[set][place]))).collect(),
        );
        Rows { words }
    }

    pub fn and(&self, other: &Rows) -> Rows {
        Rows::combined([self, other], |[left, right]| left & right)
    }

    pub fn without(&self, other: &Rows) -> Rows {
        Rows::combined([self, other], |[left, right]| left & !right)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn contains(&self, row: usize) -> bool {
        self.words[row / 64] >> (row % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> u64 {
        self.count_shared(self)
    }

    /// How many rows are in both sets.
    pub fn count_shared(&self, other: &Rows) -> u64 {
        vectorised(
            #[inline(always)]
            || {
                let mut count = 0;
                for (left, right) in self.words.iter().zip(&other.words) {
                    count += u64::from((left & right).count_ones());
                }
                count
            },
        )
    }

    /// The weight of those, in the labels' units.
    pub fn weigh_shared(&self, other: &Rows, labels: &Labels) -> u64 {
        match labels.weights {
            Some(_) => self.and(other).members().map(|row| labels.weight(row)).sum(),
            None => self.count_shared(other),
        }
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(place, &word)| Bits([word]).squares().map(move |bit| 64 * place + bit))
    }

    /// Up to `most` members, evenly spread.
    pub fn sample(&self, most: usize, random: &mut impl Rng) -> Vec<u32> {
        let ranks = spread(self.len() as usize, most, random);
        members_at(&self.words, &ranks).map(|row| row as u32).collect()
    }
}

/// For each column and threshold, the rows at or below it, once they are asked for.
pub(super) struct Thresholds<'a> {
    columns: &'a [Column],
    below: Vec<Vec<OnceLock<Rows>>>,
}

impl<'a> Thresholds<'a> {
    pub fn new(columns: &'a [Column]) -> Self {
        let below = columns.iter().map(|column| vec![OnceLock::new(); column.ranges.len()]).collect();
        Thresholds { columns, below }
    }

    /// Those of some rows that a conjunction admits.
    pub fn admitted(&self, rows: &Rows, conjunction: &Conjunction) -> Rows {
        let mut words = rows.words.clone();
        for (&column, &bins) in &conjunction.ranges {
            self.narrow(&mut words, 0, column, bins);
        }
        Rows { words }
    }

    /// Whether any of some rows passes all of a conjunction's tests but that on one column.
    pub fn any_fails_only(&self, rows: &Rows, conjunction: &Conjunction, failed: usize) -> bool {
        rows.words.chunks(BLOCK).enumerate().any(|(block, words)| {
            let mut passing_others = words.to_vec();
            for (&column, &bins) in conjunction.ranges.iter().filter(|&(&column, _)| column != failed) {
                self.narrow(&mut passing_others, block * BLOCK, column, bins);
            }
            let mut passing_all = passing_others.clone();
            self.narrow(&mut passing_all, block * BLOCK, failed, conjunction.ranges[&failed]);
            passing_all != passing_others
        })
    }

    /// Keeps the rows whose bins lie in a range, given a set's words from some place on.
    fn narrow(&self, words: &mut [u64], start: usize, column: usize, (first, last): (u8, u8)) {
        if first > 0 {
            for (word, too_low) in words.iter_mut().zip(&self.at_or_below(column, first - 1)[start..]) {
                *word &= !too_low;
            }
        }
        if last < self.columns[column].last_bin() {
            for (word, low_enough) in words.iter_mut().zip(&self.at_or_below(column, last)[start..]) {
                *word &= low_enough;
            }
        }
    }

    /// The words of the rows whose bin in a column is at or below a threshold.
    pub fn at_or_below(&self, column: usize, threshold: u8) -> &[u64] {
        let find = || Rows::passing(&self.columns[column].bins, |bin| bin <= threshold);
        &self.below[column][usize::from(threshold)].get_or_init(find).words
    }
}
