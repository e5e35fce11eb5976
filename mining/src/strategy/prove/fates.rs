//! What a proof says of each position, rather than of all together.

use endlore_solver::{Colour, Field, Node, Set, Space};

use super::{
    counterexample::Fault,
    duties::Duties,
    move_graph::{Edge, MoveGraph, STUCK},
    prover::PlayedOut,
};
use crate::{Result, strategy::play::Agent};

/// How a strategy's games from one position turn out.
#[derive(Clone, Copy)]
pub(crate) enum Fate {
    /// A defender's game has no length.
    Proved {
        length: Option<u32>,
    },
    Fails(Fault),
}

/// The fate of every position that a strategy is to be proved from.
pub(crate) struct Fates {
    side: Colour,
    starts: Set,
    lengths: Field<u16>,
    /// The positions from which the other side can force each fault, gravest first. All other failures are loops.
    exposed: Vec<(Fault, Set)>,
}

impl Fates {
    /// There is none for a position that the proof does not count.
    pub fn of(&self, space: &Space, node: Node) -> Option<Fate> {
        if !self.starts.has(node.cell, node.lane) {
            return None;
        }
        let length = self.lengths[node.cell * space.board().squares() + node.lane];
        if length > 0 {
            return Some(Fate::Proved { length: (self.side == Colour::White).then_some(length.into()) });
        }
        let forced = self.exposed.iter().find(|(_, positions)| positions.has(node.cell, node.lane));
        Some(Fate::Fails(forced.map_or(Fault::Loop, |&(fault, _)| fault)))
    }
}

impl Agent<'_> {
    /// Plays every position out against every reply, as a proof does.
    pub(crate) fn fates(&self) -> Result<Fates> {
        let Duties { attainable, starts } = self.duties()?;
        let PlayedOut { lengths, graph } = self.play_out(&attainable)?;
        let failing = attainable.without(&lengths.select(self.context.space(), |length| length > 0));
        let mut exposed = Vec::new();
        if !failing.is_empty() {
            self.context.report("proving the strategy: finding its faults");
            let graph = match graph {
                Some(graph) => graph,
                None => MoveGraph::new(self, &failing)?,
            };
            let throws = |edge: &Edge| edge.fails() && edge.to != STUCK;
            exposed.push((Fault::LostWin, graph.clone().forced_to(throws, |_| {})));
            exposed.push((Fault::NoMove, graph.forced_to(|edge| edge.to == STUCK, |_| {})));
        }
        Ok(Fates { side: self.plan.side, starts, lengths, exposed })
    }
}
