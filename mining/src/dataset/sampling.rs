//! Ways to keep a part of a population.

use std::{cmp::Reverse, collections::BTreeMap};

use rand::{SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;

use super::{
    Population,
    scan::{Batch, Scan},
};
use crate::{Context, Result};

impl Population {
    /// Keeps so many classes, chosen uniformly, or all if there are no more.
    pub fn sample(&mut self, classes: usize, seed: u64) {
        let all = self.classes();
        if classes < all {
            let mut chosen = index::sample(&mut ChaCha8Rng::seed_from_u64(seed), all, classes).into_vec();
            chosen.sort_unstable();
            self.keep(chosen.into_iter());
        }
    }

    /// Keeps so many classes, as equal a number from each stratum as their sizes allow. The strata are the results,
    /// for each side to move; or with `by_depth`, their depths too.
    pub fn stratify(&mut self, context: &Context, classes: usize, by_depth: bool, seed: u64) -> Result<()> {
        let strata = Strata::of(context, self, by_depth)?;
        let mut chosen = strata.draw(classes, seed);
        let mut seen = vec![0; strata.sizes.len()];
        let mut kept = Vec::new();
        for (class, &stratum) in strata.by_class.iter().enumerate() {
            let stratum = stratum as usize;
            if chosen[stratum].pop_if(|rank| *rank == seen[stratum]).is_some() {
                kept.push(class);
            }
            seen[stratum] += 1;
        }
        self.keep(kept.into_iter());
        Ok(())
    }

    /// Keeps one of several runs of equal length. They are numbered from 1, and 0 stands for the last.
    pub fn shard(&mut self, shard: usize, shards: usize) {
        let all = self.classes() as u128;
        let start = |place: usize| (all * place as u128 / shards as u128) as usize;
        let place = (shard + shards - 1) % shards;
        self.keep(start(place)..start(place + 1));
    }
}

/// A population's strata, numbered as they first come.
#[derive(Default)]
struct Strata {
    by_class: Vec<u32>,
    sizes: Vec<usize>,
}

impl Strata {
    fn of(context: &Context, population: &Population, by_depth: bool) -> Result<Strata> {
        let mut strata = Strata::default();
        let mut numbers = BTreeMap::new();
        Scan::new(context, population, &[], "sampling").run(Ok, |batch: Batch| {
            for run in batch.values.chunk_by(|left, right| left == right) {
                let depth = if by_depth { run[0].depth() } else { None };
                let stratum = *numbers.entry((batch.turn, run[0].outcome(), depth)).or_insert(strata.sizes.len());
                strata.sizes.resize(numbers.len(), 0);
                strata.sizes[stratum] += run.len();
                strata.by_class.extend(std::iter::repeat_n(stratum as u32, run.len()));
            }
            Ok(())
        })?;
        Ok(strata)
    }

    /// For each stratum, the ranks of its chosen classes, descending. What a small one cannot give falls to the rest.
    fn draw(&self, classes: usize, seed: u64) -> Vec<Vec<usize>> {
        let sizes = &self.sizes;
        let mut smallest_first = Vec::from_iter(0..sizes.len());
        smallest_first.sort_by_key(|&stratum| sizes[stratum]);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut chosen = vec![Vec::new(); sizes.len()];
        let mut left = classes;
        for (done, &stratum) in smallest_first.iter().enumerate() {
            let share = sizes[stratum].min(left / (sizes.len() - done));
            chosen[stratum] = index::sample(&mut random, sizes[stratum], share).into_vec();
            chosen[stratum].sort_unstable_by_key(|&rank| Reverse(rank));
            left -= share;
        }
        chosen
    }
}
