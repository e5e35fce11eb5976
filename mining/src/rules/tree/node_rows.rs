//! A node's rows, and what each adds to the sums from which a split is chosen.
//!
//! The sums have *slots*. For classes there is one for the weight of each. For real numbers there are two: the weight,
//! and the weighted distance from the node's mean.

use crate::rules::Labels;

#[derive(Clone, Copy)]
pub(super) struct NodeRows<'a> {
    pub labels: &'a Labels,
    pub rows: &'a [u32],
}

/// What one row adds.
pub(super) struct Entry {
    pub row: u32,
    slot: u32,
    weight: f64,
    /// For a real number, what it adds to the second slot.
    moment: Option<f64>,
}

/// The weighted mean of some real numbers, and the weighted sum of their squared distances from it.
pub(super) struct Spread {
    pub mean: f64,
    pub squares: f64,
}

impl Entry {
    /// Adds it to the slots at the start of a slice.
    #[inline]
    pub fn add_to(&self, slots: &mut [f64]) {
        slots[self.slot as usize] += self.weight;
        if let Some(moment) = self.moment {
            slots[1] += moment;
        }
    }
}

impl NodeRows<'_> {
    pub fn slots(&self) -> usize {
        if self.labels.reals.is_some() { 2 } else { self.labels.class_count() }
    }

    /// Each row's entry, given the slot of each class.
    pub fn entries(&self, slot: impl Fn(usize) -> usize) -> Vec<Entry> {
        let labels = self.labels;
        let centred = labels.reals.as_deref().map(|reals| (reals, self.spread(reals).mean));
        let entry = |&row: &u32| {
            let weight = labels.weight(row as usize) as f64;
            let moment = centred.map(|(reals, mean)| weight * (reals[row as usize] - mean));
            Entry { row, slot: slot(labels.class(row as usize)) as u32, weight, moment }
        };
        self.rows.iter().map(entry).collect()
    }

    /// The weight of each class.
    pub fn by_class(&self) -> Vec<u64> {
        let mut weights = vec![0; self.labels.class_count()];
        for &row in self.rows {
            weights[self.labels.class(row as usize)] += self.labels.weight(row as usize);
        }
        weights
    }

    pub fn spread(&self, reals: &[f64]) -> Spread {
        let weighted = || self.rows.iter().map(|&row| (self.labels.weight(row as usize) as f64, reals[row as usize]));
        // Measured from one of them, equal numbers have themselves as their mean, with no rounding.
        let origin = self.rows.first().map_or(0.0, |&row| reals[row as usize]);
        let total: f64 = weighted().map(|(weight, _)| weight).sum();
        let mean = origin + weighted().map(|(weight, real)| weight * (real - origin)).sum::<f64>() / total;
        Spread { mean, squares: weighted().map(|(weight, real)| weight * (real - mean).powi(2)).sum() }
    }
}
