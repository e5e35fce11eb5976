//! Which diagrams are legal with each side to move.

use rayon::prelude::*;

use super::{Placement, Set, Space};
use crate::{Bits, Colour, WHITE_KING, vector::vectorised, with_bits};

impl Space {
    /// The legal positions with a side to move.
    pub fn legal(&self, turn: Colour) -> &Set {
        // Not `get_or_init`: its lock, held across parallel work, could be asked for by a stolen task.
        if self.legal.get().is_none() {
            let _ = self.legal.set(with_bits!(self.board(), N => self.find_legal::<N>()));
        }
        &self.legal.get().expect("just set")[turn.index()]
    }

    /// Visits the cells of a row in which the men stand apart, on squares open to them, with the
    /// cell's place in the row, the placement, and the squares taken. Black's king is left out.
    #[inline(always)]
    pub fn for_each_cell<const N: usize>(&self, row: usize, mut visit: impl FnMut(usize, &Placement, Bits<N>)) {
        let mut placement = self.placement(row);
        let fixed: Bits<N> = self.outer().iter().chain(&[WHITE_KING]).map(|&slot| placement[slot]).collect();
        let Some(inner) = self.inner() else { return visit(0, &placement, fixed) };
        let margin = if self.ending().men()[inner].is_pawn() { self.board().files() } else { 0 };
        for square in margin..self.cells() - margin {
            if !fixed.has(square) {
                placement[inner] = square;
                visit(square, &placement, fixed | Bits::one(square));
            }
        }
    }

    fn find_legal<const N: usize>(&self) -> [Set; 2] {
        let (mut white, mut black) = (Set::new(self), Set::new(self));
        let row_len = self.row_len::<u64>();
        let board: Bits<N> = (0..self.board().squares()).collect();
        white.batches().zip(black.batches()).for_each(|((first, white), (_, black))| {
            let rows = white.chunks_exact_mut(row_len).zip(black.chunks_exact_mut(row_len));
            vectorised(
                #[inline(always)]
                || {
                    for (row, (white, black)) in rows.enumerate() {
                        self.legal_row(first + row, board, [white, black]);
                    }
                },
            );
        });
        [white, black]
    }

    #[inline(always)]
    fn legal_row<const N: usize>(&self, row: usize, board: Bits<N>, out: [&mut [u64]; 2]) {
        let (men, words) = (self.ending().men(), self.board().words());
        self.for_each_cell::<N>(
            row,
            #[inline(always)]
            |cell, placement, occupied| {
                let king = placement[WHITE_KING];
                let mut legal = [board - occupied - self.reach(WHITE_KING).span(king); 2];
                for (slot, piece) in men.iter().enumerate().skip(2) {
                    if piece.colour == Colour::White {
                        legal[0] -= self.reach(slot).attacks(placement[slot], occupied);
                    } else if let Some(shelter) = self.reach(slot).blockable(placement[slot], king, occupied) {
                        legal[1] &= shelter;
                    }
                }
                if let Some(slot) = self.stepped_pawn(row, placement) {
                    let (colour, square) = (men[slot].colour, placement[slot]);
                    let behind: Bits<N> = self.board().ray(square, (0, -colour.forward())).take(2).collect();
                    let possible = self.ending().variant().own_rank(colour, square) == 3 && !(behind & occupied).any();
                    legal[colour.index()] = Bits::EMPTY;
                    legal[(!colour).index()] -= if possible { behind } else { board };
                }
                legal[0].store(out[0], words, cell);
                legal[1].store(out[1], words, cell);
            },
        );
    }
}
