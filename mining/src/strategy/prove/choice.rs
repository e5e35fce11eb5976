//! The move that a ranking picks, for all the lanes of a cell at once.

use std::ops::Range;

use endlore_solver::{Bits, Colour, Field, Lane, Placement, Set, Space, Square, Symmetry, WHITE_KING, vector::pack};

use super::lanes::{KingStep, LaneMap, plain_cell};

/// One move from one cell to another.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    pub map: LaneMap,
}

#[derive(Default)]
pub(super) struct Edges {
    pub edges: Vec<Edge>,
    /// For each edge, the lanes in which it is the move chosen.
    pub lanes: Vec<u64>,
}

/// What a side's moves are chosen by.
pub(super) struct Ranks<'a> {
    pub space: &'a Space,
    pub side: Colour,
    /// Those of the positions after its move.
    pub after: &'a [u16],
    /// The best of those that each position has a move to.
    pub best: Field<u16>,
}

/// A move from a cell, with the lanes in which no move is better.
#[derive(Clone, Copy)]
struct BestMove<const N: usize> {
    /// For Black's king, these are the squares of any step in the same direction.
    from: Square,
    to: Square,
    cell: usize,
    map: LaneMap,
    lanes: Bits<N>,
}

/// Finds the moves to the best rank, and of those the least in each position's canonical orientation.
pub(super) struct Chooser<'a, const N: usize> {
    ranks: &'a Ranks<'a>,
    /// There are none for White.
    king_steps: Vec<KingStep<N>>,
    /// For Black: by symmetry and square, the lanes whose images come after the square's.
    later_lanes: Vec<Vec<Bits<N>>>,
}

/// The best moves from one cell.
#[derive(Default)]
struct Tied<const N: usize> {
    by_black_king: Vec<BestMove<N>>,
    by_others: Vec<BestMove<N>>,
}

impl<'a, const N: usize> Chooser<'a, N> {
    pub fn new(ranks: &'a Ranks<'a>) -> Self {
        let space = ranks.space;
        let mut chooser = Chooser { ranks, king_steps: Vec::new(), later_lanes: Vec::new() };
        if ranks.side == Colour::Black {
            chooser.king_steps = KingStep::all(space);
            for &symmetry in space.group() {
                let image = space.images(symmetry);
                let later = |&bound: &Square| (0..image.len()).filter(|&lane| image[lane] > bound).collect();
                chooser.later_lanes.push(image.iter().map(later).collect());
            }
        }
        chooser
    }

    /// The moves of some rows of a set. Each member must have a move to a rank other than 0.
    #[inline(always)]
    pub fn choose(&self, rows: Range<usize>, choosing: &Set) -> Edges {
        let space = self.ranks.space;
        let words = space.board().words();
        let mut chosen = Edges::default();
        let mut spare = vec![0; space.board().squares()];
        let mut tied = Tied::default();
        for row in rows.filter(|&row| choosing.row_any(row)) {
            let choosing = choosing.row(row);
            space.for_each_cell::<N>(
                row,
                #[inline(always)]
                |cell_in_row, placement, occupied| {
                    let lanes = Bits::<N>::load(choosing, words, cell_in_row);
                    if !lanes.any() {
                        return;
                    }
                    let cell = row * space.cells() + cell_in_row;
                    self.find_tied(cell, placement, occupied, lanes, &mut spare, &mut tied);
                    for symmetry in space.stabiliser(placement[WHITE_KING]) {
                        let oriented = space.oriented_by(placement, symmetry, lanes);
                        self.break_ties(cell, symmetry, oriented, &mut tied, &mut chosen);
                    }
                },
            );
        }
        chosen
    }

