//! Fits goals against White's real choices, which lets a goal have a measure, and hold positions that he never picks.
//!
//! What he picks depends on the diagram, so the two are found in turns: [review](super::review) the goal, make hazards
//! of the positions that lead him astray, fit the diagram round those, and go round again.

use endlore_solver::{Colour, Field, Set};
use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    chain::{Chain, Link, Yardstick},
    distances::{Distances, sample},
    fit::{Fitter, Task},
    gateways::Gateways,
    hazards::Hazards,
    orders::{self, Orders},
    review::Review,
    terms::{Digit, Terms},
    vocabulary::{OPEN, Sketch, Spot},
};
use crate::{
    Context, Result,
    strategy::{GoalSets, MOST_PRIORITIES},
};

/// The most turns of reviewing and fitting for one goal.
const TURNS: usize = 10;
/// The steps of local search in each turn.
const FITTING_STEPS: usize = 5;
/// The most values that one measure may take.
pub(super) const WIDEST_MEASURE: usize = 5000;
/// The faults that one turn follows up, and the starts that it takes gateways from.
const FAULTS: usize = 48;
const STARTS: usize = 64;
/// The measures that are carried from one search for a last goal to the next.
const PROMISING: usize = 8;
/// A diagram is fitted for one measure in so many of those that are screened.
const TRIES_FOR_A_FIT: usize = 30;
/// The new goal's place in a review, after the chain's goals taken as one.
const NEW_GOAL: usize = 1;

/// Which of the positions beyond the horizon a goal is fitted for.
#[derive(Clone, Copy)]
pub(super) enum Serving {
    All,
    /// Those within a random distance.
    Some,
}

pub(super) struct Tuner<'a> {
    pub context: &'a Context<'a>,
    pub terms: &'a Terms<'a>,
    pub yardstick: Yardstick,
    pub chain: &'a Chain,
    pub distances: &'a Distances<'a>,
    pub starts: &'a [Spot],
}

impl<'a> Tuner<'a> {
    /// The best of so many tries. More and more of them change the best so far; the rest start from a hint or afresh.
    pub fn search(&self, hints: &[Link], tries: usize, random: &mut ChaCha8Rng) -> Result<Option<Link>> {
        let mut best: Option<Chain> = None;
        for attempt in 0..tries {
            let leader = best.as_ref().and_then(|chain| chain.links.last());
            let link = match (leader, hints.choose(random)) {
                _ if attempt == 0 => {
                    Link { digits: self.screen(&[], 3 * tries, random)?.best(1).concat(), ..self.blank(random) }
                }
                (Some(leader), _) if random.random_bool(attempt as f64 / tries as f64) => self.changed(leader, random),
                (_, Some(hint)) if random.random_bool(0.5) => self.changed(hint, random),
                _ => self.changed(&self.blank(random), random),
            };
            let Some(link) = self.fit(&link, Serving::Some, random)? else { continue };
            let longer = self.chain.with(self.context, self.terms, self.yardstick, link)?;
            if best.as_ref().is_none_or(|best| longer.score() <= best.score()) {
                best = Some(longer);
            }
        }
        Ok(best.and_then(|mut chain| chain.links.pop()))
    }

    fn blank(&self, random: &mut ChaCha8Rng) -> Link {
        Link::unmeasured(Sketch::blank(*self.terms.vocabulary.anchors.choose(random).expect("Black has a king")))
    }

    /// Ranks measures with no diagram by their faults. One that has none completes the chain.
    fn screen(&self, promising: &[Vec<Digit>], tries: usize, random: &mut ChaCha8Rng) -> Result<Orders> {
        Orders::search(self.terms, promising, tries, random, |digits| {
            if !self.has_room_for(digits) {
                return Ok(None);
            }
            let review = self.review(&self.terms.safe, self.terms.values(digits).as_ref())?;
            Ok(Some(self.context.space().count(&review.faults)))
        })
    }

    /// The chain with the goal that comes nearest to completing it, by a measure that serves all that is left. The tries
    /// start from the `promising` measures, and leave the best there.
    pub fn complete(
        &self,
        promising: &mut Vec<Vec<Digit>>,
        tries: usize,
        random: &mut ChaCha8Rng,
    ) -> Result<Option<Chain>> {
        *promising = self.screen(promising, tries, random)?.best(PROMISING);
        let mut best: Option<Chain> = None;
        for digits in promising.iter().cycle().take(tries / TRIES_FOR_A_FIT) {
            let link = Link { digits: digits.clone(), ..self.blank(random) };
            let Some(link) = self.fit(&link, Serving::All, random)? else { continue };
            let longer = self.chain.with(self.context, self.terms, self.yardstick, link)?;
            if longer.is_complete() {
                return Ok(Some(longer));
            }
            if longer.score() < best.as_ref().unwrap_or(self.chain).score() {
                best = Some(longer);
            }
        }
        Ok(best)
    }

    /// A goal with some of its bounds dropped or widened, and perhaps another measure.
    fn changed(&self, link: &Link, random: &mut ChaCha8Rng) -> Link {
        let mut link = link.clone();
        let loosened = *[0.2, 0.4, 0.7].choose(random).expect("not empty");
        for axis in link.sketch.bounded() {
            if random.random_bool(loosened) {
                let wider = link.sketch.limits[axis] + 1;
                let is_kept = wider < self.terms.vocabulary.axes[axis].top && random.random_bool(0.3);
                link.sketch.limits[axis] = if is_kept { wider } else { OPEN };
            }
        }
        if link.sketch.len() == 0 || random.random_bool(0.6) {
            let features = *[0, 1, 1, 2, 2, MOST_PRIORITIES].choose(random).expect("not empty");
            orders::change(self.terms, &mut link.digits, features, random);
        }
        link
    }

