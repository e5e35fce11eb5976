//! Grows one rule round a row, until it admits none of a later class, and then makes it as wide as it can be.

use std::cell::Cell;

use endlore_solver::vector::vectorised;
use rand::{Rng, seq::SliceRandom};

use super::Cover;
use crate::{
    dataset::{Column, Conjunction},
    rules::{
        bound::Bound,
        rows::Thresholds,
        sparse::{Filter, Sparse},
    },
};

/// Judging a cut takes as long as going through so many words.
pub(super) const WORDS_A_CUT: usize = 30;
/// Putting a word through a rule's bounds takes as long as going through so many.
const FILTERING: usize = 3;
/// A bound is chosen on about so many words of the good rows, and as many of the bad; or on all, in a small task.
pub(super) const SAMPLE: usize = 200;
const SMALL_TASK: usize = 1 << 16;
/// The share of its gain that a test of a doubted column is credited with.
const CREDIT: f32 = 0.5;
/// Gains vary at random by up to this share, so that one row can lead to many rules.
const JITTER: f32 = 0.2;

pub(super) struct Grower<'a> {
    pub cover: &'a Cover,
    pub columns: &'a [Column],
    pub thresholds: &'a Thresholds<'a>,
    /// The rows of the later classes.
    pub bad: Sparse,
    /// The words that have been gone through.
    pub work: Cell<usize>,
}

impl Grower<'_> {
    /// Those of some rows that are within some bounds.
    pub fn admitted(&self, rows: &Sparse, bounds: &[Bound]) -> Sparse {
        self.spend(FILTERING * rows.breadth() + WORDS_A_CUT);
        rows.passing(&self.filters(bounds))
    }

    fn admits_bad(&self, bounds: &[Bound]) -> bool {
        let first = self.bad.first_passing(&self.filters(bounds));
        self.spend(FILTERING * first.unwrap_or(self.bad.breadth()) + WORDS_A_CUT);
        first.is_some()
    }

    fn filters(&self, bounds: &[Bound]) -> Vec<Filter<'_>> {
        let filter = |bound: &Bound| Filter {
            set: self.thresholds.at_or_below(bound.column, bound.threshold),
            outside: bound.above,
        };
        bounds.iter().map(filter).collect()
    }

    pub fn spend(&self, words: usize) {
        self.work.set(self.work.get() + words);
    }

    /// Some bounds with more that a row passes, so that they admit many good rows and no bad one. There are none if a
    /// bad row has just the same values.
    pub fn grown(
        &self,
        mut bounds: Vec<Bound>,
        row: usize,
        good: &Sparse,
        random: &mut impl Rng,
    ) -> Option<Vec<Bound>> {
        let boldness = random.random_range(0.5..1.5);
        let mut good = self.admitted(good, &bounds);
        let mut bad = self.admitted(&self.bad, &bounds);
        while bad.count > 0 {
            let bound = vectorised(
                #[inline(always)]
                || self.best_bound(row, &good, &bad, boldness, random),
            )?;
            good = self.admitted(&good, &[bound]);
            bad = self.admitted(&bad, &[bound]);
            bounds.push(bound);
        }
        Some(self.widest(bounds, random))
    }

    /// By FOIL's gain, in which the good rows that are kept count to the power of `boldness`.
    #[inline(always)]
    fn best_bound(
        &self,
        row: usize,
        good: &Sparse,
        bad: &Sparse,
        boldness: f32,
        random: &mut impl Rng,
    ) -> Option<Bound> {
        let purity = |good: f32, bad: f32| (good / (good + bad)).ln();
        let purity_now = purity(good.count as f32, bad.count as f32);
        let rows = self.columns.first()?.bins.len();
        let words = if rows <= SMALL_TASK { rows } else { SAMPLE };
        let good_sample = good.thinned(words);
        let bad_sample = bad.thinned(words);
        let good_scale = good.count as f32 / good_sample.count as f32;
        let bad_scale = bad.count as f32 / bad_sample.count as f32;
        let mut best = None;
        let mut best_gain = f32::MIN;
        for &column in &self.cover.offered {
            let credit = if self.cover.doubted.contains(&column) { CREDIT } else { 1.0 };
            let cuts = self.columns[column].last_bin();
            self.spend(usize::from(cuts) * (good_sample.breadth() + bad_sample.breadth() + WORDS_A_CUT));
            for threshold in 0..cuts {
                let above = self.columns[column].bins[row] > threshold;
                let below = self.thresholds.at_or_below(column, threshold);
                let bad_left = bad_sample.count_by_side(below, above);
                if bad_left == bad_sample.count {
                    continue;
                }
                // The row itself is left, though the sample may lack it.
                let good_left = (good_scale * good_sample.count_by_side(below, above) as f32).max(1.0);
                let mut gain = purity(good_left, bad_scale * bad_left as f32) - purity_now;
                if gain > 0.0 {
                    gain *= credit * good_left.powf(boldness) * (1.0 + JITTER * random.random::<f32>());
                }
                if gain > best_gain {
                    best_gain = gain;
                    best = Some(Bound { column, threshold, above });
                }
            }
        }
        best
    }

    /// Drops each bound in turn, in a random order, or else moves it out as far as the nearest bad row.
    fn widest(&self, mut bounds: Vec<Bound>, random: &mut impl Rng) -> Vec<Bound> {
        bounds.shuffle(random);
        for place in (0..bounds.len()).rev() {
            let bound = bounds.remove(place);
            if self.admits_bad(&bounds) {
                bounds.insert(place, bound);
            }
        }
        for place in 0..bounds.len() {
            while let Some(wider) = bounds[place].wider(self.columns) {
                let narrower = std::mem::replace(&mut bounds[place], wider);
                if self.admits_bad(&bounds) {
                    bounds[place] = narrower;
                    break;
                }
            }
        }
        bounds
    }

    /// The tests of some bounds, each drawn in to the nearest of some rows that it admits.
    pub fn tightest(&self, bounds: &[Bound], rows: &Sparse) -> Conjunction {
        let tighten = |&bound: &Bound| {
            let bins = rows.members().map(|row| self.columns[bound.column].bins[row]);
            let nearest = if bound.above { bins.min().map(|least| least - 1) } else { bins.max() };
            Bound { threshold: nearest.unwrap_or(bound.threshold), ..bound }
        };
        Bound::joined(bounds.iter().map(tighten), self.columns)
    }
}
