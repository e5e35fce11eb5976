//! The kernel's inner loops for the 8x8 board, where a row of bits is eight ranks of eight words.
//! Each does what its namesake in `row` does, in a form that compilers turn into vector code.

use crate::{Offset, Reach, Symmetry, vector::vectorised};

/// A row of bits.
pub type Row = [u64; 64];

const NOT_A_FILE: u64 = 0xfefe_fefe_fefe_fefe;
const NOT_H_FILE: u64 = 0x7f7f_7f7f_7f7f_7f7f;

/// Each square as a set.
pub const BIT: Row = {
    let mut bits = [0; 64];
    let mut square = 0;
    while square < 64 {
        bits[square] = 1 << square;
        square += 1;
    }
    bits
};

#[inline(always)]
pub fn lane_king(source: &Row, out: &mut Row) {
    for (out, &bits) in out.iter_mut().zip(source) {
        let beside = (bits << 1 & NOT_A_FILE) | (bits >> 1 & NOT_H_FILE);
        *out |= beside | (beside | bits) << 8 | (beside | bits) >> 8;
    }
}

#[inline(always)]
pub fn join_clear(clear: u64, source: &Row, out: &mut Row) {
    for cell in 0..64 {
        out[cell] |= source[cell] & if clear & BIT[cell] != 0 { clear } else { 0 };
    }
}

/// Calls a function with a symmetry as a constant.
macro_rules! with_symmetry {
    ($symmetry:expr, $function:ident($($argument:expr),*)) => {
        match $symmetry.index() {
            0 => $function::<0>($($argument),*),
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            3 => $function::<3>($($argument),*),
            4 => $function::<4>($($argument),*),
            5 => $function::<5>($($argument),*),
            6 => $function::<6>($($argument),*),
            _ => $function::<7>($($argument),*),
        }
    };
}

/// The elements of a board-shaped array, each taken from its square's image.
#[inline(always)]
fn permuted<const SYMMETRY: usize, T: Copy>(source: &[T; 64]) -> [T; 64] {
    let mut out = *source;
    for rank in 0..8 {
        for file in 0..8 {
            let (x, y) =
                (if SYMMETRY & 1 == 0 { file } else { 7 - file }, if SYMMETRY & 2 == 0 { rank } else { 7 - rank });
            out[8 * rank + file] = source[if SYMMETRY & 4 == 0 { 8 * y + x } else { 8 * x + y }];
        }
    }
    out
}

#[inline(never)]
pub fn join_turned(symmetry: Symmetry, source: &Row, out: &mut Row) {
    #[inline(always)]
    fn turned<const SYMMETRY: usize>(source: &Row, out: &mut Row) {
        for (out, bits) in out.iter_mut().zip(&permuted::<SYMMETRY, _>(source)) {
            *out |= Symmetry::ALL[SYMMETRY].pull_standard(*bits);
        }
    }
    vectorised(
        #[inline(always)]
        || with_symmetry!(symmetry, turned(source, out)),
    );
}

#[inline(never)]
pub fn join_image(symmetry: Symmetry, source: &[u16; 64], out: &mut [u16; 64]) {
    #[inline(always)]
    fn turned<const SYMMETRY: usize>(source: &[u16; 64], out: &mut [u16; 64]) {
        for (out, value) in out.iter_mut().zip(&permuted::<SYMMETRY, _>(source)) {
            *out = (*value).max(*out);
        }
    }
    vectorised(
        #[inline(always)]
        || with_symmetry!(symmetry, turned(source, out)),
    );
}

/// Whether [`inner_piece`] can move this man: it rides only along ranks, files and diagonals.
#[inline(always)]
pub fn knows(reach: &Reach) -> bool {
    reach.ride_offsets.iter().all(|&(across, up)| across.abs() <= 1 && up.abs() <= 1)
}

/// For each distance east from -7 to 7, the cells from which it stays on the board.
static STAYS: [Row; 15] = {
    let mut masks = [[0; 64]; 15];
    let mut place = 0;
    while place < 15 * 64 {
        let file = place / 64 + place % 8;
        masks[place / 64][place % 64] = if file >= 7 && file < 15 { u64::MAX } else { 0 };
        place += 1;
    }
    masks
};

#[inline(always)]
pub fn inner_piece(reach: &Reach, taken: u64, source: &Row, out: &mut Row) {
    if !reach.leap_offsets.is_empty() {
        let mut padded = [0; 3 * 64];
        padded[64..128].copy_from_slice(source);
        for &(across, up) in reach.leap_offsets.iter().filter(|leap| leap.0.abs() < 8 && leap.1.abs() < 8) {
            let (shifted, stays) = (&padded[(64 + 8 * up + across) as usize..][..64], &STAYS[(across + 7) as usize]);
            for cell in 0..64 {
                out[cell] |= shifted[cell] & stays[cell];
            }
        }
    }
    if reach.ride_offsets.is_empty() {
        return;
    }
    // The lanes that let the man pass each square.
    let mut open = [0; 64];
    for cell in 0..64 {
        open[cell] = if taken & BIT[cell] == 0 { !BIT[cell] } else { 0 };
    }
    let rides = |offset: Offset| reach.ride_offsets.contains(&offset);
    if rides((1, 0)) {
        ride::<0, 1>(&open, source, out);
        ride::<0, -1>(&open, source, out);
        // Along ranks: the same, on the transposed row.
        let (open, source, mut across) = (permuted::<4, _>(&open), permuted::<4, _>(source), [0; 64]);
        ride::<0, 1>(&open, &source, &mut across);
        ride::<0, -1>(&open, &source, &mut across);
        for (out, bits) in out.iter_mut().zip(&permuted::<4, _>(&across)) {
            *out |= bits;
        }
    }
    if rides((1, 1)) {
        ride::<1, 1>(&open, source, out);
        ride::<-1, 1>(&open, source, out);
        ride::<1, -1>(&open, source, out);
        ride::<-1, -1>(&open, source, out);
    }
}

/// Sweeps one direction that changes rank, a rank at a time, against the direction of travel.
#[inline(always)]
fn ride<const ACROSS: isize, const UP: isize>(open: &Row, source: &Row, out: &mut Row) {
    let mut ahead = [0u64; 8];
    for step in 0..7 {
        let (next, rank) = if UP > 0 { (7 - step, 6 - step) } else { (step, step + 1) };
        let mut reached = [0u64; 10];
        for file in 0..8 {
            reached[file + 1] = source[8 * next + file] | ahead[file] & open[8 * next + file];
        }
        for file in 0..8 {
            ahead[file] = reached[(file + 1).wrapping_add_signed(ACROSS)];
            out[8 * rank + file] |= ahead[file];
        }
    }
}
