//! The moves that lead to other rows, for sets on the 8x8 board.
//!
//! A frontier's live rows follow no pattern that a processor could foresee. So the rows to read are first listed, with
//! no branch on whether they are live, and then joined in one loop, which fetches several of them at once.

use super::{
    Step,
    standard::{self, Row},
};
use crate::{Symmetry, WHITE_KING, vector::prefetch};

/// The most rows in a list.
const CAPACITY: usize = 16;

/// The rows of a set, of which only the `live` ones are read if those are given.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub step: Step<'a>,
    pub rows: &'a [Row],
    pub live: Option<&'a [bool]>,
}

/// A move that passes over some squares.
#[derive(Clone, Copy, Default)]
struct Ride {
    row: usize,
    /// The other squares.
    clear: u64,
}

#[derive(Default)]
struct List<T> {
    items: [T; CAPACITY],
    count: usize,
}

impl<T> List<T> {
    /// The list must not be full.
    #[inline(always)]
    fn push_if(&mut self, item: T, is_wanted: bool) {
        self.items[self.count] = item;
        self.count += usize::from(is_wanted);
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.count == CAPACITY
    }

    #[inline(always)]
    fn items(&self) -> &[T] {
        &self.items[..self.count]
    }

    #[inline(always)]
    fn take(&mut self) -> &[T] {
        &self.items[..std::mem::take(&mut self.count)]
    }
}

impl Rows<'_> {
    /// Joins the lanes that the moves of White's king and the outer men lead to.
    #[inline(always)]
    pub fn join_moves(self, row: usize, out: &mut Row) {
        let space = self.step.space;
        // The rows of the moves that pass over no square.
        let mut leaps = List::default();
        if self.step.moves(WHITE_KING) {
            self.anchor_king(row, &mut leaps, out);
            // These lie furthest off in memory, and can arrive while the others are listed.
            leaps.items().iter().for_each(|&next| prefetch(&self.rows[next]));
        }
        for &slot in space.outer() {
            if self.step.moves(slot) {
                self.outer_leaps(row, slot, &mut leaps, out);
                self.outer_rides(row, slot, out);
            }
        }
        self.join(leaps.items(), out);
    }

    #[inline(always)]
    fn is_live(self, row: usize) -> bool {
        self.live.is_none_or(|live| live[row])
    }

    /// Rows that are seen through one symmetry are joined first, and turned once. The others go to an empty list.
    #[inline(always)]
    fn anchor_king(self, row: usize, leaps: &mut List<usize>, out: &mut Row) {
        let space = self.step.space;
        let steps = space.king_steps(space.placement(row)[WHITE_KING]);
        // The identity sorts first, and so comes last.
        for steps in steps.chunk_by(|one, other| one.0 == other.0).rev() {
            let (symmetry, _) = steps[0];
            let moved = space.king_mover(row, symmetry);
            for &(_, to) in steps {
                if let Some(next) = moved(to) {
                    leaps.push_if(next, self.is_live(next));
                }
            }
            if symmetry != Symmetry::IDENTITY && leaps.count > 0 {
                let mut joined = [0; 64];
                self.join(leaps.take(), &mut joined);
                standard::join_turned(symmetry, &joined, out);
            }
        }
    }

    /// Lists a man's leaps, and the first step of each of his paths.
    #[inline(always)]
    fn outer_leaps(self, row: usize, slot: usize, leaps: &mut List<usize>, out: &mut Row) {
        let space = self.step.space;
        let reach = space.reach(slot);
        let from = space.placement(row)[slot];
        let moved = space.mover(row, slot);
        for &to in reach.leaps[from].iter().chain(reach.paths[from].iter().map(|path| &path[0])) {
            if let Some(next) = moved(to) {
                leaps.push_if(next, self.is_live(next));
            }
            if leaps.is_full() {
                self.join(leaps.take(), out);
            }
        }
    }

    /// Joins the further steps of a man's paths.
    #[inline(always)]
    fn outer_rides(self, row: usize, slot: usize, out: &mut Row) {
        let space = self.step.space;
        let from = space.placement(row)[slot];
        let moved = space.mover(row, slot);
        let is_pawn = space.ending().men()[slot].is_pawn();
        let mut rides = List::default();
        for path in space.reach(slot).paths[from].iter().filter(|path| moved(path[0]).is_some()) {
            let mut clear = !(1 << path[0]);
            for &to in &path[1..] {
                let Some(next) = moved(to) else { break };
                let next = if is_pawn { space.after_double_step(next, to) } else { next };
                rides.push_if(Ride { row: next, clear }, self.is_live(next));
                if rides.is_full() {
                    self.join_rides(rides.take(), out);
                }
                clear &= !(1 << to);
            }
        }
        self.join_rides(rides.items(), out);
    }

    #[inline(always)]
    fn join(self, rows: &[usize], out: &mut Row) {
        if rows.is_empty() {
            return;
        }
        // A copy can stay in registers.
        let mut joined = *out;
        for &row in rows {
            joined.iter_mut().zip(&self.rows[row]).for_each(|(joined, bits)| *joined |= bits);
        }
        *out = joined;
    }

    #[inline(always)]
    fn join_rides(self, rides: &[Ride], out: &mut Row) {
        for ride in rides {
            standard::join_clear(ride.clear, &self.rows[ride.row], out);
        }
    }
}
