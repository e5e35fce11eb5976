//! The step back from a few positions, a word at a time.
//!
//! The tail of a long ending has a few hundred positions a ply, yet they have moves from nearly every row. Following
//! each word's own moves then costs far less than sweeping those rows, and gives the same positions.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::{Frontier, Step};
use crate::{BLACK_KING, Bits, Lane, Set, Square, Symmetry, WHITE_KING, vector::vectorised};

/// About how many rows have a move into one row.
const ORIGINS_OF_ROW: usize = 12;
/// The rows that one thread takes at a time.
const BATCH_ROWS: usize = 1024;

/// Which way moves are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Forward,
    Back,
}

/// A move by any man but Black's king, between the word in hand and another.
#[derive(Clone, Copy)]
struct Link {
    word: usize,
    /// What takes the lanes of the word that the move is made from to those of the word that it leads to.
    symmetry: Symmetry,
    /// The lanes in which Black's king is not in the way.
    clear: u64,
}

/// Finds the lanes next to some lanes.
#[derive(Clone, Copy)]
struct Neighbours {
    /// The lanes that have a neighbour to the west, east, south and north.
    masks: [u64; 4],
    files: usize,
}

impl Neighbours {
    #[inline(always)]
    fn of(self, lanes: u64) -> u64 {
        let [west, east, south, north] = self.masks;
        let beside = (lanes << 1 & west) | (lanes >> 1 & east);
        beside | ((beside | lanes) << self.files & south) | ((beside | lanes) >> self.files & north)
    }
}

/// A step's moves, for one word at a time.
struct Walker<'a> {
    step: Step<'a>,
    /// Unless Black's king stays where he is.
    king: Option<Neighbours>,
    /// The other men that move, with those whose moves lead least far in memory first.
    slots: Vec<usize>,
}

impl Step<'_> {
    /// Whether a frontier is best taken back by words, if following one costs as much as sweeping so many rows.
    /// That needs a word for each cell, and no rows for en passant.
    pub(super) fn prefers_words(&self, frontier: &Frontier, cost: f64) -> bool {
        let space = self.space;
        let (words, rows) = vectorised(
            #[inline(always)]
            || {
                let words: u64 = frontier.filled.iter().map(|words| u64::from(words.count_ones())).sum();
                (words, frontier.filled.iter().filter(|&&words| words != 0).count())
            },
        );
        let is_possible = space.board().words() == 1 && space.inner().is_some() && space.rows() == space.diagram_rows();
        words == 0 || (is_possible && cost * words as f64 <= space.rows().min(ORIGINS_OF_ROW * rows) as f64)
    }

    /// The words and bits of the `open` positions that have a move into a frontier. Some come more than once.
    pub(super) fn reaching(&self, frontier: &Frontier, open: &Set) -> Vec<(usize, u64)> {
        Walker::new(*self).origins(frontier, open, None)
    }

    /// Of the same positions, those with no move into `escapes`.
    pub(super) fn cornered(&self, frontier: &Frontier, open: &Set, escapes: &Set) -> Vec<(usize, u64)> {
        Walker::new(*self).origins(frontier, open, Some(escapes))
    }
}

