//! Exact traffic, found by pouring all the starts down the table.
//!
//! Every best move lowers the depth or hands the move to White, so positions can be taken a level at a time, deepest
//! first. A line may show a pattern more than once, and must count once. So each position holds, for each pattern, the
//! share of lines that reach it and have not yet shown that pattern.

use std::collections::{BTreeMap, HashMap};

use endlore_solver::{BLACK_KING, Node, Piece, Space, Square};
use rayon::prelude::*;

use super::{Pattern, best_play::BestPlay, starts::Starts};

/// The share of all best lines from the starts that show each pattern with Black to move.
pub(super) fn traffic(play: &BestPlay, starts: &Starts, patterns: &[&Pattern]) -> Vec<f64> {
    let space = play.context.space();
    let mut by_depth: BTreeMap<u32, Vec<(Node, u64)>> = BTreeMap::new();
    for (node, weight) in starts.weighted(space) {
        by_depth.entry(play.depth(node)).or_default().push((node, weight));
    }
    let index = PatternIndex::new(space, patterns);
    let whole = vec![1.0; patterns.len()];
    let mut traffic = vec![0.0; patterns.len()];
    let mut white = Level::new(patterns.len());
    for depth in (1..=by_depth.keys().copied().max().unwrap_or(0)).rev() {
        play.context.report(&format!("finding landmarks: traffic at depth {depth}"));
        for (node, weight) in by_depth.remove(&depth).unwrap_or_default() {
            white.add(node, &whole, weight as f64 / starts.positions as f64);
        }
        let mut black = white.after_a_move(play);
        for (place, &node) in black.nodes.iter().enumerate() {
            for pattern in index.shown_in(node) {
                traffic[pattern] += std::mem::take(&mut black.shares[place * patterns.len() + pattern]);
            }
        }
        white = black.after_a_move(play);
    }
    // Rounding errors must not take a share past the whole.
    traffic.into_iter().map(|share| share.min(1.0)).collect()
}

/// The positions of one depth and side to move that some line reaches.
struct Level {
    nodes: Vec<Node>,
    places: HashMap<Node, usize>,
    /// For each node in turn, a share for each pattern.
    shares: Vec<f64>,
    patterns: usize,
}

impl Level {
    fn new(patterns: usize) -> Level {
        Level { nodes: Vec::new(), places: HashMap::new(), shares: Vec::new(), patterns }
    }

    fn add(&mut self, node: Node, shares: &[f64], part: f64) {
        let place = *self.places.entry(node).or_insert(self.nodes.len());
        if place == self.nodes.len() {
            self.nodes.push(node);
            self.shares.resize(self.nodes.len() * self.patterns, 0.0);
        }
        for (sum, share) in self.shares[place * self.patterns..].iter_mut().zip(shares) {
            *sum += share * part;
        }
    }

    /// Only the moves are found in parallel. The sums are made in order, so they are the same on any number of threads.
    fn after_a_move(&self, play: &BestPlay) -> Level {
        let successors = |&node: &Node| play.plies(node).iter().map(|ply| play.next(ply)).collect();
        let successors: Vec<Vec<Option<Node>>> = self.nodes.par_iter().map(successors).collect();
        let mut next = Level::new(self.patterns);
        for (place, successors) in successors.iter().enumerate() {
            let shares = &self.shares[place * self.patterns..][..self.patterns];
            for &node in successors.iter().flatten() {
                next.add(node, shares, 1.0 / successors.len() as f64);
            }
        }
        next
    }
}

/// The patterns' images, filed by the square of Black's king, who is in every pattern.
struct PatternIndex<'a> {
    space: &'a Space,
    by_king: Vec<Vec<Image<'a>>>,
}

#[derive(Clone)]
struct Image<'a> {
    pattern: usize,
    men: &'a [(Piece, Square)],
}

impl<'a> PatternIndex<'a> {
    fn new(space: &'a Space, patterns: &[&'a Pattern]) -> Self {
        let king = space.ending().men()[BLACK_KING];
        let mut by_king = vec![Vec::new(); space.board().squares()];
        for (number, pattern) in patterns.iter().enumerate() {
            for men in pattern.images() {
                for &(_, square) in men.iter().filter(|man| man.0 == king) {
                    by_king[square].push(Image { pattern: number, men });
                }
            }
        }
        PatternIndex { space, by_king }
    }

    fn shown_in(&self, node: Node) -> impl Iterator<Item = usize> {
        let squares = self.space.diagram(node.cell, node.lane);
        let pieces = self.space.ending().men();
        let stands = move |&man: &(Piece, Square)| pieces.iter().copied().zip(squares).any(|other| other == man);
        self.by_king[node.lane].iter().filter(move |image| image.men.iter().all(stands)).map(|image| image.pattern)
    }
}
