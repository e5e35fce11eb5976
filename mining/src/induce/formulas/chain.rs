//! The goals that covering has found so far, and how far each position is from them.

use std::ops::RangeInclusive;

use endlore_solver::{Colour, Field, Set, Space};
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::SearchState;
use crate::{Result, Scope, dataset::Conjunction, lore::Goal, rules::pick, strategy::Distances};

/// With no more positions than this beyond the horizon, lines start from those themselves.
const FEW_LEFT: u64 = 50_000;

pub(super) struct Chain {
    pub horizon: u32,
    pub goals: Vec<Goal>,
    /// The positions of all the goals.
    pub positions: Set,
    pub distances: Distances,
    /// For each class with Black to move, the moves that White needs to force a goal; the most there is if he cannot.
    pub class_distances: Vec<u16>,
    /// The complements of those distances, for every diagram with each side to move.
    nearness: [Field<u16>; 2],
}

/// A position on a line of best play.
#[derive(Clone, Copy)]
struct Place {
    turn: Colour,
    cell: usize,
    lane: usize,
}

impl Chain {
    pub fn empty(state: &SearchState, horizon: u32) -> Result<Chain> {
        Chain::new(state, horizon, vec![], Set::new(state.context.space()))
    }

    fn new(state: &SearchState, horizon: u32, goals: Vec<Goal>, positions: Set) -> Result<Chain> {
        let context = state.context;
        let space = context.space();
        let mut nearness = [Field::new(space), Field::new(space)];
        let distances =
            Distances::visiting(context, Colour::White, Some(&positions), u32::MAX, |turn, moves, forced| {
                forced.stamp(space, &mut nearness[turn.index()], !(moves as u16));
            })?;
        let class_nearness = state.vocabulary.samples.read(context, &nearness[Colour::Black.index()]);
        let class_distances = class_nearness.into_iter().map(|nearness| !nearness).collect();
        Ok(Chain { horizon, goals, positions, distances, class_distances, nearness })
    }

    /// The chain with one more goal, which ranks last.
    pub fn extended(mut self, state: &SearchState, goal: Goal, mut positions: Set) -> Result<Chain> {
        let horizon = self.horizon;
        let mut goals = std::mem::take(&mut self.goals);
        goals.push(goal);
        positions.add(&self.positions);
        // The old fields are freed before the new ones are made.
        drop(self);
        Chain::new(state, horizon, goals, positions)
    }

    /// The least horizon, from the one sought, at which its goals win everywhere.
    pub fn winning_horizon(&self) -> u32 {
        self.distances.furthest().max(self.horizon)
    }

    pub fn is_complete(&self) -> bool {
        self.winning_horizon() == self.horizon
    }

    /// The positions that its goals win at the horizon sought.
    pub fn covered(&self) -> u64 {
        self.distances.within(self.horizon)
    }

    /// The moves by which the other positions overshoot that horizon, added up.
    pub fn excess(&self) -> u64 {
        self.distances.excess(self.horizon)
    }

    /// The distances beyond the horizon.
    pub fn unproved(&self) -> RangeInclusive<u16> {
        self.horizon as u16 + 1..=u16::MAX
    }

    /// Whether all of some positions are proved, those with an en passant right too, which are no class of their own.
    pub fn proves(&self, space: &Space, positions: &Set) -> bool {
        let nearness = &self.nearness[Colour::Black.index()];
        let proved = nearness.select(space, |nearness| u32::from(!nearness) <= self.horizon);
        positions.without(&proved).is_empty()
    }

    /// The size of its goals, with one more if that is given.
    pub fn size(&self, scope: &Scope, extra: Option<&Goal>) -> usize {
        let goals = self.goals.iter().chain(extra);
        scope.size(goals.flat_map(|goal| std::iter::once(&goal.condition).chain(&goal.measure)))
    }

    /// Classes that best play passes through on coming within the horizon, or up to `thickness` moves later.
    /// One that many lines pass through is listed many times.
    pub fn gateways(&self, state: &mut SearchState, thickness: u16, lines: usize) -> Vec<u32> {
        let starts = self.starts(state, lines);
        let seed = state.random.random::<u64>();
        let space = state.context.space();
        let samples = &state.vocabulary.samples;
        let gateway = |line: usize| {
            let mut random = ChaCha8Rng::seed_from_u64(seed.wrapping_add(line as u64));
            let start = *starts.get(line % starts.len().max(1))?;
            let stop = self.horizon as u16 - random.random_range(0..=thickness);
            let end = self.follow(space, start, stop, &mut random)?;
            Some(samples.row(space, &space.position(end.cell, end.lane, end.turn).ok()?)? as u32)
        };
        (0..lines).into_par_iter().with_min_len(256).filter_map(gateway).collect()
    }

    /// Random positions beyond the horizon, for lines to start from.
    fn starts(&self, state: &mut SearchState, lines: usize) -> Vec<Place> {
        let space = state.context.space();
        let samples = &state.vocabulary.samples;
        let random = &mut state.random;
        let beyond = self.horizon as u16 + 1;
        let furthest = self.distances.furthest() as u16;
        // Half the time only the hardest positions count, since they set the horizon that is needed.
        let nearest = if random.random() { beyond } else { random.random_range(beyond..=furthest) };
        let wanted = nearest..=furthest;
        let rows =
            pick(&samples.columns, random, &self.class_distances, &Conjunction::default(), wanted.clone(), lines);
        if state.won - self.covered() > FEW_LEFT {
            let places = rows.into_iter().filter_map(|row| samples.place(space, row as usize));
            return places.map(|(turn, cell, lane)| Place { turn, cell, lane }).collect();
        }
        // The last positions to be covered are mostly ones that no move of Black's would choose to reach.
        let left = self.nearness[Colour::White.index()].select(space, |nearness| wanted.contains(&!nearness));
        let mut starts: Vec<Place> =
            left.members().map(|(cell, lane)| Place { turn: Colour::White, cell, lane }).collect();
        starts.shuffle(random);
        starts
    }

    /// Follows a random line of best play until Black is to move at some distance or less.
    fn follow(&self, space: &Space, mut place: Place, stop: u16, random: &mut ChaCha8Rng) -> Option<Place> {
        let squares = space.board().squares();
        let mut distance = !self.nearness[place.turn.index()][place.cell * squares + place.lane];
        while place.turn == Colour::White || distance > stop {
            if place.turn == Colour::White {
                distance -= 1;
            }
            let turn = !place.turn;
            let mut best = space.successors(place.turn, place.cell, place.lane);
            best.retain(|&(cell, lane)| self.nearness[turn.index()][cell * squares + lane] == !distance);
            let &(cell, lane) = best.choose(random)?;
            place = Place { turn, cell, lane };
        }
        Some(place)
    }
}
