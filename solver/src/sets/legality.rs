//! Which diagrams are legal with each side to move.

use std::{borrow::Cow, ops::Range};

use super::{Placement, Set, Space};
use crate::{Bits, Colour, MAX_MEN, WHITE_KING, kernel::standard::BIT, vector::vectorised, with_bits};

impl Space {
    /// The legal positions with a side to move.
    pub fn legal(&self, turn: Colour) -> &Set {
        // Not `get_or_init`: its lock, held across parallel work, could be asked for by a stolen task.
        if self.legal.get().is_none() {
            let _ = self.legal.set(Colour::BOTH.map(|turn| self.find_legal(turn)));
        }
        &self.legal.get().expect("just set")[turn.index()]
    }

    /// Visits the cells of a row in which the men stand apart, on squares open to them, with the
    /// cell's place in the row, the placement, and the squares taken. Black's king is left out.
    #[inline(always)]
    pub fn for_each_cell<const N: usize>(&self, row: usize, mut visit: impl FnMut(usize, &Placement, Bits<N>)) {
        let mut placement = self.placement(row);
        let fixed: Bits<N> = self.fixed(&placement);
        let Some(inner) = self.inner() else { return visit(0, &placement, fixed) };
        let margin = if self.ending().men()[inner].is_pawn() { self.board().files() } else { 0 };
        for square in margin..self.cells() - margin {
            if !fixed.has(square) {
                placement[inner] = square;
                visit(square, &placement, fixed | Bits::one(square));
            }
        }
    }

    /// The squares open to the inner man, given those of the row's other men.
    #[inline(always)]
    pub(crate) fn free_cells<const N: usize>(&self, fixed: Bits<N>) -> Bits<N> {
        let is_pawn = self.inner().is_some_and(|inner| self.ending().men()[inner].is_pawn());
        let margin = if is_pawn { self.board().files() } else { 0 };
        Bits::below(self.board().squares() - margin) - Bits::below(margin) - fixed
    }

    fn find_legal(&self, turn: Colour) -> Set {
        let mut legal = Set::unwritten(self);
        legal.update(|row, bits| {
            self.legal_row(turn, row, bits);
            with_bits!(self.board(), N => {
                if let Some(open) = self.open_cells::<N>(row) {
                    let cells = bits.chunks_exact_mut(self.board().words()).enumerate();
                    cells.filter(|&(cell, _)| !open.has(cell)).for_each(|(_, lanes)| lanes.fill(0));
                }
            });
        });
        legal
    }

