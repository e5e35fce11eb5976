//! A weighted sum of columns, and the small changes that tuning makes to it.

use std::{cmp::Reverse, collections::BTreeMap};

use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};
use rand_chacha::ChaCha8Rng;

use crate::{
    Formula,
    concept::MAX_GUARD,
    lore::{Goal, Term},
};

/// The guards are the first columns.
pub(super) const GUARDS: usize = MAX_GUARD as usize;
/// Weights are doubled, to make room for a finer one, only while all are below this.
const LARGEST_DOUBLED: i32 = 16;

/// A goal that drives down a sum among safe positions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Measure {
    /// The guard's column.
    pub guard: usize,
    /// By column.
    pub weights: BTreeMap<usize, i32>,
}

impl Measure {
    /// A measure under the strongest guard.
    pub fn new(weights: BTreeMap<usize, i32>) -> Measure {
        Measure { guard: GUARDS - 1, weights }.tidied()
    }

    /// Its goal, given each column's formula. The terms come by descending weight.
    pub fn goal(&self, usages: &[Formula]) -> Goal {
        let term = |(&column, &weight): (&usize, &i32)| Term::new(weight.into(), usages[column].clone());
        let mut terms: Vec<Term> = self.weights.iter().map(term).collect();
        terms.sort_by_key(|term| Reverse(term.weight));
        let measure = (!terms.is_empty()).then(|| Formula::weighted_sum(terms));
        Goal { measure, ..Goal::new(usages[self.guard].clone()) }
    }

    /// The measure with one or two small changes, which may bring in any of some columns.
    pub fn changed(&self, columns: impl Iterator<Item = usize> + Clone, random: &mut ChaCha8Rng) -> Measure {
        let mut changed = self.clone();
        for _ in 0..*[1, 1, 2].choose(random).unwrap_or(&1) {
            changed.change(columns.clone(), random);
        }
        changed.tidied()
    }

    fn change(&mut self, columns: impl Iterator<Item = usize>, random: &mut ChaCha8Rng) {
        let used = self.weights.keys().copied().choose(random);
        let any = columns.choose(random);
        let greatest = self.weights.values().map(|weight| weight.abs()).fold(1, i32::max);
        let step = random.random_range(1..=greatest / 4 + 1) * if random.random() { 1 } else { -1 };
        match (random.random_range(0..20), used, any) {
            (0, ..) => self.guard = random.random_range(0..GUARDS),
            // A half step.
            (1..=2, Some(used), Some(any)) if greatest < LARGEST_DOUBLED => {
                for weight in self.weights.values_mut() {
                    *weight *= 2;
                }
                let column = if random.random() { used } else { any };
                *self.weights.entry(column).or_default() += step.signum();
            }
            // One term fewer.
            (3..=4, Some(used), _) => {
                self.weights.remove(&used);
            }
            // Another column in a term's place.
            (5..=6, Some(used), Some(any)) => {
                let weight = self.weights.remove(&used).unwrap_or(1);
                self.weights.insert(any, weight * step.signum());
            }
            // A step in one weight, which may make a new term.
            (7..=13, Some(column), _) | (_, _, Some(column)) => *self.weights.entry(column).or_default() += step,
            _ => {}
        }
    }

    /// Without zero weights or a common factor.
    fn tidied(mut self) -> Measure {
        self.weights.retain(|_, weight| *weight != 0);
        let least = self.weights.values().map(|weight| weight.abs()).min().unwrap_or(1);
        let divides_all = |factor: &i32| self.weights.values().all(|weight| weight % factor == 0);
        let factor = (1..=least).rev().find(divides_all).unwrap_or(1);
        for weight in self.weights.values_mut() {
            *weight /= factor;
        }
        self
    }
}
