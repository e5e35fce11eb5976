//! The space of one slice: some of the rows of a whole ending's space, in the same order and with the same cells.

use super::{Placement, Space};
use crate::{Bits, Square, chess::Slice};

/// What ties a slice's space to the whole one.
#[derive(Debug)]
pub(super) struct Confinement {
    /// Each row's number in the whole space.
    pub whole_rows: Vec<u32>,
    /// If the inner man is a pawn, a set of squares for each row: the cells that are in the slice.
    pub open_cells: Option<Vec<u64>>,
}

impl Confinement {
    pub fn new(whole: &Space, slice: Slice) -> Confinement {
        let board = whole.board();
        let men = whole.ending().men();
        let pawns: Vec<usize> = (0..men.len()).filter(|&slot| men[slot].is_pawn()).collect();
        let is_inside = |placement: &Placement| {
            Slice::of(board, pawns.iter().map(|&slot| (men[slot].colour, placement[slot]))) == slice
        };
        // A quick test that most placements fail: each pawn must be on a file that the slice gives its colour.
        let mut files = [0u64; 2];
        for (file, colour) in slice.pawns() {
            files[colour.index()] |= 1 << file | 1 << (board.files() - 1 - file);
        }
        let may_stand = |slot: usize, square: Square| {
            !men[slot].is_pawn() || files[men[slot].colour.index()] >> board.file(square) & 1 != 0
        };
        let inner_pawn = whole.inner().filter(|&slot| men[slot].is_pawn());
        let mut whole_rows = Vec::new();
        let mut open_cells = Vec::new();
        let mut open = vec![0; board.words()];
        for row in 0..whole.diagram_rows() {
            let mut placement = whole.placement(row);
            if !whole.outer().iter().all(|&slot| may_stand(slot, placement[slot])) {
                continue;
            }
            let Some(inner) = inner_pawn else {
                whole_rows.extend(is_inside(&placement).then_some(row as u32));
                continue;
            };
            open.fill(0);
            for square in (board.files()..board.squares() - board.files()).filter(|&square| may_stand(inner, square)) {
                placement[inner] = square;
                if whole.outer().iter().all(|&slot| placement[slot] != square) && is_inside(&placement) {
                    open[square / 64] |= 1 << (square % 64);
                }
            }
            if open.iter().any(|&cells| cells != 0) {
                whole_rows.push(row as u32);
                open_cells.extend(&open);
            }
        }
        Confinement { whole_rows, open_cells: inner_pawn.map(|_| open_cells) }
    }
}

impl Space {
    /// A row's number in the space of the whole ending.
    pub(crate) fn whole_row(&self, row: usize) -> usize {
        self.confinement.as_ref().map_or(row, |confinement| confinement.whole_rows[row] as usize)
    }

    /// How many of its rows come before a row of the whole ending's space.
    pub(crate) fn rows_before(&self, whole_row: usize) -> usize {
        match &self.confinement {
            Some(confinement) => confinement.whole_rows.partition_point(|&row| (row as usize) < whole_row),
            None => whole_row.min(self.diagram_rows()),
        }
    }

    /// The cells of a row that are in the slice, unless all are.
    #[inline(always)]
    pub(crate) fn open_cells<const N: usize>(&self, row: usize) -> Option<Bits<N>> {
        let open_cells = self.confinement.as_ref()?.open_cells.as_ref()?;
        Some(Bits::load(open_cells, self.board().words(), self.plain_row(row)))
    }

    /// Whether some cells of its rows belong to other slices.
    pub(super) fn shares_rows(&self) -> bool {
        self.confinement.as_ref().is_some_and(|confinement| confinement.open_cells.is_some())
    }
}
