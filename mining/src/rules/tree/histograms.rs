//! Counts of a node's rows, by each column's bin and then by class. They are all that choosing a split needs.

use rayon::prelude::*;

use crate::{dataset::Column, rules::Labels};

/// Fewer rows than this are not worth sharing among threads, nor their histograms worth keeping.
const MANY_ROWS: usize = 1 << 10;

/// A histogram for each column. That of a column which is not offered is empty.
#[derive(Default)]
pub(super) struct Histograms {
    pub by_column: Vec<Vec<u32>>,
}

impl Histograms {
    pub fn count(columns: &[Column], offered: &[bool], labels: &Labels, rows: &[u32]) -> Histograms {
        let classes: Vec<u16> = rows.iter().map(|&row| labels.classes[row as usize]).collect();
        let count = |(place, column): (usize, &Column)| match offered.get(place) {
            Some(false) => vec![],
            _ => histogram(column, rows, &classes, labels.class_count()),
        };
        let columns_a_thread = if rows.len() < MANY_ROWS { usize::MAX } else { 1 };
        Histograms { by_column: columns.par_iter().enumerate().with_min_len(columns_a_thread).map(count).collect() }
    }

    /// The rows of each class, if any column was counted.
    pub fn rows_by_class(&self, classes: usize) -> Option<Vec<u64>> {
        let histogram = self.by_column.iter().find(|histogram| !histogram.is_empty())?;
        let mut counts = vec![0; classes];
        for (cell, &rows) in histogram.iter().enumerate() {
            counts[cell % classes] += u64::from(rows);
        }
        Some(counts)
    }

    /// Whether keeping them costs less than counting so many rows again.
    pub fn are_worth_keeping(&self, rows: usize) -> bool {
        rows >= MANY_ROWS.max(self.by_column.iter().map(Vec::len).sum())
    }

    /// What is left when some of the rows are taken away.
    pub fn without(mut self, part: &Histograms) -> Histograms {
        for (whole, part) in self.by_column.iter_mut().zip(&part.by_column) {
            for (rows, taken) in whole.iter_mut().zip(part) {
                *rows -= taken;
            }
        }
        self
    }
}

/// One column's histogram, given each of the rows' classes.
fn histogram(column: &Column, rows: &[u32], classes: &[u16], class_count: usize) -> Vec<u32> {
    let bins = &column.bins[..];
    let cells = column.ranges.len() * class_count;
    // Neighbouring rows tend to be alike, and four copies keep their updates from waiting on each other.
    let copies = if rows.len() < 16 * cells { 1 } else { 4 };
    let mut counts = vec![0u32; cells * copies];
    for (place, (&row, &class)) in rows.iter().zip(classes).enumerate() {
        let cell = usize::from(bins[row as usize]) * class_count + usize::from(class);
        counts[cell * copies + (place & (copies - 1))] += 1;
    }
    if copies == 1 { counts } else { counts.chunks(copies).map(|copies| copies.iter().sum()).collect() }
}
