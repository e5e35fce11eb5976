//! Sums over a large node's rows, by each column's bin. They are all that choosing a split needs.

use rayon::prelude::*;

use super::{
    bundles::{Bundle, CODES},
    node_rows::NodeRows,
};
use crate::dataset::Column;

/// Fewer rows than this are not worth sharing among threads, nor their histograms worth keeping.
const MANY_ROWS: usize = 1 << 10;
/// The bundles that are counted in one pass. They share the loads of a row and its class, and neighbouring rows, which
/// tend to be alike, do not wait on each other's updates.
const AT_ONCE: usize = 4;

/// A histogram for each column on offer. Each bin has a cell for each of the rows' slots.
pub(super) struct Histograms {
    pub by_column: Vec<Vec<f64>>,
}

impl Histograms {
    /// Whether there are rows enough to fill them. A few rows are quicker to go through afresh for each column.
    pub fn are_worth_making(columns: &[&Column], rows: usize, slots: usize) -> bool {
        let cells = || columns.iter().map(|column| column.ranges.len() * slots).sum::<usize>();
        rows >= MANY_ROWS && !columns.is_empty() && rows * columns.len() >= cells()
    }

    pub fn count(columns: &[&Column], bundles: &[Bundle], node: NodeRows) -> Histograms {
        let by_column = if node.labels.weights.is_none() && node.labels.reals.is_none() {
            let mut counted: Vec<_> =
                bundles.par_chunks(AT_ONCE).flat_map_iter(|bundles| counts(bundles, node)).collect();
            counted.sort_by_key(|&(offer, _)| offer);
            counted.into_iter().map(|(_, histogram)| histogram).collect()
        } else {
            let entries = node.entries(|class| class);
            let sums = |column: &&Column| {
                let mut cells = vec![0.0; column.ranges.len() * node.slots()];
                for entry in &entries {
                    entry.add_to(&mut cells[usize::from(column.bins[entry.row as usize]) * node.slots()..]);
                }
                cells
            };
            columns.par_iter().map(sums).collect()
        };
        Histograms { by_column }
    }

    /// The weight of each class.
    pub fn by_class(&self, classes: usize) -> Vec<u64> {
        let mut weights = vec![0; classes];
        for (cell, &weight) in self.by_column[0].iter().enumerate() {
            weights[cell % classes] += weight as u64;
        }
        weights
    }

    /// Whether keeping them costs less than counting so many rows again.
    pub fn are_worth_keeping(&self, rows: usize) -> bool {
        rows >= MANY_ROWS.max(self.by_column.iter().map(Vec::len).sum())
    }

    /// What is left when some of the rows are taken away. It is exact, since weights are whole.
    pub fn without(mut self, part: &Histograms) -> Histograms {
        for (whole, part) in self.by_column.iter_mut().zip(&part.by_column) {
            for (weight, taken) in whole.iter_mut().zip(part) {
                *weight -= taken;
            }
        }
        self
    }
}

/// For rows that each count once, the histogram of each column in some bundles, with its place among those on offer.
fn counts(bundles: &[Bundle], node: NodeRows) -> Vec<(usize, Vec<f64>)> {
    let classes = &node.labels.classes[..];
    // Slices of one length need one check between them. A short group is filled up with its last bundle.
    let codes: [&[u8]; AT_ONCE] =
        std::array::from_fn(|place| &bundles[place.min(bundles.len() - 1)].codes[..classes.len()]);
    // By class, so that a code, which is a byte, needs no check either.
    let mut counts = vec![[[0u32; AT_ONCE]; CODES]; node.slots()];
    for &row in node.rows {
        let of_class = &mut counts[usize::from(classes[row as usize])];
        for (place, codes) in codes.iter().enumerate() {
            of_class[usize::from(codes[row as usize])][place] += 1;
        }
    }
    let unpack =
        |(place, bundle): (usize, &Bundle)| bundle.unpacked(node.slots(), |code, class| counts[class][code][place]);
    bundles.iter().enumerate().flat_map(unpack).collect()
}
