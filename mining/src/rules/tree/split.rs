//! Chooses a node's verdict and its best splits from its counts.

use super::{Growth, histograms::Histograms};

/// Gains that differ by less than this are ties, so that rounding decides nothing.
const TIE: f64 = 1e-9;

/// A test that parts rows by whether a column's bin is above a threshold.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub column: usize,
    pub threshold: u8,
    /// The disorder that it removes.
    pub gain: f64,
}

/// The best class for a leaf, and what that gets wrong.
pub(super) struct Leaf {
    pub class: usize,
    pub loss: u64,
}

/// A measure of how mixed some rows are. Each may be off by a term that no split changes.
#[derive(Clone, Copy)]
enum Disorder<'a> {
    /// For a regression tree, given each class's number.
    SquaredError(&'a [i64]),
    /// For the last split that a tree of limited depth can make.
    Errors,
    /// For its other splits, since such a tree is after accuracy rather than brevity.
    Gini,
    /// For a tree that should be short.
    Entropy,
}

impl Disorder<'_> {
    /// The disorder of some rows, given the classes that may be among them and the count of each.
    #[inline]
    fn of(self, classes: &[usize], count: impl Fn(usize) -> u64) -> f64 {
        let rows: u64 = classes.iter().map(|&class| count(class)).sum();
        let sum = |term: &dyn Fn(usize) -> f64| classes.iter().fold(0.0, |sum, &class| sum + term(class));
        match self {
            Disorder::SquaredError(numbers) => {
                let total = sum(&|class| count(class) as f64 * numbers[class] as f64);
                -total * total / rows as f64
            }
            Disorder::Errors => -(classes.iter().map(|&class| count(class)).max().unwrap_or(0) as f64),
            Disorder::Gini => -sum(&|class| (count(class) as f64).powi(2)) / rows as f64,
            Disorder::Entropy => n_log_n(rows) - sum(&|class| n_log_n(count(class))),
        }
    }
}

fn n_log_n(count: u64) -> f64 {
    if count < 2 { 0.0 } else { count as f64 * (count as f64).ln() }
}

impl Growth<'_> {
    /// The best leaf for some rows, given how many are of each class.
    pub(super) fn leaf(&self, counts: &[u64]) -> Leaf {
        let rows: u64 = counts.iter().sum();
        if let Some(numbers) = self.numbers {
            let class = median(counts, rows);
            let loss = counts.iter().zip(numbers).map(|(count, number)| count * number.abs_diff(numbers[class])).sum();
            return Leaf { class, loss };
        }
        let is_allowed = |&class: &usize| Some(class) != self.protected || counts[class] == rows;
        let class = (0..counts.len()).rev().filter(is_allowed).max_by_key(|&class| counts[class]).unwrap_or(0);
        Leaf { class, loss: rows - counts[class] }
    }

    /// The best splits of a node at some depth, best first: one, or as many as are to be grown out.
    pub(super) fn best_splits(&self, histograms: &Histograms, counts: &[u64], depth: usize) -> Vec<Split> {
        let disorder = self.disorder(depth);
        let present: Vec<usize> = (0..counts.len()).filter(|&class| counts[class] > 0).collect();
        let rows: u64 = counts.iter().sum();
        let unsplit = disorder.of(&present, |class| counts[class]);

        let mut best = Vec::new();
        let mut below = vec![0; counts.len()];
        for (column, histogram) in histograms.by_column.iter().enumerate() {
            below.fill(0);
            let mut rows_below = 0;
            let mut previous_bin = None;
            for (bin, in_bin) in histogram.chunks(counts.len()).enumerate() {
                let rows_in_bin: u64 = present.iter().map(|&class| u64::from(in_bin[class])).sum();
                if rows_in_bin == 0 {
                    continue;
                }
                if let Some(previous_bin) = previous_bin {
                    let gain = unsplit
                        - disorder.of(&present, |class| below[class])
                        - disorder.of(&present, |class| counts[class] - below[class]);
                    // Halfway across a gap, since a row that was not seen may fall into it.
                    let threshold = ((previous_bin + bin - 1) / 2) as u8;
                    self.rank(&mut best, Split { column, threshold, gain });
                }
                for &class in &present {
                    below[class] += u64::from(in_bin[class]);
                }
                previous_bin = Some(bin);
                rows_below += rows_in_bin;
                if rows_below == rows {
                    break;
                }
            }
        }
        best
    }

    /// Puts a split in its place among the best so far, if it has one.
    fn rank(&self, best: &mut Vec<Split>, split: Split) {
        let most = self.lookahead.max(1);
        let place = best.iter().take_while(|rival| split.gain <= rival.gain + TIE).count();
        if place < most {
            best.insert(place, split);
            best.truncate(most);
        }
    }

    fn disorder(&self, depth: usize) -> Disorder<'_> {
        // Looking ahead takes a little from a depth that has no limit.
        let is_limited = self.depth < usize::MAX / 2;
        match self.numbers {
            Some(numbers) => Disorder::SquaredError(numbers),
            None if depth + 1 == self.depth && self.protected.is_none() => Disorder::Errors,
            None if is_limited => Disorder::Gini,
            None => Disorder::Entropy,
        }
    }
}

/// The class of the middle row.
fn median(counts: &[u64], rows: u64) -> usize {
    let mut seen = 0;
    for (class, count) in counts.iter().enumerate() {
        seen += count;
        if 2 * seen >= rows {
            return class;
        }
    }
    0
}
