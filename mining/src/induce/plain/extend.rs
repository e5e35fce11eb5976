//! Finds goals that could come next in a chain.
//!
//! A goal is useful if many positions can force it, even when few satisfy it. So diagrams are fitted to the gateways of
//! best play, which is quick but rough, and the best are then judged by a whole retrograde pass. Further rounds refit
//! the leader to the lines that it catches and those that slip past it.

use endlore_solver::Set;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    chain::{Chain, Link, Yardstick},
    distances::{Distances, Ground},
    effort::Effort,
    fit::{Fitter, Task},
    hazards::{Hazards, MISTAKES_CARRIED, MISTAKES_KEPT, Mistake},
    lines::{Line, Scout, gateways},
    terms::{Digit, Terms},
    tune::{Serving, Tuner},
    vocabulary::{Sketch, Spot},
};
use crate::{Context, Result};

/// The most that Black concedes along one line, as a share of the horizon.
const MOST_SLACK: f64 = 0.4;
/// What a search for a last goal counts as, in trials.
const COMPLETION_TRIALS: usize = 30;

/// One search for a chain's next goal.
pub(super) struct Extension<'a> {
    context: &'a Context<'a>,
    terms: &'a Terms<'a>,
    yardstick: Yardstick,
    effort: Effort,
    chain: &'a Chain,
    distances: Distances<'a>,
    /// The positions that a new diagram must leave out, and those that it would be useful to hold.
    hazards: Set,
    proved: Set,
    /// Positions beyond the horizon, with White to move.
    starts: Vec<Spot>,
    mistakes: &'a mut Vec<Mistake>,
    random: ChaCha8Rng,
    judged: Vec<Link>,
    /// The longer chains that gain anything, best first.
    found: Vec<Chain>,
    /// The local searches and measures tried.
    pub trials: usize,
}

