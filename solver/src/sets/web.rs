//! Stored positions one at a time, with their legal moves, across an ending and all that it converts to.

use std::sync::Arc;

use super::{Placement, Space};
use crate::{
    BLACK_KING, Bits, Colour, Move, Position, Result, Square,
    solve::conversions::{Change, changes},
    with_bits,
};

/// A stored position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// Its space's place in the [`Web`]. The first is the web's own ending.
    pub ending: usize,
    /// Its cell.
    pub cell: usize,
    /// Its lane.
    pub lane: Square,
    /// The side to move.
    pub turn: Colour,
}

/// A legal move, in the orientation that its position is stored in.
#[derive(Clone, Copy, Debug)]
pub struct Ply {
    /// The move.
    pub played: Move,
    /// The slot of the man that moves.
    pub slot: usize,
    /// Where it leads.
    pub next: Node,
}

/// An ending's space and those of the endings that follow from it, joined by their moves.
pub struct Web {
    spaces: Vec<Arc<Space>>,
    /// For each space and side, its ways of converting, each with the space that it leads to.
    links: Vec<[Vec<(Change, usize)>; 2]>,
}

impl Web {
    /// The web that starts from a space. The others have the layout of their tables.
    pub fn new(space: Arc<Space>) -> Web {
        let (mut spaces, mut links) = (vec![space], Vec::new());
        while let Some(ending) = spaces.get(links.len()).map(|space| space.ending().clone()) {
            let mut link = |change: Change| {
                let known = spaces.iter().position(|space| *space.ending() == change.ending);
                let place = known.unwrap_or(spaces.len());
                spaces.extend(known.is_none().then(|| Arc::new(Space::new(&change.ending))));
                (change, place)
            };
            links.push(Colour::BOTH.map(|side| changes(&ending, side).into_iter().map(&mut link).collect()));
        }
        Web { spaces, links }
    }

    /// The spaces, its own first.
    pub fn spaces(&self) -> &[Arc<Space>] {
        &self.spaces
    }

    /// The spaces that a side's conversions lead to from its own.
    pub fn conversions(&self, side: Colour) -> impl Iterator<Item = usize> {
        self.links[0][side.index()].iter().map(|link| link.1)
    }

    /// The node of a position of its own ending, in the canonical orientation.
    pub fn node(&self, position: &Position) -> Option<Node> {
        let (cell, lane) = self.spaces[0].place(position)?;
        Some(Node { ending: 0, cell, lane, turn: position.turn() })
    }

    /// A node's position.
    pub fn position(&self, node: Node) -> Result<Position> {
        self.spaces[node.ending].position(node.cell, node.lane, node.turn)
    }

    /// A node's place in a field of numbers over its space.
    #[inline(always)]
    pub fn index(&self, node: Node) -> usize {
        node.cell * self.spaces[0].board().squares() + node.lane
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self, node: Node) -> bool {
        let space = &self.spaces[node.ending];
        let cell = space.plain_row(node.cell / space.cells()) * space.cells() + node.cell % space.cells();
        !space.legal(!node.turn).has(cell, node.lane)
    }

    /// Appends a legal position's moves, in ascending order.
    pub fn plies(&self, node: Node, plies: &mut Vec<Ply>) {
        let start = plies.len();
        with_bits!(self.spaces[0].board(), N => self.generate::<N>(node, plies));
        plies[start..].sort_unstable_by_key(|ply| (ply.played.from << 16 | ply.played.to, ply.played.promotion));
    }

    fn generate<const N: usize>(&self, node: Node, plies: &mut Vec<Ply>) {
        let (space, Node { ending, cell, lane, turn }) = (&*self.spaces[node.ending], node);
        let (diagram, men, start) = (space.diagram(cell, lane), space.ending().men(), plies.len());
        let (occupied, legal): (Bits<N>, _) = (diagram[..men.len()].iter().copied().collect(), space.legal(!turn));
        let mut made = (0, usize::MAX, Bits::<N>::EMPTY);
        let mut quiet = |from, to, cell, lane| {
            if made.1 != from {
                made = (diagram.iter().position(|&square| square == from).unwrap_or(0), from, Bits::EMPTY);
            }
            if legal.has(cell, lane) && !made.2.has(to) {
                made.2 |= Bits::one(to);
                let played = Move { from, to, promotion: None, capture: None };
                plies.push(Ply { played, slot: made.0, next: Node { ending, cell, lane, turn: !turn } });
            }
        };
        space.for_each_move(turn, &diagram, occupied, |played| {
            quiet(played.from, played.to, played.cell, space.images(played.symmetry)[lane]);
        });
        if turn == Colour::Black {
            let plain = space.plain_row(cell / space.cells()) * space.cells() + cell % space.cells();
            space.reach(BLACK_KING).leaps[lane].iter().for_each(|&to| quiet(lane, to, plain, to));
        }
        debug_assert!(plies[start..].iter().all(|ply| men[ply.slot].colour == turn));
        let ahead = |square: Square| square.wrapping_add_signed(turn.forward() * space.board().files() as isize);
        let stepped = space.stepped_pawn(cell / space.cells(), &diagram);
        for slot in (0..men.len()).filter(|&slot| men[slot].colour == turn) {
            let (from, pawn) = (diagram[slot], men[slot].is_pawn());
            for victim in (2..men.len()).filter(|&victim| men[victim].colour != turn) {
                if space.reach(slot).blockable(from, diagram[victim], occupied).is_some() {
                    self.convert(node, diagram, slot, diagram[victim], Some(victim), plies);
                } else if pawn
                    && stepped == Some(victim)
                    && space.reach(slot).span::<N>(from).has(ahead(diagram[victim]))
                {
                    self.convert(node, diagram, slot, ahead(diagram[victim]), Some(victim), plies);
                }
            }
            if pawn && !occupied.has(ahead(from)) {
                self.convert(node, diagram, slot, ahead(from), None, plies);
            }
        }
    }

    /// Appends the legal conversions that a move makes: none, one, or one for each promotion.
    fn convert(
        &self,
        node: Node,
        mut squares: Placement,
        slot: usize,
        to: Square,
        victim: Option<usize>,
        plies: &mut Vec<Ply>,
    ) {
        let (ending, turn) = (self.spaces[node.ending].ending(), !node.turn);
        let promoted = (ending.men()[slot].is_pawn() && !ending.variant().holds_pawn(to)).then_some(slot);
        let (capture, from) = (victim.map(|victim| squares[victim]), std::mem::replace(&mut squares[slot], to));
        for (change, ending) in &self.links[node.ending][node.turn.index()] {
            let space = &self.spaces[*ending];
            if (change.victim, change.promotion.map(|promotion| promotion.0)) == (victim, promoted)
                && let Some((cell, lane)) = space.find(&change.slots.map(|slot| squares[slot]))
                && space.legal(turn).has(cell, lane)
            {
                let played = Move { from, to, promotion: change.promotion.map(|promotion| promotion.1), capture };
                plies.push(Ply { played, slot, next: Node { ending: *ending, cell, lane, turn } });
            }
        }
    }
}
