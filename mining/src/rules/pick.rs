//! Draws examples, evenly spread, from all the rows that qualify.

use std::ops::RangeInclusive;

use endlore_solver::{
    Bits,
    vector::{pack, vectorised},
};
use rand::Rng;
use rayon::prelude::*;

use crate::dataset::{Column, Conjunction};

/// The rows that a thread checks at a time.
const CHUNK: usize = 1 << 14;

/// Up to `most` of the rows that a conjunction admits and whose layers lie in a range, evenly spread.
/// There are none only if no row at all qualifies.
///
/// It first counts the rows that qualify in each chunk, and then goes back to the chunks that it has drawn from.
pub(crate) fn pick(
    columns: &[Column],
    random: &mut impl Rng,
    layers: &[u16],
    conjunction: &Conjunction,
    range: RangeInclusive<u16>,
    most: usize,
) -> Vec<u32> {
    let filter = Filter { columns, conjunction, layers, range };
    let chunks = (0..layers.len().div_ceil(CHUNK)).into_par_iter().with_min_len(8);
    let counts: Vec<usize> = chunks.map(|chunk| filter.count(chunk)).collect();
    let ranks = spread(counts.iter().sum(), most, random);
    share_out(&ranks, &counts).into_par_iter().with_min_len(8).flat_map_iter(|draw| filter.rows(&draw)).collect()
}

/// Up to `most` ascending numbers below `all`: one at random from each of so many equal parts.
pub(super) fn spread(all: usize, most: usize, random: &mut impl Rng) -> Vec<usize> {
    let parts = all.min(most);
    (0..parts).map(|part| random.random_range(part * all / parts..(part + 1) * all / parts)).collect()
}

/// The members of a set of bits that have some ascending ranks. The first member has rank 0.
pub(super) fn members_at(words: &[u64], ranks: &[usize]) -> impl Iterator<Item = usize> {
    let mut word = 0;
    let mut members_before = 0;
    ranks.iter().map(move |&rank| {
        while members_before + words[word].count_ones() as usize <= rank {
            members_before += words[word].count_ones() as usize;
            word += 1;
        }
        64 * word + Bits([words[word]]).squares().nth(rank - members_before).unwrap_or(0)
    })
}

/// What is drawn from one chunk.
struct Draw {
    chunk: usize,
    /// Ranks among the chunk's own rows that qualify.
    ranks: Vec<usize>,
}

/// Shares ascending ranks out among the chunks, given how many rows qualify in each.
fn share_out(mut ranks: &[usize], counts: &[usize]) -> Vec<Draw> {
    let mut draws = Vec::new();
    let mut before = 0;
    for (chunk, count) in counts.iter().enumerate() {
        let (within, later) = ranks.split_at(ranks.partition_point(|&rank| rank < before + count));
        if !within.is_empty() {
            draws.push(Draw { chunk, ranks: within.iter().map(|rank| rank - before).collect() });
        }
        ranks = later;
        before += count;
    }
    draws
}

/// Says which rows qualify.
struct Filter<'a> {
    columns: &'a [Column],
    conjunction: &'a Conjunction,
    layers: &'a [u16],
    range: RangeInclusive<u16>,
}

impl Filter<'_> {
    fn count(&self, chunk: usize) -> usize {
        let flags = self.flags(chunk);
        let count: u16 = vectorised(
            #[inline(always)]
            || flags.iter().map(|&flag| u16::from(flag)).sum(),
        );
        count.into()
    }

    fn rows(&self, draw: &Draw) -> Vec<u32> {
        let mut words = [0; CHUNK / 64];
        pack(64, &self.flags(draw.chunk), &mut words, |flag| flag != 0);
        members_at(&words, &draw.ranks).map(|row| (draw.chunk * CHUNK + row) as u32).collect()
    }

    /// For each row of a chunk, 1 if it qualifies and 0 if not.
    #[inline]
    fn flags(&self, chunk: usize) -> [u8; CHUNK] {
        let start = chunk * CHUNK;
        let (nearest, furthest) = self.range.clone().into_inner();
        let mut flags = [0; CHUNK];
        vectorised(
            #[inline(always)]
            || {
                for (flag, layer) in flags.iter_mut().zip(&self.layers[start..]) {
                    *flag = (nearest..=furthest).contains(layer).into();
                }
                for (&column, &(first, last)) in &self.conjunction.ranges {
                    for (flag, bin) in flags.iter_mut().zip(&self.columns[column].bins[start..]) {
                        *flag &= u8::from((first..=last).contains(bin));
                    }
                }
            },
        );
        flags
    }
}
