//! Chooses vector instructions at run time, and converts between bits and 16-bit lanes.

use std::sync::LazyLock;

use pulp::Arch;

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
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |bytes: [u8; 8]| (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let mut packed = [0u8; 8];
    for (byte, &flags) in packed.iter_mut().zip(flags.as_chunks::<8>().0) {
        *byte = gather(flags);
    }
    u64::from_le_bytes(packed)
}

/// Updates each lane from its bit. Both slices hold whole cells of `squares` lanes.
#[inline(always)]
pub fn unpack<T: Copy>(squares: usize, bits: &[u64], lanes: &mut [T], update: impl Fn(T, bool) -> T) {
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

#[inline(always)]
fn unpack_word<T: Copy>(word: u64, lanes: &mut [T], update: &impl Fn(T, bool) -> T) {
    for (quarter, lanes) in lanes.chunks_mut(16).enumerate() {
        let bits = (word >> (16 * quarter)) as u16;
        for (bit, lane) in lanes.iter_mut().enumerate() {
            *lane = update(*lane, bits & (1 << bit) != 0);
        }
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
