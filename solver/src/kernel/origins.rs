//! Finds the rows that a change can affect, so that a step skips the settled ones.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::Step;
use crate::WHITE_KING;

impl Step<'_> {
    /// Flags every row that has a move into one of the `changed` rows, and perhaps a few more.
    pub fn origins(&self, changed: &[bool]) -> Vec<bool> {
        let space = self.space;
        let moves_king = self.moves(WHITE_KING);
        let moves_within_row = self.moves_within_row();
        let outer: Vec<usize> = space.outer().iter().copied().filter(|&slot| self.moves(slot)).collect();
        if moves_within_row && !moves_king && outer.is_empty() && space.rows() == space.diagram_rows() {
            return changed.to_vec();
        }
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
            mark(moves_within_row.then_some(row));
            if moves_king {
                for &(symmetry, from) in space.king_origins(placement[WHITE_KING]) {
                    mark(space.king_mover(row, symmetry)(from));
                }
            }
            for &slot in &outer {
                let moved = space.mover(row, slot);
                space.reach(slot).origins[placement[slot]].iter().for_each(|&from| mark(moved(from)));
            }
        });
        let mut marks: Vec<bool> = marks.into_iter().map(AtomicBool::into_inner).collect();
        for row in space.diagram_rows()..space.rows() {
            marks.push(marks[space.plain_row(row)]);
        }
        marks
    }
}
