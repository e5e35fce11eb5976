//! Fits diagrams for a defender: positions with White to move, all drawn, that the stranded ones can lead to.

use endlore_solver::{Colour, Set};
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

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
        let Refuges { terms, effort, horizon, .. } = *self;
        let batch = |(origin, seed): (&Option<&Sketch>, u64)| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let longest = random.random_range(0..horizon);
            let line = |&start: &Spot| gateway(terms, needs.unserved, start, random.random_range(0..=longest), random);
            let gateways = Gateways::new(vocabulary, Vec::from_iter(starts.iter().map(line)));
            let task = if origin.is_some() && random.random_bool(0.5) { Task::Mending } else { Task::Opening };
            let mut hazards = hazards.clone();
            let mut sketches = Vec::new();
            for _ in 0..effort.climbs {
                let blank = Sketch::blank(*vocabulary.anchors.choose(random).expect("Black has a king"));
                let mut fitter = Fitter { vocabulary, gateways: &gateways, hazards: &mut hazards, random, task };
                sketches.extend(fitter.climb(origin.unwrap_or(&blank), effort.steps));
            }
            sketches.sort_by_cached_key(|sketch| std::cmp::Reverse(gateways.caught(sketch)));
            sketches.dedup();
            sketches.truncate(effort.judged);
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

/// Plays so many moves on from a stranded position, and gives some of the draws that Black could then move to. He
/// leaves White the fewest moves that keep him stranded, and White makes one of those.
fn gateway(terms: &Terms, unserved: &Set, start: Spot, moves: u32, random: &mut ChaCha8Rng) -> Gateway {
    let space = terms.vocabulary.space;
    let mut draws = start.successors(space, Colour::Black);
    draws.retain(|after| after.is_in(&terms.lost));
    draws.shuffle(random);
    let attacks = |after: &Spot| {
        let mut attacks = after.successors(space, Colour::White);
        attacks.retain(|attack| attack.is_in(unserved));
        attacks
    };
    if moves > 0
        && let Some(fewest) = draws.iter().map(attacks).min_by_key(Vec::len)
        && let Some(&next) = fewest.choose(random)
    {
        return gateway(terms, unserved, next, moves - 1, random);
    }
    draws.truncate(MOVES_OFFERED);
    draws
}
