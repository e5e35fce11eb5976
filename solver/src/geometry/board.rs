//! Rectangular boards.

use std::{fmt, str::FromStr};

use crate::error::{Error, Result, excerpt, refuse};

/// A square's number: a1 is 0, b1 is 1, and so on rank by rank.
pub type Square = usize;

/// A displacement in files and ranks.
pub type Offset = (isize, isize);

/// A rectangle of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    files: usize,
    ranks: usize,
}

impl Board {
    /// The orthodox board.
    pub const STANDARD: Board = Board { files: 8, ranks: 8 };
    /// The most files or ranks.
    pub const MAX_SIDE: usize = 40;

    /// A board from 3x3 to 40x40.
    pub fn new(files: usize, ranks: usize) -> Result<Board> {
        let sides = 3..=Self::MAX_SIDE;
        if !sides.contains(&files) || !sides.contains(&ranks) {
            refuse!("a board has 3 to {} files and ranks, not {files}x{ranks}", Self::MAX_SIDE);
        }
        Ok(Board { files, ranks })
    }

    /// The number of files.
    #[inline]
    pub fn files(self) -> usize {
        self.files
    }

    /// The number of ranks.
    #[inline]
    pub fn ranks(self) -> usize {
        self.ranks
    }

    /// The number of squares.
    #[inline]
    pub fn squares(self) -> usize {
        self.files * self.ranks
    }

    /// The 64-bit words in a set of squares.
    #[inline]
    pub fn words(self) -> usize {
        self.squares().div_ceil(64)
    }

    /// A square's file, from 0.
    #[inline]
    pub fn file(self, square: Square) -> usize {
        square % self.files
    }

    /// A square's rank, from 0.
    #[inline]
    pub fn rank(self, square: Square) -> usize {
        square / self.files
    }

    /// The square on a file and rank, both from 0.
    #[inline]
    pub fn at(self, file: usize, rank: usize) -> Square {
        rank * self.files + file
    }

    /// The square at an offset from another, if it is on the board.
    #[inline]
    pub fn step(self, from: Square, (across, up): Offset) -> Option<Square> {
        let file = self.file(from).checked_add_signed(across)?;
        let rank = self.rank(from).checked_add_signed(up)?;
        (file < self.files && rank < self.ranks).then(|| self.at(file, rank))
    }

    /// The squares met by repeating a step from a square, nearest first.
    pub fn ray(self, from: Square, step: Offset) -> impl Iterator<Item = Square> {
        std::iter::successors(self.step(from, step), move |&square| self.step(square, step))
    }

    /// A file's letter. Files past `z` are `aa`, `ab` and so on.
    pub fn file_name(self, file: usize) -> String {
        let letter = char::from(b'a' + (file % 26) as u8);
        if file < 26 { letter.into() } else { format!("a{letter}") }
    }

    /// A square's name, such as `j10`.
    pub fn name(self, square: Square) -> String {
        format!("{}{}", self.file_name(self.file(square)), self.rank(square) + 1)
    }

    /// The square with a name, if the board has it.
    pub fn square(self, name: &str) -> Option<Square> {
        let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let file = (0..self.files).find(|&file| self.file_name(file) == letters)?;
        let rank = digits.parse::<usize>().ok()?.checked_sub(1)?;
        (rank < self.ranks).then(|| self.at(file, rank))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.files, self.ranks)
    }
}

impl FromStr for Board {
    type Err = Error;

    /// Reads `12x8` (files by ranks), or `10` for a square board.
    fn from_str(text: &str) -> Result<Board> {
        let (files, ranks) = text.split_once(['x', 'X', '×', '*']).unwrap_or((text, text));
        match (files.trim().parse(), ranks.trim().parse()) {
            (Ok(files), Ok(ranks)) => Board::new(files, ranks),
            _ => refuse!("`{}` is not a board; write files x ranks, as in 12x8", excerpt(text)),
        }
    }
}
