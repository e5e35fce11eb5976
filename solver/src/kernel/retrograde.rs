//! Grows what one side can force, a ply at a time.

use super::{Movers, Step};
use crate::{Colour, Field, Set, Space, sets::any, vector::unpack};

/// The positions settled at one ply. Most rows have none, and are neither read nor written.
#[derive(Debug)]
pub struct Frontier {
    /// Meaningful in the live rows only.
    bits: Set,
    live: Vec<bool>,
}

impl Frontier {
    /// The frontier with the members of a set.
    pub fn from_set(space: &Space, bits: Set) -> Frontier {
        Frontier { live: (0..space.rows()).map(|row| bits.row_any(row)).collect(), bits }
    }

    fn empty(space: &Space) -> Frontier {
        Frontier { bits: Set::new(space), live: vec![false; space.rows()] }
    }

    /// Whether it has no member.
    pub fn is_empty(&self) -> bool {
        !self.live.contains(&true)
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
}

/// A least fixed point in progress. The winner wins a position if some move reaches a lost one; the
/// loser loses one of `unlost` if every move reaches a won one.
#[derive(Debug)]
pub struct Retrograde<'a> {
    winner: Step<'a>,
    loser: Step<'a>,
    /// The legal positions, winner to move, that are not yet won.
    pub unwon: Set,
    /// The positions, loser to move, that are not yet lost but may become so.
    pub unlost: Set,
    /// If given, the only positions that may be won.
    pub winnable: Option<&'a Set>,
    /// The positions won at the last ply.
    pub won: Frontier,
    /// The positions lost at the last ply.
    pub lost: Frontier,
    /// The loser's rows to look at even if no successor has changed.
    unseen: Vec<bool>,
}

impl<'a> Retrograde<'a> {
    /// Starts at ply 0, where `lost` is all that is settled. `losable` must leave out the stalemates,
    /// and the positions from which the loser escapes by a move that `movers` do not make.
    pub fn new(space: &'a Space, winner: Colour, movers: Movers, lost: Set, mut losable: Set) -> Self {
        losable.remove(&lost);
        Retrograde {
            winner: Step { space, side: winner, movers },
            loser: Step { space, side: !winner, movers },
            unwon: space.legal(winner).clone(),
            unlost: losable,
            winnable: None,
            won: Frontier::empty(space),
            lost: Frontier::from_set(space, lost),
            unseen: vec![true; space.rows()],
        }
    }

    /// Takes the winner's own moves away, so that he wins by the seeds alone.
    pub fn held(mut self) -> Self {
        self.winner.movers = Movers::None;
        self
    }

    /// Whether further plies would settle nothing, given no more seeds.
    pub fn is_settled(&self) -> bool {
        self.won.is_empty() && self.lost.is_empty() && !self.unseen.contains(&true)
    }

    /// Adds bits to one word of `unlost`.
    pub(crate) fn release(&mut self, word: usize, bits: u64) {
        self.unlost[word] |= bits;
        self.unseen[word / self.loser.space.row_len::<u64>()] = true;
    }

    /// Settles the next ply. `seeds` are words and bits of positions that the winner wins at this ply
    /// by other means, unless they are won already.
    pub fn advance(&mut self, seeds: impl IntoIterator<Item = (usize, u64)>) {
        let Retrograde { winner, loser, unwon, unlost, winnable, won, lost, unseen } = self;
        let threatened = loser.origins(&won.live);
        let reaching = winner.origins(&lost.live);
        won.live = winner.back_into(
            &lost.bits,
            Some(&lost.live),
            &mut won.bits,
            #[inline(always)]
            |row| reaching[row] && unwon.row_any(row),
            #[inline(always)]
            |row, reached, fresh| {
                let (unwon, winnable) = (unwon.row(row), winnable.unwrap_or(unwon).row(row));
                for (((fresh, reached), unwon), winnable) in fresh.iter_mut().zip(&*reached).zip(unwon).zip(winnable) {
                    *fresh = reached & unwon & winnable;
                }
                any(fresh)
            },
        );
        lost.live = loser.back_into(
            unwon,
            None,
            &mut lost.bits,
            #[inline(always)]
            |row| (threatened[row] || unseen[row]) && unlost.row_any(row),
            #[inline(always)]
            |row, escapes, fresh| {
                for ((fresh, escapes), unlost) in fresh.iter_mut().zip(&*escapes).zip(unlost.row(row)) {
                    *fresh = unlost & !escapes;
                }
                any(fresh)
            },
        );
        unseen.fill(false);
        let row_len = winner.space.row_len::<u64>();
        let (open, allowed): (&[u64], &[u64]) = (unwon, winnable.unwrap_or(unwon));
        for (word, bits) in seeds {
            let bits = bits & open[word] & allowed[word];
            if bits != 0 {
                if !std::mem::replace(&mut won.live[word / row_len], true) {
                    won.bits.row_mut(word / row_len).fill(0);
                }
                won.bits[word] |= bits;
            }
        }
        won.toggle(unwon);
        lost.toggle(unlost);
    }
}
