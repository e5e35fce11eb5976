//! The reflections and rotations of a board.

use super::{Board, Square};

/// One of the eight symmetries of a square: flip the files, flip the ranks, then swap the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symmetry(u8);

impl Symmetry {
    /// Leaves every square where it is.
    pub const IDENTITY: Symmetry = Symmetry(0);
    /// Swaps the a-file with the last file.
    pub const FLIP_FILES: Symmetry = Symmetry(1);
    /// Swaps the first rank with the last rank.
    pub const FLIP_RANKS: Symmetry = Symmetry(2);
    const TRANSPOSE: Symmetry = Symmetry(4);
    pub(crate) const ALL: [Symmetry; 8] = {
        let mut all = [Symmetry(0); 8];
        let mut index = 0;
        while index < 8 {
            all[index] = Symmetry(index as u8);
            index += 1;
        }
        all
    };

    /// The group with the identity alone.
    pub const NONE: &[Symmetry] = &[Symmetry::IDENTITY];

    /// The symmetries that keep the rules: eight on a square, four on a rectangle, two with pawns.
    pub fn group(board: Board, pawns: bool) -> &'static [Symmetry] {
        let order = match (pawns, board.files() == board.ranks()) {
            (true, _) => 2,
            (false, false) => 4,
            (false, true) => 8,
        };
        &Self::ALL[..order]
    }

    /// The place of this symmetry in every group that has it.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline(always)]
    fn has(self, part: Symmetry) -> bool {
        self.0 & part.0 != 0
    }

    /// The image of a square.
    pub fn apply(self, board: Board, square: Square) -> Square {
        let (mut file, mut rank) = (board.file(square), board.rank(square));
        if self.has(Self::FLIP_FILES) {
            file = board.files() - 1 - file;
        }
        if self.has(Self::FLIP_RANKS) {
            rank = board.ranks() - 1 - rank;
        }
        if self.has(Self::TRANSPOSE) { board.at(rank, file) } else { board.at(file, rank) }
    }

    /// The symmetry that undoes this one.
    pub fn inverse(self) -> Symmetry {
        let one_flip = self.has(Self::FLIP_FILES) != self.has(Self::FLIP_RANKS);
        if self.has(Self::TRANSPOSE) && one_flip { Symmetry(self.0 ^ 3) } else { self }
    }

    /// The squares of the standard board whose images lie in `bits`.
    #[inline(always)]
    pub(crate) fn pull_standard(self, mut bits: u64) -> u64 {
        if self.has(Self::TRANSPOSE) {
            for (mask, shift) in [(0x0f0f_0f0f_0000_0000, 28), (0x3333_0000_3333_0000, 14), (0x5500_5500_5500_5500, 7)]
            {
                let moved = mask & (bits ^ (bits << shift));
                bits ^= moved ^ (moved >> shift);
            }
        }
        if self.has(Self::FLIP_FILES) {
            bits = bits.reverse_bits().swap_bytes();
        }
        if self.has(Self::FLIP_RANKS) {
            bits = bits.swap_bytes();
        }
        bits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverses_and_bit_tricks_agree_with_the_definition() {
        let board = Board::STANDARD;
        for symmetry in Symmetry::ALL {
            for square in 0..64 {
                let image = symmetry.apply(board, square);
                assert_eq!(symmetry.inverse().apply(board, image), square);
                assert_eq!(symmetry.pull_standard(1 << image), 1 << square);
            }
        }
    }
}
