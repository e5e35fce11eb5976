//! The move that a ranking picks in every position, and the games that follow from those moves.

use std::ops::Range;

use endlore_solver::{
    Bits, Colour, Field, Frontier, Lane, Movers, Retrograde, Set, Space, Step, Symmetry, WHITE_KING,
    sets::QuietMove,
    vector::{pack, vectorised},
    with_bits,
};
use rayon::prelude::*;

use super::Ranking;
use crate::{Context, Result};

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
        let (mut starts, mut all) = (vec![0; cells + 1], 0);
        parts.iter().flat_map(|part| &part.edges).for_each(|edge| starts[edge.to as usize] += 1);
        starts.iter_mut().for_each(|start| (all, *start) = (all + *start, all + *start));
        let mut moves = Edges {
            edges: vec![Edge { from: 0, to: 0, symmetry: Symmetry::IDENTITY }; all],
            lanes: vec![0; all * words],
        };
        for part in parts {
            for (edge, lanes) in part.edges.iter().zip(part.lanes.chunks_exact(words)) {
                let place = &mut starts[edge.to as usize];
                *place -= 1;
                moves.edges[*place] = *edge;
                moves.lanes[*place * words..].iter_mut().zip(lanes).for_each(|(own, lanes)| *own = *lanes);
            }
        }
        Policy { moves, starts }
    }

    /// Works back from the games' ends with White held to these moves. `proved` hears of the positions
    /// whose longest game has each length in turn. Whatever it never hears of has a defence that lasts
    /// for ever, escapes, or leaves White with no move.
    pub fn play_out(&self, context: &Context, mut proved: impl FnMut(u32, &Frontier)) -> Result<()> {
        let (space, finishes) = (context.space(), context.finishes(Colour::White)?);
        let mut games =
            Retrograde::new(space, Colour::White, Movers::All, finishes.finished.clone(), finishes.losable.clone())
                .held();
        for length in 1.. {
            let lost = &games.lost;
            let follow =
                |part: usize| with_bits!(space.board(), N => self.follow::<N>(space, part_rows(space, part), lost));
            let reached: Vec<_> =
                (0..space.rows().div_ceil(PART_ROWS)).into_par_iter().with_min_len(4).map(follow).collect();
            games.advance(reached.into_iter().flatten().chain(finishes.converting.words().take_while(|_| length == 1)));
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
        let (words, cells, mut reached) = (space.board().words(), space.cells(), Vec::new());
        for (row, bits) in rows.filter_map(|row| Some((row, lost.row(row)?))) {
            for (cell, targets) in (0..cells)
                .map(|cell| (row * cells + cell, Bits::<N>::load(bits, words, cell)))
                .filter(|cell| cell.1.any())
            {
                for index in self.starts[cell]..self.starts[cell + 1] {
                    let edge = self.moves.edges[index];
                    let lanes = space.preimage(edge.symmetry, targets) & Bits::load(&self.moves.lanes, words, index);
                    reached.extend((edge.from as usize * words..).zip(lanes.0).filter(|word| word.1 != 0));
                }
            }
        }
        reached
    }
}

fn part_rows(space: &Space, part: usize) -> Range<usize> {
    part * PART_ROWS..space.rows().min((part + 1) * PART_ROWS)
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
    let (words, cells) = (space.board().words(), space.cells());
    let squares = space.board().squares();
    let (mut part, mut spare, mut tied) = (Edges::default(), vec![0; squares], Vec::<(QuietMove<N>, Bits<N>)>::new());
    for row in rows.filter(|&row| choosing.row_any(row)) {
        let (choosing, best) = (choosing.row(row), best.row(row));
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
                        let equal = equal_lanes(
                            space,
                            played.symmetry,
                            &ranks[played.cell * squares..][..squares],
                            best,
                            &mut spare,
                        );
                        let equal = (equal & lanes) - played.blocked;
                        if equal.any() {
                            tied.push((played, equal));
                        }
                    },
                );
                for symmetry in space.stabiliser(placement[WHITE_KING]) {
                    let (mut left, image) = (space.oriented_by(placement, symmetry, lanes), space.images(symmetry));
                    tied.sort_unstable_by_key(|(played, _)| (image[played.from], image[played.to]));
                    for &(played, equal) in &tied {
                        if (equal & left).any() {
                            part.edges.push(Edge {
                                from: (row * cells + cell) as u32,
                                to: played.cell as u32,
                                symmetry: played.symmetry,
                            });
                            part.lanes.extend(&(equal & left).0[..words]);
                            left -= equal;
                        }
                    }
                }
            },
        );
    }
    part
}

/// The lanes in which a cell, seen through a symmetry, equals another.
#[inline(always)]
fn equal_lanes<const N: usize>(
    space: &Space,
    symmetry: Symmetry,
    source: &[u16],
    other: &[u16],
    spare: &mut [u16],
) -> Bits<N> {
    let mut equal = Bits::EMPTY;
    if let (Symmetry::IDENTITY, Ok(source), Ok(other)) =
        (symmetry, <&[u16; 64]>::try_from(source), <&[u16; 64]>::try_from(other))
    {
        let mut differences = [0; 64];
        (0..64).for_each(|lane| differences[lane] = source[lane] ^ other[lane]);
        pack(64, &differences, &mut equal.0, |difference| difference == 0);
        return equal;
    }
    spare.fill(0);
    u16::join_image(space, symmetry, source, spare);
    spare.iter_mut().zip(other).for_each(|(spare, other)| *spare ^= other);
    pack(spare.len(), spare, &mut equal.0[..spare.len().div_ceil(64)], |difference| difference == 0);
    equal
}
