//! Draws examples from all the classes.

use endlore_solver::vector::vectorised;
use rand::Rng;
use rayon::prelude::*;

use crate::dataset::{Column, Conjunction};

/// The rows that a thread checks at a time.
const CHUNK: usize = 1 << 14;

/// Up to `most` of the rows that a conjunction admits and whose layers lie in a range, evenly spread.
/// There are none only if no row at all qualifies.
pub(crate) fn pick(
    columns: &[Column],
    random: &mut impl Rng,
    layers: &[u16],
    conjunction: &Conjunction,
    range: std::ops::RangeInclusive<u16>,
    most: usize,
) -> Vec<u32> {
    let (first, last) = range.into_inner();
    let flags = |chunk: usize| {
        let (start, mut flags) = (chunk * CHUNK, [0u8; CHUNK]);
        vectorised(
            #[inline(always)]
            || {
                flags
                    .iter_mut()
                    .zip(&layers[start..])
                    .for_each(|(flag, layer)| *flag = (first..=last).contains(layer).into());
                for (&column, &(low, high)) in &conjunction.ranges {
                    let Column { bins, .. } = &columns[column];
                    flags
                        .iter_mut()
                        .zip(&bins[start..])
                        .for_each(|(flag, bin)| *flag &= u8::from((low..=high).contains(bin)));
                }
                (flags.iter().map(|&flag| u16::from(flag)).sum::<u16>(), flags)
            },
        )
    };
    let chunks = (0..layers.len().div_ceil(CHUNK)).into_par_iter().with_min_len(8);
    let counts: Vec<usize> = chunks.map(|chunk| flags(chunk).0.into()).collect();
    let all: usize = counts.iter().sum();
    let taken = all.min(most);
    let mut numbers =
        (0..taken).map(|part| random.random_range(part * all / taken..(part + 1) * all / taken)).peekable();
    let (mut wanted, mut before) = (Vec::new(), 0);
    for (chunk, count) in counts.into_iter().enumerate() {
        let own: Vec<usize> = std::iter::from_fn(|| numbers.next_if(|&number| number < before + count))
            .map(|number| number - before)
            .collect();
        wanted.extend((!own.is_empty()).then_some((chunk, own)));
        before += count;
    }
    let rows = |(chunk, numbers): (usize, Vec<usize>)| {
        let (flags, mut bits) = (flags(chunk).1, [0; CHUNK / 64]);
        endlore_solver::vector::pack(64, &flags, &mut bits, |flag| flag != 0);
        let (mut word, mut before) = (0, 0);
        numbers.into_iter().map(move |number| {
            while before + bits[word].count_ones() as usize <= number {
                (before, word) = (before + bits[word].count_ones() as usize, word + 1);
            }
            (chunk * CHUNK + 64 * word + endlore_solver::Bits([bits[word]]).squares().nth(number - before).unwrap_or(0))
                as u32
        })
    };
    wanted.into_par_iter().with_min_len(8).flat_map_iter(rows).collect()
}
