//! The nodes that are sets of squares.

use endlore_solver::Square;

use super::{
    builder::Graph,
    ops::{
        Combination::{self, Difference, Intersection, Union},
        Id, Op, SetOp,
    },
};

impl Graph {
    /// The node for a set. Its range is that of its number of squares.
    pub fn set(&mut self, op: SetOp) -> Id {
        let is_empty = |set: Id| self.nodes[set].high == 0;
        match op {
            SetOp::Combine(Union, a, b) if is_empty(a) => return b,
            SetOp::Combine(Union | Difference, a, b) if is_empty(b) => return a,
            _ => {}
        }
        if let Some(squares) = self.folded(&op) {
            return self.fixed(squares);
        }
        let most = self.most_squares(&op).min(self.ending.board().squares() as i32);
        self.add(Op::Set(op), (0, most))
    }

    /// An operation's squares, if its operands are the same in every position.
    fn folded(&self, op: &SetOp) -> Option<Vec<Square>> {
        let board = self.ending.board();
        Some(match *op {
            SetOp::Single(square) => vec![self.as_constant(square)? as Square],
            SetOp::Shift(set, by) => self.as_fixed(set)?.iter().filter_map(|&from| board.step(from, by)).collect(),
            SetOp::Image(set, by) => self.as_fixed(set)?.iter().map(|&from| by.apply(board, from)).collect(),
            SetOp::Combine(Union, a, b) => [self.as_fixed(a)?, self.as_fixed(b)?].concat(),
            SetOp::Combine(kind, a, b) => {
                let mut squares = self.as_fixed(a)?.to_vec();
                let second = self.as_fixed(b)?;
                squares.retain(|square| second.binary_search(square).is_ok() == (kind == Intersection));
                squares
            }
            _ => return None,
        })
    }

    /// A bound on the size of an operation's set.
    fn most_squares(&self, op: &SetOp) -> i32 {
        let board = self.ending.board();
        let size = |set: Id| self.nodes[set].high;
        match *op {
            SetOp::Fixed(ref squares) => squares.len() as i32,
            SetOp::Single(_) => 1,
            SetOp::Combine(Union, a, b) => size(a) + size(b),
            SetOp::Combine(Intersection, a, b) => size(a).min(size(b)),
            SetOp::Combine(Difference, set, _) | SetOp::Gate(_, set) | SetOp::Region(_, set) => size(set),
            SetOp::Shift(set, _) | SetOp::Image(set, _) | SetOp::Before(set) => size(set),
            SetOp::Attacks { slot, .. } | SetOp::AttacksFrom(slot, ..) => {
                let man = self.ending.man(slot);
                let longest = board.files().max(board.ranks());
                (man.leaps().len() + man.rides().len() / 2 * (longest - 1)).max(2) as i32
            }
            SetOp::Between(..) | SetOp::Shield { .. } => i32::MAX,
        }
    }

    pub fn fixed(&mut self, squares: impl IntoIterator<Item = Square>) -> Id {
        let mut squares: Vec<Square> = squares.into_iter().collect();
        squares.sort_unstable();
        squares.dedup();
        self.set(SetOp::Fixed(squares))
    }

    pub fn as_fixed(&self, set: Id) -> Option<&[Square]> {
        if let Op::Set(SetOp::Fixed(squares)) = &self.nodes[set].op { Some(squares) } else { None }
    }

    pub fn combine(&mut self, kind: Combination, a: Id, b: Id) -> Id {
        self.set(SetOp::Combine(kind, a, b))
    }

    pub fn union(&mut self, sets: &[Id]) -> Id {
        let nothing = self.fixed([]);
        sets.iter().fold(nothing, |all, &set| self.combine(Combination::Union, all, set))
    }

    pub fn count(&mut self, set: Id) -> Id {
        let most = self.range(set).1;
        self.add(Op::Count(set), (if self.as_fixed(set).is_some() { most } else { 0 }, most))
    }

    pub fn has(&mut self, square: Id, set: Id) -> Id {
        match self.as_fixed(set).map(<[Square]>::to_vec) {
            Some(squares) => self.map(square, |square| squares.binary_search(&square).is_ok().into()),
            None => self.add(Op::Has(square, set), (0, 1)),
        }
    }

    /// The squares that a set may hold, as far as can be told at a glance.
    pub fn candidates(&self, set: Id) -> Vec<Square> {
        let within = match self.nodes[set].op {
            Op::Set(SetOp::Combine(Combination::Intersection, a, b)) => self.as_fixed(a).or(self.as_fixed(b)),
            Op::Set(SetOp::Combine(Combination::Difference, a, _)) => self.as_fixed(a),
            _ => self.as_fixed(set),
        };
        within.map_or_else(|| (0..self.ending.board().squares()).collect(), <[Square]>::to_vec)
    }
}
