//! What is known of one side's positions before any step back: its mates and its conversions.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    conversions::Conversions,
    words::{Words, decode},
};
use crate::{
    Bits, Buffer, Colour, Ending, Metric, Result, Set, Space, Step, Table, Value,
    vector::{pack, vectorised},
    with_bits,
};

/// Words of a set, each due at some ply.
#[derive(Debug, Default)]
pub(super) struct Schedule {
    /// For each ply, its words in several parts.
    plies: Vec<Vec<Words>>,
}

impl Schedule {
    /// A ply's words, in a schedule that has not been merged.
    #[inline(always)]
    fn due(&mut self, ply: u32) -> &mut Words {
        let ply = ply as usize;
        self.plies.resize_with(self.plies.len().max(ply + 1), Vec::new);
        let parts = &mut self.plies[ply];
        parts.resize_with(1, Words::default);
        &mut parts[0]
    }

    fn merged(schedules: Vec<Schedule>) -> Schedule {
        let mut plies = vec![Vec::new(); schedules.iter().map(|schedule| schedule.plies.len()).max().unwrap_or(0)];
        for schedule in schedules {
            plies.iter_mut().zip(schedule.plies).for_each(|(all, parts)| all.extend(parts));
        }
        Schedule { plies }
    }

    fn shrunk(mut self) -> Schedule {
        self.plies.iter_mut().flatten().for_each(|words| words.bytes.shrink_to_fit());
        self
    }

    /// The words that fall due at a ply.
    pub fn at(&self, ply: u32) -> impl Iterator<Item = (usize, u64)> {
        self.plies.get(ply as usize).into_iter().flatten().flat_map(|words| decode(&words.bytes))
    }

    /// All the words, whenever they fall due.
    pub fn all(&self) -> impl Iterator<Item = (usize, u64)> {
        (0..=self.last_ply()).flat_map(|ply| self.at(ply))
    }

    pub fn last_ply(&self) -> u32 {
        self.plies.len().saturating_sub(1) as u32
    }

    fn to_set(&self, space: &Space) -> Set {
        let mut set = Set::new(space);
        let words: &mut [u64] = &mut set;
        self.all().for_each(|(word, bits)| words[word] |= bits);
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
                self.due(Value(value).plies().unwrap_or(1)).push(row * chosen.len() + place, alike.0[0]);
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
                                wins.due(1).extend(row * row_len, &chosen);
                            }
                        }
                        for word in 0..row_len {
                            let (moves, check) = (losable[word] | converts[word], !waiting[word]);
                            chosen[word] = legal[word] & !moves;
                            losable[word] = legal[word] & (moves | check) & !safe[word];
                        }
                        stuck.due(0).extend(row * row_len, &chosen);
                    }
                },
            );
            let [wins, releases, stuck] = found.map(Schedule::shrunk);
            (wins, (releases, stuck))
        };
        let (wins, (releases, stuck)): (Vec<_>, (Vec<_>, Vec<_>)) =
            losable.batches().with_max_len(1).map(batch).unzip();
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