    /// Whether a goal's measure fits in the ranks that the chain leaves, with some to spare for later goals.
    fn has_room_for(&self, digits: &[Digit]) -> bool {
        let ranks = (1 << 16) / self.yardstick.horizon.next_power_of_two() as usize;
        let taken: usize = self.chain.links.iter().map(|link| self.terms.span(&link.digits)).sum();
        digits.is_empty() || self.terms.span(digits) <= ranks.saturating_sub(taken + 256).min(WIDEST_MEASURE)
    }

    /// A goal with the same measure, and a diagram that passes review.
    pub fn fit(&self, link: &Link, serving: Serving, random: &mut ChaCha8Rng) -> Result<Option<Link>> {
        if !self.has_room_for(&link.digits) {
            return Ok(None);
        }
        let vocabulary = &self.terms.vocabulary;
        let space = self.context.space();
        let values = self.terms.values(&link.digits);
        let furthest = self.distances.counts.furthest();
        let depth = match serving {
            Serving::All => furthest,
            Serving::Some => random.random_range(self.yardstick.horizon + 1..=furthest + 2),
        };
        let is_near = |start: &&Spot| u32::from(self.distances.of(Colour::White, **start)) <= depth;
        let starts: Vec<Spot> = self.starts.iter().filter(is_near).take(STARTS).copied().collect();
        let best_play = if random.random_bool(0.6) { self.best_play(link, &starts, random) } else { Vec::new() };

        let mut link = link.clone();
        let mut avoided = Set::new(space);
        let mut mistakes = Vec::new();
        for _ in 0..TURNS {
            let review = self.review(&link.positions(self.terms), values.as_ref())?;
            if review.faults.is_empty() {
                return Ok(Some(link));
            }
            for fault in sample(space, &review.faults, FAULTS, random) {
                if let Some(culprit) = self.culprit(&review, fault, random) {
                    culprit.insert_into(space, &mut avoided);
                }
            }
            let mut wanted = best_play.clone();
            for &start in &starts {
                self.follow(&review, start, &mut wanted, random);
            }
            wanted.retain(|spot| !avoided.has(spot.cell, spot.lane));
            let gateways = Gateways::new(vocabulary, wanted.into_iter().map(|spot| vec![spot]));
            let mut hazards = Hazards::new(vocabulary, &avoided, &mistakes, 128, random);
            let mut fitter =
                Fitter { vocabulary, gateways: &gateways, hazards: &mut hazards, random, task: Task::Opening };
            let Some(sketch) = fitter.climb(&link.sketch, FITTING_STEPS) else { break };
            mistakes.extend(hazards.found);
            link.sketch = sketch;
        }
        Ok(None)
    }

    fn review(&self, positions: &Set, measure: Option<&Field<u16>>) -> Result<Review<'a>> {
        let earlier = GoalSets { positions: &self.chain.positions, measure: None, holding: None };
        let new = GoalSets { positions, measure, holding: None };
        Review::new(self.context, self.terms, self.yardstick.horizon, &[earlier, new], NEW_GOAL)
    }

    /// A position from each start's shortest way to the chain: anywhere on it for a goal with a measure, and else where
    /// it comes within the horizon.
    fn best_play(&self, link: &Link, starts: &[Spot], random: &mut ChaCha8Rng) -> Vec<Spot> {
        let horizon = self.yardstick.horizon as u16;
        let mut spots = Vec::new();
        for &start in starts {
            let furthest = if link.digits.is_empty() { horizon } else { self.distances.of(Colour::White, start) - 1 };
            let stop = random.random_range(horizon.div_ceil(2)..=furthest);
            let mut position = start;
            while let Some(after) = self.distances.step(Colour::White, position, 0, random) {
                if self.distances.of(Colour::Black, after) <= stop {
                    spots.push(after);
                    break;
                }
                let Some(reply) = self.distances.step(Colour::Black, after, 0, random) else { break };
                position = reply;
            }
        }
        spots
    }

    /// The position of the new goal that a fault's bad move heads for, against the best defence.
    fn culprit(&self, review: &Review, fault: Spot, random: &mut ChaCha8Rng) -> Option<Spot> {
        let mut moves = review.best_moves(fault);
        moves.retain(|&after| review.is_trap(after));
        let mut after = *moves.choose(random)?;
        while review.ranking.explain(review.rank(after)).further_moves > 0 {
            let mut replies = review.replies(after);
            // A drawing reply is the one to follow, so long as White then needs the new goal.
            let needs_goal = |reply: Spot| {
                review.best_moves(reply).first().is_some_and(|&next| review.rank(next) <= review.ranking.top(NEW_GOAL))
            };
            replies.retain(|&reply| needs_goal(reply));
            let drawing = replies.iter().find(|reply| !self.terms.won.has(reply.cell, reply.lane));
            after = *review.best_moves(*drawing.or(replies.first())?).choose(random)?;
        }
        Some(after)
    }

    /// Plays a few moves on from a position, and notes the positions of the new goal that White settles on.
    fn follow(&self, review: &Review, mut position: Spot, settled: &mut Vec<Spot>, random: &mut ChaCha8Rng) {
        for _ in 0..self.yardstick.horizon + 2 {
            let Some(&after) = review.best_moves(position).choose(random) else { return };
            let prospect = review.ranking.explain(review.rank(after));
            if prospect.goal != Some(NEW_GOAL) || review.is_trap(after) {
                return;
            }
            if prospect.further_moves == 0 {
                settled.push(after);
            }
            let Some(&reply) = review.replies(after).choose(random) else { return };
            position = reply;
        }
    }
}
