//! The positions that one ply settles.

use rayon::prelude::*;

use super::{Log, Source, Step};
use crate::{
    Bits, Buffer, Field, Lane, Set, Space,
    sets::{Words, decode, filled},
    vector::{prefetch, unpack, vectorised},
};

/// The positions settled at one ply. Most rows have none, and are neither read nor written.
#[derive(Debug)]
pub struct Frontier {
    /// Meaningful in the live rows only.
    pub(super) bits: Set,
    pub(super) live: Vec<bool>,
    /// For each row, a bit for each of its words that has members. Words 64 apart share a bit.
    pub(super) filled: Vec<u64>,
    /// Where each new member is noted as well, while its row is at hand.
    pub(crate) log: Option<Log>,
}

/// A step back over whole rows, which settles some of their open positions.
pub(super) struct Sweep<'a> {
    pub source: Source<'a, u64>,
    pub wanted: &'a [bool],
    pub rule: Rule<'a>,
    /// Whether the positions that it settles cease to be open at once.
    pub closes: bool,
}

/// Which open positions a step back settles.
#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    /// Those with a move into the source, if they are among any that are allowed.
    SomeMove { allowed: Option<&'a Set> },
    /// Those with no such move.
    NoMove,
}

impl Frontier {
    /// The frontier with the members of a set.
    pub fn from_set(space: &Space, bits: Set) -> Frontier {
        let rows = (0..space.rows()).into_par_iter().with_min_len(4 * bits.batch_rows());
        let filled_in = |row| {
            vectorised(
                #[inline(always)]
                || filled(bits.row(row)),
            )
        };
        let filled: Vec<u64> = rows.map(filled_in).collect();
        Frontier { live: filled.iter().map(|&words| words != 0).collect(), filled, bits, log: None }
    }

    pub(super) fn empty(space: &Space) -> Frontier {
        Frontier {
            bits: Set::unwritten(space),
            live: vec![false; space.rows()],
            filled: vec![0; space.rows()],
            log: None,
        }
    }

    /// Whether it has no member.
    pub fn is_empty(&self) -> bool {
        !self.live.chunks(256).any(|rows| rows.iter().fold(false, |any, &live| any | live))
    }

    /// One row's members, unless it has none.
    #[inline(always)]
    pub fn row(&self, row: usize) -> Option<&[u64]> {
        self.live[row].then(|| self.bits.row(row))
    }

    /// The positions on the full board that it stands for.
    pub fn count(&self, space: &Space) -> u64 {
        if self.is_empty() { 0 } else { space.count_rows(&self.bits, |row| self.live[row]) }
    }

    /// Writes a value into a field, at its members.
    pub fn stamp(&self, space: &Space, field: &mut Field<u16>, value: u16) {
        field.update(
            #[inline(always)]
            |row, lanes| {
                if let Some(bits) = self.row(row) {
                    unpack(space.board().squares(), bits, lanes, |old, member| if member { value } else { old });
                }
            },
        );
    }

    /// Flips its members in a set: adds them if none is there, removes them if all are.
    pub fn toggle(&self, set: &mut Set) {
        if self.is_empty() {
            return;
        }
        set.update(
            #[inline(always)]
            |row, bits| {
                if self.live[row] {
                    bits.iter_mut().zip(self.bits.row(row)).for_each(|(bits, fresh)| *bits ^= fresh);
                }
            },
        );
    }

    /// Its members as a set.
    pub fn to_set(&self, space: &Space) -> Set {
        let mut set = Set::new(space);
        self.toggle(&mut set);
        set
    }

    /// The words of a row that have members, each with its cell, where a cell is one word.
    #[inline(always)]
    pub(super) fn cells(&self, row: usize) -> impl Iterator<Item = (usize, u64)> {
        Bits([self.filled[row]]).squares().map(move |cell| (cell, self.bits.row(row)[cell]))
    }

    /// Drops its members.
    pub(super) fn clear(&mut self) {
        self.live.fill(false);
        self.filled.fill(0);
    }

    /// Adds those of some words' bits that are open and allowed, and closes them.
    pub(super) fn admit(&mut self, words: impl Iterator<Item = (usize, u64)>, open: &mut Set, allowed: Option<&Set>) {
        let row_len = open.row_len();
        let (open, members): (&mut [u64], &mut [u64]) = (open, &mut self.bits);
        let allowed: Option<&[u64]> = allowed.map(|allowed| &allowed[..]);
        for (word, bits) in words {
            let bits = bits & open[word] & allowed.map_or(u64::MAX, |allowed| allowed[word]);
            if bits == 0 {
                continue;
            }
            let row = if row_len == 64 { word / 64 } else { word / row_len };
            if !std::mem::replace(&mut self.live[row], true) {
                members[row * row_len..][..row_len].fill(0);
            }
            self.filled[row] |= 1 << ((word - row * row_len) % 64);
            members[word] |= bits;
            open[word] ^= bits;
            if let Some(log) = &mut self.log {
                log.add_word(row, word, bits);
            }
        }
    }

