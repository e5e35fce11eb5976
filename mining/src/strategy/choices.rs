//! An agent's move in every class of a set, and what follows from those moves.

use endlore_solver::{Colour, Field, Metric, Node, Set, Space, Step};
use rayon::prelude::*;

use super::{Agent, agent::Pick};
use crate::{Error, Result, moves::Oracle};

/// Stands for the place after a move that ends the game well.
pub(super) const ENDED: u32 = u32::MAX;
/// After a move that gives the result away.
pub(super) const THROWN: u32 = u32::MAX - 1;
/// There is no move.
pub(super) const STUCK: u32 = u32::MAX - 2;

/// A move, between places in a field of numbers.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    /// Its tier, and its rule there.
    pub rule: (u16, u16),
}

/// The moves of the canonical diagrams, and of all those with an en passant right, by row.
#[derive(Clone)]
pub(super) struct Choices<'a> {
    space: &'a Space,
    side: Colour,
    pub rows: Vec<Vec<Edge>>,
}

impl<'a> Agent<'a> {
    /// Makes something of each row's picks, for the classes of a set.
    pub(super) fn map_picks<T: Send>(
        &self,
        set: &Set,
        make: impl Fn(&[Node], &[Option<Pick>]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (context, space, side) = (self.context, self.context.space(), self.plan.side);
        self.tiers.iter().try_for_each(|tier| tier.prepare())?;
        let mut classes = set.clone();
        classes.keep(space.canonical());
        let row = |row: usize| {
            if row.is_multiple_of(space.rows().div_ceil(50)) {
                context.report("playing the strategy: choosing every move");
            }
            let nodes: Vec<Node> =
                context.nodes(if row < space.diagram_rows() { &classes } else { set }, row, side).collect();
            let canonical = |&node: &Node| match row < space.diagram_rows() {
                true => Ok(node),
                false => Ok(context.web().node(&context.web().position(node)?).unwrap_or(node)),
            };
            let mut picks = Vec::with_capacity(nodes.len());
            for part in nodes.chunks(256) {
                picks.extend(self.pick(&part.iter().map(canonical).collect::<Result<Vec<_>>>()?)?);
            }
            Ok(make(&nodes, &picks))
        };
        (0..space.rows()).into_par_iter().map(row).collect()
    }

    pub(super) fn choices(&self, set: &Set) -> Result<Choices<'a>> {
        let (context, web) = (self.context, self.context.web());
        context.require_bytes("proving a strategy", 24.0)?;
        if context.space().rows() * context.space().row_len::<u16>() >= STUCK as usize {
            return Err(Error::Input("this kind of strategy is proved on up to 4,000 million stored diagrams".into()));
        }
        let (oracle, stalemated) =
            (Oracle::new(context, Metric::Dtc.into())?, &context.finishes(Colour::White)?.stalemated);
        let edge = |(&node, pick): (&Node, &Option<Pick>)| {
            let to = match pick {
                None if node.turn == Colour::Black && stalemated.has(node.cell, node.lane) => ENDED,
                None => STUCK,
                Some(pick) if !oracle.succeeds(&pick.ply) => THROWN,
                Some(pick) if pick.ply.played.converts() => ENDED,
                Some(pick) => web.index(pick.ply.next) as u32,
            };
            Edge {
                from: web.index(node) as u32,
                to,
                rule: pick.map_or((0, 0), |pick| (pick.tier as u16, pick.rating.rule)),
            }
        };
        let rows = self.map_picks(set, |nodes, picks| nodes.iter().zip(picks).map(edge).collect())?;
        Ok(Choices { space: context.space(), side: self.plan.side, rows })
    }
}

impl Choices<'_> {
    /// Removes the moves that pass a test, and gives the positions that they are made from.
    pub fn take(&mut self, test: impl Fn(&Edge) -> bool + Sync) -> Set {
        let (space, mut taken) = (self.space, Set::new(self.space));
        let (squares, words, row_len) = (space.board().squares(), space.board().words(), space.row_len::<u64>());
        taken.par_chunks_mut(row_len).zip(&mut self.rows).for_each(|(bits, edges)| {
            for edge in edges.extract_if(.., |edge| test(edge)) {
                let (cell, lane) = (edge.from as usize / squares, edge.from as usize % squares);
                bits[cell % space.cells() * words + lane / 64] |= 1 << (lane % 64);
            }
        });
        let (mut all, plain) = (space.symmetrised(&taken), space.diagram_rows() * row_len);
        all[plain..].copy_from_slice(&taken[plain..]);
        all
    }

    /// The length of each won game, working back from their ends.
    pub fn play_out(mut self, losable: &Set) -> Field<u16> {
        let (space, mut lengths) = (self.space, Field::new(self.space));
        let mut unwon = space.legal(self.side).clone();
        for length in 1..u16::MAX {
            let lost = losable.without(&Step::new(space, !self.side).back(&unwon));
            let squares = space.board().squares() as u32;
            let won = self.take(|edge| edge.to == ENDED || leads_into(edge, &lost, squares));
            if won.is_empty() {
                break;
            }
            lengths.paint(&won, |old, won| if won { length } else { old });
            unwon.remove(&won);
        }
        lengths
    }

    /// The positions from which the other side can force one of some moves. `hear` gets them nearest first.
    pub fn forced_to(mut self, test: impl Fn(&Edge) -> bool + Sync, mut hear: impl FnMut(&Set)) -> Set {
        let (mut all, mut fresh) = (Set::new(self.space), self.take(test));
        while !fresh.is_empty() {
            hear(&fresh);
            all.add(&fresh);
            let (exposed, squares) =
                (Step::new(self.space, !self.side).back(&fresh), self.space.board().squares() as u32);
            fresh = self.take(|edge| leads_into(edge, &exposed, squares));
        }
        all
    }
}

fn leads_into(edge: &Edge, set: &Set, squares: u32) -> bool {
    edge.to < STUCK && set.has((edge.to / squares) as usize, (edge.to % squares) as usize)
}
