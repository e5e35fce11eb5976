//! Fits diagrams for a defender: positions with White to move, all drawn, that the stranded ones can lead to.

use endlore_solver::{Colour, Set};
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::tighten::tighten;
use crate::induce::plain::{
    distances::sample,
    effort::Effort,
    fit::{Fitter, Task},
    gateways::{Gateway, Gateways},
    hazards::{Hazards, MISTAKES_CARRIED, MISTAKES_KEPT, Mistake},
    terms::Terms,
    vocabulary::{Sketch, Spot},
};

/// The most of Black's drawing moves in one position that a diagram is offered.
const MOVES_OFFERED: usize = 4;

pub(super) struct Refuges<'a> {
    pub terms: &'a Terms<'a>,
    pub effort: Effort,
    pub horizon: u32,
    /// The bounds that every diagram must keep to, if any.
    pub frame: Option<&'a Sketch>,
    /// The hazards that earlier fits stumbled on, to which these add.
    pub mistakes: &'a mut Vec<Mistake>,
    pub random: &'a mut ChaCha8Rng,
}

/// The positions with Black to move that a new diagram is for, among all that the other goals do not serve.
#[derive(Clone, Copy)]
pub(super) struct Needs<'a> {
    pub stranded: &'a Set,
    pub unserved: &'a Set,
}

impl Refuges<'_> {
    /// For each origin, the best of some local searches on lines of its own. None starts from a blank.
    pub fn fit(&mut self, needs: Needs, origins: &[Option<&Sketch>]) -> Vec<Sketch> {
        let vocabulary = &self.terms.vocabulary;
        let lost = self.terms.safe.without(&self.terms.lost);
        self.mistakes.drain(..self.mistakes.len().saturating_sub(MISTAKES_KEPT));
        let hazards = Hazards::new(vocabulary, &lost, self.mistakes, MISTAKES_CARRIED, self.random);
        let starts = sample(vocabulary.space, needs.stranded, self.effort.lines / 2, self.random);
        let seeds: Vec<u64> = origins.iter().map(|_| self.random.random()).collect();
        let Refuges { terms, effort, horizon, frame, .. } = *self;
        let framed = frame.map(|frame| vocabulary.select(frame, &terms.lost));
        let scout = Scout { terms, unserved: needs.unserved, wanted: framed.as_ref().unwrap_or(&terms.lost) };
        let batch = |(origin, seed): (&Option<&Sketch>, u64)| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let longest = random.random_range(0..horizon);
            let line = |&start: &Spot| scout.gateway(start, random.random_range(0..=longest), horizon, random);
            let gateways = Gateways::new(vocabulary, Vec::from_iter(starts.iter().map(line)));
            let task = if origin.is_some() && random.random_bool(0.5) { Task::Mending } else { Task::Opening };
            let mut hazards = hazards.clone();
            let mut fitter = Fitter { vocabulary, gateways: &gateways, hazards: &mut hazards, random, task };
            let mut sketches = fitter.best_climbs(*origin, frame, effort);
            if terms.starts.is_some() {
                sketches = sketches.into_iter().map(|sketch| tighten(terms, sketch, &gateways, random)).collect();
            }
            (sketches, hazards.found)
        };
        let batches: Vec<_> = origins.par_iter().zip(seeds).map(batch).collect();
        let mut fitted = Vec::new();
        for (sketches, mistakes) in batches {
            fitted.extend(sketches);
            self.mistakes.extend(mistakes);
        }
        fitted
    }
}

/// Plays lines from stranded positions. Black leaves White the fewest moves that keep him unserved, and White makes one.
struct Scout<'a> {
    terms: &'a Terms<'a>,
    unserved: &'a Set,
    /// The draws that a new diagram may hold.
    wanted: &'a Set,
}

impl Scout<'_> {
    /// Some of the wanted draws that Black can move to, at his first chance after so many moves within a horizon.
    fn gateway(&self, mut position: Spot, moves: u32, horizon: u32, random: &mut ChaCha8Rng) -> Gateway {
        let mut gateway = Vec::new();
        for played in 0..horizon {
            let mut draws = position.successors(self.terms.vocabulary.space, Colour::Black);
            draws.retain(|after| after.is_in(&self.terms.lost));
            draws.shuffle(random);
            let wanted =
                Vec::from_iter(draws.iter().copied().filter(|after| after.is_in(self.wanted)).take(MOVES_OFFERED));
            if !wanted.is_empty() {
                gateway = wanted;
            }
            if played >= moves && !gateway.is_empty() {
                break;
            }
            let attacks = draws.iter().map(|&after| self.attacks(after)).min_by_key(Vec::len).unwrap_or_default();
            let Some(&next) = attacks.choose(random) else { break };
            position = next;
        }
        gateway
    }

    fn attacks(&self, position: Spot) -> Vec<Spot> {
        let mut attacks = position.successors(self.terms.vocabulary.space, Colour::White);
        attacks.retain(|attack| attack.is_in(self.unserved));
        attacks
    }
}
