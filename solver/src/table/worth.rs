//! The two ways of holding what a move is worth to its mover: its result as bits, or its value.

use super::{Detail, block::Block, pages::Landing};
use crate::{Bits, Lane, Space, Square, Value, kernel::standard};

/// A row of worths is [`Worth::PLANES`] rows of lanes, one after the other. In each, to join is to choose the better.
pub(crate) trait Worth: Lane {
    const PLANES: usize;
    /// What must be read of a table.
    const DETAIL: Detail;

    /// Writes the worth of entering each position of a block's row, and says whether the block has that row.
    fn read(block: &Block, space: &Space, row: usize, out: &mut [Self]) -> bool;

    /// Joins a cell's worths into a cell of `out`, but for the `blocked` lanes. `space` is the landing's.
    fn join_cell<const N: usize>(space: &Space, from: Landing<Self>, blocked: Bits<N>, cell: usize, out: &mut [Self]);

    /// Joins one lane's worth into some lanes of a cell of `out`.
    fn spread<const N: usize>(
        space: &Space,
        from: Landing<Self>,
        lane: Square,
        lanes: Bits<N>,
        cell: usize,
        out: &mut [Self],
    );

    /// [`Worth::join_cell`] for some cells of a row into the same cells of `out`. Says whether it has a way to.
    #[inline(always)]
    fn join_row<const N: usize>(_: &[Self], _cells: Bits<N>, _blocked: Bits<N>, _out: &mut [Self]) -> bool {
        false
    }

    /// The same for [`Worth::spread`], and all the cells.
    #[inline(always)]
    fn spread_row<const N: usize>(_: &[Self], _lane: Square, _lanes: Bits<N>, _out: &mut [Self]) -> bool {
        false
    }
}

/// The planes are the legal moves, those that do not lose, and those that win.
impl Worth for u64 {
    const PLANES: usize = 3;
    const DETAIL: Detail = Detail::Results;

    fn read(block: &Block, space: &Space, row: usize, out: &mut [u64]) -> bool {
        let (legal, rest) = out.split_at_mut(space.row_len::<u64>());
        let (unwon, lost) = rest.split_at_mut(legal.len());
        let is_held = block.results(space, row, legal, unwon, lost);
        unwon.iter_mut().zip(legal).for_each(|(won, legal)| *won = *legal & !*won);
        is_held
    }

    #[inline(always)]
    fn join_cell<const N: usize>(space: &Space, from: Landing<u64>, blocked: Bits<N>, cell: usize, out: &mut [u64]) {
        let words = if N == 1 { 1 } else { space.board().words() };
        let squares = space.board().squares();
        for plane in 0..Self::PLANES {
            let lanes = Bits::load(from.row, words, plane * from.cells + from.cell);
            let place = plane * squares + cell;
            (Bits::load(out, words, place) | (space.preimage(from.symmetry, lanes) - blocked)).store(out, words, place);
        }
    }

    #[inline(always)]
    fn spread<const N: usize>(
        space: &Space,
        from: Landing<u64>,
        lane: Square,
        lanes: Bits<N>,
        cell: usize,
        out: &mut [u64],
    ) {
        let words = if N == 1 { 1 } else { space.board().words() };
        for plane in 0..Self::PLANES {
            let bit = from.row[(plane * from.cells + from.cell) * words + lane / 64] >> (lane % 64) & 1;
            let reached = lanes & Bits([bit.wrapping_neg(); N]);
            let place = plane * space.board().squares() + cell;
            (Bits::load(out, words, place) | reached).store(out, words, place);
        }
    }

    #[inline(always)]
    fn join_row<const N: usize>(row: &[u64], cells: Bits<N>, blocked: Bits<N>, out: &mut [u64]) -> bool {
        if N > 1 {
            return false;
        }
        let length = row.len() / Self::PLANES;
        for (row, out) in row.chunks_exact(length).zip(out.chunks_exact_mut(length)) {
            for ((out, lanes), cell) in out.iter_mut().zip(row).zip(&standard::BIT) {
                *out |= lanes & if cells.0[0] & cell != 0 { !blocked.0[0] } else { 0 };
            }
        }
        true
    }

    #[inline(always)]
    fn spread_row<const N: usize>(row: &[u64], lane: Square, lanes: Bits<N>, out: &mut [u64]) -> bool {
        if N > 1 {
            return false;
        }
        for (out, worths) in out.iter_mut().zip(row) {
            *out |= lanes.0[0] & (worths >> lane & 1).wrapping_neg();
        }
        true
    }
}

/// The value, with the count running on through the move.
impl Worth for u16 {
    const PLANES: usize = 1;
    const DETAIL: Detail = Detail::Depths;

    fn read(block: &Block, space: &Space, row: usize, out: &mut [u16]) -> bool {
        let is_held = block.values(space, row, out);
        out.iter_mut().for_each(|lane| *lane = Value(*lane).before(false).0);
        is_held
    }

    #[inline(always)]
    fn join_cell<const N: usize>(space: &Space, from: Landing<u16>, blocked: Bits<N>, cell: usize, out: &mut [u16]) {
        let squares = space.board().squares();
        let lanes = &from.row[from.cell * squares..][..squares];
        let out = &mut out[cell * squares..][..squares];
        // No line is longer than a side of the board.
        let mut kept = [0; crate::Board::MAX_SIDE];
        blocked.squares().zip(&mut kept).for_each(|(lane, kept)| *kept = out[lane]);
        u16::join_image(space, from.symmetry, lanes, out);
        blocked.squares().zip(&kept).for_each(|(lane, &kept)| out[lane] = kept);
    }

    #[inline(always)]
    fn spread<const N: usize>(
        space: &Space,
        from: Landing<u16>,
        lane: Square,
        lanes: Bits<N>,
        cell: usize,
        out: &mut [u16],
    ) {
        let squares = space.board().squares();
        let worth = from.row[from.cell * squares + lane];
        let out = &mut out[cell * squares..][..squares];
        if worth != 0 {
            lanes.squares().for_each(|lane| out[lane] = out[lane].max(worth));
        }
    }
}
