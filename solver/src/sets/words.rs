//! A sparse set, packed into a few bytes for each word that has members.
//!
//! Each word is its distance from the one before (wrapping, seven bits to a byte, low bits first), a count,
//! and then that many bit numbers; or a count of 0 and the word's eight bytes, if that is no longer.

use std::hint::select_unpredictable;

use super::filled;
use crate::Bits;

/// The most bytes that one word takes.
const LONGEST: usize = 19;

/// Words of a set. They take least room in ascending order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    /// Room that is in use up to `length`.
    room: Vec<u8>,
    length: usize,
    last: usize,
    /// The bits of all the words.
    pub members: u64,
}

impl Words {
    pub fn bytes(&self) -> &[u8] {
        &self.room[..self.length]
    }

    /// Drops the words, and keeps their room.
    pub fn clear(&mut self) {
        *self = Words { room: std::mem::take(&mut self.room), ..Words::default() };
    }

    pub fn shrink_to_fit(&mut self) {
        self.room.truncate(self.length);
        self.room.shrink_to_fit();
    }

    #[inline(always)]
    pub fn push(&mut self, word: usize, bits: u64) {
        self.extend_at(word, Bits([u64::from(bits != 0)]), &[bits]);
    }

    /// Adds a run of words, the first of which has the number given.
    #[inline(always)]
    pub fn extend(&mut self, first: usize, words: &[u64]) {
        for (run, words) in words.chunks(64).enumerate() {
            self.extend_at(first + 64 * run, Bits([filled(words)]), words);
        }
    }

    /// The same for up to 64 words, given the places of those that have members.
    #[inline(always)]
    pub fn extend_at(&mut self, first: usize, places: Bits<1>, words: &[u64]) {
        let needed = self.length + LONGEST * places.count();
        if self.room.len() < needed {
            self.room.resize(needed + needed / 8, 0);
        }
        let room = &mut self.room[..];
        let mut length = self.length;
        let mut last = self.last;
        let mut members = 0;
        for place in places.squares() {
            let bits = words[place];
            let mut gap = (first + place).wrapping_sub(std::mem::replace(&mut last, first + place));
            while gap >= 0x80 {
                room[length] = gap as u8 | 0x80;
                length += 1;
                gap >>= 7;
            }
            // Both forms are worked out and written whole, which is quicker than branching on the count.
            let count = bits.count_ones() as usize;
            let mut rest = bits;
            let mut numbers = 0;
            for place in 0..LISTED {
                numbers |= u64::from(rest.trailing_zeros()) << (8 * place);
                rest &= rest.wrapping_sub(1);
            }
            let is_listed = count <= LISTED;
            let entry = &mut room[length..][..10];
            entry[0] = gap as u8;
            entry[1] = select_unpredictable(is_listed, count as u8, 0);
            entry[2..].copy_from_slice(&select_unpredictable(is_listed, numbers, bits).to_le_bytes());
            length += 2 + select_unpredictable(is_listed, count, 8);
            members += count as u64;
        }
        self.length = length;
        self.last = last;
        self.members += members;
    }
}

/// The most bits that are listed by number.
const LISTED: usize = 4;

/// The words in the bytes of a [`Words`], each with its number.
#[inline(always)]
pub(crate) fn decode(mut bytes: &[u8]) -> impl Iterator<Item = (usize, u64)> {
    let mut word = 0usize;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            for shift in (0..usize::BITS).step_by(7) {
                let byte = *bytes.split_off_first()?;
                word = word.wrapping_add(usize::from(byte & 0x7f) << shift);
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
            bytes = bytes.get(select_unpredictable(count == 0, 8, count)..)?;
            Some((word, select_unpredictable(count == 0, u64::from_le_bytes(body), listed)))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse_and_dense_words_round_trip() {
        let entries = [(0, 1), (1, 1 << 63), (127, 0b1111), (128, 0b11111), (256, u64::MAX), (1 << 40, 0x8001), (7, 2)];
        let mut words = Words::default();
        entries.iter().for_each(|&(word, bits)| words.push(word, bits));
        words.push(1 << 41, 0);
        assert_eq!(decode(words.bytes()).collect::<Vec<_>>(), entries);
    }
}
