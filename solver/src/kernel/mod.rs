//! The retrograde kernel: takes a set, or a field of values, back by one move.
//!
//! [`Step::back`] gives each position the best that its mover can reach. On a set that is "the mover
//! can enter it"; on the complement of a set, "the mover can avoid it". Captures and promotions leave
//! the space, and enter as [`Seeds`](crate::Seeds) instead.
//!
//! The work is done a row at a time. A move by an outer man reads one other row, lane for lane; a man
//! that stands in its way is either in the row's key, so that the row does not exist, or is the inner
//! man or Black's king, so that one cell and one lane are masked off. A move by the inner man permutes
//! the cells of the same row, and one by Black's king shifts the lanes. A move by White's king may leave
//! the anchors, and then reads its row through a symmetry.

mod frontier;
mod log;
mod origins;
mod reads;
mod retrograde;
mod row;
mod sparse;
pub(crate) mod standard;

use rayon::prelude::*;

pub use frontier::Frontier;
pub(crate) use log::Log;
pub use retrograde::Retrograde;

use crate::{BLACK_KING, Buffer, Colour, Field, Lane, Space, vector::vectorised};
pub use row::Source;

/// Which men a step moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movers {
    /// Every man.
    All,
    /// Every man but the pawns.
    Pieces,
    /// The pawns alone.
    Pawns,
    /// No man.
    None,
}

/// The moves of one side that stay in the ending.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// The diagrams.
    pub space: &'a Space,
    /// The side that moves.
    pub side: Colour,
    /// The men that it moves.
    pub movers: Movers,
}

impl<'a> Step<'a> {
    /// The moves of all a side's men.
    pub fn new(space: &'a Space, side: Colour) -> Self {
        Step { space, side, movers: Movers::All }
    }

    /// Whether it moves the man in a slot.
    #[inline(always)]
    fn moves(&self, slot: usize) -> bool {
        let piece = self.space.ending().men()[slot];
        let own_kind = if piece.is_pawn() { Movers::Pawns } else { Movers::Pieces };
        piece.colour == self.side && (self.movers == Movers::All || self.movers == own_kind)
    }

    /// Whether it has moves that lead to the row that they are made from.
    #[inline(always)]
    fn moves_within_row(&self) -> bool {
        self.moves(BLACK_KING) || self.space.inner().is_some_and(|inner| self.moves(inner))
    }

    /// For each diagram, the join of `source` over the moves made from it.
    ///
    /// `source` must be zero wherever the other side, to move, has no legal position. The result is
    /// meaningful only where this side, to move, has a legal position.
    pub fn back<T: Lane>(&self, source: &Field<T>) -> Field<T> {
        let mut target = Field::unwritten(self.space);
        self.back_into(
            source,
            None,
            &mut target,
            |_| true,
            |_, best, out| {
                out.copy_from_slice(best);
                true
            },
        );
        target
    }

    /// [`Step::back`] for the `wanted` rows, reading only the `live` rows of `source` if those are given.
    /// `finish` gets a row's number, its result and its place in `target`; its answers are returned.
    pub fn back_into<T: Lane>(
        &self,
        source: &Field<T>,
        live: Option<&[bool]>,
        target: &mut Field<T>,
        wanted: impl Fn(usize) -> bool + Sync,
        finish: impl Fn(usize, &mut [T], &mut [T]) -> bool + Sync,
    ) -> Vec<bool> {
        let mut answers = vec![false; self.space.rows()];
        // The wanted rows lie unevenly, so threads take one batch at a time.
        let batches = answers.par_chunks_mut(target.batch_rows()).zip(target.batches()).with_max_len(1);
        let (source, row_len) = (Source { step: *self, lanes: source, live }, self.space.row_len::<T>());
        batches.for_each(|(answers, (first, rows))| {
            let mut scratch = Buffer::zeroed(2 * row_len);
            let (best, spare) = scratch.split_at_mut(row_len);
            vectorised(
                #[inline(always)]
                || {
                    for (row, (target, answer)) in (first..).zip(rows.chunks_exact_mut(row_len).zip(answers)) {
                        if wanted(row) {
                            T::take_back(&source, row, spare, best);
                            *answer = finish(row, best, target);
                        }
                    }
                },
            );
        });
        answers
    }
}
