//! Lines of best play from the positions that are not yet proved, and the gateways by which they enter those that are.

use endlore_solver::{Colour, Set};
use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    distances::Distances,
    gateways::{Gateway, Gateways},
    vocabulary::{Spot, Vocabulary},
};

/// How many ways each line is played on from where it is about to enter.
const BRANCHES: usize = 3;
/// How often Black considers a move that is not his best.
const CONCEDING: f64 = 0.3;

/// A line, from where it enters the proved positions.
#[derive(Clone)]
pub(super) struct Line {
    /// For each way of going on, the positions with Black to move that a new goal could hold.
    branches: Vec<Vec<Spot>>,
    /// Whether the goal that is to be replaced catches it.
    is_caught: bool,
}

/// Plays lines towards a goal that is yet to be found.
pub(super) struct Scout<'a> {
    /// The distances that both sides play by.
    pub guide: &'a Distances<'a>,
    /// The positions that the new goal could hold.
    pub proved: &'a Set,
    /// The positions of a goal that the new one is to replace. A line that ends there has just that gateway.
    pub rival: Option<&'a Set>,
}

impl Scout<'_> {
    /// The line from a position with White to move. A goal gains so many moves only if it also catches the defences
    /// that concede fewer, so Black may concede up to `slack` in all.
    pub fn line(&self, start: Spot, mut slack: u16, random: &mut ChaCha8Rng) -> Line {
        let mut position = start;
        while let Some(after) = self.guide.step(Colour::White, position, 0, random)
            && !self.proved.has(after.cell, after.lane)
        {
            let conceding = if random.random_bool(CONCEDING) { slack } else { 0 };
            let Some(reply) = self.guide.step(Colour::Black, after, conceding, random) else { break };
            slack -= self.guide.of(Colour::Black, after) - self.guide.of(Colour::White, reply);
            position = reply;
        }
        let branches: Vec<Vec<Spot>> = (0..BRANCHES).map(|_| self.branch(position, random)).collect();
        let ends_in_rival = |passed: &Vec<Spot>| passed.last().is_some_and(|&last| self.is_rival(last));
        Line { is_caught: branches.iter().any(ends_in_rival), branches }
    }

    fn is_rival(&self, spot: Spot) -> bool {
        self.rival.is_some_and(|rival| rival.has(spot.cell, spot.lane))
    }

    fn branch(&self, mut position: Spot, random: &mut ChaCha8Rng) -> Vec<Spot> {
        let mut passed = Vec::new();
        while let Some(after) = self.guide.step(Colour::White, position, 0, random) {
            if self.guide.of(Colour::Black, after) == 0 {
                return if self.is_rival(after) { vec![after] } else { passed };
            }
            if self.proved.has(after.cell, after.lane) {
                passed.push(after);
            }
            let Some(reply) = self.guide.step(Colour::Black, after, 0, random) else { break };
            position = reply;
        }
        passed
    }
}

/// Gateways for some lines, with a random choice of how many branches count and how far in they may lie.
pub(super) fn gateways(vocabulary: &Vocabulary, lines: &[Line], horizon: u32, random: &mut ChaCha8Rng) -> Gateways {
    let horizon = horizon as usize;
    let thickness = *[0, 1, 1, 2, horizon / 4, horizon / 3, horizon / 2].choose(random).expect("not empty");
    let branches = random.random_range(1..=BRANCHES);
    // What a goal catches already is sure to count, and what else it might catch is not.
    let caught_weight = *[1, 3, 8].choose(random).expect("not empty");
    let mut gateways = Vec::new();
    for line in lines {
        let ways = line.branches.iter().filter(|passed| !passed.is_empty()).take(branches);
        let gateway: Gateway =
            ways.map(|passed| passed[random.random_range(0..=thickness.min(passed.len() - 1))]).collect();
        gateways.extend(std::iter::repeat_n(gateway, if line.is_caught { caught_weight } else { 1 }));
    }
    Gateways::new(vocabulary, gateways)
}
