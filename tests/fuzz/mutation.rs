//! Damages an input in a few small ways.

use std::ops::Range;

use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// Numbers at the edges of their types, and characters that are wide, invisible, or change length with their case.
const AWKWARD: &str = "0 1 -1 2 9 17 99 255 256 32767 32768 -32768 65536 2147483647 4294967295 4294967296 \
    9223372036854775807 -9223372036854775808 18446744073709551615 \0 \n \r \t \u{feff} \u{a0} \u{2028} é İ ß ½ ٣ ♞ 𝔸";

const LARGEST_MUTANT: usize = 1 << 17;

pub struct Mutator<'a> {
    seeds: &'a [Vec<u8>],
    words: Vec<&'a str>,
    awkward: Vec<&'a str>,
}

impl<'a> Mutator<'a> {
    pub fn new(seeds: &'a [Vec<u8>], words: &'a str) -> Self {
        Mutator { seeds, words: words.split(' ').collect(), awkward: AWKWARD.split(' ').collect() }
    }

    pub fn mutant(&self, parent: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
        let mut bytes = parent.to_vec();
        for _ in 0..*[1, 1, 1, 2, 2, 4].choose(random).unwrap() {
            let place = span(&bytes, random);
            let replacement = self.replacement(&bytes[place.clone()], random);
            bytes.splice(place, replacement);
            bytes.truncate(LARGEST_MUTANT);
        }
        bytes
    }

    fn replacement(&self, old: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
        let word = self.words.choose(random).unwrap().as_bytes();
        match random.random_range(0..100) {
            0..12 => Vec::new(),
            12..20 => old.iter().map(|byte| byte ^ (1 << random.random_range(0..8))).collect(),
            20..25 => vec![random.random()],
            25..50 => word.to_vec(),
            50..62 => [old, b" ", word, b" "].concat(),
            62..76 => self.awkward.choose(random).unwrap().as_bytes().to_vec(),
            76..92 => {
                let seed = self.seeds.choose(random).unwrap();
                seed[span(seed, random)].to_vec()
            }
            92..98 => old.repeat(2),
            // Long runs find deep recursion, and work that grows with the square of the input.
            98 => old.repeat(1 << random.random_range(2..14)),
            _ => word.repeat(1 << random.random_range(2..14)),
        }
    }
}

/// A few bytes, or a few whole words.
fn span(bytes: &[u8], random: &mut ChaCha8Rng) -> Range<usize> {
    let mut start = random.random_range(0..=bytes.len());
    let mut end = bytes.len().min(start + *[0, 0, 1, 1, 1, 2, 4, 12, 40].choose(random).unwrap());
    if random.random_bool(0.5) {
        let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        start -= bytes[..start].iter().rev().take_while(in_word).count();
        end += bytes[end..].iter().take_while(in_word).count();
    }
    start..end
}
