//! The two things that the kernel moves: bits, and 16-bit values.

use std::ops::{BitAnd, Not};

use bytemuck::Pod;

use super::Space;
use crate::{
    Board, Square, Symmetry,
    kernel::{Source, standard},
};

/// An element of a [`Field`](super::Field): `u64` for 64 members of a set, or `u16` for one position's
/// value. Either way zero is worst for the mover, and [`Lane::join`] takes the better of two choices.
pub trait Lane: Pod + Default + Eq + Send + Sync + BitAnd<Output = Self> + Not<Output = Self> {
    /// The positions that one element stands for.
    const POSITIONS: usize;

    /// The elements in a cell.
    #[inline(always)]
    fn width(board: Board) -> usize {
        board.squares().div_ceil(Self::POSITIONS)
    }

    /// The union of two sets, or the greater of two values.
    fn join(self, other: Self) -> Self;

    /// Whether a cell's lane is other than zero.
    fn has(cell: &[Self], square: Square) -> bool;

    /// Zeroes a cell's lane.
    fn clear(cell: &mut [Self], square: Square);

    /// Copies the lanes of a cell that are in a set of squares.
    fn copy_lanes(squares: &[u64], source: &[Self], out: &mut [Self]);

    /// Joins into each lane of `out` the lane of `source` that a symmetry sends it to.
    fn join_image(space: &Space, symmetry: Symmetry, source: &[Self], out: &mut [Self]);

    /// Joins into each lane of `out` that `mask` allows the lane of `source` that lies `by` further on.
    fn join_shifted(source: &[Self], by: isize, mask: &[Self], out: &mut [Self]);

    /// Row-long masks of the lanes that have a neighbour to the west, east, south and north.
    fn neighbour_masks(space: &Space) -> &[Vec<Self>; 4];

    /// The kernel's work on one row. It is large, so each kind of lane compiles it just once.
    #[doc(hidden)]
    fn take_back(source: &Source<Self>, row: usize, spare: &mut [Self], out: &mut [Self]);

    /// The row as the tuned code takes it, if it is a row of bits on the standard board.
    #[inline(always)]
    fn as_standard<'a>(_: &'a [Self], _: &'a mut [Self]) -> Option<(&'a standard::Row, &'a mut standard::Row)> {
        None
    }
}

impl Lane for u64 {
    const POSITIONS: usize = 64;

    #[inline(always)]
    fn join(self, other: u64) -> u64 {
        self | other
    }

    #[inline(always)]
    fn has(cell: &[u64], square: Square) -> bool {
        cell[if cell.len() == 1 { 0 } else { square / 64 }] >> (square % 64) & 1 != 0
    }

    #[inline(always)]
    fn clear(cell: &mut [u64], square: Square) {
        cell[if cell.len() == 1 { 0 } else { square / 64 }] &= !(1 << (square % 64));
    }

    #[inline(always)]
    fn copy_lanes(squares: &[u64], source: &[u64], out: &mut [u64]) {
        out.iter_mut()
            .zip(source)
            .zip(squares)
            .for_each(|((out, bits), squares)| *out = *out & !squares | bits & squares);
    }

    #[inline(always)]
    fn join_image(space: &Space, symmetry: Symmetry, source: &[u64], out: &mut [u64]) {
        if space.board() == Board::STANDARD {
            out[0] |= symmetry.pull_standard(source[0]);
            return;
        }
        let back = space.images(symmetry.inverse());
        for (word, &bits) in source.iter().enumerate() {
            for bit in crate::Bits([bits]).squares() {
                let square = back[word * 64 + bit];
                out[square / 64] |= 1 << (square % 64);
            }
        }
    }

    #[inline(always)]
    fn join_shifted(source: &[u64], by: isize, mask: &[u64], out: &mut [u64]) {
        let (shift, last) = (by.unsigned_abs(), source.len() - 1);
        let (mask, out) = (&mask[..=last], &mut out[..=last]);
        if by > 0 {
            for word in 0..last {
                out[word] |= (source[word] >> shift | source[word + 1] << (64 - shift)) & mask[word];
            }
            out[last] |= source[last] >> shift & mask[last];
        } else {
            out[0] |= source[0] << shift & mask[0];
            for word in 0..last {
                out[word + 1] |= (source[word + 1] << shift | source[word] >> (64 - shift)) & mask[word + 1];
            }
        }
    }

    #[inline(never)]
    fn take_back(source: &Source<u64>, row: usize, spare: &mut [u64], out: &mut [u64]) {
        source.take_back(row, spare, out);
    }

    fn neighbour_masks(space: &Space) -> &[Vec<u64>; 4] {
        space.bit_masks.get_or_init(|| neighbour_masks(space))
    }

    #[inline(always)]
    fn as_standard<'a>(source: &'a [u64], out: &'a mut [u64]) -> Option<(&'a standard::Row, &'a mut standard::Row)> {
        Some((source.try_into().ok()?, out.try_into().ok()?))
    }
}

impl Lane for u16 {
    const POSITIONS: usize = 1;

    #[inline(always)]
    fn join(self, other: u16) -> u16 {
        self.max(other)
    }

    #[inline(always)]
    fn has(cell: &[u16], square: Square) -> bool {
        cell[square] != 0
    }

    #[inline(always)]
    fn clear(cell: &mut [u16], square: Square) {
        cell[square] = 0;
    }

    #[inline(always)]
    fn copy_lanes(squares: &[u64], source: &[u16], out: &mut [u16]) {
        for (lane, (out, &value)) in out.iter_mut().zip(source).enumerate() {
            *out = if u64::has(squares, lane) { value } else { *out };
        }
    }

    #[inline(always)]
    fn join_image(space: &Space, symmetry: Symmetry, source: &[u16], out: &mut [u16]) {
        if symmetry == Symmetry::IDENTITY {
            out.iter_mut().zip(source).for_each(|(out, &value)| *out = value.max(*out));
        } else if let (Board::STANDARD, Ok(source), Ok(out)) =
            (space.board(), source.try_into(), (&mut *out).try_into())
        {
            standard::join_image(symmetry, source, out);
        } else {
            out.iter_mut().zip(space.images(symmetry)).for_each(|(out, &image)| *out = source[image].max(*out));
        }
    }

    #[inline(always)]
    fn join_shifted(source: &[u16], by: isize, mask: &[u16], out: &mut [u16]) {
        let shift = by.unsigned_abs();
        let (source, mask, out) =
            if by > 0 { (&source[shift..], mask, out) } else { (source, &mask[shift..], &mut out[shift..]) };
        for ((out, &value), &mask) in out.iter_mut().zip(source).zip(mask) {
            *out = (value & mask).max(*out);
        }
    }

    #[inline(never)]
    fn take_back(source: &Source<u16>, row: usize, spare: &mut [u16], out: &mut [u16]) {
        source.take_back(row, spare, out);
    }

    fn neighbour_masks(space: &Space) -> &[Vec<u16>; 4] {
        space.value_masks.get_or_init(|| neighbour_masks(space))
    }
}

fn neighbour_masks<T: Lane>(space: &Space) -> [Vec<T>; 4] {
    let board = space.board();
    [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|step| {
        let mut cell = vec![!T::default(); T::width(board)];
        for lane in 0..cell.len() * T::POSITIONS {
            if lane >= board.squares() || board.step(lane, step).is_none() {
                T::clear(&mut cell, lane);
            }
        }
        cell.repeat(space.cells())
    })
}
