//! The move that a ranking picks in every position, and the games that follow from those moves.

use std::ops::Range;

use endlore_solver::{
    Bits, Colour, Frontier, Movers, Retrograde, Set, Space, Step, Symmetry, vector::vectorised, with_bits,
};
use rayon::prelude::*;

use super::{
    choice::{Chooser, Edge, Edges, Ranks},
    lanes::LaneMap,
};
use crate::{Context, Result, strategy::force::Ranking};

/// The rows whose moves are kept together, for one thread to work through.
const PART_ROWS: usize = 16;

/// Some members of a set: the number of a word, and bits of it.
pub(super) type Word = (usize, u64);

/// A side's one move in some positions, other than those in which it converts or can force nothing.
pub(crate) struct Policy {
    /// Ordered by the cell that they lead to.
    moves: Edges,
    /// Where the moves to each cell start.
    starts: Vec<usize>,
}

impl<'a> Ranks<'a> {
    pub fn new(space: &'a Space, side: Colour, ranking: &'a Ranking) -> Self {
        Ranks { space, side, after: &ranking.ranks, best: Step::new(space, side).back(&ranking.ranks) }
    }

    /// The moves of a set's members, in parts.
    pub fn choose(&self, choosing: &Set) -> Vec<Edges> {
        with_bits!(self.space.board(), N => {
            let chooser = Chooser::<N>::new(self);
            let part = |rows| vectorised(#[inline(always)] || chooser.choose(rows, choosing));
            parts(self.space).map(part).filter(|part| !part.edges.is_empty()).collect()
        })
    }
}

impl Policy {
    /// White's move in every position.
    pub fn new(context: &Context, ranking: &Ranking) -> Result<Policy> {
        let space = context.space();
        let ranks = Ranks::new(space, Colour::White, ranking);
        let mut choosing = ranks.best.select(space, |rank| rank != 0);
        choosing.keep(space.legal(Colour::White));
        choosing.remove(&context.finishes(Colour::White)?.converting);
        Ok(Policy::sorted(space, ranks.choose(&choosing)))
    }

    pub(super) fn sorted(space: &Space, parts: Vec<Edges>) -> Policy {
        let words = space.board().words();
        // Each entry counts its cell's moves, then marks their end, and is walked back to their start.
        let mut starts = vec![0; space.rows() * space.cells() + 1];
        for edge in parts.iter().flat_map(|part| &part.edges) {
            starts[edge.to as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let blank = Edge { from: 0, to: 0, map: LaneMap::Turn(Symmetry::IDENTITY) };
        let mut moves = Edges { edges: vec![blank; total], lanes: vec![0; total * words] };
        for part in parts {
            for (edge, lanes) in part.edges.iter().zip(part.lanes.chunks_exact(words)) {
                let place = &mut starts[edge.to as usize];
                *place -= 1;
                moves.edges[*place] = *edge;
                for (word, &bits) in moves.lanes[*place * words..].iter_mut().zip(lanes) {
                    *word = bits;
                }
            }
        }
        Policy { moves, starts }
    }

    /// Works back from the games' ends with White held to these moves. `proved` hears of the positions
    /// whose longest game has each length in turn. Whatever it never hears of has a defence that lasts
    /// for ever, escapes, or leaves White with no move.
    pub fn play_out(&self, context: &Context, proved: impl FnMut(u32, &Frontier)) -> Result<()> {
        let finishes = context.finishes(Colour::White)?;
        self.play_out_among(context, finishes.losable.clone(), &finishes.converting, proved)
    }

    /// The same, where the games pass through only some of the `losable` and `converting` positions.
    pub(super) fn play_out_among(
        &self,
        context: &Context,
        losable: Set,
        converting: &Set,
        mut proved: impl FnMut(u32, &Frontier),
    ) -> Result<()> {
        let space = context.space();
        let finished = context.finishes(Colour::White)?.finished.clone();
        let mut games = Retrograde::new(space, Colour::White, Movers::All, finished, losable).held();
        for length in 1.. {
            let reached = self.leading_into(space, |row| games.lost.row(row)).into_iter().flatten();
            if length == 1 {
                games.advance(reached.chain(converting.words()));
            } else {
                games.advance(reached);
            }
            if games.won.is_empty() {
                break;
            }
            proved(length, &games.won);
            games.advance([]);
        }
        Ok(())
    }

    /// The positions from which the other side can force play into some others. `visit` gets them nearest first.
    pub(super) fn forced_to(
        &self,
        space: &Space,
        side: Colour,
        mut fresh: Vec<Word>,
        mut visit: impl FnMut(&[Word]),
    ) -> Set {
        let reply = Step::new(space, !side);
        let row_len = space.row_len::<u64>();
        let mut forced = Set::new(space);
        let mut exposed = Set::new(space);
        let mut is_target = vec![false; space.rows()];
        for (row, is_target) in is_target.iter_mut().enumerate() {
            *is_target = self.starts[row * space.cells()] < self.starts[(row + 1) * space.cells()];
        }
        loop {
            let mut changed = vec![false; space.rows()];
            fresh.retain_mut(|(word, bits)| {
                *bits &= !forced[*word];
                forced[*word] |= *bits;
                changed[*word / row_len] |= *bits != 0;
                *bits != 0
            });
            if fresh.is_empty() {
                return forced;
            }
            visit(&fresh);
            let origins = reply.origins(&changed);
            let wanted = |row: usize| origins[row] && is_target[row];
            let grown = reply.back_into(&forced, Some(&changed), &mut exposed, wanted, |_, reaching, known| {
                let mut new = 0;
                for (known, &reaching) in known.iter_mut().zip(&*reaching) {
                    new |= reaching & !*known;
                    *known |= reaching;
                }
                new != 0
            });
            fresh = self.leading_into(space, |row| grown[row].then(|| exposed.row(row))).concat();
        }
    }

    /// The positions whose move leads into a set, which is given by its rows that have members.
    fn leading_into<'s>(&self, space: &Space, set: impl Fn(usize) -> Option<&'s [u64]> + Sync) -> Vec<Vec<Word>> {
        let follow = |rows| with_bits!(space.board(), N => self.follow::<N>(space, rows, &set));
        parts(space).with_min_len(4).map(follow).collect()
    }

    fn follow<'s, const N: usize>(
        &self,
        space: &Space,
        rows: Range<usize>,
        set: impl Fn(usize) -> Option<&'s [u64]>,
    ) -> Vec<Word> {
        let words = space.board().words();
        let cells = space.cells();
        let mut reached = Vec::new();
        for row in rows {
            let Some(bits) = set(row) else { continue };
            for cell_in_row in 0..cells {
                let targets = Bits::<N>::load(bits, words, cell_in_row);
                if !targets.any() {
                    continue;
                }
                let cell = row * cells + cell_in_row;
                for index in self.starts[cell]..self.starts[cell + 1] {
                    let edge = self.moves.edges[index];
                    let lanes = edge.map.preimage(space, targets) & Bits::load(&self.moves.lanes, words, index);
                    reached.extend((edge.from as usize * words..).zip(lanes.0).filter(|&(_, bits)| bits != 0));
                }
            }
        }
        reached
    }
}

/// All the rows, in runs for threads to share.
fn parts(space: &Space) -> impl IndexedParallelIterator<Item = Range<usize>> {
    let rows = space.rows();
    (0..rows.div_ceil(PART_ROWS)).into_par_iter().map(move |part| part * PART_ROWS..rows.min((part + 1) * PART_ROWS))
}
