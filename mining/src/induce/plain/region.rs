//! The part of an ending that play from some positions can never leave.

use endlore_solver::{Colour, Set, Space};

/// The positions whose pawns stand where those of some starts do, or further on. It holds illegal ones too.
pub(super) fn region(space: &Space, starts: &Set) -> Set {
    let board = space.board();
    let men = space.ending().men();
    let pawns = || (0..men.len()).filter(|&slot| men[slot].is_pawn());
    let mut is_reached = Colour::BOTH.map(|_| vec![false; board.squares()]);
    for (word, _) in starts.words() {
        let diagram = space.diagram(word / board.words(), 0);
        for slot in pawns() {
            let square = diagram[slot];
            let is_reached = &mut is_reached[men[slot].colour.index()];
            if is_reached[square] {
                continue;
            }
            let ranks = match men[slot].colour {
                Colour::White => board.rank(square)..board.ranks(),
                Colour::Black => 0..board.rank(square) + 1,
            };
            for ahead in ranks.map(|rank| board.at(board.file(square), rank)) {
                for &symmetry in space.group() {
                    is_reached[space.images(symmetry)[ahead]] = true;
                }
            }
        }
    }
    let mut region = Set::new(space);
    region.update(|row, words| {
        for (cell, words) in words.chunks_exact_mut(board.words()).enumerate() {
            let diagram = space.diagram(row * space.cells() + cell, 0);
            if pawns().all(|slot| is_reached[men[slot].colour.index()][diagram[slot]]) {
                words.fill(u64::MAX);
            }
        }
    });
    region
}
