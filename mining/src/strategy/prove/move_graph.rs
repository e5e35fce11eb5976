//! An agent's move in every class of a set, and what follows from those moves.

use endlore_solver::{Bits, Colour, Field, Node, Set, Space, Step, with_bits};
use rayon::prelude::*;

use super::{games::Failure, reach::Arrivals};
use crate::{
    Error, Result,
    strategy::play::{Agent, Pick, RuleId},
};

/// Stands for the position after a move that ends the game well.
const ENDED: u32 = u32::MAX;
/// Stands for the position after a move that gives the result away.
const THROWN: u32 = u32::MAX - 1;
/// Stands for no move at all. Every real position's index is lower.
const STUCK: u32 = u32::MAX - 2;

/// A move, between indices into a field. There is one for each class, so it is kept small.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    pub rule: RuleId,
}

impl Edge {
    pub fn failure(&self) -> Option<Failure> {
        match self.to {
            STUCK => Some(Failure::Stuck),
            THROWN => Some(Failure::Thrown(self.rule)),
            _ => None,
        }
    }

    pub fn goes_on(&self) -> bool {
        self.to < STUCK
    }

    fn leads_into(&self, set: &Set, squares: u32) -> bool {
        self.goes_on() && set.has((self.to / squares) as usize, (self.to % squares) as usize)
    }
}

/// The moves of the canonical diagrams, and of all those with an en passant right.
#[derive(Clone)]
pub(super) struct MoveGraph<'a> {
    space: &'a Space,
    side: Colour,
    rows: Vec<Vec<Edge>>,
}

impl<'a> MoveGraph<'a> {
    pub fn empty(agent: &Agent<'a>) -> Result<Self> {
        let space = agent.context.space();
        if agent.plan.start.is_none() {
            agent.context.require_bytes("proving a strategy", 24.0)?;
        }
        if space.rows() * space.row_len::<u16>() >= STUCK as usize {
            return Err(Error::Input("this kind of strategy is proved on up to 4,000 million stored diagrams".into()));
        }
        Ok(MoveGraph { space, side: agent.plan.side, rows: vec![Vec::new(); space.rows()] })
    }

    /// Asks for the moves of some more positions. `arrivals` hears where those that lead into `secure` do.
    pub fn add(&mut self, agent: &Agent, positions: &Set, secure: &Set, arrivals: Option<&Arrivals>) -> Result<()> {
        let web = agent.context.web();
        let stalemated = &agent.context.finishes(Colour::White)?.stalemated;
        let destination = |node: Node, pick: &Option<Pick>| match pick.map(|pick| pick.ply) {
            None if node.turn == Colour::Black && stalemated.has(node.cell, node.lane) => ENDED,
            None => STUCK,
            Some(ply) if ply.played.converts() && agent.conversions.succeeds(&ply) => ENDED,
            Some(ply) if ply.played.converts() || !secure.has(ply.next.cell, ply.next.lane) => THROWN,
            Some(ply) => {
                if let Some(arrivals) = arrivals {
                    with_bits!(self.space.board(), N => arrivals.note(ply.next.cell, Bits::<N>::one(ply.next.lane)));
                }
                web.index(ply.next) as u32
            }
        };
        let edge = |(&node, pick): (&Node, &Option<Pick>)| Edge {
            from: web.index(node) as u32,
            to: destination(node, pick),
            rule: pick.as_ref().map(Pick::rule).unwrap_or_default(),
        };
        let rows: Vec<Vec<Edge>> =
            agent.map_picks(positions, |nodes, picks| nodes.iter().zip(picks).map(edge).collect())?;
        for (known, more) in self.rows.iter_mut().zip(rows) {
            known.reserve_exact(more.len());
            known.extend(more);
        }
        Ok(())
    }

    /// Where the move leads from a position that it has, in a graph whose moves were all added at once.
    pub fn successor(&self, index: usize) -> Option<usize> {
        let edges = &self.rows[index / self.space.row_len::<u16>()];
        let edge = edges[edges.binary_search_by_key(&(index as u32), |edge| edge.from).ok()?];
        edge.goes_on().then_some(edge.to as usize)
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.rows.iter().flatten()
    }

    /// The length of each won game, working back from their ends.
    pub fn play_out(mut self, losable: &Set) -> Field<u16> {
        let squares = self.space.board().squares() as u32;
        let mut lengths = Field::new(self.space);
        let mut not_yet_won = self.space.legal(self.side).clone();
        for length in 1..u16::MAX {
            let lost = losable.without(&Step::new(self.space, !self.side).back(&not_yet_won));
            let won = self.take(|edge| edge.to == ENDED || edge.leads_into(&lost, squares));
            if won.is_empty() {
                break;
            }
            lengths.paint(&won, |old, won| if won { length } else { old });
            not_yet_won.remove(&won);
        }
        lengths
    }

    /// The positions from which the other side can force one of some moves. `visit` gets them nearest first.
    pub fn forced_to(mut self, test: impl Fn(&Edge) -> bool + Sync, mut visit: impl FnMut(&Set)) -> Set {
        let squares = self.space.board().squares() as u32;
        let mut forced = Set::new(self.space);
        let mut fresh = self.take(test);
        while !fresh.is_empty() {
            visit(&fresh);
            forced.add(&fresh);
            let exposed = Step::new(self.space, !self.side).back(&fresh);
            fresh = self.take(|edge| edge.leads_into(&exposed, squares));
        }
        forced
    }

    /// Removes the moves that pass a test, and gives the positions that they are made from, in all orientations.
    fn take(&mut self, test: impl Fn(&Edge) -> bool + Sync) -> Set {
        let space = self.space;
        let squares = space.board().squares();
        let words = space.board().words();
        let row_len = space.row_len::<u64>();
        let mut taken = Set::new(space);
        taken.par_chunks_mut(row_len).zip(&mut self.rows).for_each(|(bits, edges)| {
            for edge in edges.extract_if(.., |edge| test(edge)) {
                let cell = edge.from as usize / squares;
                let lane = edge.from as usize % squares;
                bits[cell % space.cells() * words + lane / 64] |= 1 << (lane % 64);
            }
        });
        let mut positions = space.symmetrised(&taken);
        let first_en_passant = space.diagram_rows() * row_len;
        positions[first_en_passant..].copy_from_slice(&taken[first_en_passant..]);
        positions
    }
}
