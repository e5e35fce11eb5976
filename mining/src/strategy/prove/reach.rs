//! The positions that play can reach from a strategy's starts, found a move at a time.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use endlore_solver::{Bits, Colour, Set, Space, WHITE_KING, with_bits};
use rayon::prelude::*;

use super::lanes::{KingStep, LaneMap, plain_cell};

/// A walk forward from the starts. The strategy's moves are handed to it, and it makes every reply.
pub(super) struct Reach<'a> {
    space: &'a Space,
    side: Colour,
    /// The positions with the strategy to move that the last replies were the first to reach.
    pub fresh: Set,
    /// All those so far.
    pub reached: Set,
    /// The positions that its moves have led to.
    pub answered: Set,
    /// Where the moves in hand lead.
    pub arrivals: Arrivals<'a>,
}

impl<'a> Reach<'a> {
    pub fn new(space: &'a Space, side: Colour, starts: &Set) -> Self {
        let arrivals = Arrivals::new(space);
        Reach { space, side, fresh: starts.clone(), reached: starts.clone(), answered: Set::new(space), arrivals }
    }

    /// Makes every reply to the moves that have been noted in `arrivals`, and says whether any reaches a new position.
    pub fn reply(&mut self) -> bool {
        let space = self.space;
        let rows = self.arrivals.drain(space.legal(!self.side), &mut self.answered, &mut self.fresh);
        with_bits!(space.board(), N => self.note_replies::<N>(&rows));
        !self.arrivals.drain(space.legal(self.side), &mut self.reached, &mut self.fresh).is_empty()
    }

    fn note_replies<const N: usize>(&self, rows: &[usize]) {
        let space = self.space;
        let words = space.board().words();
        let king_steps = if self.side == Colour::White { KingStep::<N>::all(space) } else { Vec::new() };
        rows.par_iter().for_each(|&row| {
            space.for_each_cell::<N>(row, |cell, placement, occupied| {
                let lanes = Bits::<N>::load(self.fresh.row(row), words, cell);
                if !lanes.any() {
                    return;
                }
                space.for_each_move(!self.side, placement, occupied, |played| {
                    let map = LaneMap::Turn(played.symmetry);
                    self.arrivals.note(played.cell, map.image(space, lanes - played.blocked));
                });
                let mut stepped = Bits::EMPTY;
                for step in &king_steps {
                    stepped |= LaneMap::Shift(step.offset).image(space, lanes & step.lanes);
                }
                self.arrivals.note(plain_cell(space, row * space.cells() + cell), stepped);
            });
        });
    }
}

/// A set that many threads add to. With each diagram it takes all the others that are stored for its class.
pub(super) struct Arrivals<'a> {
    space: &'a Space,
    words: Vec<AtomicU64>,
    /// Whether each row has a member.
    live: Vec<AtomicBool>,
}

impl<'a> Arrivals<'a> {
    fn new(space: &'a Space) -> Self {
        let words = (0..space.rows() * space.row_len::<u64>()).map(|_| AtomicU64::new(0)).collect();
        Arrivals { space, words, live: (0..space.rows()).map(|_| AtomicBool::new(false)).collect() }
    }

    #[inline(always)]
    pub fn note<const N: usize>(&self, cell: usize, lanes: Bits<N>) {
        if self.insert(cell, lanes) && cell < self.space.diagram_rows() * self.space.cells() {
            self.note_twins(cell, lanes);
        }
    }

    /// Says whether any of the lanes is new.
    #[inline(always)]
    fn insert<const N: usize>(&self, cell: usize, lanes: Bits<N>) -> bool {
        let words = self.space.board().words();
        let mut is_new = false;
        for (word, &bits) in self.words[cell * words..][..words].iter().zip(&lanes.0) {
            if bits & !word.load(Relaxed) != 0 {
                word.fetch_or(bits, Relaxed);
                is_new = true;
            }
        }
        if is_new {
            self.live[cell / self.space.cells()].store(true, Relaxed);
        }
        is_new
    }

    /// A class is stored again for each symmetry that keeps White's king still, and each man like the inner one.
    fn note_twins<const N: usize>(&self, cell: usize, lanes: Bits<N>) {
        let space = self.space;
        let men = space.ending().men();
        let inner = space.inner().unwrap_or(WHITE_KING);
        let placement = space.diagram(cell, 0);
        for symmetry in space.stabiliser(placement[WHITE_KING]) {
            let image = space.images(symmetry);
            let turned = LaneMap::Turn(symmetry).image(space, lanes);
            for like in (0..men.len()).filter(|&slot| men[slot] == men[inner]) {
                let mut twin = placement.map(|square| image[square]);
                twin.swap(inner, like);
                if let Some((twin, _)) = space.locate(&twin) {
                    self.insert(twin, turned);
                }
            }
        }
    }

    /// Empties it. Its legal members that are not yet `known` become so, and become `fresh`, whose rows are returned.
    fn drain(&self, legal: &Set, known: &mut Set, fresh: &mut Set) -> Vec<usize> {
        let row_len = self.space.row_len::<u64>();
        let rows = known.par_chunks_mut(row_len).zip(fresh.par_chunks_mut(row_len)).enumerate().with_min_len(256);
        let drain_row = |(row, (known, fresh)): (usize, (&mut [u64], &mut [u64]))| {
            fresh.fill(0);
            if !self.live[row].load(Relaxed) {
                return None;
            }
            self.live[row].store(false, Relaxed);
            let mut any = 0;
            for (place, word) in self.words[row * row_len..][..row_len].iter().enumerate() {
                fresh[place] = word.load(Relaxed) & legal.row(row)[place] & !known[place];
                word.store(0, Relaxed);
                known[place] |= fresh[place];
                any |= fresh[place];
            }
            (any != 0).then_some(row)
        };
        rows.filter_map(drain_row).collect()
    }
}
