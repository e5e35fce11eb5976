//! Chooses a node's verdict and its best splits from the sums over its rows.

use std::sync::LazyLock;

use endlore_solver::Bits;

use super::{Growth, histograms::Histograms, node_rows::NodeRows};
use crate::dataset::Column;

/// Gains that differ by less than this are ties, so that rounding decides nothing.
const TIE: f64 = 1e-9;
/// Where weights or numbers may be of any size, it is this share of the node's own.
const RELATIVE_TIE: f64 = 1e-12;

/// Most nodes are small, and would otherwise spend their time on logarithms.
static SMALL_N_LOG_N: LazyLock<Vec<f64>> = LazyLock::new(|| (0..4096).map(|count| n_log_n(count.into())).collect());

/// A test that parts rows by whether a column's bin is above a threshold.
#[derive(Clone, Copy)]
pub(super) struct Split {
    /// The column's place among those on offer.
    pub offer: usize,
    pub threshold: u8,
    /// The disorder that it removes.
    pub gain: f64,
}

/// The best class for a leaf, and what that gets wrong.
pub(super) struct Leaf {
    pub class: usize,
    pub loss: u128,
}

/// A measure of how mixed some rows are. Each may be off by a term that no split changes.
enum Disorder {
    /// For a tree of real numbers.
    Variance,
    /// For a tree of whole numbers, given each slot's.
    SquaredError(Vec<f64>),
    /// For the last split that a tree of limited depth can make.
    Errors,
    /// For its other splits, since such a tree is after accuracy rather than brevity.
    Gini,
    /// For a tree that should be short.
    Entropy(&'static [f64]),
}

impl Disorder {
    /// The disorder of some rows, given their weight and their slots.
    #[inline]
    fn of(&self, weight: f64, mut slots: impl Iterator<Item = f64>) -> f64 {
        match self {
            Disorder::Variance => -slots.nth(1).unwrap_or(0.0).powi(2) / weight,
            Disorder::SquaredError(numbers) => {
                let total: f64 = slots.zip(numbers).map(|(slot, number)| slot * number).sum();
                -total * total / weight
            }
            Disorder::Errors => -slots.fold(0.0, f64::max),
            Disorder::Gini => -slots.map(|slot| slot * slot).sum::<f64>() / weight,
            Disorder::Entropy(small) => {
                let term = |count: f64| small.get(count as u32 as usize).copied().unwrap_or_else(|| n_log_n(count));
                term(weight) - slots.map(term).sum::<f64>()
            }
        }
    }
}

fn n_log_n(count: f64) -> f64 {
    if count < 2.0 { 0.0 } else { count * count.ln() }
}

impl Growth<'_> {
    /// The best leaf for some rows, given the weight of each class.
    pub(super) fn leaf(&self, weights: &[u64]) -> Leaf {
        let total: u64 = weights.iter().sum();
        if let Some(numbers) = self.numbers {
            let class = median(weights, total);
            let error =
                |(&weight, number): (&u64, &i64)| u128::from(weight) * u128::from(number.abs_diff(numbers[class]));
            return Leaf { class, loss: weights.iter().zip(numbers).map(error).sum() };
        }
        let is_allowed = |&class: &usize| Some(class) != self.protected || weights[class] == total;
        let class = (0..weights.len()).rev().filter(is_allowed).max_by_key(|&class| weights[class]).unwrap_or(0);
        Leaf { class, loss: (total - weights[class]).into() }
    }

    fn disorder(&self, classes: &[usize], depth: usize) -> Disorder {
        // Looking ahead takes a little from a depth that has no limit.
        let is_limited = self.depth < usize::MAX / 2;
        match self.numbers {
            Some(numbers) => Disorder::SquaredError(classes.iter().map(|&class| numbers[class] as f64).collect()),
            None if depth + 1 == self.depth && self.protected.is_none() => Disorder::Errors,
            None if is_limited => Disorder::Gini,
            None => Disorder::Entropy(&SMALL_N_LOG_N),
        }
    }
}

/// The class of the middle row.
fn median(weights: &[u64], total: u64) -> usize {
    let mut seen = 0;
    for (class, weight) in weights.iter().enumerate() {
        seen += weight;
        if 2 * seen >= total {
            return class;
        }
    }
    0
}

/// Goes through a node's columns bin by bin, and keeps the best splits: one, or as many as are to be grown out.
pub(super) struct Scan<'a> {
    growth: Growth<'a>,
    node: NodeRows<'a>,
    disorder: Disorder,
    /// The slots that the node's rows use. The two lists of sums have only these.
    used: Vec<usize>,
    totals: Vec<f64>,
    below: Vec<f64>,
    weight: f64,
    unsplit: f64,
    tie: f64,
    /// The best first.
    best: Vec<Split>,
}

