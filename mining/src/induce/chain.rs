//! The goals that covering has found so far, and how far each position is from them.

use std::ops::RangeInclusive;

use endlore_solver::{Colour, Field, Set, Space};
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Workshop;
use crate::{Result, dataset::Conjunction, lore::Goal, rules::pick, strategy::Distances};

/// With no more positions than this beyond the horizon, lines start from those themselves.
const FEW_LEFT: u64 = 50_000;

pub(super) struct Chain {
    pub horizon: u32,
    pub goals: Vec<Goal>,
    /// The positions of all the goals.
    pub positions: Set,
    pub reach: Distances,
    /// For each class with Black to move, the moves that White needs to force a goal; the most there is if he cannot.
    pub distances: Vec<u16>,
    /// The complements of those distances, for every diagram with each side to move.
    nearness: [Field<u16>; 2],
}

impl Chain {
    pub fn new(shop: &Workshop, horizon: u32, goals: Vec<Goal>, positions: Set) -> Result<Chain> {
        let (context, space) = (shop.context, shop.context.space());
        let mut nearness = [Field::new(space), Field::new(space)];
        let reach = Distances::visiting(context, Colour::White, Some(&positions), u32::MAX, |turn, moves, forced| {
            forced.stamp(space, &mut nearness[turn.index()], !(moves as u16));
        })?;
        let mut distances = shop.samples.read(context, &nearness[Colour::Black.index()]);
        distances.iter_mut().for_each(|nearness| *nearness = !*nearness);
        Ok(Chain { horizon, goals, positions, reach, distances, nearness })
    }

    /// The distances beyond the horizon.
    pub fn unproved(&self) -> RangeInclusive<u16> {
        self.horizon as u16 + 1..=u16::MAX
    }

    /// Whether all of some positions are proved, those with an en passant right too, which are no class of their own.
    pub fn proves(&self, space: &Space, positions: &Set) -> bool {
        let within =
            self.nearness[Colour::Black.index()].select(space, |nearness| u32::from(!nearness) <= self.horizon);
        positions.without(&within).is_empty()
    }

    pub fn size_with(&self, shop: &Workshop, extra: Option<&Goal>) -> usize {
        shop.context.scope().size(
            self.goals.iter().chain(extra).flat_map(|goal| [Some(&goal.condition), goal.measure.as_ref()]).flatten(),
        )
    }

    /// Classes that best play passes through on coming within the horizon, or up to `thickness` moves later.
    /// One that many lines pass through is listed many times.
    pub fn gateways(&self, shop: &mut Workshop, thickness: u16, lines: usize) -> Vec<u32> {
        let (horizon, furthest) = (self.horizon as u16, self.reach.furthest() as u16);
        // Half the time only the hardest positions count, since they set the horizon that is needed.
        let nearest = if shop.random.random() { horizon + 1 } else { shop.random.random_range(horizon + 1..=furthest) };
        let (space, samples) = (shop.context.space(), &shop.samples);
        let all = Conjunction::default();
        let starts = pick(&samples.columns, &mut shop.random, &self.distances, &all, nearest..=furthest, lines);
        let place = |&row: &u32| samples.place(space, row as usize).map(|(_, cell, lane)| (Colour::Black, cell, lane));
        let mut starts = Vec::from_iter(starts.iter().filter_map(place));
        // The last positions to be covered are mostly ones that no move of Black's would choose to reach.
        if shop.won - self.reach.within(self.horizon) <= FEW_LEFT {
            let left = self.nearness[Colour::White.index()].select(space, |own| (nearest..=furthest).contains(&!own));
            starts = left.members().map(|(cell, lane)| (Colour::White, cell, lane)).collect();
            starts.shuffle(&mut shop.random);
        }
        let seed = shop.random.random::<u64>();
        let follow = |line: usize| {
            let mut random = ChaCha8Rng::seed_from_u64(seed.wrapping_add(line as u64));
            let (&(mut side, cell, lane), stop) =
                (starts.get(line % starts.len().max(1))?, horizon - random.random_range(0..=thickness));
            let mut place = (cell, lane);
            let mut distance = !self.nearness[side.index()][cell * space.board().squares() + lane];
            while side == Colour::White || distance > stop {
                distance -= u16::from(side == Colour::White);
                (place, side) = (self.step(space, side, place, distance, &mut random)?, !side);
            }
            Some(samples.row(space, &space.position(place.0, place.1, Colour::Black).ok()?)? as u32)
        };
        (0..lines).into_par_iter().with_min_len(256).filter_map(follow).collect()
    }

    /// One of a side's moves to a position at some distance.
    fn step(
        &self,
        space: &Space,
        side: Colour,
        (cell, lane): (usize, usize),
        distance: u16,
        random: &mut ChaCha8Rng,
    ) -> Option<(usize, usize)> {
        let (mut next, nearness) = (space.successors(side, cell, lane), &self.nearness[(!side).index()]);
        next.retain(|&(cell, lane)| nearness[cell * space.board().squares() + lane] == !distance);
        next.choose(random).copied()
    }
}
