//! Operations on single sets of squares that depend on the board's shape.

use endlore_solver::{Bits, Board, Offset, Square};

const FLOODS_AT_ONCE: usize = 16;

/// A board's masks.
pub(super) struct Masks<const N: usize> {
    board: Board,
    pub all: Bits<N>,
    not_first_file: Bits<N>,
    not_last_file: Bits<N>,
}

/// Moves every bit up by a number of places, or down if it is negative.
#[inline(always)]
pub(super) fn shifted<const N: usize>(bits: Bits<N>, by: isize) -> Bits<N> {
    let words = by.div_euclid(64);
    let places = by.rem_euclid(64) as u32;
    let word = |at: usize, back: isize| bits.0.get(at.wrapping_add_signed(-words - back)).copied().unwrap_or(0);
    Bits(std::array::from_fn(|at| word(at, 0) << places | word(at, 1).unbounded_shr(64 - places)))
}

impl<const N: usize> Masks<N> {
    pub fn new(board: Board) -> Self {
        let not_first_file = Self::staying(board, (-1, 0));
        let not_last_file = Self::staying(board, (1, 0));
        Masks { board, all: Self::staying(board, (0, 0)), not_first_file, not_last_file }
    }

    /// The squares from which an offset stays on the board.
    pub fn staying(board: Board, by: Offset) -> Bits<N> {
        (0..board.squares()).filter(|&square| board.step(square, by).is_some()).collect()
    }

    /// A set and its neighbours.
    #[inline(always)]
    pub fn spread(&self, bits: Bits<N>) -> Bits<N> {
        let files = (self.board.files() % 64) as isize;
        let wide = bits | shifted(bits & self.not_last_file, 1) | shifted(bits & self.not_first_file, -1);
        if N == 1 {
            return Bits([wide.0[0] | wide.0[0] << files | wide.0[0] >> files; N]) & self.all;
        }
        (wide | shifted(wide, files) | shifted(wide, -files)) & self.all
    }

    /// What king's steps within `open` reach from `start`, which lies in it.
    #[inline(always)]
    pub fn flood(&self, mut reached: Bits<N>, open: Bits<N>) -> Bits<N> {
        loop {
            let further = self.spread(reached) & open;
            if further == reached {
                return reached;
            }
            reached = further;
        }
    }

    /// Floods many sets, each within its own `open`. One flood waits on each of its steps, so several go in step.
    #[inline(always)]
    pub fn flood_each(&self, starts: &mut [Bits<N>], open: &[Bits<N>]) {
        let (groups, rest) = starts.as_chunks_mut::<FLOODS_AT_ONCE>();
        let (open_groups, open_rest) = open.as_chunks::<FLOODS_AT_ONCE>();
        for (group, &open) in groups.iter_mut().zip(open_groups) {
            let mut reached = *group;
            loop {
                let mut gained = Bits::EMPTY;
                for place in 0..FLOODS_AT_ONCE {
                    let further = self.spread(reached[place]) & open[place];
                    gained |= further - reached[place];
                    reached[place] = further;
                }
                if gained == Bits::EMPTY {
                    break;
                }
            }
            *group = reached;
        }
        for (start, &open) in rest.iter_mut().zip(open_rest) {
            *start = self.flood(*start, open);
        }
    }

    pub fn between(&self, a: Square, b: Square) -> Bits<N> {
        let board = self.board;
        let files = board.file(b) as isize - board.file(a) as isize;
        let ranks = board.rank(b) as isize - board.rank(a) as isize;
        if a == b || (files != 0 && ranks != 0 && files.abs() != ranks.abs()) {
            return Bits::EMPTY;
        }
        board.ray(a, (files.signum(), ranks.signum())).take_while(|&square| square != b).collect()
    }
}