impl<'a> Extension<'a> {
    /// `mistakes` are the hazards that earlier fits stumbled on, to which this one adds.
    pub fn new(
        context: &'a Context<'a>,
        terms: &'a Terms<'a>,
        yardstick: Yardstick,
        chain: &'a Chain,
        mistakes: &'a mut Vec<Mistake>,
        seed: u64,
    ) -> Result<Self> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let effort = Effort::for_ending(context, terms);
        let distances = Distances::new(context, terms, &chain.positions)?;
        let ground = Ground::new(context, terms, &chain.positions, yardstick.horizon)?;
        let hazards = ground.hazards(context.space(), &terms.safe);
        let mut proved = ground.lost.without(&chain.positions);
        proved.keep(&terms.safe);
        let starts = starts(terms, &distances, yardstick, effort.lines, &mut random);
        mistakes.drain(..mistakes.len().saturating_sub(MISTAKES_KEPT));
        Ok(Extension {
            context,
            terms,
            yardstick,
            effort,
            chain,
            distances,
            hazards,
            proved,
            starts,
            mistakes,
            random,
            judged: Vec::new(),
            found: Vec::new(),
            trials: 0,
        })
    }

    /// Longer chains, best first. `hints` are goals that have served in about this place before.
    pub fn search(&mut self, hints: &[Link]) -> Result<Vec<Chain>> {
        let lines = self.lines(&self.distances, None, self.random.get_word_pos() as u64);
        let mut origins = vec![None; self.effort.batches];
        for (origin, hint) in origins.iter_mut().skip(1).step_by(2).zip(hints) {
            *origin = Some(&hint.sketch);
        }
        let mut links = self.fit(&lines, &origins);
        links.extend(hints.iter().filter(|hint| hint.digits.is_empty()).filter_map(|hint| self.narrowed(&lines, hint)));
        self.judge(links)?;
        while self.found.first().is_some_and(|leader| !leader.is_complete()) && self.refit_leader()? {}
        self.try_measures(hints)?;
        Ok(std::mem::take(&mut self.found))
    }

    /// The chain with a given goal: as it is if it is sound, or else narrowed until it is. None if it gains nothing.
    pub fn adopt(&mut self, link: &Link) -> Result<Option<Chain>> {
        let adopted = if self.needs_review(link) || self.hazards().check(&link.sketch, &mut self.random.clone()) {
            Some(link.clone())
        } else {
            self.narrowed(&self.lines(&self.distances, None, 0), link)
        };
        self.judge(Vec::from_iter(adopted))?;
        Ok(self.found.pop())
    }

    /// The chain with a measure that completes it or comes near to that, if one can be found.
    pub fn complete(&mut self, promising: &mut Vec<Vec<Digit>>) -> Result<Option<Chain>> {
        self.trials += COMPLETION_TRIALS;
        self.tuner().complete(promising, self.effort.last_measures, &mut self.random.clone())
    }

    /// A tuned goal may hold drawn positions, so whatever comes after one must pass review too.
    fn needs_review(&self, link: &Link) -> bool {
        self.effort.measures > 0 || !link.digits.is_empty() || self.chain.has_measure()
    }

    fn hazards(&self) -> Hazards<'_> {
        let random = &mut self.random.clone();
        Hazards::new(&self.terms.vocabulary, &self.hazards, self.mistakes, MISTAKES_CARRIED, random)
    }

    /// A line from each start, by some distances.
    fn lines(&self, guide: &Distances, rival: Option<&Set>, seed: u64) -> Vec<Line> {
        let scout = Scout { guide, proved: &self.proved, rival };
        let most_slack = (f64::from(self.yardstick.horizon) * MOST_SLACK) as u16;
        let line = |(place, &start): (usize, &Spot)| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed.wrapping_add(place as u64));
            scout.line(start, random.random_range(0..=most_slack), random)
        };
        self.starts.par_iter().enumerate().with_min_len(128).map(line).collect()
    }

    /// A goal with whatever bounds make it sound here, and widened where it can be.
    fn narrowed(&self, lines: &[Line], link: &Link) -> Option<Link> {
        let vocabulary = &self.terms.vocabulary;
        let random = &mut self.random.clone();
        let gateways = gateways(vocabulary, &lines[..lines.len().div_ceil(3)], self.yardstick.horizon, random);
        let mut fitter =
            Fitter { vocabulary, gateways: &gateways, hazards: &mut self.hazards(), random, task: Task::Opening };
        fitter.repair(&link.sketch).map(Link::unmeasured)
    }

    /// For each origin, the best of some local searches on a set of gateways of its own. None starts from a blank.
    fn fit(&mut self, lines: &[Line], origins: &[Option<&Sketch>]) -> Vec<Link> {
        let vocabulary = &self.terms.vocabulary;
        let seeds: Vec<u64> = origins.iter().map(|_| self.random.random()).collect();
        let hazards = self.hazards();
        let batch = |(origin, seed): (&Option<&Sketch>, u64)| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let gateways = gateways(vocabulary, lines, self.yardstick.horizon, random);
            let mut hazards = hazards.clone();
            let mut fitter =
                Fitter { vocabulary, gateways: &gateways, hazards: &mut hazards, random, task: Task::Opening };
            let sketches = fitter.best_climbs(*origin, None, self.effort);
            (sketches, hazards.found)
        };
        let batches: Vec<_> = origins.par_iter().zip(seeds).map(batch).collect();
        self.trials += origins.len() * self.effort.climbs;
        let mut links = Vec::new();
        for (sketches, mistakes) in batches {
            links.extend(sketches.into_iter().map(Link::unmeasured));
            self.mistakes.extend(mistakes);
        }
        links
    }

    /// Works out what each new goal gains, and keeps the best few.
    fn judge(&mut self, mut links: Vec<Link>) -> Result<()> {
        links.retain(|link| {
            let is_new = !self.judged.contains(link);
            self.judged.extend(is_new.then(|| link.clone()));
            is_new
        });
        let longer = |link: Link| {
            let sound = if self.needs_review(&link) {
                self.tuner().fit(&link, Serving::Some, &mut self.random.clone())?
            } else {
                Some(link)
            };
            sound.map(|link| self.chain.with(self.context, self.terms, self.yardstick, link)).transpose()
        };
        let chains: Vec<Option<Chain>> = links.into_par_iter().map(longer).collect::<Result<_>>()?;
        let chains = Vec::from_iter(chains.into_iter().flatten());
        self.found.extend(chains.into_iter().filter(|chain| chain.backlog < self.chain.backlog));
        self.found.sort_by(|a, b| a.score().total_cmp(&b.score()));
        self.found.dedup_by_key(|chain| chain.backlog);
        self.found.truncate(3);
        Ok(())
    }

    /// Says whether that gained much.
    fn refit_leader(&mut self) -> Result<bool> {
        let seed = self.random.random();
        let leader = &self.found[0];
        let gain = self.chain.backlog - leader.backlog;
        let sketch = leader.links[leader.links.len() - 1].sketch.clone();
        let guide = Distances::new(self.context, self.terms, &leader.positions)?;
        let lines = self.lines(&guide, Some(&leader.positions.without(&self.chain.positions)), seed);
        drop(guide);
        let links = self.fit(&lines, &vec![Some(&sketch); self.effort.refits]);
        self.judge(links)?;
        Ok(self.chain.backlog - self.found[0].backlog > 1.02 * gain)
    }

    fn tuner(&self) -> Tuner<'_> {
        let Extension { context, terms, yardstick, chain, .. } = *self;
        Tuner { context, terms, yardstick, chain, distances: &self.distances, starts: &self.starts }
    }

    fn try_measures(&mut self, hints: &[Link]) -> Result<()> {
        if self.effort.measures == 0 {
            return Ok(());
        }
        let seeds: [u64; 2] = self.random.random();
        let leaders = self.found.iter().filter_map(|chain| chain.links.last());
        let hints: Vec<Link> = leaders.chain(hints).cloned().collect();
        let tuner = self.tuner();
        let tune = |seed| tuner.search(&hints, self.effort.measures / 2, &mut ChaCha8Rng::seed_from_u64(seed));
        let links: Vec<Option<Link>> = seeds.into_par_iter().map(tune).collect::<Result<_>>()?;
        self.trials += self.effort.measures;
        self.judge(links.into_iter().flatten().collect())
    }
}

/// About so many positions beyond the horizon, each distance sampled by how much it could take off the backlog.
fn starts(
    terms: &Terms,
    distances: &Distances,
    yardstick: Yardstick,
    count: usize,
    random: &mut ChaCha8Rng,
) -> Vec<Spot> {
    let beyond = yardstick.horizon + 1..=distances.counts.furthest();
    let weight = |moves| yardstick.weight(&distances.counts, moves);
    let total: f64 = beyond.clone().map(weight).sum();
    let wanted = beyond.map(|moves| (moves, (count as f64 * weight(moves) / total).ceil() as usize));
    let mut starts = distances.sample_levels(terms.starts.as_ref(), wanted, random);
    starts.shuffle(random);
    starts
}
