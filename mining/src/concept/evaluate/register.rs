//! Holds a node's values, no more of them than it varies over.

/// A node's values: one, or one for each cell of the tile, each lane, or both.
#[derive(Clone, Default)]
pub(super) struct Register<T> {
    pub values: Vec<T>,
    pub by_cell: bool,
    /// 1, or the number of squares.
    pub lanes: usize,
}

impl<T: Copy> Register<T> {
    #[inline(always)]
    pub fn cell(&self, cell: usize) -> &[T] {
        &self.values[if self.by_cell { cell * self.lanes } else { 0 }..][..self.lanes]
    }

    #[inline(always)]
    pub fn cells(&mut self) -> impl Iterator<Item = (usize, &mut [T])> {
        self.values.chunks_exact_mut(self.lanes).enumerate()
    }

    #[inline(always)]
    pub fn map<A: Copy>(&mut self, a: &Register<A>, function: impl Fn(A) -> T) {
        self.values.iter_mut().zip(&a.values).for_each(|(out, &a)| *out = function(a));
    }

    #[inline(always)]
    pub fn zip<A: Copy, B: Copy>(&mut self, a: &Register<A>, b: &Register<B>, function: impl Fn(A, B) -> T) {
        if (a.by_cell, a.lanes) == (b.by_cell, b.lanes) {
            return self
                .values
                .iter_mut()
                .zip(&a.values)
                .zip(&b.values)
                .for_each(|((out, &a), &b)| *out = function(a, b));
        }
        for (cell, out) in self.cells() {
            match (a.cell(cell), b.cell(cell)) {
                (&[a], b) => out.iter_mut().zip(b).for_each(|(out, &b)| *out = function(a, b)),
                (a, &[b]) => out.iter_mut().zip(a).for_each(|(out, &a)| *out = function(a, b)),
                (a, b) => out.iter_mut().zip(a).zip(b).for_each(|((out, &a), &b)| *out = function(a, b)),
            }
        }
    }
}
