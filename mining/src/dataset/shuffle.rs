//! Seeded randomness that needs no memory, so that any process can work out any part of it alone.

/// The rounds of the Feistel network. Four mix large numbers well, but the smallest need more.
const ROUNDS: u64 = 8;

/// The mixing function of SplitMix64.
pub(super) fn mix(state: u64) -> u64 {
    let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ state >> 31
}

/// A random order of the numbers below some count.
///
/// A Feistel network permutes the numbers below a power of four. Applying it again until the result is below the count
/// permutes those that are.
///
/// ```
/// use endlore_mining::dataset::Shuffle;
///
/// let shuffle = Shuffle::new(1000, 7);
/// let mut order: Vec<usize> = (0..1000).map(|place| shuffle.at(place)).collect();
/// assert!(!order.is_sorted());
/// order.sort();
/// assert!(order.into_iter().eq(0..1000));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Shuffle {
    count: u64,
    half_bits: u32,
    key: u64,
}

impl Shuffle {
    /// The order that a seed gives.
    pub fn new(count: usize, seed: u64) -> Shuffle {
        let bits = count.next_power_of_two().trailing_zeros();
        Shuffle { count: count as u64, half_bits: bits.div_ceil(2), key: mix(!seed) }
    }

    /// The number at some place.
    ///
    /// # Panics
    /// If the place is not below the count.
    pub fn at(&self, place: usize) -> usize {
        assert!((place as u64) < self.count, "a place past the end");
        let mut number = self.permuted(place as u64);
        while number >= self.count {
            number = self.permuted(number);
        }
        number as usize
    }

    fn permuted(&self, number: u64) -> u64 {
        let mask = (1 << self.half_bits) - 1;
        let mut high = number >> self.half_bits;
        let mut low = number & mask;
        for round in 0..ROUNDS {
            high ^= mix(self.key.wrapping_add(low * ROUNDS + round)) & mask;
            std::mem::swap(&mut high, &mut low);
        }
        high << self.half_bits | low
    }
}