/// How far a scan has come in one column.
struct Progress {
    offer: usize,
    previous_bin: Option<usize>,
    weight_below: f64,
}

impl<'a> Scan<'a> {
    /// For a node at some depth, given the weight of each class in it.
    pub fn new(growth: Growth<'a>, node: NodeRows<'a>, weights: &[u64], depth: usize) -> Self {
        let weight = weights.iter().sum::<u64>() as f64;
        let mut used: Vec<usize> = (0..weights.len()).filter(|&class| weights[class] > 0).collect();
        let mut totals: Vec<f64> = used.iter().map(|&class| weights[class] as f64).collect();
        let mut disorder = growth.disorder(&used, depth);
        let mut tie = if node.labels.weights.is_some() { TIE.max(RELATIVE_TIE * weight) } else { TIE };
        if let Some(reals) = &node.labels.reals {
            used = vec![0, 1];
            totals = vec![weight, 0.0];
            disorder = Disorder::Variance;
            tie = RELATIVE_TIE * node.spread(reals).squares;
        }
        let unsplit = disorder.of(weight, totals.iter().copied());
        Scan { growth, node, disorder, below: vec![0.0; used.len()], used, totals, weight, unsplit, tie, best: vec![] }
    }

    /// The best splits of a large node.
    pub fn of_histograms(mut self, histograms: &Histograms) -> Vec<Split> {
        let mut in_bin = Vec::new();
        for (offer, histogram) in histograms.by_column.iter().enumerate() {
            let mut progress = self.start(offer);
            for (bin, slots) in histogram.chunks(self.node.slots()).enumerate() {
                in_bin.clear();
                in_bin.extend(self.used.iter().map(|&slot| slots[slot]));
                self.pass(&mut progress, bin, &in_bin);
            }
        }
        self.best
    }

    /// Those of a small one, which visits only the bins and classes that it has. `cells` is all zero before and after.
    pub fn of_rows(mut self, columns: &[&Column], cells: &mut Vec<f64>) -> Vec<Split> {
        let slots = self.used.len();
        let entries = self.node.entries(|class| self.used.partition_point(|&slot| slot < class));
        for (offer, column) in columns.iter().enumerate() {
            if cells.len() < column.ranges.len() * slots {
                cells.resize(column.ranges.len() * slots, 0.0);
            }
            let mut filled = [0u64; 4];
            for entry in &entries {
                let bin = usize::from(column.bins[entry.row as usize]);
                filled[bin / 64] |= 1 << (bin % 64);
                entry.add_to(&mut cells[bin * slots..]);
            }
            let mut progress = self.start(offer);
            for bin in Bits(filled).squares() {
                let in_bin = &mut cells[bin * slots..][..slots];
                self.pass(&mut progress, bin, in_bin);
                in_bin.fill(0.0);
            }
        }
        self.best
    }

    fn start(&mut self, offer: usize) -> Progress {
        self.below.fill(0.0);
        Progress { offer, previous_bin: None, weight_below: 0.0 }
    }

    /// Tries the split just below a bin, and then moves past the bin.
    #[inline]
    fn pass(&mut self, progress: &mut Progress, bin: usize, in_bin: &[f64]) {
        let weight_in_bin = if matches!(self.disorder, Disorder::Variance) { in_bin[0] } else { in_bin.iter().sum() };
        if weight_in_bin == 0.0 {
            return;
        }
        let weight_above = self.weight - progress.weight_below;
        if let Some(previous_bin) = progress.previous_bin
            && progress.weight_below.min(weight_above) >= self.growth.lightest
        {
            let above = self.totals.iter().zip(&self.below).map(|(total, below)| total - below);
            let gain = self.unsplit
                - self.disorder.of(progress.weight_below, self.below.iter().copied())
                - self.disorder.of(weight_above, above);
            // Halfway across a gap, since a row that was not seen may fall into it.
            let threshold = ((previous_bin + bin - 1) / 2) as u8;
            self.rank(Split { offer: progress.offer, threshold, gain });
        }
        for (below, more) in self.below.iter_mut().zip(in_bin) {
            *below += more;
        }
        progress.previous_bin = Some(bin);
        progress.weight_below += weight_in_bin;
    }

    /// Puts a split in its place among the best so far, if it has one.
    #[inline]
    fn rank(&mut self, split: Split) {
        let most = self.growth.lookahead.max(1);
        let place = self.best.iter().take_while(|rival| split.gain <= rival.gain + self.tie).count();
        if place < most {
            self.best.insert(place, split);
            self.best.truncate(most);
        }
    }
}
