//! Finds a conjunction that admits many of some rows and none of some others, by beam search on bit sets.

use std::collections::HashSet;

use endlore_solver::vector::vectorised;

use super::sparse::Sparse;
use crate::dataset::{Column, Conjunction};

/// The conjunctions that are kept at each length.
const WIDTH: usize = 12;
/// The steps that are sorted to fill the beam. There are more than it holds, since many turn out to be alike.
const SHORTLIST: usize = 8 * WIDTH;
const MOST_TESTS: usize = 8;

/// A place between two bins of a column.
#[derive(Clone, Copy)]
struct Cut {
    column: usize,
    /// The last bin below it.
    threshold: u8,
}

/// Every cut of the columns on offer. A column that costs nothing is not on offer.
fn cuts(columns: &[Column], costs: &[usize]) -> Vec<Cut> {
    let offered = (0..columns.len()).filter(|&column| costs[column] > 0);
    offered.flat_map(|column| (0..columns[column].last_bin()).map(move |threshold| Cut { column, threshold })).collect()
}

/// Some rows, with a bit set for each cut of each column: those below it.
#[derive(Clone)]
pub(crate) struct Examples {
    pub rows: Vec<u32>,
    below: Vec<Vec<u64>>,
}

impl Examples {
    pub fn new(columns: &[Column], costs: &[usize], rows: &[u32]) -> Examples {
        let mut examples = Examples { rows: vec![], below: vec![vec![]; cuts(columns, costs).len()] };
        examples.extend(columns, costs, rows);
        examples
    }

    pub fn extend(&mut self, columns: &[Column], costs: &[usize], rows: &[u32]) {
        let start = self.rows.len();
        self.rows.extend(rows);
        for bits in &mut self.below {
            bits.resize(self.rows.len().div_ceil(64), 0);
        }
        let mut first_cut = 0;
        for (column, _) in columns.iter().zip(costs).filter(|&(_, &cost)| cost > 0) {
            let cuts = usize::from(column.last_bin());
            mark(&mut self.below[first_cut..first_cut + cuts], column, start, rows);
            first_cut += cuts;
        }
    }

    fn all(&self) -> Sparse {
        Sparse::first(self.rows.len())
    }
}

/// Enters new examples, numbered from `start`, in the sets of one column's cuts.
fn mark(below: &mut [Vec<u64>], column: &Column, start: usize, rows: &[u32]) {
    for (example, &row) in (start..).zip(rows) {
        if let Some(bits) = below.get_mut(usize::from(column.bins[row as usize])) {
            bits[example / 64] |= 1 << (example % 64);
        }
    }
    // What is below one cut is below the next too.
    for cut in 1..below.len() {
        let (lower, upper) = below.split_at_mut(cut);
        for (bits, lower_bits) in upper[0].iter_mut().zip(&lower[cut - 1]).skip(start / 64) {
            *bits |= lower_bits;
        }
    }
}

/// A conjunction in the beam, which still admits some bad examples.
struct Partial {
    tests: Conjunction,
    cost: usize,
    good: Sparse,
    bad: Sparse,
}

/// How many examples of each kind are admitted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Counts {
    good: u32,
    bad: u32,
}

/// One more test for a conjunction in the beam.
struct Step {
    promise: f64,
    /// The conjunction's place in the beam.
    parent: usize,
    /// The cut's place among all.
    cut: usize,
    above: bool,
    cost: usize,
    counts: Counts,
}

