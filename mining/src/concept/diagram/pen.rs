//! The pen: the squares that Black's king could walk to if no other man moved.

use endlore_solver::{BLACK_KING, Bits, Colour, Placement, Space, Square};

/// Finds pens on one board.
#[derive(Clone, Copy)]
pub(crate) struct Pens<'a, const N: usize> {
    space: &'a Space,
    board: Bits<N>,
}

impl<'a, const N: usize> Pens<'a, N> {
    pub fn new(space: &'a Space) -> Self {
        Pens { space, board: (0..space.board().squares()).collect() }
    }

    /// The squares that are empty and not attacked, wherever Black's king stands: White's men see through him.
    #[inline(always)]
    fn open(&self, placement: &Placement) -> Bits<N> {
        let men = self.space.ending().men();
        let others = (0..men.len()).filter(|&slot| slot != BLACK_KING);
        let occupied: Bits<N> = others.clone().map(|slot| placement[slot]).collect();
        let mut open = self.board - occupied;
        for slot in others.filter(|&slot| men[slot].colour == Colour::White) {
            open -= self.space.reach(slot).attacks(placement[slot], occupied);
        }
        open
    }

    /// Some squares, and those next to them.
    #[inline(always)]
    fn widened(&self, squares: Bits<N>) -> Bits<N> {
        let mut wide = squares;
        if self.space.board() == endlore_solver::Board::STANDARD {
            let bits = squares.0[0];
            let beside = bits | (bits << 1 & 0xfefe_fefe_fefe_fefe) | (bits >> 1 & 0x7f7f_7f7f_7f7f_7f7f);
            wide.0[0] = beside | beside << 8 | beside >> 8;
        } else {
            for square in squares.squares() {
                wide |= self.space.reach(BLACK_KING).span(square);
            }
        }
        wide
    }

    /// Some squares, and the open ones that a king can walk to from them.
    #[inline(always)]
    fn flooded(&self, mut reached: Bits<N>, open: Bits<N>) -> Bits<N> {
        let mut front = reached;
        while front.any() {
            front = (self.widened(front) & open) - reached;
            reached |= front;
        }
        reached
    }

    /// The pen's squares in one position.
    pub fn squares(&self, placement: &Placement) -> impl Iterator<Item = Square> + use<N> {
        self.flooded(Bits::one(placement[BLACK_KING]), self.open(placement)).squares()
    }

    /// The squares from which Black's king cannot walk out of a zone, with the other men as they are.
    #[inline(always)]
    pub fn held_in(&self, zone: Bits<N>, placement: &Placement) -> Bits<N> {
        let open = self.open(placement);
        zone - self.widened(self.flooded(open - zone, open))
    }
}
