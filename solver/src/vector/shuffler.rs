//! Moves bytes about as the bits of a word say. Compilers do not find the instructions for that, so they are spelt out.

use std::array::from_fn;

#[cfg(target_arch = "x86_64")]
use pulp::{Arch, cast, x86::V3};

/// A byte for each bit of a word, low bits first.
pub(crate) type WordBytes = [u8; 64];

/// For each of eight bytes, the place that it is taken from, or [`ZERO`].
type Order = [u8; 8];
const ZERO: u8 = 8;

/// What there is to know of each choice among eight bytes.
struct Choices {
    closing: [Order; 256],
    opening: [Order; 256],
    masks: [[u8; 8]; 256],
}

static CHOICES: Choices = {
    let mut choices = Choices { closing: [[ZERO; 8]; 256], opening: [[ZERO; 8]; 256], masks: [[0; 8]; 256] };
    let mut entry = 0usize;
    while entry < 256 * 8 {
        let chosen = entry / 8;
        let place = entry % 8;
        if chosen >> place & 1 != 0 {
            let rank = (chosen & ((1 << place) - 1)).count_ones() as usize;
            choices.closing[chosen][rank] = place as u8;
            choices.opening[chosen][place] = rank as u8;
            choices.masks[chosen][place] = u8::MAX;
        }
        entry += 1;
    }
    choices
};

/// The quickest way that the processor has. It is at its best inside [`vectorised`](super::vectorised).
#[derive(Clone, Copy)]
pub(crate) enum Shuffler {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(V3),
}

impl Shuffler {
    #[inline(always)]
    pub fn new() -> Shuffler {
        match *super::ARCH {
            #[cfg(target_arch = "x86_64")]
            Arch::V3(simd) => Shuffler::Avx2(simd),
            #[cfg(target_arch = "x86_64")]
            Arch::V4(simd) => Shuffler::Avx2(*simd),
            _ => Shuffler::Portable,
        }
    }

    /// The bytes that the bits of `chosen` name, and then zeros.
    #[inline(always)]
    pub fn close_up(self, bytes: [u8; 8], chosen: u8) -> [u8; 8] {
        self.shuffle(bytes, CHOICES.closing[usize::from(chosen)])
    }

    /// Puts the first bytes in the places that the bits of `chosen` name, and zeros in the others.
    #[inline(always)]
    pub fn open_out(self, bytes: [u8; 8], chosen: u8) -> [u8; 8] {
        self.shuffle(bytes, CHOICES.opening[usize::from(chosen)])
    }

    #[inline(always)]
    fn shuffle(self, bytes: [u8; 8], order: Order) -> [u8; 8] {
        match self {
            Shuffler::Portable => {
                let padded = [bytes, [0; 8]];
                from_fn(|place| padded.as_flattened()[usize::from(order[place] % 16)])
            }
            #[cfg(target_arch = "x86_64")]
            Shuffler::Avx2(simd) => {
                let bytes = cast([u64::from_ne_bytes(bytes), 0]);
                let order = cast([u64::from_ne_bytes(order), 0]);
                let [shuffled, _]: [u64; 2] = cast(simd.ssse3._mm_shuffle_epi8(bytes, order));
                shuffled.to_ne_bytes()
            }
        }
    }

    /// Writes the bytes at a word's bits to the start of `out`. What follows them there may change too.
    #[inline(always)]
    pub fn pick(self, bytes: &WordBytes, bits: u64, out: &mut WordBytes) {
        match self {
            // Without a shuffle, it pays to visit little more than the bits themselves.
            Shuffler::Portable => {
                let mut left = bits;
                for eight in out.as_chunks_mut::<8>().0.iter_mut().take(bits.count_ones().div_ceil(8) as usize) {
                    for byte in eight {
                        *byte = bytes[left.trailing_zeros() as usize % 64];
                        left &= left.wrapping_sub(1);
                    }
                }
            }
            #[cfg(target_arch = "x86_64")]
            Shuffler::Avx2(_) => {
                let mut count = 0;
                for (&eight, chosen) in bytes.as_chunks::<8>().0.iter().zip(bits.to_le_bytes()) {
                    out[count..][..8].copy_from_slice(&self.close_up(eight, chosen));
                    count += chosen.count_ones() as usize;
                }
            }
        }
    }

    /// Writes a byte at each of a word's bits, with no branch on how many they are.
    #[inline(always)]
    pub fn paint(self, bytes: &mut WordBytes, bits: u64, byte: u8) {
        match self {
            Shuffler::Portable => {
                for (eight, chosen) in bytes.as_chunks_mut::<8>().0.iter_mut().zip(bits.to_le_bytes()) {
                    let mask = u64::from_ne_bytes(CHOICES.masks[usize::from(chosen)]);
                    *eight = (u64::from_ne_bytes(*eight) & !mask | u64::from_ne_bytes([byte; 8]) & mask).to_ne_bytes();
                }
            }
            #[cfg(target_arch = "x86_64")]
            Shuffler::Avx2(V3 { avx2, .. }) => {
                let own_bit = cast(from_fn::<u8, 32, _>(|place| 1 << (place % 8)));
                for (half, bytes) in bytes.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                    let own_byte = cast(from_fn::<u8, 32, _>(|place| (4 * half + place / 8) as u8));
                    let spread = avx2._mm256_shuffle_epi8(cast([bits; 4]), own_byte);
                    let is_member = avx2._mm256_cmpeq_epi8(avx2._mm256_and_si256(spread, own_bit), own_bit);
                    *bytes = cast(avx2._mm256_blendv_epi8(cast(*bytes), cast([byte; 32]), is_member));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Bits;

    #[test]
    fn every_choice_of_bytes_closes_up_and_opens_out() {
        let bytes: [u8; 8] = from_fn(|place| 200 + place as u8);
        for shuffler in [Shuffler::Portable, Shuffler::new()] {
            for chosen in 0..=u8::MAX {
                let kept: [u8; 8] = from_fn(|place| bytes[place] * (chosen >> place & 1));
                let mut closed = kept;
                closed.sort_by_key(|&byte| byte == 0);
                assert_eq!(shuffler.close_up(bytes, chosen), closed);
                assert_eq!(shuffler.open_out(closed.map(|byte| byte.max(1)), chosen), kept);
            }
        }
    }

    #[test]
    fn the_bytes_at_the_bits_of_a_word_are_painted_and_picked() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let words: Vec<u64> = (0..500).map(|_| random.random()).chain([0, 1, 1 << 63, u64::MAX]).collect();
        let numbered: WordBytes = from_fn(|bit| bit as u8);
        for shuffler in [Shuffler::Portable, Shuffler::new()] {
            for &bits in &words {
                let mut painted = numbered;
                shuffler.paint(&mut painted, bits, 200);
                assert_eq!(painted, numbered.map(|bit| if bits >> bit & 1 == 0 { bit } else { 200 }));

                let mut picked = [0; 64];
                shuffler.pick(&numbered, bits, &mut picked);
                let members: Vec<u8> = Bits([bits]).squares().map(|bit| bit as u8).collect();
                assert_eq!(picked[..members.len()], members);
            }
        }
    }
}