    /// The same as [`Space::legal_row`] for several rows.
    pub(crate) fn legal_rows(&self, turn: Colour, rows: Range<usize>) -> Cow<'_, [u64]> {
        let row_len = self.row_len::<u64>();
        if let Some(legal) = self.known_legal(turn) {
            return Cow::Borrowed(&legal[rows.start * row_len..rows.end * row_len]);
        }
        let mut legal = vec![0; rows.len() * row_len];
        rows.zip(legal.chunks_exact_mut(row_len)).for_each(|(row, out)| self.legal_row(turn, row, out));
        Cow::Owned(legal)
    }

    /// The legal positions, if they have been worked out and leave out no other slice's.
    fn known_legal(&self, turn: Colour) -> Option<&Set> {
        self.legal.get().filter(|_| !self.shares_rows()).map(|legal| &legal[turn.index()])
    }

    /// Writes one row's legal positions, those of other slices included, without needing all the other rows'.
    pub(crate) fn legal_row(&self, turn: Colour, row: usize, out: &mut [u64]) {
        if let Some(legal) = self.known_legal(turn) {
            return out.copy_from_slice(legal.row(row));
        }
        out.fill(0);
        with_bits!(self.board(), N => vectorised(
            #[inline(always)]
            || {
                match turn {
                    Colour::White => self.black_out_of_check::<N>(row, out),
                    Colour::Black => self.white_out_of_check::<N>(row, out),
                }
                if row >= self.diagram_rows() {
                    self.keep_just_stepped::<N>(turn, row, out);
                }
            },
        ));
    }

    /// The squares left for Black's king by White's, and by men on the `fixed` squares.
    #[inline(always)]
    fn vacant<const N: usize>(&self, placement: &Placement, fixed: Bits<N>) -> Bits<N> {
        Bits::below(self.board().squares()) - fixed - self.reach(WHITE_KING).span(placement[WHITE_KING])
    }

    /// Gives some cells of an empty row the same lanes, but for the inner man's own square.
    #[inline(always)]
    fn fill_cells<const N: usize>(&self, cells: Bits<N>, lanes: Bits<N>, out: &mut [u64]) {
        if N == 1 {
            for (out, &cell) in out.iter_mut().zip(&BIT) {
                *out = if cells.0[0] & cell != 0 { lanes.0[0] & !cell } else { 0 };
            }
        } else {
            cells.squares().for_each(|cell| (lanes - Bits::one(cell)).store(out, self.board().words(), cell));
        }
    }

    #[inline(always)]
    fn black_out_of_check<const N: usize>(&self, row: usize, out: &mut [u64]) {
        let men = self.ending().men();
        let words = self.board().words();
        let placement = self.placement(row);
        let fixed: Bits<N> = self.fixed(&placement);
        let vacant = self.vacant(&placement, fixed);
        let Some(inner) = self.inner() else { return vacant.store(out, words, 0) };
        let attackers = self.outer().iter().copied().filter(|&slot| men[slot].colour == Colour::White);
        // What an outer man attacks changes only in the few cells where the inner man stands on one of his lines.
        let mut attacks = [Bits::EMPTY; MAX_MEN];
        let mut lines = Bits::EMPTY;
        let mut safe = vacant;
        for slot in attackers.clone() {
            attacks[slot] = self.reach(slot).attacks(placement[slot], fixed);
            safe -= attacks[slot];
            if !self.reach(slot).ride_offsets.is_empty() {
                lines |= attacks[slot];
            }
        }
        let inner_attacker = (men[inner].colour == Colour::White).then(|| self.reach(inner));
        // The cells in which the inner man may change what is attacked.
        let free = self.free_cells(fixed);
        let doubtful = if inner_attacker.is_some() { free } else { free & lines };
        self.fill_cells(free - doubtful, safe, out);
        for cell in doubtful.squares() {
            let mut lanes = safe;
            if lines.has(cell) {
                lanes = vacant;
                for slot in attackers.clone() {
                    lanes -= if attacks[slot].has(cell) {
                        self.reach(slot).attacks(placement[slot], fixed | Bits::one(cell))
                    } else {
                        attacks[slot]
                    };
                }
            }
            if let Some(reach) = inner_attacker {
                lanes -= reach.attacks(cell, fixed);
            }
            (lanes - Bits::one(cell)).store(out, words, cell);
        }
    }

    #[inline(always)]
    fn white_out_of_check<const N: usize>(&self, row: usize, out: &mut [u64]) {
        let men = self.ending().men();
        let words = self.board().words();
        let placement = self.placement(row);
        let king = placement[WHITE_KING];
        let fixed: Bits<N> = self.fixed(&placement);
        let vacant = self.vacant(&placement, fixed);
        let Some(inner) = self.inner() else { return vacant.store(out, words, 0) };
        // Where Black's king shields White's from every outer man that gives check.
        let shields = |occupied: Bits<N>| {
            let attackers = self.outer().iter().filter(|&&slot| men[slot].colour == Colour::Black);
            let checks = attackers.filter_map(|&slot| self.reach(slot).blockable(placement[slot], king, occupied));
            checks.reduce(|all, between| all & between)
        };
        let is_checked = shields(fixed).is_some();
        let inner_attacker = (men[inner].colour == Colour::Black).then(|| self.reach(inner));
        // The cells in which there may be a check. All but pawns attack the same way back.
        let free = self.free_cells(fixed);
        let doubtful = match inner_attacker {
            _ if is_checked => free,
            Some(_) if men[inner].is_pawn() => free,
            Some(reach) => free & reach.span(king),
            None => Bits::EMPTY,
        };
        self.fill_cells(free - doubtful, vacant, out);
        for cell in doubtful.squares() {
            let mut lanes = vacant - Bits::one(cell);
            if is_checked && let Some(between) = shields(fixed | Bits::one(cell)) {
                lanes &= between;
            }
            if let Some(between) = inner_attacker.and_then(|reach| reach.blockable(cell, king, fixed)) {
                lanes &= between;
            }
            lanes.store(out, words, cell);
        }
    }

    /// In an en passant row, keeps the positions in which the other side's pawn can just have stepped twice.
    #[inline(always)]
    fn keep_just_stepped<const N: usize>(&self, turn: Colour, row: usize, out: &mut [u64]) {
        let words = self.board().words();
        self.for_each_cell::<N>(row, |cell, placement, occupied| {
            let Some(slot) = self.stepped_pawn(row, placement) else { return };
            let colour = self.ending().men()[slot].colour;
            let square = placement[slot];
            let behind: Bits<N> = self.board().ray(square, (0, -colour.forward())).take(2).collect();
            let has_landed = colour != turn && self.ending().variant().own_rank(colour, square) == 3;
            let is_possible = has_landed && !(behind & occupied).any();
            let lanes = if is_possible { Bits::load(out, words, cell) - behind } else { Bits::EMPTY };
            lanes.store(out, words, cell);
        });
    }
}