impl<'a> Walker<'a> {
    fn new(step: Step<'a>) -> Walker<'a> {
        let space = step.space;
        let moves = |&slot: &usize| step.moves(slot);
        let masks = u64::neighbour_masks(space).each_ref().map(|row| row[0]);
        let king = moves(&BLACK_KING).then_some(Neighbours { masks, files: space.board().files() });
        let slots = space.inner().into_iter().chain(space.outer().iter().rev().copied()).chain([WHITE_KING]);
        Walker { step, king, slots: slots.filter(moves).collect() }
    }

    fn origins(&self, frontier: &Frontier, open: &[u64], escapes: Option<&Set>) -> Vec<(usize, u64)> {
        if frontier.is_empty() {
            return Vec::new();
        }
        let space = self.step.space;
        let batch = |batch: usize| {
            let mut found = Vec::new();
            for row in batch * BATCH_ROWS..space.rows().min((batch + 1) * BATCH_ROWS) {
                for (cell, bits) in frontier.cells(row) {
                    self.push_origins(row, cell, bits, &mut found);
                }
            }
            // The words are scattered, and a loop with no branch lets the processor fetch many at once.
            let mut kept = 0;
            for place in 0..found.len() {
                let (word, bits) = found[place];
                found[kept] = (word, bits & open[word]);
                kept += usize::from(bits & open[word] != 0);
            }
            found.truncate(kept);
            if let Some(escapes) = escapes {
                self.keep_cornered(&mut found, escapes);
            }
            found.shrink_to_fit();
            found
        };
        let batches = (0..space.rows().div_ceil(BATCH_ROWS)).into_par_iter().with_max_len(1);
        batches.map(batch).collect::<Vec<_>>().concat()
    }

    fn push_origins(&self, row: usize, cell: Square, bits: u64, found: &mut Vec<(usize, u64)>) {
        let space = self.step.space;
        found.extend(self.king.map(|king| (row * space.cells() + cell, king.of(bits))));
        let _ = self.for_each_link(row, cell, Way::Back, |link| {
            found.push((link.word, space.preimage(link.symmetry, Bits([bits])).0[0] & link.clear));
            ControlFlow::Continue(())
        });
    }

    fn keep_cornered(&self, found: &mut Vec<(usize, u64)>, escapes: &[u64]) {
        let space = self.step.space;
        if let Some(king) = self.king {
            found.iter_mut().for_each(|(word, bits)| *bits &= !king.of(escapes[*word]));
        }
        found.retain_mut(|(word, bits)| {
            let escape = |link: Link| {
                *bits &= !(space.preimage(link.symmetry, Bits([escapes[link.word]])).0[0] & link.clear);
                if *bits == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let row = *word / space.cells();
            let cell = *word % space.cells();
            self.for_each_link(row, cell, Way::Forward, escape).is_continue() && *bits != 0
        });
    }

    /// Visits the moves from a cell, or those into it. Some may join it to a cell whose men do not stand apart.
    #[inline(always)]
    fn for_each_link(
        &self,
        row: usize,
        cell: Square,
        way: Way,
        mut visit: impl FnMut(Link) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let space = self.step.space;
        let cells = space.cells();
        let placement = space.placement(row);
        let taken = space.fixed::<1>(&placement).0[0] | 1 << cell;
        for &slot in &self.slots {
            if slot == WHITE_KING {
                self.for_each_king_link(row, cell, way, &mut visit)?;
                continue;
            }
            let is_inner = Some(slot) == space.inner();
            let square = if is_inner { cell } else { placement[slot] };
            let moved = space.mover(row, slot);
            let mut arrive = |to: Square, clear: u64| {
                let word = if is_inner { Some(row * cells + to) } else { moved(to).map(|row| row * cells + cell) };
                word.map_or(ControlFlow::Continue(()), |word| visit(Link { word, symmetry: Symmetry::IDENTITY, clear }))
            };
            let reach = space.reach(slot);
            if way == Way::Back && space.ending().men()[slot].is_pawn() {
                for &from in &reach.origins[square] {
                    let is_double = from.abs_diff(square) > space.board().files();
                    let passed = if is_double { 1 << from.midpoint(square) } else { 0 };
                    if taken & passed == 0 {
                        arrive(from, !passed)?;
                    }
                }
                continue;
            }
            // All but pawns move back as they move forward.
            for &to in &reach.leaps[square] {
                arrive(to, u64::MAX)?;
            }
            for path in &reach.paths[square] {
                let mut clear = u64::MAX;
                for &to in path.iter().take_while(|&&to| taken >> to & 1 == 0) {
                    arrive(to, clear)?;
                    clear &= !(1 << to);
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn for_each_king_link(
        &self,
        row: usize,
        cell: Square,
        way: Way,
        visit: &mut impl FnMut(Link) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let space = self.step.space;
        let mut placement = space.placement(row);
        let anchor = placement[WHITE_KING];
        let steps = if way == Way::Back { space.king_origins(anchor) } else { space.king_steps(anchor) };
        for &(turn, to) in steps {
            placement[WHITE_KING] = to;
            let image = space.images(turn);
            let symmetry = if way == Way::Back { turn.inverse() } else { turn };
            // Going back, the move must read this very cell, and not its twin.
            let is_read = way == Way::Forward || space.anchoring(image[anchor]) == symmetry;
            if is_read && let Some(next) = space.row_at(space.key(&placement, turn)) {
                visit(Link { word: next * space.cells() + image[cell], symmetry, clear: u64::MAX })?;
            }
        }
        ControlFlow::Continue(())
    }
}
