//! The values of some rows, as sets and a short list.
//!
//! Most positions are illegal, drawn, or settled at one and the same ply. Sets tell those, and only the others have
//! their plies listed.

use std::{collections::BTreeMap, ops::Range};

use crate::{
    Bits, Value,
    sets::decode,
    vector::{Shuffler, WordBytes, unpack, vectorised},
};

/// The positions that were settled with one value.
pub(crate) struct Layer<'a> {
    pub value: Value,
    /// How many they are.
    pub members: u64,
    /// The bytes of their [`Words`](crate::sets::Words).
    pub words: std::borrow::Cow<'a, [u8]>,
}

impl Layer<'_> {
    fn plies(&self) -> u16 {
        self.value.plies().unwrap_or(0) as u16
    }
}

/// Room for a byte for each bit of some words. What it holds between uses does not matter.
pub(crate) type Canvas = Vec<CacheLine>;

#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct CacheLine(WordBytes);

/// The won and lost positions of some rows. Each set lies within the first.
#[derive(Default)]
pub(crate) struct Entries {
    pub(super) decisive: Vec<u64>,
    pub(super) won: Vec<u64>,
    /// Those that do not take the usual plies.
    pub(super) listed: Vec<u64>,
    pub(super) usual: u16,
    /// The low byte of each listed position's plies, in order.
    pub(super) low: Vec<u8>,
    /// The high bytes, or none in place of zeros.
    pub(super) high: Vec<u8>,
    /// For each word, and for the end, the listed positions before it.
    pub(super) ranks: Vec<u32>,
}

impl Entries {
    /// Puts together layers that lie within some words. No position is in two of them.
    pub fn gather(words: Range<usize>, layers: &[Layer], canvas: &mut Canvas) -> Entries {
        let mut counts = BTreeMap::<u16, u64>::new();
        for layer in layers {
            *counts.entry(layer.plies()).or_default() += layer.members;
        }
        let usual = counts.iter().max_by_key(|&(_, count)| count).map_or(0, |(&plies, _)| plies);
        let is_deep = counts.keys().any(|&plies| plies > 0xff);
        if counts.len() > 1 && canvas.len() < words.len() {
            canvas.resize(words.len(), CacheLine([0; 64]));
        }
        let shuffler = Shuffler::new();
        vectorised(
            #[inline(always)]
            || {
                let mut decisive = vec![0; words.len()];
                let mut won = vec![0; words.len()];
                let mut listed = vec![0; words.len()];
                for layer in layers {
                    let wins = if layer.value.is_win() { u64::MAX } else { 0 };
                    let is_listed = layer.plies() != usual;
                    let members = if is_listed { &mut listed } else { &mut decisive };
                    let low = layer.plies() as u8;
                    for (word, bits) in decode(&layer.words) {
                        let word = word - words.start;
                        members[word] |= bits;
                        won[word] |= bits & wins;
                        if is_listed {
                            shuffler.paint(&mut canvas[word].0, bits, low);
                        }
                    }
                }
                decisive.iter_mut().zip(&listed).for_each(|(decisive, listed)| *decisive |= listed);
                let ranks = ranks(&listed);
                let low = pick(shuffler, canvas, &listed, &ranks);
                let mut high = Vec::new();
                if is_deep {
                    for layer in layers {
                        for (word, bits) in decode(&layer.words).filter(|_| layer.plies() != usual) {
                            shuffler.paint(&mut canvas[word - words.start].0, bits, (layer.plies() >> 8) as u8);
                        }
                    }
                    high = pick(shuffler, canvas, &listed, &ranks);
                }
                Entries { decisive, won, listed, usual, low, high, ranks }
            },
        )
    }

    /// The plies of one of the listed positions.
    #[inline(always)]
    pub(super) fn plies(&self, rank: usize) -> u16 {
        u16::from_le_bytes([self.low[rank], self.high.get(rank).copied().unwrap_or(0)])
    }

    /// The value of the position at one bit of a word, unless it is neither won nor lost.
    pub(super) fn get(&self, word: usize, bit: usize) -> Option<Value> {
        let has = |set: &[u64]| set[word] >> bit & 1 != 0;
        let rank = self.ranks[word] + (self.listed[word] & !(u64::MAX << bit)).count_ones();
        let plies = if has(&self.listed) { self.plies(rank as usize) } else { self.usual };
        has(&self.decisive).then(|| value(plies, has(&self.won)))
    }

    /// Writes the values of one word's won and lost positions into its lanes.
    #[inline(always)]
    pub(super) fn stamp(&self, word: usize, lanes: &mut [u16]) {
        let won = self.won[word];
        let listed = self.listed[word];
        let usual = self.decisive[word] & !listed;
        for (bits, is_won) in [(usual & won, true), (usual & !won, false)] {
            if bits != 0 {
                let value = value(self.usual, is_won).0;
                unpack(lanes.len(), &[bits], lanes, |old, member| if member { value } else { old });
            }
        }
        if listed != 0 {
            for (lane, rank) in Bits([listed]).squares().zip(self.ranks[word] as usize..) {
                lanes[lane] = value(self.plies(rank), won >> lane & 1 != 0).0;
            }
        }
    }

    /// The bytes that it takes.
    pub(super) fn size(&self) -> usize {
        3 * size_of_val(&self.decisive[..]) + self.low.len() + self.high.len() + size_of_val(&self.ranks[..])
    }
}

/// The bytes at the members of a set, given its [`ranks`].
#[inline(always)]
fn pick(shuffler: Shuffler, canvas: &Canvas, set: &[u64], ranks: &[u32]) -> Vec<u8> {
    let count = ranks[set.len()] as usize;
    let mut picked = vec![0; count + size_of::<WordBytes>()];
    for ((CacheLine(bytes), &bits), &rank) in canvas.iter().zip(set).zip(ranks) {
        if bits != 0 {
            shuffler.pick(bytes, bits, picked[rank as usize..].first_chunk_mut().expect("room for a word"));
        }
    }
    picked.truncate(count);
    picked
}

#[inline(always)]
fn value(plies: u16, is_won: bool) -> Value {
    if is_won { Value::win(plies.into()) } else { Value::loss(plies.into()) }
}

/// For each word of a set, and for its end, the members before it.
#[inline(always)]
pub(super) fn ranks(set: &[u64]) -> Vec<u32> {
    let mut ranks = vec![0; set.len() + 1];
    let mut before = 0;
    for (rank, word) in ranks[1..].iter_mut().zip(set) {
        before += word.count_ones();
        *rank = before;
    }
    ranks
}
