//! Readings, indexed so that those which fit a sketch are found with a few ANDs.

use super::vocabulary::{OPEN, Reading, Sketch, Vocabulary};

/// Readings, and for each limit on each axis the bitset of those that pass it.
#[derive(Clone)]
pub(super) struct Examples {
    pub readings: Vec<Reading>,
    /// The words in a bitset.
    words: usize,
    /// For each axis, the place of its first bitset; and last, their number.
    starts: Vec<usize>,
    passing: Vec<u64>,
}

impl Examples {
    /// Indexes some readings, with room for `spare` more.
    pub fn new(vocabulary: &Vocabulary, readings: Vec<Reading>, spare: usize) -> Examples {
        let words = (readings.len() + spare).div_ceil(64).max(1);
        let mut starts = vec![0];
        for (place, axis) in vocabulary.axes.iter().enumerate() {
            starts.push(starts[place] + usize::from(axis.top) + 1);
        }
        let bitsets = starts[starts.len() - 1];
        let mut passing = vec![0; bitsets * words];
        let mut equal = vec![0u64; bitsets];
        for (word, chunk) in readings.chunks(64).enumerate() {
            equal.fill(0);
            for (bit, reading) in chunk.iter().enumerate() {
                for (start, &number) in starts.iter().zip(&reading[..vocabulary.axes.len()]) {
                    equal[start + usize::from(number)] |= 1 << bit;
                }
            }
            for ends in starts.windows(2) {
                let mut at_most = 0;
                for bitset in ends[0]..ends[1] {
                    at_most |= equal[bitset];
                    passing[bitset * words + word] = at_most;
                }
            }
        }
        Examples { readings, words, starts, passing }
    }

    /// Adds a reading. Once there is no room it takes the place of the one that `evict` picks.
    pub fn add(&mut self, reading: Reading, evict: impl FnOnce(usize) -> usize) -> usize {
        let mut place = self.readings.len();
        if place == 64 * self.words {
            place = evict(place);
            self.readings[place] = reading;
        } else {
            self.readings.push(reading);
        }
        for (ends, &number) in self.starts.windows(2).zip(&reading) {
            for (limit, bitset) in (ends[0]..ends[1]).enumerate() {
                let word = &mut self.passing[bitset * self.words + place / 64];
                *word = *word & !(1 << (place % 64)) | u64::from(usize::from(number) <= limit) << (place % 64);
            }
        }
        place
    }

    /// The bitset of those that pass a limit on an axis.
    #[inline(always)]
    pub fn passing(&self, axis: usize, limit: u8) -> &[u64] {
        let bitset = (self.starts[axis] + usize::from(limit)).min(self.starts[axis + 1] - 1);
        &self.passing[bitset * self.words..][..self.readings.len().div_ceil(64)]
    }

    /// Keeps in a bitset only those that pass a limit on an axis.
    #[inline(always)]
    pub fn narrow(&self, bits: &mut [u64], axis: usize, limit: u8) {
        for (word, passing) in bits.iter_mut().zip(self.passing(axis, limit)) {
            *word &= passing;
        }
    }

    /// The bitset of those that fit a sketch.
    #[inline(always)]
    pub fn fitting(&self, sketch: &Sketch) -> Vec<u64> {
        let mut bits = self.passing(0, OPEN).to_vec();
        for axis in sketch.bounded() {
            self.narrow(&mut bits, axis, sketch.limits[axis]);
        }
        bits
    }
}

/// The members of a bitset, ascending.
#[inline(always)]
pub(super) fn members(bits: &[u64]) -> impl Iterator<Item = usize> {
    let in_word = |(word, &bits): (usize, &u64)| endlore_solver::Bits([bits]).squares().map(move |bit| 64 * word + bit);
    bits.iter().enumerate().filter(|word| *word.1 != 0).flat_map(in_word)
}
