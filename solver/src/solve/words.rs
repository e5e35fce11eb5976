//! A sparse set, packed into a few bytes for each word that has members.
//!
//! Each word is its distance from the one before (seven bits to a byte, low bits first), a count, and
//! then that many bit numbers; or a count of 0 and the word's eight bytes, if that is no longer.

use crate::Bits;

/// Words of a set, in ascending order.
#[derive(Clone, Debug, Default)]
pub(super) struct Words {
    pub bytes: Vec<u8>,
    last: usize,
}

impl Words {
    #[inline(always)]
    pub fn push(&mut self, word: usize, bits: u64) {
        if bits == 0 {
            return;
        }
        let mut gap = word - std::mem::replace(&mut self.last, word);
        while gap >= 0x80 {
            self.bytes.push(gap as u8 | 0x80);
            gap >>= 7;
        }
        // Both forms are written whole and then cut to length, which is quicker than branching on it.
        let (count, mut rest, mut numbers) = (bits.count_ones() as usize, bits, [0; 8]);
        for number in &mut numbers[..LISTED] {
            *number = rest.trailing_zeros() as u8;
            rest &= rest.wrapping_sub(1);
        }
        let (count, length, body) = if count <= LISTED { (count, count, numbers) } else { (0, 8, bits.to_le_bytes()) };
        let mut entry = [gap as u8, count as u8, 0, 0, 0, 0, 0, 0, 0, 0];
        entry[2..].copy_from_slice(&body);
        self.bytes.extend_from_slice(&entry);
        self.bytes.truncate(self.bytes.len() - 8 + length);
    }

    /// Adds a run of words, the first of which has the number given.
    #[inline(always)]
    pub fn extend(&mut self, first: usize, words: &[u64]) {
        for (run, words) in words.chunks(64).enumerate() {
            let mut filled = [0];
            crate::vector::pack(words.len(), words, &mut filled, |bits| bits != 0);
            Bits(filled).squares().for_each(|place| self.push(first + 64 * run + place, words[place]));
        }
    }
}

/// The most bits that are listed by number.
const LISTED: usize = 4;

/// The words in the bytes of a [`Words`], each with its number.
#[inline(always)]
pub(super) fn decode(mut bytes: &[u8]) -> impl Iterator<Item = (usize, u64)> {
    let mut word = 0;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            for shift in (0..usize::BITS).step_by(7) {
                let byte = *bytes.split_off_first()?;
                word += usize::from(byte & 0x7f) << shift;
                if byte < 0x80 {
                    break;
                }
            }
            let count = usize::from(*bytes.split_off_first()?);
            let body = bytes
                .first_chunk()
                .copied()
                .unwrap_or_else(|| std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
            let listed = (0..LISTED).fold(0, |bits, place| bits | u64::from(place < count) << (body[place] & 63));
            bytes = bytes.get(if count == 0 { 8 } else { count }..)?;
            Some((word, if count == 0 { u64::from_le_bytes(body) } else { listed }))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse_and_dense_words_round_trip() {
        let entries = [(0, 1), (1, 1 << 63), (127, 0b1111), (128, 0b11111), (256, u64::MAX), (1 << 40, 0x8001)];
        let mut words = Words::default();
        entries.iter().for_each(|&(word, bits)| words.push(word, bits));
        words.push(1 << 41, 0);
        assert_eq!(decode(&words.bytes).collect::<Vec<_>>(), entries);
    }
}
