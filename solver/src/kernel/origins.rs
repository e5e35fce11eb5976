//! Finds the rows that a change can affect, so that a step skips the settled ones.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::Step;
use crate::{BLACK_KING, WHITE_KING};

impl Step<'_> {
    /// Flags every row that has a move into one of the `changed` rows, and perhaps a few more.
    pub fn origins(&self, changed: &[bool]) -> Vec<bool> {
        let space = self.space;
        let marks: Vec<AtomicBool> = (0..space.diagram_rows()).map(|_| AtomicBool::new(false)).collect();
        let mark = |row: Option<usize>| {
            // Most marks are repeats, and reading spares the other threads' caches.
            if let Some(row) = row.filter(|&row| !marks[row].load(Relaxed)) {
                marks[row].store(true, Relaxed);
            }
        };
        let rows = changed.par_iter().with_min_len(2048).enumerate().filter(|(_, changed)| **changed);
        rows.for_each(|(row, _)| {
            let row = space.plain_row(row);
            let placement = space.placement(row);
            for (slot, _) in space.ending().men().iter().enumerate().filter(|(_, piece)| self.moves(**piece)) {
                if slot == WHITE_KING {
                    let mut before = placement;
                    for &(symmetry, from) in space.king_origins(placement[WHITE_KING]) {
                        before[WHITE_KING] = from;
                        mark(space.row_at(space.key(&before, symmetry)));
                    }
                } else if slot == BLACK_KING || Some(slot) == space.inner() {
                    mark(Some(row));
                } else {
                    let moved = space.mover(row, slot);
                    space.reach(slot).origins[placement[slot]].iter().for_each(|&from| mark(moved(from)));
                }
            }
        });
        (0..space.rows()).map(|row| marks[space.plain_row(row)].load(Relaxed)).collect()
    }
}
