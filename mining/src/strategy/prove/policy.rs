//! The move that a ranking picks in every position, and the games that follow from those moves.

use std::ops::Range;

use endlore_solver::{
    Bits, Colour, Field, Frontier, Lane, Movers, Retrograde, Set, Space, Step, Symmetry, WHITE_KING,
    sets::QuietMove,
    vector::{pack, vectorised},
    with_bits,
};
use rayon::prelude::*;

use crate::{Context, Result, strategy::force::Ranking};

/// The rows whose moves are kept together, for one thread to work through.
const PART_ROWS: usize = 16;

/// One move from one cell to another.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    symmetry: Symmetry,
}

#[derive(Default)]
struct Edges {
    edges: Vec<Edge>,
    /// For each edge, the lanes in which it is the move chosen.
    lanes: Vec<u64>,
}

impl Edges {
    /// Gives each of some lanes of a cell the first of the moves that is best there.
    #[inline(always)]
    fn push_first<const N: usize>(&mut self, cell: usize, mut undecided: Bits<N>, tied: &[BestMove<N>], words: usize) {
        for &BestMove { played, lanes } in tied {
            let decided = lanes & undecided;
            if decided.any() {
                self.edges.push(Edge { from: cell as u32, to: played.cell as u32, symmetry: played.symmetry });
                self.lanes.extend(&decided.0[..words]);
                undecided -= lanes;
            }
        }
    }
}

/// White's one move in each position, other than those in which he converts or can force nothing.
pub(crate) struct Policy {
    /// Ordered by the cell that they lead to.
    moves: Edges,
    /// Where the moves to each cell start.
    starts: Vec<usize>,
}

