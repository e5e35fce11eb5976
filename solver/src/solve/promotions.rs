//! What the promotions of an ending's only pawn are worth, worked out once for all its slices.
//!
//! Each slice promotes on its own squares, but those lie in the same blocks of the endings that it enters. So reading
//! them for all slices costs little more than for one.

use std::sync::Arc;

use rayon::prelude::*;

use super::exchange::{Exchanges, king_class};
use crate::{
    Buffer, Colour, Ending, Result, Space,
    sets::inner_slot,
    table::{Pages, Worth},
};

/// They are kept for an ending whose sets take no more bytes than this, as with five men on 8x8.
const LARGEST_SET: f64 = (64 << 20) as f64;
/// The most rows that one thread takes at a time.
const BATCH_ROWS: usize = 32;

/// The worth of each position's best promotion, in the rows where the pawn is one step from it.
pub(crate) struct Promotions {
    ending: Ending,
    mover: Colour,
    /// For each row of the whole ending, its place in `worths`.
    places: Vec<Option<u32>>,
    worths: Buffer<u64>,
    row_len: usize,
}

impl Promotions {
    /// The slot of the pawn whose promotions can be kept, if the ending has one.
    fn pawn(ending: &Ending) -> Option<usize> {
        let men = ending.men();
        let pawns: Vec<usize> = (0..men.len()).filter(|&slot| men[slot].is_pawn()).collect();
        let [pawn] = pawns[..] else { return None };
        (Some(pawn) != inner_slot(ending) && Space::set_bytes(ending) <= LARGEST_SET).then_some(pawn)
    }

    /// About the bytes that they take for an ending.
    pub fn bytes(ending: &Ending) -> f64 {
        let share_of_rows = 1.0 / (ending.board().ranks() as f64 - 2.0);
        Promotions::pawn(ending).map_or(0.0, |_| u64::PLANES as f64 * share_of_rows * Space::set_bytes(ending))
    }

    /// Works them out in the space of a whole ending, if it has such a pawn. `target` is given the pawn's colour.
    pub fn find(
        whole: &Space,
        mut target: impl FnMut(&Ending, Colour) -> Result<Option<Arc<Pages<u64>>>>,
    ) -> Result<Option<Promotions>> {
        let ending = whole.ending();
        let Some(pawn) = Promotions::pawn(ending) else { return Ok(None) };
        let mover = ending.men()[pawn].colour;
        let promotes = |&row: &usize| ending.variant().own_rank(!mover, whole.placement(row)[pawn]) == 1;
        let mut rows: Vec<usize> = (0..whole.rows()).filter(promotes).collect();
        rows.sort_by_cached_key(|&row| king_class(whole, row));
        let mut places = vec![None; whole.rows()];
        for (place, &row) in (0..).zip(&rows) {
            places[row] = Some(place);
        }

        let row_len = u64::PLANES * whole.row_len::<u64>();
        let mut worths = Buffer::zeroed(rows.len() * row_len);
        let promoted = |after: &Ending| if after.has_pawns() { Ok(None) } else { target(after, mover) };
        let mut exchanges = Exchanges::new(whole, mover, promoted)?;
        let mut rest = &mut worths[..];
        for class in rows.chunk_by(|&one, &other| king_class(whole, one) == king_class(whole, other)) {
            let class_worths = rest.split_off_mut(..class.len() * row_len).expect("room for each row");
            let class = class.par_iter().zip(class_worths.par_chunks_exact_mut(row_len)).with_max_len(BATCH_ROWS);
            class.try_for_each(|(&row, worths)| exchanges.join_best(row, worths))?;
            exchanges.trim(0);
        }
        Ok(Some(Promotions { ending: ending.clone(), mover, places, worths, row_len }))
    }

    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// The pawn's side.
    pub fn mover(&self) -> Colour {
        self.mover
    }

    /// The worths in a row of the whole ending, unless the pawn cannot promote there.
    #[inline(always)]
    pub(super) fn row(&self, whole_row: usize) -> Option<&[u64]> {
        self.places[whole_row].map(|place| &self.worths[place as usize * self.row_len..][..self.row_len])
    }
}
