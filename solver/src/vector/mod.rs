//! Chooses vector instructions at run time, and converts between bits and 16-bit lanes.

mod shuffler;

use std::{
    ops::{BitAnd, BitXor},
    sync::LazyLock,
};

use bytemuck::Pod;
use pulp::Arch;

pub(crate) use shuffler::{Shuffler, WordBytes};

/// `ENDLORE_VECTORS=portable` or `avx2` caps the instructions used. Results never depend on it.
static ARCH: LazyLock<Arch> = LazyLock::new(|| match std::env::var("ENDLORE_VECTORS").as_deref() {
    Ok("portable") => Arch::Scalar,
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
    _ => Arch::new(),
});

/// Runs a closure compiled for the widest vectors that this processor has.
/// Only code that is inlined into the closure gains, so mark it and its callees `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    ARCH.dispatch(work)
}

/// Has the processor start to fetch some memory that will soon be needed.
#[inline(always)]
pub(crate) fn prefetch(words: &[u64]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        for line in words.chunks(8) {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line.as_ptr().cast());
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = words;
}

/// Sets one bit for each lane that passes a test. Both slices hold whole cells of `squares` lanes.
#[inline(always)]
pub fn pack<T: Copy>(squares: usize, lanes: &[T], bits: &mut [u64], test: impl Fn(T) -> bool) {
    if squares == 64 {
        for (word, cell) in bits.iter_mut().zip(lanes.as_chunks::<64>().0) {
            *word = pack_word(cell, &test);
        }
        return;
    }
    for (words, cell) in bits.chunks_exact_mut(squares.div_ceil(64)).zip(lanes.chunks_exact(squares)) {
        for (word, lanes) in words.iter_mut().zip(cell.chunks(64)) {
            *word = pack_word(lanes, &test);
        }
    }
}

#[inline(always)]
fn pack_word<T: Copy>(lanes: &[T], test: &impl Fn(T) -> bool) -> u64 {
    let mut flags = [0u8; 64];
    for (flag, &lane) in flags.iter_mut().zip(lanes) {
        *flag = u8::from(test(lane));
    }
    let mut packed = [0u8; 8];
    for (byte, &flags) in packed.iter_mut().zip(flags.as_chunks::<8>().0) {
        *byte = gather_flags(u64::from_le_bytes(flags));
    }
    u64::from_le_bytes(packed)
}

/// A bit for each of a word's bytes, which are 0 or 1. The product gathers them in its top byte.
#[inline(always)]
fn gather_flags(flags: u64) -> u8 {
    (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// A bit for each of a word's bytes that is not zero.
#[inline(always)]
pub(crate) fn nonzero_bytes(word: u64) -> u8 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // Any of a byte's low bits carries into its high one.
    let high_bits = (((word & LOW_BITS) + LOW_BITS) | word) & !LOW_BITS;
    gather_flags(high_bits >> 7)
}

/// Updates each lane from its bit. Both slices hold whole cells of `squares` lanes.
#[inline(always)]
pub fn unpack<T: Sixteen>(squares: usize, bits: &[u64], lanes: &mut [T], update: impl Fn(T, bool) -> T) {
    if squares == 64 {
        for (&word, cell) in bits.iter().zip(lanes.as_chunks_mut::<64>().0) {
            unpack_word(word, cell, &update);
        }
        return;
    }
    for (words, cell) in bits.chunks_exact(squares.div_ceil(64)).zip(lanes.chunks_exact_mut(squares)) {
        for (&word, lanes) in words.iter().zip(cell.chunks_mut(64)) {
            unpack_word(word, lanes, &update);
        }
    }
}

/// A 16-bit lane, signed or not.
pub trait Sixteen: Pod + BitAnd<Output = Self> + BitXor<Output = Self> {}
impl Sixteen for u16 {}
impl Sixteen for i16 {}

/// For each byte, its bits as masks.
static MASKS: [[u16; 8]; 256] = {
    let (mut masks, mut place) = ([[0; 8]; 256], 0);
    while place < 256 * 8 {
        masks[place / 8][place % 8] = if (place / 8) >> (place % 8) & 1 == 0 { 0 } else { u16::MAX };
        place += 1;
    }
    masks
};

/// Works out both outcomes and blends them. Given the bits themselves, compilers tend to branch on each.
#[inline(always)]
fn unpack_word<T: Sixteen>(word: u64, lanes: &mut [T], update: &impl Fn(T, bool) -> T) {
    let mut masks = [[0; 8]; 8];
    for (masks, byte) in masks.iter_mut().zip(word.to_le_bytes()) {
        *masks = MASKS[usize::from(byte)];
    }
    for (lane, &mask) in lanes.iter_mut().zip(masks.as_flattened()) {
        let (set, clear) = (update(*lane, true), update(*lane, false));
        *lane = clear ^ (set ^ clear) & bytemuck::cast(mask);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_round_trips_on_boards_of_any_size() {
        for squares in [9usize, 64, 96, 130] {
            let lanes: Vec<u16> = (0..3 * squares).map(|lane| u16::from(lane * lane % 7 < 2)).collect();
            let mut bits = vec![0; 3 * squares.div_ceil(64)];
            pack(squares, &lanes, &mut bits, |lane| lane == 1);
            assert_eq!(bits[0] & 0xff, 0b1100_0011);
            let mut back = vec![9; lanes.len()];
            unpack(squares, &bits, &mut back, |_, bit| u16::from(bit));
            assert_eq!(back, lanes);
        }
    }
}
