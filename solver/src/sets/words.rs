//! A sparse set, packed into a few bytes for each word that has members.
//!
//! Each word is its distance from the one before (wrapping, seven bits to a byte, low bits first), a byte that tells
//! which of its own eight have members, and then those.

use super::filled;
use crate::{
    Bits,
    vector::{Shuffler, nonzero_bytes},
};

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
        let shuffler = Shuffler::new();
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
            let chosen = nonzero_bytes(bits);
            let entry = &mut room[length..][..10];
            entry[0] = gap as u8;
            entry[1] = chosen;
            entry[2..].copy_from_slice(&shuffler.close_up(bits.to_le_bytes(), chosen));
            length += 2 + chosen.count_ones() as usize;
            members += u64::from(bits.count_ones());
        }
        self.length = length;
        self.last = last;
        self.members += members;
    }
}

/// The words in the bytes of a [`Words`], each with its number.
#[inline(always)]
pub(crate) fn decode(mut bytes: &[u8]) -> impl Iterator<Item = (usize, u64)> {
    let shuffler = Shuffler::new();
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
            let chosen = *bytes.split_off_first()?;
            let body = bytes
                .first_chunk()
                .copied()
                .unwrap_or_else(|| std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
            bytes = bytes.get(chosen.count_ones() as usize..)?;
            Some((word, u64::from_le_bytes(shuffler.open_out(body, chosen))))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse_and_dense_words_round_trip() {
        let entries =
            [(0, 1), (1, 1 << 63), (127, 0x80_0001_0000), (128, 0x7f00), (256, u64::MAX), (1 << 40, 0x8001), (7, 2)];
        let mut words = Words::default();
        entries.iter().for_each(|&(word, bits)| words.push(word, bits));
        words.push(1 << 41, 0);
        assert_eq!(decode(words.bytes()).collect::<Vec<_>>(), entries);
    }
}