    /// The same in parallel, for many words. Each of the `parts` lies within one of a set's batches of rows.
    pub(super) fn admit_parts<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a Words>,
        open: &mut Set,
        allowed: Option<&Set>,
    ) {
        let row_len = open.row_len();
        let batch_rows = open.batch_rows();
        let mut by_batch = vec![Vec::new(); self.live.len().div_ceil(batch_rows)];
        for part in parts {
            if let Some((word, _)) = decode(part.bytes()).next() {
                by_batch[word / row_len / batch_rows].push(part);
            }
        }
        let flags = self.live.par_chunks_mut(batch_rows).zip(self.filled.par_chunks_mut(batch_rows));
        let log = self.log.as_ref();
        let batches = self.bits.batches().zip(open.batches()).zip(flags).zip(by_batch);
        batches.filter(|(_, parts)| !parts.is_empty()).for_each(
            |((((first, members), (_, open)), (live, all_filled)), parts)| {
                let mut offered = Buffer::<u64>::zeroed(open.len());
                vectorised(
                    #[inline(always)]
                    || {
                        for part in parts {
                            for (word, bits) in decode(part.bytes()) {
                                offered[word - first * row_len] |= bits;
                            }
                        }
                        let rows = offered.chunks_exact_mut(row_len).zip(open.chunks_exact_mut(row_len));
                        for (place, (fresh, open)) in rows.enumerate() {
                            Rule::SomeMove { allowed }.apply(first + place, open, fresh);
                            let words = filled(fresh);
                            if words == 0 {
                                continue;
                            }
                            let kept = if std::mem::replace(&mut live[place], true) { u64::MAX } else { 0 };
                            all_filled[place] |= words;
                            let members = &mut members[place * row_len..][..row_len];
                            for ((member, open), &fresh) in members.iter_mut().zip(open).zip(&*fresh) {
                                *member = *member & kept | fresh;
                                *open ^= fresh;
                            }
                            if let Some(log) = log {
                                log.add_row(first + place, words, fresh);
                            }
                        }
                    },
                );
            },
        );
    }

    /// Replaces its members by the open positions that a sweep settles.
    pub(super) fn sweep(&mut self, sweep: Sweep, open: &mut Set) {
        let Sweep { source, wanted, rule, closes } = sweep;
        let Step { space, .. } = source.step;
        let row_len = space.row_len::<u64>();
        let batch_rows = open.batch_rows();
        let flags = self.live.par_chunks_mut(batch_rows).zip(self.filled.par_chunks_mut(batch_rows));
        let log = self.log.as_ref();
        // The wanted rows lie unevenly, so threads take one batch at a time.
        let batches = self.bits.batches().zip(open.batches()).zip(flags).with_max_len(1);
        batches.for_each(|(((first, members), (_, open)), (live, all_filled))| {
            live.fill(false);
            all_filled.fill(0);
            let mut scratch = Buffer::zeroed(2 * row_len);
            let (fresh, spare) = scratch.split_at_mut(row_len);
            vectorised(
                #[inline(always)]
                || {
                    let mut places = (0..live.len()).filter(|place| wanted[first + place]).peekable();
                    while let Some(place) = places.next() {
                        // The wanted rows are too scattered for the processor to foresee.
                        if let Some(&next) = places.peek() {
                            prefetch(&open[next * row_len..][..row_len]);
                            prefetch(&members[next * row_len..][..row_len]);
                            prefetch(source.own_row(first + next));
                        }
                        let row = first + place;
                        let open = &mut open[place * row_len..][..row_len];
                        if !open.chunks(16).any(crate::sets::any) {
                            continue;
                        }
                        u64::take_back(&source, row, spare, fresh);
                        rule.apply(row, open, fresh);
                        let words = filled(fresh);
                        if words == 0 {
                            continue;
                        }
                        live[place] = true;
                        all_filled[place] = words;
                        let members = &mut members[place * row_len..][..row_len];
                        let closed = if closes { u64::MAX } else { 0 };
                        for ((member, open), &fresh) in members.iter_mut().zip(open).zip(&*fresh) {
                            *member = fresh;
                            *open ^= fresh & closed;
                        }
                        if let Some(log) = log {
                            log.add_row(row, words, fresh);
                        }
                    }
                },
            );
        });
    }
}

impl Rule<'_> {
    /// Turns a row's positions with a move into the source into those that are settled.
    #[inline(always)]
    fn apply(self, row: usize, open: &[u64], reached: &mut [u64]) {
        let flip = if matches!(self, Rule::NoMove) { u64::MAX } else { 0 };
        reached.iter_mut().zip(open).for_each(|(reached, open)| *reached = (*reached ^ flip) & open);
        if let Rule::SomeMove { allowed: Some(allowed) } = self {
            reached.iter_mut().zip(allowed.row(row)).for_each(|(reached, allowed)| *reached &= allowed);
        }
    }
}
