//! Sets of squares, as wide as the board needs.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Sub, SubAssign};

use super::Square;

/// A set of squares in `N` words. Choose `N` for a board with [`with_bits!`](crate::with_bits).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const N: usize>(pub [u64; N]);

/// Evaluates an expression with a constant bound to a [`Bits`] width that holds the board.
#[macro_export]
macro_rules! with_bits {
    ($board:expr, $width:ident => $body:expr) => {
        match $board.words() {
            1 => {
                const $width: usize = 1;
                $body
            }
            2..=4 => {
                const $width: usize = 4;
                $body
            }
            _ => {
                const $width: usize = 25;
                $body
            }
        }
    };
}

impl<const N: usize> Bits<N> {
    /// No squares.
    pub const EMPTY: Self = Bits([0; N]);

    /// One square.
    #[inline(always)]
    pub fn one(square: Square) -> Self {
        let mut bits = Self::EMPTY;
        bits.0[Self::word(square)] = 1 << (square % 64);
        bits
    }

    /// The squares whose numbers are less than one's.
    #[inline(always)]
    pub(crate) fn below(end: Square) -> Self {
        Bits(std::array::from_fn(|word| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word) as u32)))
    }

    #[inline(always)]
    fn word(square: Square) -> usize {
        if N == 1 { 0 } else { square / 64 }
    }

    /// The `index`th of the sets that lie in `all`, `words` words each.
    #[inline(always)]
    pub fn load(all: &[u64], words: usize, index: usize) -> Self {
        let words = if N == 1 { 1 } else { words };
        let source = &all[index * words..][..words];
        Bits(std::array::from_fn(|word| source.get(word).copied().unwrap_or(0)))
    }

    /// Writes the `index`th of the sets that lie in `all`, `words` words each.
    #[inline(always)]
    pub fn store(self, all: &mut [u64], words: usize, index: usize) {
        let words = if N == 1 { 1 } else { words };
        all[index * words..][..words].copy_from_slice(&self.0[..words]);
    }

    /// Whether a square is in the set.
    #[inline(always)]
    pub fn has(&self, square: Square) -> bool {
        self.0[Self::word(square)] >> (square % 64) & 1 != 0
    }

    /// Whether the set has a square.
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    /// The number of squares.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The least square.
    #[inline(always)]
    pub fn first(&self) -> Option<Square> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    /// The greatest square.
    #[inline(always)]
    pub fn last(&self) -> Option<Square> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(word * 64 + self.0[word].ilog2() as usize)
    }

    /// The squares in ascending order.
    #[inline(always)]
    pub fn squares(mut self) -> impl Iterator<Item = Square> {
        let mut word = 0;
        std::iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let square = word * 64 + self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(square)
        })
    }
}

impl<const N: usize> Default for Bits<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> FromIterator<Square> for Bits<N> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |bits, square| bits | Self::one(square))
    }
}

macro_rules! operator {
    ($name:ident $method:ident $(, $assign:ident $assign_method:ident)?: $words:expr) => {
        impl<const N: usize> $name for Bits<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Bits(std::array::from_fn(|word| $words(self.0[word], other.0[word])))
            }
        }
        $(impl<const N: usize> $assign for Bits<N> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}

#[inline(always)]
fn without(left: u64, right: u64) -> u64 {
    left & !right
}

operator!(BitAnd bitand, BitAndAssign bitand_assign: u64::bitand);
operator!(BitOr bitor, BitOrAssign bitor_assign: u64::bitor);
operator!(BitXor bitxor: u64::bitxor);
operator!(Sub sub, SubAssign sub_assign: without);
