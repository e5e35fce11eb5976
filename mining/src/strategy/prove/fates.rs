//! What a proof says of each position, rather than of all together.

use endlore_solver::{Field, Node, Set, Space};

use super::{
    counterexample::Fault,
    games::{Failure, Games},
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
    starts: Set,
    proved: Set,
    lengths: Option<Field<u16>>,
    /// The positions from which the other side can force each fault, gravest first. All other failures are loops.
    exposed: Vec<(Fault, Set)>,
}

impl Fates {
    /// There is none for a position that the proof does not count.
    pub fn of(&self, space: &Space, node: Node) -> Option<Fate> {
        if !self.starts.has(node.cell, node.lane) {
            return None;
        }
        if self.proved.has(node.cell, node.lane) {
            let index = node.cell * space.board().squares() + node.lane;
            return Some(Fate::Proved { length: self.lengths.as_ref().map(|lengths| lengths[index].into()) });
        }
        let forced = self.exposed.iter().find(|(_, positions)| positions.has(node.cell, node.lane));
        Some(Fate::Fails(forced.map_or(Fault::Loop, |&(fault, _)| fault)))
    }
}

impl Agent<'_> {
    /// Plays every position out against every reply, as a proof does.
    pub(crate) fn fates(&self) -> Result<Fates> {
        let duties = self.duties()?;
        let games = Games::new(self, &duties)?;
        let outcomes = games.outcomes(self)?;
        let mut exposed = Vec::new();
        if !outcomes.failing.is_empty() {
            self.context.report("proving the strategy: finding its faults");
            exposed.push((Fault::LostWin, games.forced_to(|failure| failure != Failure::Stuck, |_| {})));
            exposed.push((Fault::NoMove, games.forced_to(|failure| failure == Failure::Stuck, |_| {})));
        }
        Ok(Fates { starts: duties.starts, proved: outcomes.proved, lengths: outcomes.lengths, exposed })
    }
}
