//! Finds a short game that the defence can make go round for ever.

use endlore_solver::{Colour, Node, Set};
use rayon::prelude::*;

use super::{counterexample::Counterexample, move_graph::MoveGraph};
use crate::{Context, Result, strategy::play::Agent};

/// The longest loop that is looked for, in White's moves.
const LONGEST_LOOP: usize = 8;
/// The most replies that the search for short loops looks at for each length.
const LOOP_BUDGET: usize = 40_000_000;
/// About how many replies to a move stay among the failing positions.
const BRANCHING: usize = 4;
/// The loops of each length that are played out on the board, where a mirror image is not yet a repetition.
const LOOPS_PLAYED: usize = 40;

impl Agent<'_> {
    /// Looks for loops of one length after another, among classes, and plays some of each out.
    pub(super) fn shortest_loop(&self, graph: &MoveGraph, failing: &Set, starts: &Set) -> Result<Counterexample> {
        let games = FailingGames { context: self.context, graph, failing };
        let squares = self.context.space().board().squares();
        let starts: Vec<usize> = starts.members().map(|(cell, lane)| cell * squares + lane).collect();
        let play = |start: usize| self.refute(failing, self.context.web().position(games.node(start, Colour::White))?);
        let mut shortest = play(starts[0])?;
        for length in 1..=LONGEST_LOOP {
            // No position comes again in fewer than two moves by each side.
            if shortest.line.len() <= 2 * length.max(2) {
                break;
            }
            let stride = (starts.len() * BRANCHING.pow(length as u32)).div_ceil(LOOP_BUDGET);
            let sample = starts.par_iter().step_by(stride).copied();
            let looping: Vec<usize> = sample.filter(|&start| games.comes_back(start, length)).collect();
            for &start in looping.iter().step_by(looping.len() / LOOPS_PLAYED + 1) {
                let example = play(start)?;
                if example.line.len() < shortest.line.len() {
                    shortest = example;
                }
            }
        }
        Ok(shortest)
    }
}

/// White's moves and Black's replies among the positions that are not proved. Positions are indices into a field.
struct FailingGames<'a> {
    context: &'a Context<'a>,
    failing: &'a Set,
    graph: &'a MoveGraph<'a>,
}

impl FailingGames<'_> {
    fn node(&self, index: usize, turn: Colour) -> Node {
        let squares = self.context.space().board().squares();
        Node { ending: 0, cell: index / squares, lane: index % squares, turn }
    }

    fn after_move(&self, index: usize) -> Option<usize> {
        let space = self.context.space();
        let web = self.context.web();
        let node = self.node(index, Colour::White);
        if node.cell >= space.diagram_rows() * space.cells() || space.canonical().has(node.cell, node.lane) {
            return self.graph.successor(index);
        }
        self.graph.successor(web.index(web.node(&web.position(node).ok()?)?))
    }

    /// Whether Black can bring the class after White's first move about again, exactly so many moves later.
    fn comes_back(&self, start: usize, moves: usize) -> bool {
        let Some(first) = self.after_move(start) else { return false };
        let web = self.context.web();
        let mut layer = vec![first];
        let mut replies = Vec::new();
        for _ in 0..moves {
            replies.clear();
            for index in layer.drain(..) {
                web.plies(self.node(index, Colour::Black), &mut replies);
            }
            for reply in &replies {
                if !reply.played.converts() && self.failing.has(reply.next.cell, reply.next.lane) {
                    layer.extend(self.after_move(web.index(reply.next)));
                }
            }
            layer.sort_unstable();
            layer.dedup();
        }
        layer.contains(&first)
    }
}
