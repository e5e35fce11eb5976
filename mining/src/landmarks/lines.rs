//! A sample of best lines, in which patterns are looked for.

use std::collections::HashMap;

use endlore_solver::{Colour, Node};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{best_play::BestPlay, starts::Starts};

/// With so many lines, a share has a standard error of at most half a percentage point.
const LINES: u64 = 10_000;

/// One line's passing through a position in which Black is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Visit {
    pub line: usize,
    /// The moves that Black has made since the start.
    pub step: usize,
}

/// Lines from starts that are spread evenly over all of them, with a fair choice between equal moves.
pub(super) struct Sample {
    /// Each line's canonical positions in which Black is to move.
    pub lines: Vec<Vec<Node>>,
    /// The lines that reach each canonical position, whoever is to move.
    travellers: HashMap<Node, usize>,
}

impl Sample {
    pub fn new(play: &BestPlay, starts: &Starts) -> Sample {
        let firsts = draw(play, starts).into_par_iter().enumerate();
        let mut lines: Vec<Vec<Node>> = firsts.map(|(seed, first)| follow(play, first, seed as u64)).collect();
        let mut travellers = HashMap::new();
        for line in &mut lines {
            for &node in line.iter() {
                *travellers.entry(node).or_default() += 1;
            }
            line.retain(|node| node.turn == Colour::Black);
        }
        Sample { lines, travellers }
    }

    pub fn node(&self, visit: Visit) -> Node {
        self.lines[visit.line][visit.step]
    }

    /// The number of lines that a move brings to a canonical position.
    pub fn travellers(&self, node: Node) -> usize {
        self.travellers.get(&node).copied().unwrap_or(0)
    }
}

/// Cuts the starts into as many equal runs as there are lines, and takes one at random from each.
fn draw(play: &BestPlay, starts: &Starts) -> Vec<Node> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let from_run = |run| (run * starts.positions + random.random_range(0..starts.positions)) / LINES;
    let drawn: Vec<u64> = (0..LINES).map(from_run).collect();
    let mut firsts = Vec::new();
    let mut passed = 0;
    for (node, weight) in starts.weighted(play.context.space()) {
        passed += weight;
        while drawn.get(firsts.len()).is_some_and(|&number| number < passed) {
            firsts.push(node);
        }
    }
    firsts
}

fn follow(play: &BestPlay, first: Node, seed: u64) -> Vec<Node> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut line = Vec::new();
    let mut node = first;
    while let Some(next) = play.plies(node).choose(&mut random).and_then(|ply| play.next(ply)) {
        node = play.canonical(next);
        line.push(node);
    }
    line
}
