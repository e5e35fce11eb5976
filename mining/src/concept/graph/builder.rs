//! Builds the graph: equal parts are shared, constants are folded, and every number's range is known.

use std::{collections::HashMap, sync::Arc};

use endlore_solver::{Colour, Ending, Square};

use super::ops::{ALL_SLOTS, Arithmetic, Id, Input, Node, Op, SetOp, Slots};

/// Nodes in an order in which operands come first.
pub(crate) struct Graph {
    pub ending: Ending,
    pub nodes: Vec<Node>,
    known: HashMap<Op, Id>,
    /// For each pair of squares, once it is needed.
    pub knight_moves: Option<Arc<[i16]>>,
    /// Set when some number's range has left 16 bits. The compiler then stops.
    pub overflowed: bool,
}

impl Graph {
    pub fn new(ending: &Ending) -> Graph {
        Graph { ending: ending.clone(), nodes: vec![], known: HashMap::new(), knight_moves: None, overflowed: false }
    }

    /// The node for an operation whose values lie in a range; a constant, if that holds one value.
    pub fn add(&mut self, op: Op, (low, high): (i32, i32)) -> Id {
        let limit = i32::from(i16::MAX);
        self.overflowed |= low < -limit || high > limit;
        let low = low.clamp(-limit, limit);
        let high = high.clamp(-limit, limit);
        let op = if low == high && !matches!(op, Op::Set(_)) { Op::Constant(low as i16) } else { op };
        if let Some(&id) = self.known.get(&op) {
            return id;
        }
        let depends = self.men_behind(&op);
        self.known.insert(op.clone(), self.nodes.len());
        self.nodes.push(Node { op, depends, low, high });
        self.nodes.len() - 1
    }

    /// The men whose squares an operation depends on, directly or through its operands.
    fn men_behind(&self, op: &Op) -> Slots {
        let blockers = |slot: usize, present: Slots| if self.ending.man(slot).rides().is_empty() { 0 } else { present };
        let directly = match *op {
            Op::Man(slot) => 1 << slot,
            Op::Input(Input::Turn) => 0,
            Op::Input(_) | Op::Fits(_) | Op::Before(_) | Op::Set(SetOp::Before(_)) => ALL_SLOTS,
            Op::Set(SetOp::Attacks { slot, present }) => 1 << slot | blockers(slot, present),
            Op::Set(SetOp::Shield { attacker, king, present }) => {
                1 << attacker | 1 << king | blockers(attacker, present)
            }
            _ => 0,
        };
        op.operands().into_iter().fold(directly, |men, id| men | self.nodes[id].depends)
    }

    pub fn range(&self, id: Id) -> (i32, i32) {
        (self.nodes[id].low, self.nodes[id].high)
    }

    /// Records that a node's values lie in a narrower range than its operands suggest.
    pub fn narrow(&mut self, id: Id, (low, high): (i32, i32)) -> Id {
        let node = &mut self.nodes[id];
        node.low = node.low.max(low);
        node.high = node.high.min(high);
        id
    }

    pub fn constant(&mut self, value: i32) -> Id {
        self.add(Op::Constant(0), (value, value))
    }

    pub fn as_constant(&self, id: Id) -> Option<i32> {
        if let Op::Constant(value) = self.nodes[id].op { Some(value.into()) } else { None }
    }

    pub fn man(&mut self, slot: usize) -> Id {
        self.add(Op::Man(slot), (0, self.ending.board().squares() as i32 - 1))
    }

    /// Some function of a square.
    pub fn map(&mut self, square: Id, function: impl Fn(Square) -> usize) -> Id {
        let table: Vec<i16> = (0..self.ending.board().squares()).map(|square| function(square) as i16).collect();
        let (first, last) = self.range(square);
        let values = table[first as usize..=last as usize].iter().map(|&value| i32::from(value));
        let range = values.fold((i32::MAX, i32::MIN), |(low, high), value| (low.min(value), high.max(value)));
        self.add(Op::Map(table, square), range)
    }

    pub fn arithmetic(&mut self, kind: Arithmetic, a: Id, b: Id) -> Id {
        use Arithmetic::*;
        let (a_low, a_high) = self.range(a);
        let (b_low, b_high) = self.range(b);
        let a_is = self.as_constant(a);
        let b_is = self.as_constant(b);
        let range = match kind {
            Add if a_is == Some(0) => return b,
            Multiply if a_is == Some(1) => return b,
            Add | Subtract if b_is == Some(0) => return a,
            Multiply if b_is == Some(1) => return a,
            Min if a_high <= b_low => return a,
            Min if b_high <= a_low => return b,
            Max if a_high <= b_low => return b,
            Max if b_high <= a_low => return a,
            Add => (a_low + b_low, a_high + b_high),
            Subtract => (a_low - b_high, a_high - b_low),
            Multiply => {
                let products = [a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high];
                (products.into_iter().fold(i32::MAX, i32::min), products.into_iter().fold(i32::MIN, i32::max))
            }
            Min => (a_low.min(b_low), a_high.min(b_high)),
            Max => (a_low.max(b_low), a_high.max(b_high)),
            Less => ((a_high < b_low).into(), (a_low < b_high).into()),
            Equal => ((a_is.is_some() && a_is == b_is).into(), (a_low <= b_high && b_low <= a_high).into()),
        };
        self.add(Op::Arithmetic(kind, a, b), range)
    }

    /// Combines numbers from the left. There must be at least one.
    pub fn fold(&mut self, kind: Arithmetic, numbers: &[Id]) -> Id {
        numbers[1..].iter().fold(numbers[0], |all, &next| self.arithmetic(kind, all, next))
    }

    /// Whether a side has the move.
    pub fn has_move(&mut self, side: Colour) -> Id {
        let white = self.add(Op::Input(Input::Turn), (0, 1));
        if side == Colour::White { white } else { self.not(white) }
    }

    /// A number or a square before the move.
    pub fn before(&mut self, id: Id) -> Id {
        self.add(Op::Before(id), self.range(id))
    }

    pub fn not(&mut self, condition: Id) -> Id {
        let one = self.constant(1);
        self.arithmetic(Arithmetic::Subtract, one, condition)
    }

    pub fn negative(&mut self, number: Id) -> Id {
        let zero = self.constant(0);
        self.arithmetic(Arithmetic::Subtract, zero, number)
    }

    pub fn abs(&mut self, number: Id) -> Id {
        let negative = self.negative(number);
        let greater = self.arithmetic(Arithmetic::Max, number, negative);
        self.narrow(greater, (0, i32::MAX))
    }

    pub fn equals(&mut self, number: Id, value: i32) -> Id {
        let value = self.constant(value);
        self.arithmetic(Arithmetic::Equal, number, value)
    }

    /// One of two numbers, by a condition.
    pub fn choose(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        let unless = self.not(condition);
        let parts =
            [(condition, yes), (unless, no)].map(|(gate, value)| self.arithmetic(Arithmetic::Multiply, gate, value));
        let (yes_low, yes_high) = self.range(yes);
        let (no_low, no_high) = self.range(no);
        match self.as_constant(condition) {
            Some(holds) => [no, yes][holds as usize],
            None => self
                .add(Op::Arithmetic(Arithmetic::Add, parts[0], parts[1]), (yes_low.min(no_low), yes_high.max(no_high))),
        }
    }
}
