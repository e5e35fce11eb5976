//! Exchanging the colours of a placement.

use crate::{Ending, MAX_MEN, Placement, Square, Symmetry};

/// Maps an ending's squares to those of the same position with the colours exchanged.
pub(super) struct Swap {
    /// For each slot of the swapped ending, the slot that its man has in this one.
    pub slots: [usize; MAX_MEN],
    /// Each square's image with the ranks flipped.
    pub squares: Vec<Square>,
}

impl Swap {
    pub fn new(ending: &Ending) -> Swap {
        let board = ending.board();
        let men = ending.men();
        let mut order: Vec<usize> = (0..men.len()).collect();
        order.sort_by_key(|&slot| (!men[slot].is_king(), men[slot].swapped().order()));
        Swap {
            slots: std::array::from_fn(|slot| order.get(slot).copied().unwrap_or(0)),
            squares: (0..board.squares()).map(|square| Symmetry::FLIP_RANKS.apply(board, square)).collect(),
        }
    }

    #[inline(always)]
    pub fn apply(&self, squares: &[Square]) -> Placement {
        self.slots.map(|slot| self.squares[squares[slot]])
    }
}
