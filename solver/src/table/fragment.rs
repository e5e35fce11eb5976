//! Fragments, which the blocks of format 2 are made of. docs/formats.md has the format.
//!
//! A fragment holds what one slice knows of some of a block's rows, and names those rows itself. So slices are joined
//! into a table by copying their bytes, and a reader need not know how the ending was cut.

use std::{borrow::Cow, io, ops::Range};

use super::{
    Detail,
    entries::{Entries, ranks},
    frames::{Effort, compress, decompress},
};
use crate::{Colour, Space, Value, vector::vectorised};

/// Some rows of a block, decompressed.
pub(super) struct Fragment {
    /// Their places in the block, ascending.
    pub rows: Vec<usize>,
    pub legal: Vec<u64>,
    pub entries: Entries,
}

/// Appends a fragment for some `rows` of a space, all in one `block` of the whole ending's rows. `entries` are those of
/// the rows from `first` on.
pub(super) fn encode(
    space: &Space,
    turn: Colour,
    block: Range<usize>,
    rows: Range<usize>,
    (first, entries): (usize, &Entries),
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let row_len = space.row_len::<u64>();
    let mut present = vec![0u8; block.len().div_ceil(8)];
    for row in rows.clone() {
        let place = space.whole_row(row) - block.start;
        present[place / 8] |= 1 << (place % 8);
    }
    out.extend(present);
    out.extend(entries.usual.to_le_bytes());

    let words = (rows.start - first) * row_len..(rows.end - first) * row_len;
    let decisive = &entries.decisive[words.clone()];
    let listed = entries.ranks[words.start] as usize..entries.ranks[words.end] as usize;
    let high = entries.high.get(listed.clone()).filter(|high| high.iter().any(|&byte| byte != 0));
    let low = &entries.low[listed];
    let bytes = high.map_or(Cow::Borrowed(low), |high| [low, high].concat().into());
    // With pawns far more positions are decisive, and compressing them is a large share of the solve.
    let effort = if space.ending().has_pawns() { Effort::Light } else { Effort::Usual };
    let frames = [
        pack_set(decisive, &space.legal_rows(turn, rows), effort)?,
        pack_set(&entries.won[words.clone()], decisive, effort)?,
        pack_set(&entries.listed[words], decisive, effort)?,
        if bytes.is_empty() { Vec::new() } else { compress(&bytes, effort)? },
    ];
    for frame in frames {
        out.extend((frame.len() as u32).to_le_bytes());
        out.extend(frame);
    }
    Ok(())
}

/// Compresses a set that lies `within` another. The bits outside that are free, and are chosen to repeat.
fn pack_set(set: &[u64], within: &[u64], effort: Effort) -> io::Result<Vec<u8>> {
    let words = vectorised(
        #[inline(always)]
        || {
            if !crate::sets::any(set) {
                return Vec::new();
            } else if set == within {
                return vec![u64::MAX; within.iter().filter(|&&word| word != 0).count()];
            }
            let mut words = vec![0; set.len()];
            let mut kept = 0;
            let mut last = 0;
            for (&bits, &within) in set.iter().zip(within) {
                let filled = if 2 * bits.count_ones() > within.count_ones() { bits | !within } else { bits };
                last = if last & within == bits { last } else { filled };
                words[kept] = last.to_le();
                kept += usize::from(within != 0);
            }
            words.truncate(kept);
            words
        },
    );
    if words.is_empty() { Ok(Vec::new()) } else { compress(bytemuck::cast_slice(&words), effort) }
}

fn unpack_set(frame: &[u8], within: &[u64]) -> Option<Vec<u64>> {
    let mut set = vec![0; within.len()];
    if frame.is_empty() {
        return Some(set);
    }
    let bytes = decompress(frame, size_of_val(within))?;
    let (words, rest) = bytes.as_chunks::<8>();
    let mut used = 0;
    for (bits, &within) in set.iter_mut().zip(within) {
        *bits = words.get(used).map_or(0, |&word| u64::from_le_bytes(word)) & within;
        used += usize::from(within != 0);
    }
    (used == words.len() && rest.is_empty()).then_some(set)
}

/// A fragment that is still compressed.
pub(super) struct Packed<'a> {
    /// Its rows' places in the block, ascending.
    pub rows: Vec<usize>,
    usual: u16,
    frames: [&'a [u8]; 4],
}

impl<'a> Packed<'a> {
    /// Takes the fragment that `bytes` start with, if it is whole, and leaves what follows it.
    pub fn split_off(block_rows: usize, bytes: &mut &'a [u8]) -> Option<Self> {
        let present = bytes.split_off(..block_rows.div_ceil(8))?;
        let rows = (0..block_rows).filter(|place| present[place / 8] >> (place % 8) & 1 != 0).collect();
        let usual = u16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?);
        let mut frame = || {
            let length = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
            bytes.split_off(..length as usize)
        };
        Some(Packed { rows, usual, frames: [frame()?, frame()?, frame()?, frame()?] })
    }

    /// Decompresses it, if it is sound, given its block's first row. Without depths, every result has the usual plies.
    pub fn decode(self, space: &Space, turn: Colour, first: usize, detail: Detail) -> Option<Fragment> {
        let Packed { rows, usual, frames: [decisive, won, listed, plies] } = self;
        let (listed, plies) = if detail == Detail::Depths { (listed, plies) } else { Default::default() };

        let row_len = space.row_len::<u64>();
        let mut legal = vec![0; rows.len() * row_len];
        for (place, legal) in rows.iter().zip(legal.chunks_exact_mut(row_len)) {
            space.legal_row(turn, first + place, legal);
        }
        let decisive = unpack_set(decisive, &legal)?;
        let won = unpack_set(won, &decisive)?;
        let listed = unpack_set(listed, &decisive)?;
        let ranks = vectorised(
            #[inline(always)]
            || ranks(&listed),
        );
        let count = ranks[listed.len()] as usize;
        let mut low = if plies.is_empty() { Vec::new() } else { decompress(plies, 2 * count)? };
        if low.len() != count && low.len() != 2 * count {
            return None;
        }
        let high = low.split_off(count);
        low.shrink_to_fit();
        let entries = Entries { decisive, won, listed, usual, low, high, ranks };
        let deepest = (0..entries.high.len()).map(|rank| entries.plies(rank)).fold(usual, u16::max);
        (u32::from(deepest) <= Value::MAX_PLIES).then_some(Fragment { rows, legal, entries })
    }
}
