//! The moves from one placement, for code that must know which move is made and not only that one exists.

use super::{INNER_PAWN, Placement, Space};
use crate::{BLACK_KING, Bits, Colour, Position, Square, Symmetry};

/// A move that stays in the ending, made in all the lanes of a cell at once.
#[derive(Clone, Copy, Debug)]
pub struct QuietMove<const N: usize> {
    /// Where the man starts.
    pub from: Square,
    /// Where it ends.
    pub to: Square,
    /// The cell that it leads to.
    pub cell: usize,
    /// The symmetry that takes lanes to that cell's.
    pub symmetry: Symmetry,
    /// The lanes in which Black's king stands in the way.
    pub blocked: Bits<N>,
}

impl Space {
    /// Visits a side's moves that neither capture nor promote, but for those of Black's king. Each is legal in
    /// the lanes that are not blocked and lead to a legal position. A move that can be made in two ways comes twice.
    #[inline(always)]
    pub fn for_each_move<const N: usize>(
        &self,
        side: Colour,
        placement: &Placement,
        occupied: Bits<N>,
        mut visit: impl FnMut(QuietMove<N>),
    ) {
        for (slot, piece) in
            self.ending().men().iter().enumerate().filter(|(slot, piece)| piece.colour == side && *slot != BLACK_KING)
        {
            let (reach, from, mut after) = (self.reach(slot), placement[slot], *placement);
            let leaps = reach.leaps[from].iter().map(std::slice::from_ref);
            for path in leaps.chain(reach.paths[from].iter().map(Vec::as_slice)) {
                let mut blocked = Bits::EMPTY;
                for &to in path.iter().take_while(|&&to| !occupied.has(to)) {
                    after[slot] = to;
                    let Some((mut cell, symmetry)) = self.locate(&after) else { break };
                    if piece.is_pawn() && blocked.any() {
                        cell = self.cell_after_double_step(cell, slot, to);
                    }
                    visit(QuietMove { from, to, cell, symmetry, blocked });
                    blocked |= Bits::one(to);
                }
            }
        }
    }

    /// The cell and lane after each of a side's moves that neither capture nor promote, legal or not.
    pub fn successors(&self, side: Colour, cell: usize, lane: Square) -> Vec<(usize, Square)> {
        let (diagram, mut all) = (self.diagram(cell, lane), Vec::new());
        crate::with_bits!(self.board(), N => {
            let occupied: Bits<N> = diagram[..self.ending().men().len()].iter().copied().collect();
            self.for_each_move(side, &diagram, occupied, |played| all.push((played.cell, self.images(played.symmetry)[lane])));
        });
        if side == Colour::Black {
            let cell = self.plain_row(cell / self.cells()) * self.cells() + cell % self.cells();
            all.extend(self.reach(BLACK_KING).leaps[lane].iter().map(|&lane| (cell, lane)));
        }
        all
    }

    fn cell_after_double_step(&self, cell: usize, slot: usize, square: Square) -> usize {
        let pawn = if Some(slot) == self.inner() { INNER_PAWN } else { square };
        self.after_double_step(cell / self.cells(), pawn) * self.cells() + cell % self.cells()
    }

    /// The cell and lane of a position, with its en passant right, if it has this ending's men.
    pub fn place(&self, position: &Position) -> Option<(usize, Square)> {
        if !position.men().iter().map(|man| &man.0).eq(self.ending().men()) {
            return None;
        }
        let position = position.image(position.orientation(self.group()));
        let squares = position.squares();
        let (cell, lane) = self.find(&squares)?;
        let Some(passed) = position.en_passant() else { return Some((cell, lane)) };
        let pawn = self.board().step(passed, (0, -position.turn().forward()))?;
        Some((self.cell_after_double_step(cell, squares.iter().position(|&square| square == pawn)?, pawn), lane))
    }
}
