//! The lines that one goal must catch, if a draft's failing positions are to be mended.

use endlore_solver::{Colour, Set};
use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::draft::Draft;
use crate::induce::plain::{distances::Distances, gateways::Gateway, vocabulary::Spot};

/// How often a dead end is mended by a way on from it, rather than by something better to head for.
const LEADING_ON: f64 = 0.7;

/// White, to move, must be able to force more than some rank.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub start: Spot,
    pub floor: u16,
}

impl Need {
    /// One way of mending a draft's failing position.
    pub fn of(draft: &Draft, defect: Spot, random: &mut ChaCha8Rng) -> Need {
        let review = &draft.review;
        let best = review.best(defect);
        if best == 0 {
            return Need { start: defect, floor: 0 };
        }
        let floor = best | review.ranking.low_bits();
        let mut traps = review.best_moves(defect);
        traps.retain(|&after| review.is_trap(after) && review.onward(after) <= floor);
        let mut replies = traps.choose(random).filter(|_| best == floor).map_or(vec![], |&trap| review.replies(trap));
        replies.retain(|&reply| review.best(reply) <= floor && review.is_won(reply));
        let start = replies.choose(random).filter(|_| random.random_bool(LEADING_ON));
        Need { start: *start.unwrap_or(&defect), floor }
    }
}

/// How White chooses his moves along a line.
#[derive(Clone, Copy)]
pub(super) enum Course {
    /// As the guiding draft plays.
    Guided,
    /// To wherever the guiding draft can force most after the reply.
    Onward,
    /// By the shortest way to the end, give or take a move.
    Shortest,
}

/// Plays lines on behalf of one goal.
pub(super) struct Tracer<'a> {
    pub horizon: u32,
    /// The draft whose failures are to be mended. Black plays the replies that it has no answer to.
    pub failing: &'a Draft<'a>,
    /// The best draft so far.
    pub guide: &'a Draft<'a>,
    pub to_the_end: &'a Distances<'a>,
    /// The positions that the goal could hold.
    pub proved: &'a Set,
}

impl Tracer<'_> {
    /// The positions that White could move to along one line. If the goal holds any of them, the line is caught.
    pub fn gateway(&self, need: Need, course: Course, random: &mut ChaCha8Rng) -> Gateway {
        let review = &self.failing.review;
        let mut gateway = Vec::new();
        let mut position = need.start;
        for moves_left in (0..self.horizon).rev() {
            gateway.extend(review.successors(Colour::White, position).filter(|to| self.proved.has(to.cell, to.lane)));
            let Some(after) = self.choose(position, course, random).filter(|_| moves_left > 0) else { break };
            let mut replies = review.replies(after);
            replies.retain(|&reply| {
                let best = review.best(reply);
                best <= need.floor || review.ranking.explain(best).further_moves >= moves_left
            });
            match replies.choose(random) {
                Some(&reply) => position = reply,
                None => break,
            }
        }
        gateway
    }

    /// The positions of a goal with a measure that the guide settles on, over some moves from one that it has reached.
    pub fn sequel(&self, mut position: Spot, place: usize, moves: u32, random: &mut ChaCha8Rng) -> Vec<Spot> {
        let review = &self.guide.review;
        let mut settled = Vec::new();
        for _ in 0..moves {
            let Some(&after) = review.best_moves(position).choose(random) else { break };
            let prospect = review.ranking.explain(review.rank(after));
            if prospect.goal != Some(place) || review.is_trap(after) {
                break;
            }
            if prospect.further_moves == 0 && self.proved.has(after.cell, after.lane) {
                settled.push(after);
            }
            let Some(&reply) = review.replies(after).choose(random) else { break };
            position = reply;
        }
        settled
    }

    fn choose(&self, position: Spot, course: Course, random: &mut ChaCha8Rng) -> Option<Spot> {
        let review = &self.guide.review;
        let mut moves = match course {
            Course::Guided => review.best_moves(position),
            Course::Onward => review.successors(Colour::White, position).collect(),
            Course::Shortest => Vec::new(),
        };
        moves.retain(|&after| review.is_lost(after));
        if let Course::Onward = course {
            let most = moves.iter().map(|&after| review.onward(after)).max();
            moves.retain(|&after| Some(review.onward(after)) == most.filter(|&rank| rank > 0));
        }
        let slack = u16::from(random.random_bool(0.25));
        moves.choose(random).copied().or_else(|| self.to_the_end.step(Colour::White, position, slack, random))
    }
}
