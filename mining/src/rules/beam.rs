//! Finds a conjunction that admits many of some rows and none of some others, by beam search on bit sets.

use std::collections::HashSet;

use endlore_solver::vector::vectorised;

use crate::dataset::{Column, Conjunction};

const WIDTH: usize = 12;
const MOST_TESTS: usize = 8;

/// Some rows, with a bit set for each threshold of each column: those at or below it.
#[derive(Clone)]
pub(crate) struct Examples {
    pub rows: Vec<u32>,
    below: Vec<Vec<u64>>,
}

/// Every test's column and threshold. A column that costs nothing is not in use.
fn tests(columns: &[Column], costs: &[usize]) -> impl Iterator<Item = (usize, u8)> {
    columns
        .iter()
        .enumerate()
        .filter(|&(index, _)| costs[index] > 0)
        .flat_map(|(index, column)| (1..column.ranges.len()).map(move |bin| (index, (bin - 1) as u8)))
}

impl Examples {
    pub fn new(columns: &[Column], costs: &[usize], rows: &[u32]) -> Examples {
        let mut examples = Examples { rows: vec![], below: tests(columns, costs).map(|_| vec![]).collect() };
        examples.extend(columns, costs, rows);
        examples
    }

    pub fn extend(&mut self, columns: &[Column], costs: &[usize], rows: &[u32]) {
        let start = self.rows.len();
        self.rows.extend(rows);
        self.below.iter_mut().for_each(|bits| bits.resize(self.rows.len().div_ceil(64), 0));
        let mut rest = &mut self.below[..];
        for (column, _) in columns.iter().zip(costs).filter(|(_, cost)| **cost > 0) {
            let own;
            (own, rest) = rest.split_at_mut(column.ranges.len().saturating_sub(1));
            for (place, &row) in (start..).zip(rows) {
                own.get_mut(usize::from(column.bins[row as usize]))
                    .into_iter()
                    .for_each(|bits| bits[place / 64] |= 1 << (place % 64));
            }
            for bin in 1..own.len() {
                let (lower, upper) = own.split_at_mut(bin);
                upper[0].iter_mut().zip(&lower[bin - 1]).skip(start / 64).for_each(|(bits, lower)| *bits |= lower);
            }
        }
    }

    fn all(&self) -> Admitted {
        let word = |word: usize| (word, u64::MAX >> (64 - (self.rows.len() - 64 * word).min(64)));
        Admitted { words: (0..self.rows.len().div_ceil(64)).map(word).collect(), count: self.rows.len() as u32 }
    }
}

/// The examples that a conjunction admits: the words that have any, each with its place.
struct Admitted {
    words: Vec<(usize, u64)>,
    count: u32,
}

impl Admitted {
    #[inline(always)]
    fn count_in(&self, bits: &[u64]) -> u32 {
        self.words.iter().map(|&(place, word)| (word & bits[place]).count_ones()).sum()
    }

    fn narrowed(&self, bits: &[u64], above: bool) -> Admitted {
        let narrow = |&(place, word): &(usize, u64)| (place, word & if above { !bits[place] } else { bits[place] });
        let words: Vec<_> = self.words.iter().map(narrow).filter(|word| word.1 != 0).collect();
        Admitted { count: words.iter().map(|word| word.1.count_ones()).sum(), words }
    }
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
    let tests: Vec<(usize, u8)> = tests(columns, costs).collect();
    let fines: Vec<[bool; 2]> =
        tests.iter().map(|&(column, threshold)| [false, true].map(|above| fine(column, threshold, above))).collect();
    let mut beam = vec![(Conjunction::default(), 0, good.all(), bad.all())];
    let mut best: Option<(f64, Conjunction)> = bad.rows.is_empty().then(|| (f64::INFINITY, Conjunction::default()));
    let worth = |kept: u32, cost: usize| f64::from(kept) / (cost + 3) as f64;
    for level in 0..MOST_TESTS {
        // With fewer tests left, being rid of the bad rows matters more.
        let (mut options, caution) = (Vec::new(), caution * (1.0 + 0.35 * level as f64));
        vectorised(
            #[inline(always)]
            || {
                for (parent, (conjunction, cost, kept, admitted)) in beam.iter().enumerate() {
                    for (test, &(column, threshold)) in tests.iter().enumerate() {
                        let cost = cost + if conjunction.ranges.contains_key(&column) { 0 } else { costs[column] };
                        let below = (kept.count_in(&good.below[test]), admitted.count_in(&bad.below[test]));
                        for (above, (good, bad)) in
                            [(false, below), (true, (kept.count - below.0, admitted.count - below.1))]
                        {
                            let cost = cost + usize::from(fines[test][usize::from(above)]);
                            if bad == admitted.count || worth(good, cost) <= best.as_ref().map_or(0.0, |best| best.0) {
                                continue;
                            } else if bad == 0 {
                                best = Some((worth(good, cost), conjunction.and(columns, column, threshold, above)));
                            } else {
                                options.push((
                                    worth(good, cost) / f64::from(bad + 1).powf(caution),
                                    parent,
                                    test,
                                    above,
                                    cost,
                                    (good, bad),
                                ));
                            }
                        }
                    }
                }
            },
        );
        let best_first = |one: &(f64, _, _, _, _, _), other: &(f64, _, _, _, _, _)| other.0.total_cmp(&one.0);
        if options.len() > 8 * WIDTH {
            options.select_nth_unstable_by(8 * WIDTH, best_first);
            options.truncate(8 * WIDTH);
        }
        options.sort_by(best_first);
        // Options with the same counts are nearly always the same set, reached in another order.
        let mut seen = HashSet::new();
        let chosen = options.into_iter().filter(|option| seen.insert(option.5)).take(WIDTH);
        beam = chosen
            .map(|(_, parent, test, above, cost, _)| {
                let (conjunction, _, kept, admitted) = &beam[parent];
                let narrower = conjunction.and(columns, tests[test].0, tests[test].1, above);
                (narrower, cost, kept.narrowed(&good.below[test], above), admitted.narrowed(&bad.below[test], above))
            })
            .collect();
    }
    best.map(|best| best.1)
}
