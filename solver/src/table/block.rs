//! A block of either format, decompressed.

use std::ops::Range;

use super::{fragment::Fragment, plain::Codes};
use crate::{
    Space, Value,
    vector::{pack, unpack, vectorised},
};

/// Some rows of a table with one side to move. In a slice's file, others of the block's rows are missing.
pub(crate) struct Block(pub(super) Contents);

pub(super) enum Contents {
    Codes(Codes),
    Fragments(Vec<Fragment>),
}

impl Block {
    /// The bytes that it takes.
    pub(super) fn size(&self) -> usize {
        match &self.0 {
            Contents::Codes(codes) => codes.size(),
            Contents::Fragments(all) => all.iter().map(|own| own.entries.size() + size_of_val(&own.legal[..])).sum(),
        }
    }

    /// The value at a cell, counted through the block, and a lane.
    pub(super) fn get(&self, space: &Space, cell: usize, lane: usize) -> Value {
        let fragments = match &self.0 {
            Contents::Codes(codes) => return codes.get(cell * space.board().squares() + lane),
            Contents::Fragments(fragments) => fragments,
        };
        let mut value = Value::ILLEGAL;
        for (fragment, words) in holding(fragments, space, cell / space.cells()) {
            let word = words.start + cell % space.cells() * space.board().words() + lane / 64;
            if let Some(decisive) = fragment.entries.get(word, lane % 64) {
                return decisive;
            } else if fragment.legal[word] >> (lane % 64) & 1 != 0 {
                value = Value::DRAW;
            }
        }
        value
    }

    /// Writes a row's raw values, and says whether the block has that row. If not, nothing is written.
    pub(super) fn values(&self, space: &Space, row: usize, out: &mut [u16]) -> bool {
        let fragments = match &self.0 {
            Contents::Codes(codes) => {
                codes.decode(row * out.len(), out);
                return true;
            }
            Contents::Fragments(fragments) => fragments,
        };
        let squares = space.board().squares();
        let mut is_held = false;
        for (fragment, words) in holding(fragments, space, row) {
            vectorised(
                #[inline(always)]
                || {
                    if !is_held {
                        let drawn = |_, legal| if legal { Value::DRAW.0 } else { Value::ILLEGAL.0 };
                        unpack(squares, &fragment.legal[words.clone()], out, drawn);
                    }
                    if squares == 64 {
                        for (word, lanes) in words.zip(out.as_chunks_mut::<64>().0) {
                            fragment.entries.stamp(word, lanes);
                        }
                    } else {
                        for (word, lanes) in words.zip(out.chunks_mut(squares).flat_map(|cell| cell.chunks_mut(64))) {
                            fragment.entries.stamp(word, lanes);
                        }
                    }
                },
            );
            is_held = true;
        }
        is_held
    }

    /// Writes a row's legal, won and lost positions, and says whether the block has that row.
    pub(super) fn results(
        &self,
        space: &Space,
        row: usize,
        legal: &mut [u64],
        won: &mut [u64],
        lost: &mut [u64],
    ) -> bool {
        let Contents::Fragments(fragments) = &self.0 else {
            let squares = space.board().squares();
            let mut values = vec![0; space.row_len::<u16>()];
            self.values(space, row, &mut values);
            vectorised(
                #[inline(always)]
                || {
                    pack(squares, &values, legal, |value| value != Value::ILLEGAL.0);
                    pack(squares, &values, won, |value| Value(value).is_win());
                    pack(squares, &values, lost, |value| Value(value).is_loss());
                },
            );
            return true;
        };
        won.fill(0);
        lost.fill(0);
        let mut is_held = false;
        for (fragment, words) in holding(fragments, space, row) {
            legal.copy_from_slice(&fragment.legal[words.clone()]);
            let own = fragment.entries.decisive[words.clone()].iter().zip(&fragment.entries.won[words]);
            for ((won, lost), (decisive, own_won)) in won.iter_mut().zip(&mut *lost).zip(own) {
                *won |= own_won;
                *lost |= decisive & !own_won;
            }
            is_held = true;
        }
        is_held
    }
}

/// The fragments that have a row, each with that row's words. There are several if the inner man is a pawn.
fn holding<'a>(all: &'a [Fragment], space: &Space, row: usize) -> impl Iterator<Item = (&'a Fragment, Range<usize>)> {
    let row_len = space.row_len::<u64>();
    all.iter().filter_map(move |fragment| {
        let place = fragment.rows.binary_search(&row).ok()?;
        Some((fragment, place * row_len..(place + 1) * row_len))
    })
}
