//! Slices: the parts of an ending that can be solved apart.

use std::collections::BTreeSet;

use super::{Colour, Ending, MAX_MEN, Position};
use crate::{Board, Square};

/// A pawn on the board.
pub(crate) type Pawn = (Colour, Square);

const MOST_PAWNS: usize = MAX_MEN - 2;

/// The positions whose pawns stand on given files, in a given order up each file, and their mirror images.
///
/// A pawn changes its file, or passes another, only after a capture. So a move either stays in its slice or leaves the
/// ending, and no slice depends on another of the same ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slice {
    /// Each pawn's file and colour, by file and then by rank. Of the two mirror images this is the lesser.
    pawns: [Option<(u8, Colour)>; MOST_PAWNS],
}

impl Slice {
    /// The slice that some pawns lie in.
    pub fn of(board: Board, pawns: impl Iterator<Item = Pawn>) -> Slice {
        let mut placed = [(usize::MAX, 0, Colour::White); MOST_PAWNS];
        let mut count = 0;
        for (colour, square) in pawns {
            placed[count] = (board.file(square), board.rank(square), colour);
            count += 1;
        }
        let mut mirrored = placed;
        mirrored[..count].iter_mut().for_each(|(file, ..)| *file = board.files() - 1 - *file);
        let listed = |mut image: [(usize, usize, Colour); MOST_PAWNS]| {
            image.sort_unstable();
            image.map(|(file, _, colour)| Some((u8::try_from(file).ok()?, colour)))
        };
        Slice { pawns: listed(placed).min(listed(mirrored)) }
    }

    /// The slice of a position with no more men than a table holds.
    pub fn of_position(position: &Position) -> Slice {
        let pawns = position.men().iter().filter(|(piece, _)| piece.is_pawn());
        Slice::of(position.board(), pawns.map(|&(piece, square)| (piece.colour, square)))
    }

    /// Every slice of an ending, in the order that its table holds them in.
    pub fn all(ending: &Ending) -> Vec<Slice> {
        let board = ending.board();
        let colours: Vec<Colour> = ending.men().iter().filter(|man| man.is_pawn()).map(|pawn| pawn.colour).collect();
        // So many ranks let the pawns stand in any order.
        let ranks = colours.len().min(board.ranks() - 2);
        let mut slices = BTreeSet::new();
        let mut placements = vec![Vec::new()];
        while let Some(placed) = placements.pop() {
            let Some(&colour) = colours.get(placed.len()) else {
                slices.insert(Slice::of(board, placed.into_iter()));
                continue;
            };
            for file in 0..board.files() {
                // Each pawn joins its file's stack, at any height.
                let height = placed.iter().filter(|&&(_, square)| board.file(square) == file).count();
                for rank in (1..=height + 1).filter(|_| height < ranks) {
                    let lifted = |&(own, square): &Pawn| {
                        let is_above = board.file(square) == file && board.rank(square) >= rank;
                        (own, if is_above { square + board.files() } else { square })
                    };
                    placements.push(placed.iter().map(lifted).chain([(colour, board.at(file, rank))]).collect());
                }
            }
        }
        slices.into_iter().collect()
    }

    /// Every way for its pawns to stand, in one of the two mirror images.
    pub fn placements(self, board: Board) -> Vec<Vec<Pawn>> {
        let mut placements = vec![Vec::new()];
        for (file, colour) in self.pawns() {
            let mut longer = Vec::new();
            for placed in placements {
                let below = placed.last().map(|&(_, square)| square).filter(|&square| board.file(square) == file);
                for rank in below.map_or(0, |square| board.rank(square)) + 1..board.ranks() - 1 {
                    longer.push([&placed[..], &[(colour, board.at(file, rank))]].concat());
                }
            }
            placements = longer;
        }
        placements
    }

    /// Each pawn's file and colour.
    pub fn pawns(self) -> impl Iterator<Item = (usize, Colour)> {
        self.pawns.into_iter().flatten().map(|(file, colour)| (file.into(), colour))
    }

    /// The same slice with the colours exchanged.
    pub fn swapped(self, board: Board) -> Slice {
        // Only the order of the ranks matters, so they need not be on the board.
        let flipped = |(place, (file, colour)): (usize, (usize, Colour))| (!colour, board.at(file, MOST_PAWNS - place));
        Slice::of(board, self.pawns().enumerate().map(flipped))
    }

    /// Each pawn's colour and file, as in `wb_wc_bc`. Capitals would not tell files apart on every system.
    pub fn name(self, board: Board) -> String {
        let pawn = |(file, colour): (usize, Colour)| format!("{}{}", &colour.name()[..1], board.file_name(file));
        self.pawns().map(pawn).collect::<Vec<_>>().join("_")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Variant;

    #[test]
    fn every_placement_of_the_pawns_is_in_one_of_the_slices() {
        for (name, board) in [("KPPvKP", "8x8"), ("KPPvKP", "5x4"), ("KPPPvK", "3x3")] {
            let board: Board = board.parse().unwrap();
            let ending = Ending::parse(&Arc::new(Variant::new(board)), name).unwrap();
            let colours: Vec<Colour> = ending.men()[2..].iter().map(|pawn| pawn.colour).collect();
            let open = board.squares() - 2 * board.files();
            let mut met = BTreeSet::new();
            for number in 0..open.pow(3) {
                let squares = [1, open, open * open].map(|unit| board.files() + number / unit % open);
                if BTreeSet::from(squares).len() == 3 {
                    met.insert(Slice::of(board, colours.iter().copied().zip(squares)));
                }
            }
            assert_eq!(Vec::from_iter(met), Slice::all(&ending), "{name} {board}");
            for slice in Slice::all(&ending) {
                assert_eq!(slice.swapped(board).swapped(board), slice);
                assert!(slice.placements(board).into_iter().all(|pawns| Slice::of(board, pawns.into_iter()) == slice));
            }
        }
    }
}
