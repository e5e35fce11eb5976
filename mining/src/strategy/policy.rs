//! The move that a ranking picks in every position, and the games that follow from those moves.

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

/// One move from one cell.
#[derive(Clone, Copy)]
struct Edge {
    cell: u32,
    to_row: u32,
    to_cell: u16,
    symmetry: Symmetry,
}

#[derive(Default)]
struct Part {
    edges: Vec<Edge>,
    /// For each edge, the lanes in which it is the move chosen.
    lanes: Vec<u64>,
}

/// White's one move in each position, other than those in which he converts or can force nothing.
pub(crate) struct Policy {
    parts: Vec<Part>,
}

impl Policy {
    pub fn new(context: &Context, ranking: &Ranking) -> Result<Policy> {
        let space = context.space();
        let best = Step::new(space, Colour::White).back(&ranking.ranks);
        let mut choosing = best.select(space, |rank| rank != 0);
        choosing.keep(space.legal(Colour::White));
        choosing.remove(&context.finishes()?.converting);
        let part = |part: usize| {
            let rows = part * PART_ROWS..space.rows().min((part + 1) * PART_ROWS);
            with_bits!(space.board(), N => vectorised(#[inline(always)] || choose::<N>(space, rows, &ranking.ranks, &best, &choosing)))
        };
        Ok(Policy { parts: (0..space.rows().div_ceil(PART_ROWS)).into_par_iter().map(part).collect() })
    }

    /// Works back from the games' ends with White held to these moves. `proved` hears of the positions
    /// whose longest game has each length in turn. Whatever it never hears of has a defence that lasts
    /// for ever, escapes, or leaves White with no move.
    pub fn play_out(&self, context: &Context, mut proved: impl FnMut(u32, &Frontier)) -> Result<()> {
        let (space, finishes) = (context.space(), context.finishes()?);
        let mut games =
            Retrograde::new(space, Colour::White, Movers::All, finishes.finished.clone(), finishes.losable.clone())
                .held();
        for length in 1.. {
            let lost = &games.lost;
            let follow = |part: &Part| with_bits!(space.board(), N => part.follow::<N>(space, lost));
            let reached: Vec<Vec<(usize, u64)>> = self.parts.par_iter().with_min_len(4).map(follow).collect();
            games.advance(reached.into_iter().flatten().chain(finishes.converting.words().take_while(|_| length == 1)));
            if games.won.is_empty() {
                break;
            }
            proved(length, &games.won);
            games.advance([]);
        }
        Ok(())
    }
}

impl Part {
    /// The words and bits of the positions whose move leads into a frontier.
    fn follow<const N: usize>(&self, space: &Space, lost: &Frontier) -> Vec<(usize, u64)> {
        let (words, mut reached) = (space.board().words(), Vec::new());
        for (index, edge) in self.edges.iter().enumerate() {
            let Some(row) = lost.row(edge.to_row as usize) else { continue };
            let targets = Bits::<N>::load(row, words, edge.to_cell.into());
            if targets.any() {
                let lanes = space.preimage(edge.symmetry, targets) & Bits::load(&self.lanes, words, index);
                reached.extend((edge.cell as usize * words..).zip(lanes.0).filter(|word| word.1 != 0));
            }
        }
        reached
    }
}

/// Finds the moves to the best rank, and of those the least in each position's canonical orientation.
#[inline(always)]
fn choose<const N: usize>(
    space: &Space,
    rows: std::ops::Range<usize>,
    ranks: &[u16],
    best: &Field<u16>,
    choosing: &Set,
) -> Part {
    let (words, cells) = (space.board().words(), space.cells());
    let squares = space.board().squares();
    let (mut part, mut spare, mut tied) = (Part::default(), vec![0; squares], Vec::<(QuietMove<N>, Bits<N>)>::new());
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
                space.for_each_white_move(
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
                            let (to_row, to_cell) = ((played.cell / cells) as u32, (played.cell % cells) as u16);
                            part.edges.push(Edge {
                                cell: (row * cells + cell) as u32,
                                to_row,
                                to_cell,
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
