//! Symmetry classes: which stored diagram is canonical, and how many positions a set stands for.

use rayon::prelude::*;

use super::{Field, Lane, Placement, Set, Space};
use crate::{BLACK_KING, Bits, Square, Symmetry, WHITE_KING, vector::vectorised, with_bits};

impl Space {
    /// The symmetries that leave a square where it is, the identity first.
    #[inline(always)]
    pub fn stabiliser(&self, square: Square) -> impl Iterator<Item = Symmetry> + Clone {
        self.group().iter().copied().filter(move |&symmetry| self.images(symmetry)[square] == square)
    }

    /// The image of the men other than Black's king, with like men ascending.
    #[inline(always)]
    fn sorted_image(&self, placement: &Placement, symmetry: Symmetry) -> Placement {
        let (image, men) = (self.images(symmetry), self.ending().men().len());
        let mut sorted =
            std::array::from_fn(|slot| if slot == BLACK_KING || slot >= men { 0 } else { image[placement[slot]] });
        self.sort_like_men(&mut sorted, None);
        sorted
    }

    /// The squares that one symmetry sends to a lower number than another does.
    #[inline(always)]
    fn lower_under<const N: usize>(&self, one: Symmetry, other: Symmetry) -> Bits<N> {
        let (words, order) = (self.board().words(), self.group().len());
        let table = self.lane_order.get_or_init(|| {
            let mut table = vec![0; order * order * words];
            for (pair, bits) in table.chunks_exact_mut(words).enumerate() {
                let (one, other) = (self.images(self.group()[pair / order]), self.images(self.group()[pair % order]));
                let lower = (0..one.len()).filter(|&square| one[square] < other[square]);
                lower.for_each(|square| bits[square / 64] |= 1 << (square % 64));
            }
            table
        });
        Bits::load(table, words, one.index() * order + other.index())
    }

    /// Of some lanes of a stored placement, those that a symmetry of White's king's square is the first
    /// to bring to the canonical orientation.
    #[inline(always)]
    pub fn oriented_by<const N: usize>(
        &self,
        placement: &Placement,
        symmetry: Symmetry,
        mut lanes: Bits<N>,
    ) -> Bits<N> {
        for rival in self.stabiliser(placement[WHITE_KING]).filter(|&rival| rival != symmetry) {
            if (self.sorted_image(placement, symmetry), symmetry) < (self.sorted_image(placement, rival), rival) {
                lanes -= self.lower_under(rival, symmetry);
            } else {
                lanes &= self.lower_under(symmetry, rival);
            }
        }
        lanes
    }

    /// One diagram of each symmetry class, in its canonical orientation, legal or not.
    pub fn canonical(&self) -> &Set {
        if self.canonical.get().is_none() {
            let _ = self.canonical.set(with_bits!(self.board(), N => self.find_canonical::<N>()));
        }
        self.canonical.get().expect("just set")
    }

    fn find_canonical<const N: usize>(&self) -> Set {
        let (men, words) = (self.ending().men(), self.board().words());
        let board: Bits<N> = (0..self.board().squares()).collect();
        let like_inner = self.inner().filter(|&slot| men[slot - 1] == men[slot]);
        let mut canonical = Set::new(self);
        canonical.update(|row, bits| {
            if row < self.diagram_rows() {
                self.for_each_cell::<N>(row, |cell, placement, occupied| {
                    if like_inner.is_none_or(|slot| placement[slot - 1] < placement[slot]) {
                        self.oriented_by(placement, Symmetry::IDENTITY, board - occupied).store(bits, words, cell);
                    }
                });
            }
        });
        canonical
    }

    /// The number of positions in the symmetry class of a stored diagram.
    #[inline]
    pub fn weight(&self, diagram: &Placement) -> usize {
        let lane = diagram[BLACK_KING];
        let fixes = |&symmetry: &Symmetry| {
            self.images(symmetry)[lane] == lane
                && self.sorted_image(diagram, symmetry) == self.sorted_image(diagram, Symmetry::IDENTITY)
        };
        self.group().len() / (1 + self.stabiliser(diagram[WHITE_KING]).skip(1).filter(fixes).count())
    }

    /// The positions that each diagram of a row stands for, times [`Space::copies`].
    #[inline]
    pub fn row_weight(&self, row: usize) -> u64 {
        if row >= self.diagram_rows() {
            return 0;
        }
        (self.group().len() / self.stabiliser(self.placement(row)[WHITE_KING]).count()) as u64
    }

    /// How many times each diagram is stored, because the inner man has like men.
    pub fn copies(&self) -> u64 {
        let men = self.ending().men();
        self.inner().map_or(1, |slot| men.iter().filter(|&&other| other == men[slot]).count() as u64)
    }

    /// The positions on the full board that a symmetric set stands for.
    pub fn count(&self, set: &Set) -> u64 {
        let rows = (0..self.diagram_rows()).into_par_iter().with_min_len(set.batch_rows());
        let count = |row| {
            let members = vectorised(|| set.row(row).iter().map(|word| u64::from(word.count_ones())).sum::<u64>());
            if members == 0 { 0 } else { members * self.row_weight(row) }
        };
        rows.map(count).sum::<u64>() / self.copies()
    }

    /// A copy of a field in which every stored diagram has the lane of its canonical twin.
    pub fn symmetrised<T: Lane>(&self, field: &Field<T>) -> Field<T> {
        let mut copy = Field::new(self);
        with_bits!(self.board(), N => {
            let board: Bits<N> = (0..self.board().squares()).collect();
            copy.update(|row, lanes| self.symmetrise_row(field, row, board, lanes));
        });
        copy
    }

    fn symmetrise_row<T: Lane, const N: usize>(&self, field: &Field<T>, row: usize, board: Bits<N>, out: &mut [T]) {
        let (width, symmetries) = (T::width(self.board()), self.stabiliser(self.placement(row)[WHITE_KING]));
        if symmetries.clone().count() == 1 && self.copies() == 1 {
            return out.copy_from_slice(field.row(row));
        }
        let mut twin = vec![T::default(); width];
        self.for_each_cell::<N>(row, |cell, placement, _| {
            for symmetry in symmetries.clone() {
                let Some((image, _)) = self.locate(&self.sorted_image(placement, symmetry)) else { continue };
                twin.fill(T::default());
                T::join_image(self, symmetry, &field[image * width..][..width], &mut twin);
                T::copy_lanes(
                    &self.oriented_by(placement, symmetry, board).0,
                    &twin,
                    &mut out[cell * width..][..width],
                );
            }
        });
    }

    /// The squares whose images under a symmetry lie in a set.
    #[inline(always)]
    pub fn preimage<const N: usize>(&self, symmetry: Symmetry, squares: Bits<N>) -> Bits<N> {
        if symmetry == Symmetry::IDENTITY {
            return squares;
        }
        let mut preimage = Bits::EMPTY;
        u64::join_image(self, symmetry, &squares.0, &mut preimage.0);
        preimage
    }
}
