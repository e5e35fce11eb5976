//! A test with one side, which is what the searches for exact lists add and take away.

use crate::dataset::{Column, Conjunction};

/// One side of a threshold.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub column: usize,
    /// The last bin below it.
    pub threshold: u8,
    pub above: bool,
}

impl Bound {
    #[inline]
    pub fn admits(self, bin: u8) -> bool {
        (bin > self.threshold) == self.above
    }

    /// The bound that admits one more bin, unless that would be all.
    pub fn wider(self, columns: &[Column]) -> Option<Bound> {
        let threshold = if self.above { self.threshold.checked_sub(1)? } else { self.threshold + 1 };
        (threshold < columns[self.column].last_bin()).then_some(Bound { threshold, ..self })
    }

    /// The bounds of some tests.
    pub fn all_of(tests: &Conjunction, columns: &[Column]) -> Vec<Bound> {
        let mut bounds = Vec::new();
        for (&column, &(first, last)) in &tests.ranges {
            if first > 0 {
                bounds.push(Bound { column, threshold: first - 1, above: true });
            }
            if last < columns[column].last_bin() {
                bounds.push(Bound { column, threshold: last, above: false });
            }
        }
        bounds
    }

    /// The tests that some bounds make.
    pub fn joined(bounds: impl IntoIterator<Item = Bound>, columns: &[Column]) -> Conjunction {
        let add = |tests: Conjunction, bound: Bound| tests.and(columns, bound.column, bound.threshold, bound.above);
        bounds.into_iter().fold(Conjunction::default(), add)
    }
}
