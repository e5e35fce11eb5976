//! What is known of one side's positions before any step back: its mates and its conversions.

use std::{ops::RangeInclusive, sync::Arc};

use rayon::prelude::*;

use super::conversions::Conversions;
use crate::{
    Bits, Buffer, Colour, Ending, Metric, Result, Set, Space, Step, Table, Value,
    vector::{pack, vectorised},
    with_bits,
};

const WORD_BITS: u32 = 48;

/// Words of a set, each due at some ply.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// The ply above the word's number, and the word; sorted.
    entries: Vec<(u64, u64)>,
}

impl Schedule {
    fn push(&mut self, ply: u32, word: usize, bits: u64) {
        if bits != 0 {
            self.entries.push((u64::from(ply) << WORD_BITS | word as u64, bits));
        }
    }

    fn merged(parts: Vec<Schedule>) -> Schedule {
        let mut entries: Vec<_> = parts.into_iter().flat_map(|part| part.entries).collect();
        entries.par_sort_unstable();
        Schedule { entries }
    }

    /// Adds a set at ply 1.
    pub fn add_at_once(&mut self, set: &Set) {
        set.iter().enumerate().for_each(|(word, &bits)| self.push(1, word, bits));
        self.entries.par_sort();
    }

    /// The words that fall due during some plies.
    pub fn during(&self, plies: RangeInclusive<u32>) -> impl Iterator<Item = (usize, u64)> {
        let start = |ply: u32| self.entries.partition_point(|entry| entry.0 >> WORD_BITS < ply.into());
        let due = &self.entries[start(*plies.start())..start(plies.end() + 1)];
        due.iter().map(|&(key, bits)| ((key & ((1 << WORD_BITS) - 1)) as usize, bits))
    }

    pub fn last_ply(&self) -> u32 {
        self.entries.last().map_or(0, |entry| (entry.0 >> WORD_BITS) as u32)
    }

    fn to_set(&self, space: &Space) -> Set {
        let mut set = Set::new(space);
        self.during(0..=Value::MAX_PLIES).for_each(|(word, bits)| set[word] |= bits);
        set
    }

    /// Schedules a row's chosen positions, each at the plies of its value.
    #[inline(always)]
    fn push_row(&mut self, space: &Space, row: usize, chosen: &[u64], values: &[u16]) {
        let (words, squares) = (space.board().words(), space.board().squares());
        for (place, mut left) in chosen.iter().copied().enumerate() {
            let lanes = &values[place / words * squares + place % words * 64..];
            while left != 0 {
                let value = lanes[left.trailing_zeros() as usize];
                let alike: Bits<1> = Bits([left]).squares().filter(|&lane| lanes[lane] == value).collect();
                self.push(Value(value).plies().unwrap_or(1), row * chosen.len() + place, alike.0[0]);
                left &= !alike.0[0];
            }
        }
    }
}

/// The positions, with one side to move, that are settled without looking at the ending's own table.
#[derive(Debug)]
pub struct Seeds {
    /// The positions that a conversion wins, at the ply of the best one.
    pub(super) wins: Schedule,
    /// The positions whose conversions all lose, at the ply of the slowest if that is after the first.
    pub(super) releases: Schedule,
    /// The positions with no legal move.
    stuck: Schedule,
    losable: Set,
}

impl Seeds {
    /// Finds one side's seeds. `table` supplies the endings that it converts to, in this metric.
    pub(crate) fn find(
        space: &Space,
        side: Colour,
        metric: Metric,
        table: &dyn Fn(&Ending) -> Result<Arc<Table>>,
    ) -> Result<Seeds> {
        let conversions = Conversions::load(space, side, metric, table)?;
        let (legal, waiting) = (space.legal(side), space.legal(!side));
        // First the positions with a quiet move; then, row by row, those that can be lost.
        let mut losable = Step::new(space, side).back(waiting);
        let (row_len, squares) = (space.row_len::<u64>(), space.board().squares());
        let batch = |(first, rows): (usize, &mut [u64])| {
            let mut found: [Schedule; 3] = Default::default();
            let [wins, releases, stuck] = &mut found;
            let (mut best, mut spare) = (Buffer::zeroed(space.row_len::<u16>()), vec![0; squares]);
            let [mut converts, mut safe, mut chosen] = [(); 3].map(|()| vec![0; row_len]);
            vectorised(
                #[inline(always)]
                || {
                    for (row, losable) in (first..).zip(rows.chunks_exact_mut(row_len)) {
                        let (legal, waiting) = (legal.row(row), waiting.row(space.plain_row(row)));
                        if conversions.exist() {
                            with_bits!(space.board(), N => conversions.best::<N>(row, &mut best, &mut spare));
                            pack(squares, &best, &mut converts, |best| best != 0);
                            pack(squares, &best, &mut safe, |best| best >= Value::DRAW.0);
                            pack(squares, &best, &mut chosen, |best| Value(best).is_win());
                            chosen.iter_mut().zip(legal).for_each(|(chosen, legal)| *chosen &= legal);
                            if metric == Metric::Dtm {
                                wins.push_row(space, row, &chosen, &best);
                                (0..row_len).for_each(|word| chosen[word] = converts[word] & !safe[word] & legal[word]);
                                releases.push_row(space, row, &chosen, &best);
                            } else {
                                (0..row_len).for_each(|word| wins.push(1, row * row_len + word, chosen[word]));
                            }
                        }
                        for word in 0..row_len {
                            let (moves, check) = (losable[word] | converts[word], !waiting[word]);
                            stuck.push(0, row * row_len + word, legal[word] & !moves);
                            losable[word] = legal[word] & (moves | check) & !safe[word];
                        }
                    }
                },
            );
            let [wins, releases, stuck] = found;
            (wins, (releases, stuck))
        };
        let (wins, (releases, stuck)): (Vec<_>, (Vec<_>, Vec<_>)) = losable.batches().map(batch).unzip();
        let [wins, releases, stuck] = [wins, releases, stuck].map(Schedule::merged);
        Ok(Seeds { wins, releases, stuck, losable })
    }

    /// The positions in which this side is mated.
    pub fn mated(&self, space: &Space) -> Set {
        let mut mated = self.stuck.to_set(space);
        mated.keep(&self.losable);
        mated
    }

    /// The positions in which this side is stalemated.
    pub fn stalemated(&self, space: &Space) -> Set {
        self.stuck.to_set(space).without(&self.losable)
    }

    /// The positions in which this side has a capture or promotion that wins.
    pub fn converting_wins(&self, space: &Space) -> Set {
        self.wins.to_set(space)
    }

    /// The legal positions that are not stalemate and in which no conversion saves this side.
    pub fn losable(&self) -> &Set {
        &self.losable
    }

    /// [`Seeds::losable`], less those that a conversion keeps alive until they are released.
    pub(super) fn losable_at_once(&self, space: &Space) -> Set {
        self.losable.without(&self.releases.to_set(space))
    }
}
