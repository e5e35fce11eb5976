//! One bit, or one number, for every diagram of a space.

use std::ops::{Deref, DerefMut};

use rayon::prelude::*;

use super::{Buffer, Lane, Space};
use crate::vector::{pack, unpack, vectorised};

/// A lane for every diagram of a [`Space`], row after row. It does not know the side to move.
#[derive(Debug)]
pub struct Field<T> {
    items: Buffer<T>,
    row_len: usize,
    squares: usize,
}

/// A set of diagrams.
pub type Set = Field<u64>;

/// About as many bytes as are worth handing to another thread.
const BATCH_BYTES: usize = 128 << 10;

impl<T: Lane> Field<T> {
    /// All zeros: the empty set.
    pub fn new(space: &Space) -> Self {
        Field::made_by(space, Buffer::zeroed)
    }

    /// A field whose rows may hold anything until they are written.
    pub(crate) fn unwritten(space: &Space) -> Self {
        Field::made_by(space, Buffer::unwritten)
    }

    fn made_by(space: &Space, buffer: fn(usize) -> Buffer<T>) -> Self {
        let row_len = space.row_len::<T>();
        Field { items: buffer(space.rows() * row_len), row_len, squares: space.board().squares() }
    }

    /// One row's lanes.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.items[row * self.row_len..][..self.row_len]
    }

    /// One row's lanes, to change.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.items[row * self.row_len..][..self.row_len]
    }

    /// Whether a row has a lane other than zero.
    #[inline(always)]
    pub fn row_any(&self, row: usize) -> bool {
        any(self.row(row))
    }

    /// Runs of whole rows for threads to share, each with the number of its first row.
    pub fn batches(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [T])> {
        let rows = self.batch_rows();
        self.items.par_chunks_mut(rows * self.row_len).enumerate().map(move |(batch, lanes)| (batch * rows, lanes))
    }

    pub(crate) fn row_len(&self) -> usize {
        self.row_len
    }

    pub(crate) fn batch_rows(&self) -> usize {
        BATCH_BYTES.div_ceil(self.row_len * size_of::<T>())
    }

    /// Changes every row, in parallel and with vector instructions.
    pub fn update(&mut self, change: impl Fn(usize, &mut [T]) + Sync) {
        let row_len = self.row_len;
        self.batches().for_each(|(first, lanes)| {
            vectorised(
                #[inline(always)]
                || {
                    for (row, lanes) in lanes.chunks_exact_mut(row_len).enumerate() {
                        change(first + row, lanes);
                    }
                },
            );
        });
    }

    /// Replaces each element by a function of it and its counterpart in another field.
    pub fn combine(&mut self, other: &Self, merge: impl Fn(T, T) -> T + Sync) {
        self.update(
            #[inline(always)]
            |row, lanes| lanes.iter_mut().zip(other.row(row)).for_each(|(own, &other)| *own = merge(*own, other)),
        );
    }
}

/// Whether any element is other than zero.
#[inline(always)]
pub(crate) fn any<T: Lane>(lanes: &[T]) -> bool {
    lanes.iter().fold(T::default(), |all, &lane| all.join(lane)) != T::default()
}

/// A bit for each word that has members. Words 64 apart share a bit.
#[inline(always)]
pub(crate) fn filled(words: &[u64]) -> u64 {
    let mut filled = 0;
    for words in words.chunks(64) {
        for (&word, &bit) in words.iter().zip(&crate::kernel::standard::BIT) {
            filled |= if word != 0 { bit } else { 0 };
        }
    }
    filled
}

impl Set {
    /// Adds the members of another set.
    pub fn add(&mut self, other: &Set) {
        self.combine(other, |own, other| own | other);
    }

    /// Keeps only the members of another set.
    pub fn keep(&mut self, other: &Set) {
        self.combine(other, |own, other| own & other);
    }

    /// Removes the members of another set.
    pub fn remove(&mut self, other: &Set) {
        self.combine(other, |own, other| own & !other);
    }

    /// The members that are not in another set.
    pub fn without(&self, other: &Set) -> Set {
        let mut rest = self.clone();
        rest.remove(other);
        rest
    }

    /// Whether the set has no member.
    pub fn is_empty(&self) -> bool {
        !self.items.chunks(self.row_len).any(any)
    }

    /// Whether the diagram with Black's king on `lane` in a cell is a member.
    #[inline(always)]
    pub fn has(&self, cell: usize, lane: usize) -> bool {
        self.items[cell * self.squares.div_ceil(64) + lane / 64] >> (lane % 64) & 1 != 0
    }

    /// The words that have members, each with its number.
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        self.items.iter().copied().enumerate().filter(|word| word.1 != 0)
    }

    /// The members as (cell, lane), ascending.
    pub fn members(&self) -> impl Iterator<Item = (usize, usize)> {
        let words = self.squares.div_ceil(64);
        self.items.iter().enumerate().flat_map(move |(word, &bits)| {
            crate::Bits([bits]).squares().map(move |bit| (word / words, word % words * 64 + bit))
        })
    }
}

impl Field<u16> {
    /// The diagrams whose values pass a test.
    pub fn select(&self, space: &Space, test: impl Fn(u16) -> bool + Sync) -> Set {
        let mut set = Set::new(space);
        set.update(
            #[inline(always)]
            |row, bits| pack(self.squares, self.row(row), bits, &test),
        );
        set
    }

    /// Replaces each value by a function of it and of whether its diagram is in a set.
    pub fn paint(&mut self, set: &Set, change: impl Fn(u16, bool) -> u16 + Sync) {
        let squares = self.squares;
        self.update(
            #[inline(always)]
            |row, lanes| unpack(squares, set.row(row), lanes, &change),
        );
    }
}

impl<T: Lane> Clone for Field<T> {
    fn clone(&self) -> Self {
        let mut copy = Field { items: Buffer::unwritten(self.items.len()), ..*self };
        copy.update(|row, lanes| lanes.copy_from_slice(self.row(row)));
        copy
    }
}

impl<T: Lane> PartialEq for Field<T> {
    fn eq(&self, other: &Self) -> bool {
        *self.items == *other.items
    }
}

impl<T: Lane> Deref for Field<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Lane> DerefMut for Field<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
