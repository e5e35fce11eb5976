//! The operations that formulas compile to, and the builder that shares and folds them.

use std::{collections::HashMap, sync::Arc};

use endlore_solver::{Colour, Ending, MAX_MEN, Offset, Square, Symmetry};

/// A node's place in its graph.
pub(super) type Id = usize;

/// Some of an ending's men, a bit for each slot.
pub(super) type Slots = u8;
pub(super) const ALL_SLOTS: Slots = (1 << MAX_MEN) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Less,
    Equal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Combination {
    Union,
    Intersection,
    Difference,
}

/// What is read rather than worked out from the diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    Safe(u32),
    /// -1, 0 or 1.
    Result,
    Depth,
    Cursed,
    /// 1 if White has the move.
    Turn,
    OnlyMove,
    Zugzwang,
    /// Whether Black can keep a condition true after each of his moves.
    Fortress(Id),
    /// The moves that White needs to force a condition.
    MovesTo(Id),
}

/// Conditions are the numbers 0 and 1, and a square is its number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Constant(i16),
    Man(usize),
    Input(Input),
    /// A table with an entry for each square.
    Map(Vec<i16>, Id),
    /// A knight's moves between two squares.
    KnightMoves(Id, Id),
    Arithmetic(Arithmetic, Id, Id),
    Count(Id),
    /// A number in the position that the move was made from.
    Before(Id),
    /// Whether a square is in a set.
    Has(Id, Id),
    Set(SetOp),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum SetOp {
    /// Squares in ascending order.
    Fixed(Vec<Square>),
    Single(Id),
    Before(Id),
    /// What the man in a slot would attack from a square, with some squares taken.
    AttacksFrom(usize, Id, Id),
    Combine(Combination, Id, Id),
    /// A set where a condition holds, and nothing elsewhere.
    Gate(Id, Id),
    Shift(Id, Offset),
    Image(Id, Symmetry),
    Between(Id, Id),
    /// What king's steps from a square reach without leaving a set.
    Region(Id, Id),
    /// What a man attacks, when only the `present` men block it.
    Attacks {
        slot: usize,
        present: Slots,
    },
    /// The squares on which a new man would keep a king from an attacker, by blocking or capturing it:
    /// the whole board if there is no attack.
    Shield {
        attacker: usize,
        king: usize,
        present: Slots,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub op: Op,
    /// The men whose squares it depends on.
    pub depends: Slots,
    pub low: i32,
    pub high: i32,
}

impl Op {
    /// The node whose value before the move this is, if it is one's.
    pub fn earlier(&self) -> Option<Id> {
        if let Op::Before(id) | Op::Set(SetOp::Before(id)) = *self { Some(id) } else { None }
    }

    /// The nodes that it is worked out from, in the same position.
    pub fn operands(&self) -> Vec<Id> {
        use SetOp::*;
        match *self {
            Op::Before(_) | Op::Set(Before(_)) => vec![],
            Op::Constant(_) | Op::Man(_) | Op::Input(_) | Op::Set(Fixed(_) | Attacks { .. } | Shield { .. }) => vec![],
            Op::Map(_, a) | Op::Count(a) | Op::Set(Single(a) | Shift(a, _) | Image(a, _)) => vec![a],
            Op::KnightMoves(a, b) | Op::Arithmetic(_, a, b) | Op::Has(a, b) => vec![a, b],
            Op::Set(Combine(_, a, b) | Gate(a, b) | Between(a, b) | Region(a, b) | AttacksFrom(_, a, b)) => vec![a, b],
        }
    }
}

/// Nodes in an order in which operands come first.
pub(super) struct Graph {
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
        let (low, high) = (low.clamp(-limit, limit), high.clamp(-limit, limit));
        let op = if low == high && !matches!(op, Op::Set(_)) { Op::Constant(low as i16) } else { op };
        if let Some(&id) = self.known.get(&op) {
            return id;
        }
        let rides = |slot: usize| !self.ending.man(slot).rides().is_empty();
        let own = match op {
            Op::Man(slot) => 1 << slot,
            Op::Input(Input::Turn) => 0,
            Op::Input(_) | Op::Before(_) | Op::Set(SetOp::Before(_)) => ALL_SLOTS,
            Op::Set(SetOp::Attacks { slot, present }) => 1 << slot | if rides(slot) { present } else { 0 },
            Op::Set(SetOp::Shield { attacker, king, present }) => {
                1 << attacker | 1 << king | if rides(attacker) { present } else { 0 }
            }
            _ => 0,
        };
        let depends = op.operands().into_iter().fold(own, |all, id| all | self.nodes[id].depends);
        self.known.insert(op.clone(), self.nodes.len());
        self.nodes.push(Node { op, depends, low, high });
        self.nodes.len() - 1
    }

    pub fn range(&self, id: Id) -> (i32, i32) {
        (self.nodes[id].low, self.nodes[id].high)
    }

    /// Records that a node's values lie in a narrower range than its operands suggest.
    pub fn narrow(&mut self, id: Id, (low, high): (i32, i32)) -> Id {
        let node = &mut self.nodes[id];
        (node.low, node.high) = (node.low.max(low), node.high.min(high));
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
        let ((a_low, a_high), (b_low, b_high)) = (self.range(a), self.range(b));
        let (a_is, b_is) = (self.as_constant(a), self.as_constant(b));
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
        let ((yes_low, yes_high), (no_low, no_high)) = (self.range(yes), self.range(no));
        match self.as_constant(condition) {
            Some(holds) => [no, yes][holds as usize],
            None => self
                .add(Op::Arithmetic(Arithmetic::Add, parts[0], parts[1]), (yes_low.min(no_low), yes_high.max(no_high))),
        }
    }

    /// The node for a set. Its range is that of its number of squares.
    pub fn set(&mut self, op: SetOp) -> Id {
        use Combination::*;
        let board = self.ending.board();
        let fixed =
            |id: Id| if let Op::Set(SetOp::Fixed(squares)) = &self.nodes[id].op { Some(squares.clone()) } else { None };
        let size = |id: Id| self.nodes[id].high;
        let folded = match op {
            SetOp::Single(square) => self.as_constant(square).map(|square| vec![square as Square]),
            SetOp::Shift(set, by) => {
                fixed(set).map(|set| set.iter().filter_map(|&from| board.step(from, by)).collect())
            }
            SetOp::Image(set, by) => fixed(set).map(|set| set.iter().map(|&from| by.apply(board, from)).collect()),
            SetOp::Combine(Union, a, b) if size(a) == 0 => return b,
            SetOp::Combine(Union | Difference, a, b) if size(b) == 0 => return a,
            SetOp::Combine(kind, a, b) => fixed(a).zip(fixed(b)).map(|(a, b)| match kind {
                Union => [a, b].concat(),
                _ => a.into_iter().filter(|square| b.binary_search(square).is_ok() == (kind == Intersection)).collect(),
            }),
            _ => None,
        };
        let most = match op {
            _ if folded.is_some() => return self.fixed(folded.unwrap_or_default()),
            SetOp::Fixed(ref squares) => squares.len() as i32,
            SetOp::Single(_) => 1,
            SetOp::Combine(Union, a, b) => size(a) + size(b),
            SetOp::Combine(Intersection, a, b) => size(a).min(size(b)),
            SetOp::Combine(Difference, set, _) | SetOp::Gate(_, set) | SetOp::Region(_, set) => size(set),
            SetOp::Shift(set, _) | SetOp::Image(set, _) | SetOp::Before(set) => size(set),
            SetOp::Attacks { slot, .. } | SetOp::AttacksFrom(slot, ..) => {
                let (man, longest) = (self.ending.man(slot), board.files().max(board.ranks()));
                (man.leaps().len() + man.rides().len() / 2 * (longest - 1)).max(2) as i32
            }
            SetOp::Between(..) | SetOp::Shield { .. } => i32::MAX,
        };
        self.add(Op::Set(op), (0, most.min(board.squares() as i32)))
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