/// The best conjunction found that admits no `bad` row. `caution`, between 0 and 1, is how much the
/// search values losing bad rows over keeping good ones on the way. `fine` says whether a test costs one more than
/// its size, given its column, its threshold and whether it wants what is above that.
pub(crate) fn separate(
    columns: &[Column],
    costs: &[usize],
    good: &Examples,
    bad: &Examples,
    caution: f64,
    fine: impl Fn(usize, u8, bool) -> bool,
) -> Option<Conjunction> {
    if bad.rows.is_empty() {
        return Some(Conjunction::default());
    }
    let cuts = cuts(columns, costs);
    let fines = cuts.iter().map(|cut| [false, true].map(|above| fine(cut.column, cut.threshold, above))).collect();
    let mut search = Search { columns, costs, cuts, fines, good, bad, best: None, best_worth: 0.0 };

    let mut beam = vec![Partial { tests: Conjunction::default(), cost: 0, good: good.all(), bad: bad.all() }];
    for length in 0..MOST_TESTS {
        // With fewer tests left, being rid of the bad rows matters more.
        let caution = caution * (1.0 + 0.35 * length as f64);
        let steps = vectorised(
            #[inline(always)]
            || search.try_every_step(&beam, caution),
        );
        beam = most_promising(steps).map(|step| search.take(&beam[step.parent], &step)).collect();
    }
    search.best
}

struct Search<'a> {
    columns: &'a [Column],
    costs: &'a [usize],
    cuts: Vec<Cut>,
    /// For each cut, whether the tests below and above it cost one more.
    fines: Vec<[bool; 2]>,
    good: &'a Examples,
    bad: &'a Examples,
    /// The best so far that admits no bad example.
    best: Option<Conjunction>,
    best_worth: f64,
}

impl Search<'_> {
    /// Notes any step that makes a new best, and gives those that may yet lead to one.
    #[inline(always)]
    fn try_every_step(&mut self, beam: &[Partial], caution: f64) -> Vec<Step> {
        let mut steps = Vec::new();
        // Each power is worked out once, when it is first needed.
        let mut penalties = vec![0.0; self.bad.rows.len() + 1];
        for (parent, partial) in beam.iter().enumerate() {
            for (cut, &Cut { column, threshold }) in self.cuts.iter().enumerate() {
                let cost = partial.cost + if partial.tests.uses(column) { 0 } else { self.costs[column] };
                let lower = Counts {
                    good: partial.good.count_in(&self.good.below[cut]),
                    bad: partial.bad.count_in(&self.bad.below[cut]),
                };
                let upper = Counts { good: partial.good.count - lower.good, bad: partial.bad.count - lower.bad };
                for (above, counts) in [(false, lower), (true, upper)] {
                    let cost = cost + usize::from(self.fines[cut][usize::from(above)]);
                    let worth = f64::from(counts.good) / (cost + 3) as f64;
                    if counts.bad == partial.bad.count || worth <= self.best_worth {
                        continue;
                    }
                    if counts.bad == 0 {
                        self.best = Some(partial.tests.and(self.columns, column, threshold, above));
                        self.best_worth = worth;
                    } else {
                        let penalty = &mut penalties[counts.bad as usize];
                        if *penalty == 0.0 {
                            *penalty = f64::from(counts.bad + 1).powf(caution);
                        }
                        let promise = worth / *penalty;
                        steps.push(Step { promise, parent, cut, above, cost, counts });
                    }
                }
            }
        }
        steps
    }

    fn take(&self, partial: &Partial, step: &Step) -> Partial {
        let Cut { column, threshold } = self.cuts[step.cut];
        Partial {
            tests: partial.tests.and(self.columns, column, threshold, step.above),
            cost: step.cost,
            good: partial.good.narrowed(&self.good.below[step.cut], step.above),
            bad: partial.bad.narrowed(&self.bad.below[step.cut], step.above),
        }
    }
}

/// The steps that make the next beam.
fn most_promising(mut steps: Vec<Step>) -> impl Iterator<Item = Step> {
    let best_first = |left: &Step, right: &Step| right.promise.total_cmp(&left.promise);
    if steps.len() > SHORTLIST {
        steps.select_nth_unstable_by(SHORTLIST, best_first);
        steps.truncate(SHORTLIST);
    }
    steps.sort_by(best_first);
    // Steps with the same counts nearly always give the same set, reached in another order.
    let mut seen = HashSet::new();
    steps.into_iter().filter(move |step| seen.insert(step.counts)).take(WIDTH)
}
