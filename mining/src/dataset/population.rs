//! Which symmetry classes a dataset has.

use std::collections::BTreeMap;

use endlore_solver::{Bits, Colour, Node, Position, Set};
use rand::{SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;

use super::scan::{Batch, scan};
use crate::{Context, Formula, Result};

/// Some of an ending's positions, one for each symmetry class, in the order of their rows in a dataset.
pub struct Population {
    /// Each side to move that it has, with its canonical positions.
    pub(super) sides: Vec<(Colour, Set)>,
}

pub(super) fn count(bits: &[u64]) -> usize {
    bits.iter().map(|word| word.count_ones() as usize).sum()
}

impl Population {
    /// The classes with one side to move, or either, in which a condition holds.
    pub fn new(context: &Context, turn: Option<Colour>, condition: Option<&Formula>) -> Result<Population> {
        let side = |turn| {
            let mut set = match condition {
                Some(condition) => context.select(turn, condition)?,
                None => context.space().legal(turn).clone(),
            };
            set.keep(context.space().canonical());
            Ok((turn, set))
        };
        let turns = Colour::BOTH.into_iter().filter(|&side| turn.is_none_or(|turn| turn == side));
        Ok(Population { sides: turns.map(side).collect::<Result<_>>()? })
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.sides.iter().map(|(_, set)| count(set)).sum()
    }

    /// The number of positions that they stand for.
    pub fn positions(&self, context: &Context) -> u64 {
        self.sides.iter().map(|(_, set)| context.space().count(&context.space().symmetrised(set))).sum()
    }

    /// The canonical positions of one of its sides.
    pub(crate) fn set(&self, side: usize) -> &Set {
        &self.sides[side].1
    }

    /// The classes' canonical nodes.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.sides
            .iter()
            .flat_map(|&(turn, ref set)| set.members().map(move |(cell, lane)| Node { ending: 0, cell, lane, turn }))
    }

    /// The classes' canonical positions.
    pub fn iter(&self, context: &Context) -> impl Iterator<Item = Result<Position>> {
        let space = context.space();
        self.sides
            .iter()
            .flat_map(move |(turn, set)| set.members().map(move |(cell, lane)| Ok(space.position(cell, lane, *turn)?)))
    }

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
        let (mut strata, mut numbers) = (Vec::<u32>::new(), BTreeMap::new());
        scan(context, self, &[], ("sampling", 1), Ok, |batch: Batch| {
            for run in batch.values.chunk_by(|one, other| one == other) {
                let (key, next) =
                    ((batch.turn, run[0].outcome(), run[0].depth().filter(|_| by_depth)), numbers.len() as u32);
                strata.extend(std::iter::repeat_n(*numbers.entry(key).or_insert(next), run.len()));
            }
            Ok(())
        })?;
        let mut sizes = vec![0; numbers.len()];
        strata.iter().for_each(|&stratum| sizes[stratum as usize] += 1);
        let (mut smallest_first, mut random) = (Vec::from_iter(0..sizes.len()), ChaCha8Rng::seed_from_u64(seed));
        smallest_first.sort_by_key(|&stratum| sizes[stratum]);
        let (mut chosen, mut left) = (vec![Vec::new(); sizes.len()], classes);
        for (done, &stratum) in smallest_first.iter().enumerate() {
            let share = sizes[stratum].min(left / (sizes.len() - done));
            (chosen[stratum], left) = (index::sample(&mut random, sizes[stratum], share).into_vec(), left - share);
            chosen[stratum].sort_unstable_by_key(|&nth| std::cmp::Reverse(nth));
        }
        let mut seen = vec![0; sizes.len()];
        self.keep((0..strata.len()).filter(|&class| {
            let stratum = strata[class] as usize;
            seen[stratum] += 1;
            chosen[stratum].pop_if(|nth| *nth + 1 == seen[stratum]).is_some()
        }));
        Ok(())
    }

    /// Keeps one of several runs of equal length. They are numbered from 1, and 0 stands for the last.
    pub fn shard(&mut self, shard: usize, shards: usize) {
        let (all, place) = (self.classes() as u128, ((shard + shards - 1) % shards) as u128);
        let start = |place: u128| (all * place / shards as u128) as usize;
        self.keep(start(place)..start(place + 1));
    }

    /// Keeps the classes with some ascending numbers.
    fn keep(&mut self, numbers: impl Iterator<Item = usize>) {
        let (mut numbers, mut first) = (numbers.peekable(), 0);
        for word in self.sides.iter_mut().flat_map(|(_, set)| set.iter_mut()) {
            let (end, mut kept) = (first + word.count_ones() as usize, 0);
            if numbers.peek().is_some_and(|&next| next < end) {
                for (number, bit) in (first..).zip(Bits([*word]).squares()) {
                    kept |= u64::from(numbers.next_if_eq(&number).is_some()) << bit;
                }
            }
            (*word, first) = (kept, end);
        }
    }
}
