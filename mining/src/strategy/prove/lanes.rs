//! How the lanes of a cell move: through a symmetry, or along with Black's king.

use endlore_solver::{Bits, Space, Square, Symmetry};

/// What a move does to the lanes of its cell.
#[derive(Clone, Copy)]
pub(super) enum LaneMap {
    /// Another man moves, and the cell that he reaches is stored in some orientation.
    Turn(Symmetry),
    /// Black's king moves to a square whose number is so much greater.
    Shift(i8),
}

impl LaneMap {
    /// The lanes that some lanes become.
    #[inline(always)]
    pub fn image<const N: usize>(self, space: &Space, lanes: Bits<N>) -> Bits<N> {
        match self {
            LaneMap::Turn(symmetry) => space.preimage(symmetry.inverse(), lanes),
            LaneMap::Shift(offset) => shifted(lanes, offset),
        }
    }

    /// The lanes that become some lanes. After a shift these may include lanes from which the move cannot be made.
    #[inline(always)]
    pub fn preimage<const N: usize>(self, space: &Space, lanes: Bits<N>) -> Bits<N> {
        match self {
            LaneMap::Turn(symmetry) => space.preimage(symmetry, lanes),
            LaneMap::Shift(offset) => shifted(lanes, -offset),
        }
    }
}

#[inline(always)]
fn shifted<const N: usize>(lanes: Bits<N>, offset: i8) -> Bits<N> {
    let places = u32::from(offset.unsigned_abs());
    let word = |place: usize| lanes.0.get(place).copied().unwrap_or(0);
    Bits(std::array::from_fn(|place| {
        if offset > 0 {
            word(place) << places | word(place.wrapping_sub(1)) >> (64 - places)
        } else {
            word(place) >> places | word(place + 1) << (64 - places)
        }
    }))
}

/// One of the eight ways that Black's king can go.
pub(super) struct KingStep<const N: usize> {
    pub offset: i8,
    /// The lanes in which he stays on the board.
    pub lanes: Bits<N>,
    /// One such step.
    pub from: Square,
    pub to: Square,
}

impl<const N: usize> KingStep<N> {
    pub fn all(space: &Space) -> Vec<KingStep<N>> {
        let board = space.board();
        let mut steps = Vec::new();
        for way in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            let lanes: Bits<N> = (0..board.squares()).filter(|&from| board.step(from, way).is_some()).collect();
            if let Some(from) = lanes.first()
                && let Some(to) = board.step(from, way)
            {
                steps.push(KingStep { offset: (to as isize - from as isize) as i8, lanes, from, to });
            }
        }
        steps
    }
}

/// The cell that Black's king's moves lead to. They give up any en passant right.
#[inline(always)]
pub(super) fn plain_cell(space: &Space, cell: usize) -> usize {
    space.plain_row(cell / space.cells()) * space.cells() + cell % space.cells()
}
