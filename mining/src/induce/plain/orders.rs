//! Searches among plain measures for one that leads White astray in few positions.
//!
//! Few orders of features work, and those that do have near neighbours that almost do. So the search keeps every order
//! that it has tried, and goes on from one of the best.

use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::terms::{Digit, Terms};
use crate::{Result, lore::Extreme, strategy::MOST_PRIORITIES};

/// The share of its tries that a fresh search spends on random orders.
const EXPLORING: f64 = 0.25;
/// How far down the ranking an order to go on from lies, on average.
const SPREAD: f64 = 5.0;

/// A measure's features, and the positions in which it fails.
struct Tried {
    digits: Vec<Digit>,
    faults: u64,
}

/// Orders of features, ranked by their faults after one chain.
#[derive(Default)]
pub(super) struct Orders {
    tried: Vec<Tried>,
}

impl Orders {
    /// Tries so many orders, the `promising` ones first, and stops at one with no fault. `faults` gives none for an
    /// order that cannot be used.
    pub fn search(
        terms: &Terms,
        promising: &[Vec<Digit>],
        tries: usize,
        random: &mut ChaCha8Rng,
        faults: impl Fn(&[Digit]) -> Result<Option<u64>>,
    ) -> Result<Orders> {
        let mut orders = Orders::default();
        for attempt in 0..tries {
            let is_exploring = promising.is_empty() && (attempt as f64) < EXPLORING * tries as f64;
            let digits = match promising.get(attempt) {
                Some(digits) => digits.clone(),
                None => orders.untried(terms, is_exploring, random),
            };
            let faults = faults(&digits)?.unwrap_or(u64::MAX);
            let place = orders.tried.partition_point(|tried| tried.faults <= faults);
            orders.tried.insert(place, Tried { digits, faults });
            if faults == 0 {
                break;
            }
        }
        Ok(orders)
    }

    /// So many of the best.
    pub fn best(&self, count: usize) -> Vec<Vec<Digit>> {
        self.tried.iter().take(count).map(|tried| tried.digits.clone()).collect()
    }

    /// A random order, or a neighbour of a good one. It has been tried already only if there are very few.
    fn untried(&self, terms: &Terms, is_exploring: bool, random: &mut ChaCha8Rng) -> Vec<Digit> {
        let mut digits = Vec::new();
        for _ in 0..20 {
            let place = (-SPREAD * random.random::<f64>().ln()) as usize;
            digits = self.tried.get(place).filter(|_| !is_exploring).map_or(vec![], |tried| tried.digits.clone());
            if digits.len() > 1 && random.random_bool(0.15) {
                let first = random.random_range(1..digits.len());
                digits.swap(first - 1, first);
            } else {
                change(terms, &mut digits, MOST_PRIORITIES, random);
            }
            if self.tried.iter().all(|tried| tried.digits != digits) {
                break;
            }
        }
        digits
    }
}

/// Drops a feature, and adds others up to so many. Most are sought at the end that goes with shorter wins.
pub(super) fn change(terms: &Terms, digits: &mut Vec<Digit>, features: usize, random: &mut ChaCha8Rng) {
    if !digits.is_empty() {
        digits.remove(random.random_range(0..digits.len()));
    }
    for _ in digits.len()..features.min(terms.counts.len()) {
        let count = random.random_range(0..terms.counts.len());
        let usual = terms.counts[count].better;
        let extreme = if random.random_bool(0.7) { usual } else { *Extreme::BOTH.choose(random).expect("two") };
        if digits.iter().all(|digit| digit.count != count) {
            digits.insert(random.random_range(0..=digits.len()), Digit { count, extreme });
        }
    }
}
