//! Works out the nodes that are sets of squares.

use endlore_solver::{BLACK_KING, Bits, Placement};

use super::{
    machine::Machine,
    register::Register,
    squares::{Masks, shifted},
};
use crate::concept::graph::{Combination, Id, SetOp, Slots};

impl<const N: usize> Machine<'_, N> {
    #[inline(always)]
    pub fn set(&self, op: &SetOp, out: &mut Register<Bits<N>>) {
        let numbers = &self.numbers;
        let sets = &self.sets;
        let masks = &self.masks;
        let board = self.space.board();
        match *op {
            SetOp::Fixed(ref squares) => out.values.fill(squares.iter().copied().collect()),
            SetOp::Single(square) => out.map(&numbers[square], |square| Bits::one(square as usize)),
            SetOp::Combine(Combination::Union, a, b) => out.zip(&sets[a], &sets[b], |a, b| a | b),
            SetOp::Combine(Combination::Intersection, a, b) => out.zip(&sets[a], &sets[b], |a, b| a & b),
            SetOp::Combine(Combination::Difference, a, b) => out.zip(&sets[a], &sets[b], |a, b| a - b),
            SetOp::Gate(gate, set) => {
                out.zip(&numbers[gate], &sets[set], |open, set| if open == 0 { Bits::EMPTY } else { set })
            }
            SetOp::Shift(set, by) => {
                let staying = Masks::<N>::staying(board, by);
                let places = by.1 * board.files() as isize + by.0;
                out.map(&sets[set], |set| shifted(set & staying, places));
            }
            SetOp::Image(set, by) => {
                out.map(&sets[set], |set| set.squares().map(|square| by.apply(board, square)).collect())
            }
            SetOp::Between(a, b) => out.zip(&numbers[a], &numbers[b], |a, b| masks.between(a as usize, b as usize)),
            SetOp::Region(start, open) if sets[open].lanes < numbers[start].lanes => self.regions(start, open, out),
            SetOp::Region(start, open)
                if N == 1 && (sets[open].by_cell, sets[open].lanes) == (out.by_cell, out.lanes) =>
            {
                out.zip(&numbers[start], &sets[open], |start, open| masks.spread(Bits::one(start as usize)) & open);
                masks.flood_each(&mut out.values, &sets[open].values);
            }
            SetOp::Region(start, open) => out.zip(&numbers[start], &sets[open], |start, open| {
                masks.flood(masks.spread(Bits::one(start as usize)) & open, open)
            }),
            SetOp::Before(id) => out.map(&self.earlier.as_deref().unwrap_or(self).sets[id], |set| set),
            SetOp::AttacksFrom(slot, from, occupied) => {
                let reach = self.space.reach(slot);
                out.zip(&numbers[from], &sets[occupied], |from, occupied| reach.attacks(from as usize, occupied));
            }
            SetOp::Attacks { slot, present } => self.attacks(slot, present, out),
            SetOp::Shield { attacker, king, present } => self.shields(attacker, king, present, out),
        }
    }

    #[inline(always)]
    fn attacks(&self, slot: usize, present: Slots, out: &mut Register<Bits<N>>) {
        let reach = self.space.reach(slot);
        if slot == BLACK_KING && self.list.is_empty() {
            for (lane, attacks) in out.values.iter_mut().enumerate() {
                *attacks = reach.span(lane);
            }
            return;
        }
        for (cell, out) in out.cells() {
            let (placement, occupied) = self.cell(cell, present);
            let attacks = reach.attacks(placement[slot], occupied);
            out.fill(attacks);
            // Black's king blocks the man only in the lanes where he is attacked.
            if out.len() > 1 {
                for lane in attacks.squares() {
                    out[lane] = reach.attacks(placement[slot], occupied | Bits::one(lane));
                }
            }
        }
    }

    #[inline(always)]
    fn shields(&self, attacker: usize, king: usize, present: Slots, out: &mut Register<Bits<N>>) {
        let reach = self.space.reach(attacker);
        let anywhere = self.masks.all;
        for (cell, out) in out.cells() {
            let (placement, occupied) = self.cell(cell, present);
            let from = placement[attacker];
            let shield =
                |king, occupied| reach.blockable(from, king, occupied).map(|between| between | Bits::one(from));
            if king == BLACK_KING && self.list.is_empty() {
                out.fill(anywhere);
                for lane in reach.attacks(from, occupied).squares() {
                    out[lane] = shield(lane, occupied).unwrap_or(anywhere);
                }
                continue;
            }
            let squares = shield(placement[king], occupied);
            out.fill(squares.unwrap_or(anywhere));
            // Black's king may stand in his own rider's way.
            if out.len() > 1 && squares.is_some() {
                for lane in reach.span::<N>(from).squares() {
                    out[lane] = shield(placement[king], occupied | Bits::one(lane)).unwrap_or(anywhere);
                }
            }
        }
    }

    /// A region for each lane's start, from one walk over each of the cell's components.
    #[inline(always)]
    fn regions(&self, start: Id, open: Id, out: &mut Register<Bits<N>>) {
        for (cell, out) in out.cells() {
            let starts = self.numbers[start].cell(cell);
            let mut left = self.sets[open].cell(cell)[0];
            out.fill(Bits::EMPTY);
            while let Some(seed) = left.first() {
                let component = self.masks.flood(Bits::one(seed), left);
                let touching = self.masks.spread(component);
                for (out, &start) in out.iter_mut().zip(starts) {
                    *out |= if touching.has(start as usize) { component } else { Bits::EMPTY };
                }
                left -= component;
            }
        }
    }

    /// The placement of one of the cells, and the squares of the men present, but for a king that runs across lanes.
    #[inline(always)]
    fn cell(&self, cell: usize, mut present: Slots) -> (Placement, Bits<N>) {
        let mut placement = self.placement;
        if let Some(entry) = self.list.get(cell) {
            placement = entry.squares;
        } else {
            placement[self.space.inner().unwrap_or(BLACK_KING)] += cell;
            present &= !(1 << BLACK_KING);
        }
        let slots = (0..self.space.ending().men().len()).filter(|&slot| present >> slot & 1 != 0);
        (placement, slots.map(|slot| placement[slot]).collect())
    }
}
