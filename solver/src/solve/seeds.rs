//! What is known of one side's positions before any step back: its mates and its conversions.

use rayon::prelude::*;

use super::{
    Promotions,
    exchange::{Exchanges, Target, king_class},
};
use crate::{
    Bits, Buffer, Colour, Ending, Result, Set, Space, Step, Value,
    sets::{Words, decode},
    table::Worth,
    vector::{pack, vectorised},
};

/// The rows are seeded in so many waves, between which the other endings' rows may be let go.
const WAVES: usize = 64;
/// The bytes of those rows that are worth keeping, or one set's if that is more.
pub(crate) const PAGED_BYTES: usize = 64 << 20;

/// Gives the worths of those of a row's conversions that were worked out beforehand, if it has any.
type Known<'a, T> = &'a (dyn Fn(usize) -> Option<&'a [T]> + Sync);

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

    /// Empties some schedules into one.
    fn merged<'a>(schedules: impl Iterator<Item = &'a mut Schedule>) -> Schedule {
        let mut plies: Vec<Vec<Words>> = Vec::new();
        for schedule in schedules {
            plies.resize_with(plies.len().max(schedule.plies.len()), Vec::new);
            plies.iter_mut().zip(schedule.plies.drain(..)).for_each(|(all, parts)| all.extend(parts));
        }
        plies.iter_mut().flatten().for_each(|words| words.shrink_to_fit());
        Schedule { plies }
    }

    /// The words that fall due at a ply.
    pub fn at(&self, ply: u32) -> impl Iterator<Item = (usize, u64)> {
        self.plies.get(ply as usize).into_iter().flatten().flat_map(|words| decode(words.bytes()))
    }

    /// All the words, whenever they fall due.
    pub fn all(&self) -> impl Iterator<Item = (usize, u64)> {
        (0..=self.last_ply()).flat_map(|ply| self.at(ply))
    }

    /// The same in parts, each of which lies within one batch of rows.
    pub fn parts(&self) -> impl Iterator<Item = &Words> {
        self.plies.iter().flatten()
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
    /// The positions whose moves are all conversions that lose.
    pub(super) doomed: Schedule,
    losable: Set,
}

/// The seeds of some rows, other than the losable positions.
#[derive(Default)]
struct Found {
    wins: Schedule,
    releases: Schedule,
    stuck: Schedule,
    doomed: Schedule,
}

/// How the worth of a row's conversions becomes seeds.
trait Sown: Worth {
    /// Schedules the legal positions that a conversion settles or keeps alive. Gives those that have one, and then
    /// those that one saves. `spare` is as long as three rows of a set.
    fn sow<'a>(space: &Space, row: Row<'a, Self>, spare: &'a mut [u64], found: &mut Found) -> [&'a [u64]; 2];
}

/// One row's legal positions, and the worth of their best conversions.
struct Row<'a, T> {
    number: usize,
    legal: &'a [u64],
    best: &'a [T],
}

impl Sown for u64 {
    #[inline(always)]
    fn sow<'a>(_: &Space, row: Row<'a, u64>, spare: &'a mut [u64], found: &mut Found) -> [&'a [u64]; 2] {
        let words = row.legal.len();
        let [converts, safe, wins] = [0, 1, 2].map(|plane| &row.best[plane * words..][..words]);
        let chosen = &mut spare[..words];
        chosen.iter_mut().zip(wins).zip(row.legal).for_each(|((chosen, wins), legal)| *chosen = wins & legal);
        found.wins.due(1).extend(row.number * words, chosen);
        [converts, safe]
    }
}

impl Sown for u16 {
    #[inline(always)]
    fn sow<'a>(space: &Space, row: Row<'a, u16>, spare: &'a mut [u64], found: &mut Found) -> [&'a [u64]; 2] {
        let Row { number, legal, best } = row;
        let squares = space.board().squares();
        let (converts, spare) = spare.split_at_mut(legal.len());
        let (safe, chosen) = spare.split_at_mut(legal.len());
        pack(squares, best, converts, |best| best != 0);
        pack(squares, best, safe, |best| best >= Value::DRAW.0);
        pack(squares, best, chosen, |best| Value(best).is_win());
        chosen.iter_mut().zip(legal).for_each(|(chosen, legal)| *chosen &= legal);
        found.wins.push_row(space, number, chosen, best);
        (0..legal.len()).for_each(|word| chosen[word] = converts[word] & !safe[word] & legal[word]);
        found.releases.push_row(space, number, chosen, best);
        [converts, safe]
    }
}

