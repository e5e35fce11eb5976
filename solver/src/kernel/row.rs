//! One row of the kernel, for any board, any men, and both kinds of lane.

use super::{Step, reads::Rows, standard};
use crate::{BLACK_KING, Board, Lane, Square, Symmetry, WHITE_KING, sets::INNER_PAWN, vector::vectorised};

/// The sizes of a row.
#[derive(Clone, Copy)]
struct Shape {
    cells: usize,
    width: usize,
    standard: bool,
}

impl Shape {
    #[inline(always)]
    fn len(self) -> usize {
        self.cells * self.width
    }

    #[inline(always)]
    fn cell<T>(self, row: &[T], cell: usize) -> &[T] {
        &row[cell * self.width..][..self.width]
    }

    #[inline(always)]
    fn cell_mut<T>(self, row: &mut [T], cell: usize) -> &mut [T] {
        &mut row[cell * self.width..][..self.width]
    }
}

/// The lanes that a step reads.
pub struct Source<'a, T> {
    pub(super) step: Step<'a>,
    pub(super) lanes: &'a [T],
    pub(super) live: Option<&'a [bool]>,
}

impl<T: Lane> Source<'_, T> {
    /// Joins the lanes that all the moves from a row lead to.
    #[inline(always)]
    pub(crate) fn take_back(&self, row: usize, spare: &mut [T], out: &mut [T]) {
        let (board, cells) = (self.step.space.board(), self.step.space.cells());
        // Two copies of the same code: in the first, the compiler knows the sizes.
        if board == Board::STANDARD && cells == 64 {
            vectorised(
                #[inline(always)]
                || {
                    self.all_moves(
                        Shape { cells: 64, width: T::width(Board::STANDARD), standard: true },
                        row,
                        spare,
                        out,
                    )
                },
            );
        } else {
            vectorised(
                #[inline(always)]
                || self.all_moves(Shape { cells, width: T::width(board), standard: false }, row, spare, out),
            );
        }
    }

    /// The lanes that a step reads in the row that it is made from.
    #[inline(always)]
    pub(super) fn own_row(&self, row: usize) -> &[T] {
        let row_len = self.step.space.row_len::<T>();
        let is_read = self.step.moves_within_row() && self.live.is_none_or(|live| live[row]);
        if is_read { &self.lanes[row * row_len..][..row_len] } else { &[] }
    }

    #[inline(always)]
    fn row(&self, shape: Shape, row: usize) -> Option<&[T]> {
        if self.live.is_none_or(|live| live[row]) {
            Some(&self.lanes[row * shape.len()..][..shape.len()])
        } else {
            None
        }
    }

    /// The source and a row as the tuned code takes them, if they are bits on the standard board.
    #[inline(always)]
    fn as_standard<'o>(&self, shape: Shape, out: &'o mut [T]) -> Option<(Rows<'_>, &'o mut standard::Row)> {
        if !shape.standard || T::POSITIONS != 64 {
            return None;
        }
        let rows = bytemuck::cast_slice(self.lanes).as_chunks().0;
        let out = bytemuck::cast_slice_mut(out).first_chunk_mut()?;
        Some((Rows { step: self.step, rows, live: self.live }, out))
    }

    #[inline(always)]
    fn all_moves(&self, shape: Shape, row: usize, spare: &mut [T], out: &mut [T]) {
        let space = self.step.space;
        let (row, spare, out) = (space.plain_row(row), &mut spare[..shape.len()], &mut out[..shape.len()]);
        out.fill(T::default());
        match self.as_standard(shape, out) {
            Some((source, out)) => source.join_moves(row, out),
            None => self.leave_row(shape, row, spare, out),
        }
        if self.step.moves(BLACK_KING) {
            self.lane_king(shape, row, spare, out);
        }
        if let Some(slot) = space.inner().filter(|&slot| self.step.moves(slot)) {
            if space.ending().men()[slot].is_pawn() {
                self.inner_pawn(shape, row, slot, &mut spare[..shape.width], out);
            } else {
                self.inner_piece(shape, row, slot, &mut spare[..shape.width], out);
            }
        }
    }

    /// The moves of White's king and the outer men, which lead to other rows.
    #[inline(always)]
    fn leave_row(&self, shape: Shape, row: usize, spare: &mut [T], out: &mut [T]) {
        if self.step.moves(WHITE_KING) {
            self.anchor_king(shape, row, spare, out);
        }
        for &slot in self.step.space.outer() {
            if self.step.moves(slot) {
                self.outer_man(shape, row, slot, &mut spare[..shape.width], out);
            }
        }
    }

    #[inline(always)]
    fn anchor_king(&self, shape: Shape, row: usize, spare: &mut [T], out: &mut [T]) {
        let space = self.step.space;
        // Rows that are seen through one symmetry are joined first, and turned once.
        let mut turned: Option<Symmetry> = None;
        for &(symmetry, to) in space.king_steps(space.placement(row)[WHITE_KING]) {
            let Some(next) = space.king_mover(row, symmetry)(to) else { continue };
            let Some(source) = self.row(shape, next) else { continue };
            if symmetry == Symmetry::IDENTITY {
                join(source, out);
            } else if turned == Some(symmetry) {
                join(source, spare);
            } else {
                if let Some(earlier) = turned.replace(symmetry) {
                    self.join_turned(shape, earlier, spare, out);
                }
                spare.copy_from_slice(source);
            }
        }
        if let Some(symmetry) = turned {
            self.join_turned(shape, symmetry, spare, out);
        }
    }

    #[inline(always)]
    fn join_turned(&self, shape: Shape, symmetry: Symmetry, source: &[T], out: &mut [T]) {
        let space = self.step.space;
        for (cell, &image) in space.images(symmetry)[..shape.cells].iter().enumerate() {
            let image = if shape.cells == 1 { 0 } else { image };
            T::join_image(space, symmetry, shape.cell(source, image), shape.cell_mut(out, cell));
        }
    }

    #[inline(always)]
    fn lane_king(&self, shape: Shape, row: usize, spare: &mut [T], out: &mut [T]) {
        let Some(source) = self.row(shape, row) else { return };
        if shape.standard
            && let Some((source, out)) = T::as_standard(source, out)
        {
            return standard::lane_king(source, out);
        }
        let [west, east, south, north] = T::neighbour_masks(self.step.space);
        let files = self.step.space.board().files() as isize;
        spare.fill(T::default());
        T::join_shifted(source, -1, west, spare);
        T::join_shifted(source, 1, east, spare);
        join(spare, out);
        join(source, spare);
        T::join_shifted(spare, -files, south, out);
        T::join_shifted(spare, files, north, out);
    }

    #[inline(always)]
    fn outer_man(&self, shape: Shape, row: usize, slot: usize, clear: &mut [T], out: &mut [T]) {
        let space = self.step.space;
        let (reach, from, moved) = (space.reach(slot), space.placement(row)[slot], space.mover(row, slot));
        let pawn = space.ending().men()[slot].is_pawn();
        for &to in &reach.leaps[from] {
            if let Some(next) = moved(to)
                && let Some(source) = self.row(shape, next)
            {
                join(source, out);
            }
        }
        for path in &reach.paths[from] {
            // The squares not yet passed over: both the lanes and the cells that let the man through.
            clear.fill(!T::default());
            for (passed, &to) in path.iter().enumerate() {
                let Some(next) = moved(to) else { break };
                let next = if pawn && passed == 1 { space.after_double_step(next, to) } else { next };
                if let Some(source) = self.row(shape, next) {
                    join_clear(shape, source, clear, out);
                }
                T::clear(clear, to);
            }
        }
    }

    #[inline(always)]
    fn inner_piece(&self, shape: Shape, row: usize, slot: usize, ahead: &mut [T], out: &mut [T]) {
        let Some(source) = self.row(shape, row) else { return };
        let reach = self.step.space.reach(slot);
        let taken = self.taken(row);
        if shape.standard
            && standard::knows(reach)
            && let Some((source, out)) = T::as_standard(source, out)
        {
            let taken = taken.iter().fold(0, |bits, &square| bits | 1 << square);
            return standard::inner_piece(reach, taken, source, out);
        }
        if !reach.leap_offsets.is_empty() {
            for (from, leaps) in reach.leaps.iter().enumerate() {
                ahead.copy_from_slice(shape.cell(out, from));
                for &to in leaps {
                    join(shape.cell(source, to), ahead);
                }
                shape.cell_mut(out, from).copy_from_slice(ahead);
            }
        }
        // Walking against the direction of travel, `ahead` is the best of the squares still in reach.
        for line in &reach.lines {
            ahead.fill(T::default());
            for &square in line {
                join(ahead, shape.cell_mut(out, square));
                if taken.contains(&square) {
                    ahead.fill(T::default());
                } else {
                    T::clear(ahead, square);
                    join(shape.cell(source, square), ahead);
                }
            }
        }
    }

    #[inline(always)]
    fn inner_pawn(&self, shape: Shape, row: usize, slot: usize, ahead: &mut [T], out: &mut [T]) {
        let space = self.step.space;
        let (once, twice) = (self.row(shape, row), self.row(shape, space.after_double_step(row, INNER_PAWN)));
        let taken = self.taken(row);
        for (from, paths) in space.reach(slot).paths.iter().enumerate() {
            let Some(path) = paths.first() else { continue };
            if let Some(source) = once {
                join(shape.cell(source, path[0]), shape.cell_mut(out, from));
            }
            if let (Some(source), &[passed, to]) = (twice, &path[..])
                && !taken.contains(&passed)
            {
                ahead.copy_from_slice(shape.cell(source, to));
                T::clear(ahead, passed);
                join(ahead, shape.cell_mut(out, from));
            }
        }
    }

    /// The squares of White's king and the outer men, padded with the king's.
    #[inline(always)]
    fn taken(&self, row: usize) -> [Square; crate::MAX_MEN - 2] {
        let space = self.step.space;
        let placement = space.placement(row);
        let mut taken = [placement[WHITE_KING]; _];
        for (square, &slot) in taken[1..].iter_mut().zip(space.outer()) {
            *square = placement[slot];
        }
        taken
    }
}

#[inline(always)]
fn join<T: Lane>(source: &[T], out: &mut [T]) {
    for (out, &lane) in out.iter_mut().zip(source) {
        *out = out.join(lane);
    }
}

/// Joins the lanes of `source` whose cell and lane are both in `clear`.
#[inline(always)]
fn join_clear<T: Lane>(shape: Shape, source: &[T], clear: &[T], out: &mut [T]) {
    let clear = &clear[..shape.width];
    for cell in (0..shape.cells).filter(|&cell| T::has(clear, cell)) {
        let (out, source) = (shape.cell_mut(out, cell), shape.cell(source, cell));
        for lane in 0..shape.width {
            out[lane] = out[lane].join(source[lane] & clear[lane]);
        }
    }
}