    #[inline(always)]
    fn find_tied(
        &self,
        cell: usize,
        placement: &Placement,
        occupied: Bits<N>,
        lanes: Bits<N>,
        spare: &mut [u16],
        tied: &mut Tied<N>,
    ) {
        let Ranks { space, side, after, ref best } = *self.ranks;
        let squares = space.board().squares();
        let best = &best[cell * squares..][..squares];
        tied.by_others.clear();
        space.for_each_move(
            side,
            placement,
            occupied,
            #[inline(always)]
            |played| {
                let map = LaneMap::Turn(played.symmetry);
                let equal = equal_lanes(space, map, &after[played.cell * squares..][..squares], best, spare);
                let lanes = (equal & lanes) - played.blocked;
                if lanes.any() {
                    tied.by_others.push(BestMove { from: played.from, to: played.to, cell: played.cell, map, lanes });
                }
            },
        );
        tied.by_black_king.clear();
        for step in &self.king_steps {
            let cell = plain_cell(space, cell);
            let map = LaneMap::Shift(step.offset);
            let lanes = equal_lanes(space, map, &after[cell * squares..][..squares], best, spare) & lanes & step.lanes;
            if lanes.any() {
                tied.by_black_king.push(BestMove { from: step.from, to: step.to, cell, map, lanes });
            }
        }
    }

    /// Gives each of some lanes, which one symmetry takes to the canonical orientation, its least move there.
    #[inline(always)]
    fn break_ties(&self, cell: usize, symmetry: Symmetry, mut lanes: Bits<N>, tied: &mut Tied<N>, chosen: &mut Edges) {
        let space = self.ranks.space;
        let words = space.board().words();
        let image = space.images(symmetry);
        if !tied.by_black_king.is_empty() {
            // The king's move comes first unless a man on a lower square has one that is as good.
            let mut king_first = lanes;
            for other in &tied.by_others {
                king_first -= other.lanes & self.later_lanes[symmetry.index()][other.from];
            }
            tied.by_black_king.sort_unstable_by_key(|step| image[step.to] as isize - image[step.from] as isize);
            lanes -= king_first - chosen.push_first(cell, king_first, &tied.by_black_king, words);
        }
        tied.by_others.sort_unstable_by_key(|best| (image[best.from], image[best.to]));
        chosen.push_first(cell, lanes, &tied.by_others, words);
    }
}

impl Edges {
    /// Gives each of some lanes of a cell the first of the moves that is best there, and returns those that have none.
    #[inline(always)]
    fn push_first<const N: usize>(
        &mut self,
        cell: usize,
        mut undecided: Bits<N>,
        tied: &[BestMove<N>],
        words: usize,
    ) -> Bits<N> {
        for best in tied {
            let decided = best.lanes & undecided;
            if decided.any() {
                self.edges.push(Edge { from: cell as u32, to: best.cell as u32, map: best.map });
                self.lanes.extend(&decided.0[..words]);
                undecided -= decided;
            }
        }
        undecided
    }
}

/// The lanes of `target` that equal the lanes of `source` that a move takes them to.
#[inline(always)]
fn equal_lanes<const N: usize>(
    space: &Space,
    map: LaneMap,
    source: &[u16],
    target: &[u16],
    spare: &mut [u16],
) -> Bits<N> {
    let mut equal = Bits::EMPTY;
    if let (LaneMap::Turn(Symmetry::IDENTITY), Ok(source), Ok(target)) =
        (map, <&[u16; 64]>::try_from(source), <&[u16; 64]>::try_from(target))
    {
        let mut differences = [0; 64];
        for lane in 0..64 {
            differences[lane] = source[lane] ^ target[lane];
        }
        pack(64, &differences, &mut equal.0, |difference| difference == 0);
        return equal;
    }
    spare.fill(0);
    match map {
        LaneMap::Turn(symmetry) => u16::join_image(space, symmetry, source, spare),
        LaneMap::Shift(offset) => {
            let places = usize::from(offset.unsigned_abs());
            let kept = source.len() - places;
            if offset > 0 {
                spare[..kept].copy_from_slice(&source[places..]);
            } else {
                spare[places..].copy_from_slice(&source[..kept]);
            }
        }
    }
    for (lane, target) in spare.iter_mut().zip(target) {
        *lane ^= target;
    }
    pack(spare.len(), spare, &mut equal.0[..spare.len().div_ceil(64)], |difference| difference == 0);
    equal
}