impl Seeds {
    /// Finds one side's seeds from the results of the endings that it converts to, for a count that a conversion ends.
    pub(crate) fn from_results(space: &Space, side: Colour, target: Target<u64>) -> Result<Seeds> {
        Seeds::find(space, side, Exchanges::new(space, side, target)?, &|_| None)
    }

    /// The same for the side whose promotions have been worked out.
    pub(crate) fn from_promotions(space: &Space, promotions: &Promotions, target: Target<u64>) -> Result<Seeds> {
        let side = promotions.mover();
        let captured = |after: &Ending| if after.has_pawns() { target(after) } else { Ok(None) };
        Seeds::find(space, side, Exchanges::new(space, side, captured)?, &|row| promotions.row(space.whole_row(row)))
    }

    /// Finds them from those endings' depths, for a count that runs on.
    pub(crate) fn from_depths(space: &Space, side: Colour, target: Target<u16>) -> Result<Seeds> {
        Seeds::find(space, side, Exchanges::new(space, side, target)?, &|_| None)
    }

    fn find<T: Sown>(space: &Space, side: Colour, mut exchanges: Exchanges<T>, known: Known<T>) -> Result<Seeds> {
        // First the positions with a quiet move; then, row by row, those that can be lost.
        let mut losable = Step::new(space, side).back(space.legal(!side));
        let row_len = space.row_len::<u64>();
        let batch_rows = losable.batch_rows();
        let mut batches: Vec<(usize, &mut [u64])> =
            (0..).step_by(batch_rows).zip(losable.chunks_mut(batch_rows * row_len)).collect();
        batches.sort_by_cached_key(|&(first, _)| king_class(space, first));
        let wave_batches = batches.len().div_ceil(WAVES).max(8 * rayon::current_num_threads());
        let mut found = Vec::new();
        for wave in batches.chunks_mut(wave_batches) {
            let sow = |(first, rows): &mut (usize, &mut [u64])| sow_rows(space, side, &exchanges, known, *first, rows);
            found.extend(wave.par_iter_mut().with_max_len(1).map(sow).collect::<Result<Vec<Found>>>()?);
            exchanges.trim(PAGED_BYTES.max(space.rows() * row_len * size_of::<u64>()));
        }
        Ok(Seeds {
            wins: Schedule::merged(found.iter_mut().map(|found| &mut found.wins)),
            releases: Schedule::merged(found.iter_mut().map(|found| &mut found.releases)),
            stuck: Schedule::merged(found.iter_mut().map(|found| &mut found.stuck)),
            doomed: Schedule::merged(found.iter_mut().map(|found| &mut found.doomed)),
            losable,
        })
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

/// Finds the seeds of the rows from `first` on. They hold the positions with a quiet move, and are left the losable ones.
fn sow_rows<T: Sown>(
    space: &Space,
    side: Colour,
    exchanges: &Exchanges<T>,
    known: Known<T>,
    first: usize,
    rows: &mut [u64],
) -> Result<Found> {
    let row_len = space.row_len::<u64>();
    let mut found = Found::default();
    let mut best = Buffer::<T>::zeroed(T::PLANES * space.row_len::<T>());
    let mut spare = vec![0; 3 * row_len];
    let mut stuck = vec![0; row_len];
    let mut doomed = vec![0; row_len];
    vectorised(
        #[inline(always)]
        || {
            for (number, losable) in (first..).zip(rows.chunks_exact_mut(row_len)) {
                let legal = space.legal(side).row(number);
                let waiting = space.legal(!side).row(space.plain_row(number));
                match known(number) {
                    Some(worths) => best.copy_from_slice(worths),
                    None => best.fill(T::default()),
                }
                exchanges.join_best(number, &mut best)?;
                let [converts, safe] = T::sow(space, Row { number, legal, best: &best }, &mut spare, &mut found);
                let [legal, waiting, converts, safe] = [legal, waiting, converts, safe].map(|row| &row[..row_len]);
                let losable = &mut losable[..row_len];
                let stuck = &mut stuck[..row_len];
                let doomed = &mut doomed[..row_len];
                for word in 0..row_len {
                    let moves = losable[word] | converts[word];
                    let in_check = !waiting[word];
                    stuck[word] = legal[word] & !moves;
                    doomed[word] = legal[word] & !losable[word] & converts[word] & !safe[word];
                    losable[word] = legal[word] & (moves | in_check) & !safe[word];
                }
                found.stuck.due(0).extend(number * row_len, stuck);
                found.doomed.due(0).extend(number * row_len, doomed);
            }
            Ok(found)
        },
    )
}