impl Policy {
    pub fn new(context: &Context, ranking: &Ranking) -> Result<Policy> {
        let space = context.space();
        let best = Step::new(space, Colour::White).back(&ranking.ranks);
        let mut choosing = best.select(space, |rank| rank != 0);
        choosing.keep(space.legal(Colour::White));
        choosing.remove(&context.finishes(Colour::White)?.converting);
        let part = |part: usize| {
            let rows = part_rows(space, part);
            with_bits!(space.board(), N => vectorised(#[inline(always)] || choose::<N>(space, rows, &ranking.ranks, &best, &choosing)))
        };
        let parts: Vec<Edges> = (0..space.rows().div_ceil(PART_ROWS)).into_par_iter().map(part).collect();
        Ok(Policy::sorted(parts, space.rows() * space.cells(), space.board().words()))
    }

    fn sorted(parts: Vec<Edges>, cells: usize, words: usize) -> Policy {
        // Each entry counts its cell's moves, then marks their end, and is walked back to their start.
        let mut starts = vec![0; cells + 1];
        for edge in parts.iter().flat_map(|part| &part.edges) {
            starts[edge.to as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let blank = Edge { from: 0, to: 0, symmetry: Symmetry::IDENTITY };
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
    pub fn play_out(&self, context: &Context, mut proved: impl FnMut(u32, &Frontier)) -> Result<()> {
        let space = context.space();
        let finishes = context.finishes(Colour::White)?;
        let finished = finishes.finished.clone();
        let mut games = Retrograde::new(space, Colour::White, Movers::All, finished, finishes.losable.clone()).held();
        for length in 1.. {
            let lost = &games.lost;
            let follow =
                |part: usize| with_bits!(space.board(), N => self.follow::<N>(space, part_rows(space, part), lost));
            let parts = (0..space.rows().div_ceil(PART_ROWS)).into_par_iter().with_min_len(4);
            let reached = parts.map(follow).collect::<Vec<_>>().into_iter().flatten();
            if length == 1 {
                games.advance(reached.chain(finishes.converting.words()));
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

    /// The words and bits of the positions whose move leads into some rows of a frontier.
    fn follow<const N: usize>(&self, space: &Space, rows: Range<usize>, lost: &Frontier) -> Vec<(usize, u64)> {
        let words = space.board().words();
        let cells = space.cells();
        let mut reached = Vec::new();
        for row in rows {
            let Some(bits) = lost.row(row) else { continue };
            for cell_in_row in 0..cells {
                let targets = Bits::<N>::load(bits, words, cell_in_row);
                if !targets.any() {
                    continue;
                }
                let cell = row * cells + cell_in_row;
                for index in self.starts[cell]..self.starts[cell + 1] {
                    let edge = self.moves.edges[index];
                    let lanes = space.preimage(edge.symmetry, targets) & Bits::load(&self.moves.lanes, words, index);
                    reached.extend((edge.from as usize * words..).zip(lanes.0).filter(|&(_, bits)| bits != 0));
                }
            }
        }
        reached
    }
}

fn part_rows(space: &Space, part: usize) -> Range<usize> {
    part * PART_ROWS..space.rows().min((part + 1) * PART_ROWS)
}

/// A move from a cell, with the lanes in which no move is better.
#[derive(Clone, Copy)]
struct BestMove<const N: usize> {
    played: QuietMove<N>,
    lanes: Bits<N>,
}

/// Finds the moves to the best rank, and of those the least in each position's canonical orientation.
#[inline(always)]
fn choose<const N: usize>(
    space: &Space,
    rows: Range<usize>,
    ranks: &[u16],
    best: &Field<u16>,
    choosing: &Set,
) -> Edges {
    let words = space.board().words();
    let squares = space.board().squares();
    let cells = space.cells();
    let mut chosen = Edges::default();
    let mut spare = vec![0; squares];
    let mut tied: Vec<BestMove<N>> = Vec::new();
    for row in rows.filter(|&row| choosing.row_any(row)) {
        let choosing = choosing.row(row);
        let best = best.row(row);
        space.for_each_cell::<N>(
            row,
            #[inline(always)]
            |cell, placement, occupied| {
                let lanes = Bits::<N>::load(choosing, words, cell);
                if !lanes.any() {
                    return;
                }
                let best = &best[cell * squares..][..squares];
                tied.clear();
                space.for_each_move(
                    Colour::White,
                    placement,
                    occupied,
                    #[inline(always)]
                    |played| {
                        let after = &ranks[played.cell * squares..][..squares];
                        let equal = equal_lanes(space, played.symmetry, after, best, &mut spare);
                        let lanes = (equal & lanes) - played.blocked;
                        if lanes.any() {
                            tied.push(BestMove { played, lanes });
                        }
                    },
                );
                for symmetry in space.stabiliser(placement[WHITE_KING]) {
                    let image = space.images(symmetry);
                    tied.sort_unstable_by_key(|best| (image[best.played.from], image[best.played.to]));
                    chosen.push_first(row * cells + cell, space.oriented_by(placement, symmetry, lanes), &tied, words);
                }
            },
        );
    }
    chosen
}

/// The lanes in which a cell, seen through a symmetry, equals another.
#[inline(always)]
fn equal_lanes<const N: usize>(
    space: &Space,
    symmetry: Symmetry,
    source: &[u16],
    target: &[u16],
    spare: &mut [u16],
) -> Bits<N> {
    let mut equal = Bits::EMPTY;
    if let (Symmetry::IDENTITY, Ok(source), Ok(target)) =
        (symmetry, <&[u16; 64]>::try_from(source), <&[u16; 64]>::try_from(target))
    {
        let mut differences = [0; 64];
        for lane in 0..64 {
            differences[lane] = source[lane] ^ target[lane];
        }
        pack(64, &differences, &mut equal.0, |difference| difference == 0);
        return equal;
    }
    spare.fill(0);
    u16::join_image(space, symmetry, source, spare);
    for (lane, target) in spare.iter_mut().zip(target) {
        *lane ^= target;
    }
    pack(spare.len(), spare, &mut equal.0[..spare.len().div_ceil(64)], |difference| difference == 0);
    equal
}
