//! Play from the table, perfect or fallible.

use endlore_solver::{Metric, Node, Ply};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::tier::{Candidates, Rating, Rule, Tier};
use crate::{Result, moves::Oracle};

/// The place of the guess among the tier's rules.
const GUESS: u16 = 1;

/// The table's best move, except in some positions, fixed by a seed, where any legal move is as likely.
pub(super) struct Shortest<'a> {
    pub oracle: Oracle<'a>,
    pub metric: Metric,
    /// The positions in a hundred in which it does not guess.
    pub skill: u32,
    pub seed: u64,
}

impl Shortest<'_> {
    fn by_table(&self, ply: &Ply) -> Rating {
        let worth = self.oracle.worth(ply);
        Rating { moves: worth.depth().unwrap_or(1).max(1) as u16, ..Rating::of(worth.0.into()) }
    }

    /// Each position has its own random numbers, so that its move depends on nothing else.
    fn random_for(&self, node: Node) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.seed << 44 ^ (node.cell as u64) << 11 ^ node.lane as u64)
    }
}

impl Tier for Shortest<'_> {
    fn rules(&self) -> Vec<Rule> {
        vec![Rule::to_follow(format!("the shortest path by {}", self.metric)), Rule::to_follow("a guess")]
    }

    fn rate(&self, candidates: &Candidates, _: &Oracle) -> Result<Vec<Rating>> {
        let mut ratings: Vec<Rating> = candidates.plies.iter().map(|ply| self.by_table(ply)).collect();
        if self.skill >= 100 {
            return Ok(ratings);
        }
        for (place, &node) in candidates.nodes.iter().enumerate() {
            let mut random = self.random_for(node);
            if random.random_range(0..100) >= self.skill {
                let guess = || Rating { rule: GUESS, ..Rating::of(random.random_range(1..=u32::MAX)) };
                ratings[candidates.span(place)].fill_with(guess);
            }
        }
        Ok(ratings)
    }

    fn table(&self, rating: Rating) -> Option<&Oracle<'_>> {
        (rating.rule != GUESS).then_some(&self.oracle)
    }
}
