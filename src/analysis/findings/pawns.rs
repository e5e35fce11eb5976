//! How an ending's quiet positions end, by the square of a pawn.

use std::collections::HashMap;

use serde::Serialize;

use super::tally::{ByTurn, Tally, Verdicts};
use crate::solver::{Colour, Set, Space, Square};

/// The quiet positions, by the square of one pawn.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PawnResults {
    /// Whose pawn it is.
    pub side: Colour,
    /// Each square that it stands on in some quiet position, from the first rank up.
    pub squares: Vec<SquareResults>,
}

/// The quiet positions that have a pawn on one square.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SquareResults {
    /// The square.
    #[serde(skip)]
    pub square: Square,
    /// Its name.
    #[serde(rename = "square")]
    pub name: String,
    /// How they end.
    #[serde(flatten)]
    pub results: ByTurn,
}

impl PawnResults {
    /// One for each side that has just one pawn.
    pub(super) fn all(verdicts: &Verdicts) -> Vec<PawnResults> {
        let men = verdicts.space.ending().men();
        let is_only_pawn =
            |&slot: &usize| men[slot].is_pawn() && men.iter().filter(|&&man| man == men[slot]).count() == 1;
        (0..men.len()).filter(is_only_pawn).map(|slot| PawnResults::new(verdicts, slot)).collect()
    }

    fn new(verdicts: &Verdicts, slot: usize) -> PawnResults {
        let space = verdicts.space;
        let mut counts = HashMap::new();
        for turn in Colour::BOTH {
            for winner in [Some(Colour::White), None, Some(Colour::Black)] {
                counts.insert((turn, winner), by_square(space, &verdicts.won_by(&verdicts.quiet, turn, winner), slot));
            }
        }
        let results = |square: Square| SquareResults {
            square,
            name: space.board().name(square),
            results: ByTurn::new(|turn| Tally::new(|winner| counts[&(turn, winner)][square])),
        };
        let squares = (0..space.board().squares()).map(results).filter(|square| square.results.either().total() > 0);
        PawnResults { side: space.ending().men()[slot].colour, squares: squares.collect() }
    }

    /// The results with the pawn on any of some squares.
    pub fn on(&self, is_among: impl Fn(Square) -> bool) -> ByTurn {
        self.squares.iter().filter(|square| is_among(square.square)).map(|square| square.results).sum()
    }
}

/// The positions of a set, over the full board, by the square of the man in a slot. He is not Black's king.
fn by_square(space: &Space, set: &Set, slot: usize) -> Vec<u64> {
    let mut stored = vec![0; space.board().squares()];
    for (word, members) in set.words() {
        let cell = word / space.board().words();
        let weight = space.row_weight(cell / space.cells());
        stored[space.diagram(cell, 0)[slot]] += weight * u64::from(members.count_ones());
    }
    // The positions that a stored diagram stands for are shared evenly among its images.
    let of_images = |square: Square| space.group().iter().map(|&symmetry| stored[space.images(symmetry)[square]]).sum();
    let sums = (0..stored.len()).map(of_images);
    sums.map(|sum: u64| sum / (space.group().len() as u64 * space.copies())).collect()
}
