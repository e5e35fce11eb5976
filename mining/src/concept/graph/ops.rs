//! The operations that formulas compile to.

use endlore_solver::{Colour, MAX_MEN, Offset, Square, Symmetry};

use crate::concept::diagram::Picture;

/// A node's place in its graph.
pub(crate) type Id = usize;

/// Some of an ending's men, a bit for each slot.
pub(crate) type Slots = u8;
pub(crate) const ALL_SLOTS: Slots = (1 << MAX_MEN) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Less,
    Equal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Combination {
    Union,
    Intersection,
    Difference,
}

/// What is read rather than worked out from the diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// Whether a side is safe for so many of the other's moves.
    Safe(Colour, u32),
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
    /// One of the scope's supplied features.
    Supplied(usize),
}

/// Conditions are the numbers 0 and 1, and a square is its number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant(i16),
    Man(usize),
    Input(Input),
    /// Whether the position fits a diagram.
    Fits(Box<Picture>),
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
pub(crate) enum SetOp {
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
pub(crate) struct Node {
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
            Op::Constant(_)
            | Op::Man(_)
            | Op::Input(_)
            | Op::Fits(_)
            | Op::Set(Fixed(_) | Attacks { .. } | Shield { .. }) => vec![],
            Op::Map(_, a) | Op::Count(a) | Op::Set(Single(a) | Shift(a, _) | Image(a, _)) => vec![a],
            Op::KnightMoves(a, b) | Op::Arithmetic(_, a, b) | Op::Has(a, b) => vec![a, b],
            Op::Set(Combine(_, a, b) | Gate(a, b) | Between(a, b) | Region(a, b) | AttacksFrom(_, a, b)) => vec![a, b],
        }
    }
}

/// Some nodes and all that they are worked out from, in order.
pub(crate) fn closure(nodes: &[Node], roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
    let mut is_needed = vec![false; nodes.len()];
    for root in roots {
        is_needed[root] = true;
    }
    for id in (0..nodes.len()).rev() {
        if is_needed[id] {
            nodes[id].op.operands().into_iter().for_each(|operand| is_needed[operand] = true);
        }
    }
    (0..nodes.len()).filter(|&id| is_needed[id]).collect()
}
