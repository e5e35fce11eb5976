//! A first guess at a measure: a regression on depth, with its weights rounded to small whole numbers.

use linfa::{Dataset, traits::Fit};
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2, Axis};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::measure::Measure;
use crate::dataset::Samples;

/// About how many positions are fitted.
const ROWS: usize = 4000;
/// Keeps a divisor from being zero.
const TINY: f64 = 1e-9;

/// Some lost positions' features, and their depths.
pub(super) struct Regression {
    records: Array2<f64>,
    depths: Array1<f64>,
}

impl Regression {
    /// Takes so many of the samples' first columns.
    pub fn new(samples: &Samples, columns: usize) -> Regression {
        let lost: Vec<usize> = (0..samples.values.len()).filter(|&row| samples.values[row].is_loss()).collect();
        let rows: Vec<usize> = lost.iter().copied().step_by(lost.len() / ROWS + 1).collect();
        let records = Array2::from_shape_fn((rows.len(), columns), |(row, column)| {
            let column = &samples.columns[column];
            let (least, _) = column.ranges[usize::from(column.bins[rows[row]])];
            least as f64
        });
        let depths = rows.iter().map(|&row| f64::from(samples.values[row].depth().unwrap_or(0))).collect();
        Regression { records, depths }
    }

    /// Fits depth with a few of some columns, each chosen from those that best explain what is left.
    pub fn guess(&self, columns: impl Iterator<Item = usize> + Clone, random: &mut ChaCha8Rng) -> Option<Measure> {
        let mut residuals = &self.depths - self.depths.mean()?;
        let mut chosen = Vec::new();
        let mut weights = Array1::zeros(0);
        for _ in 0..random.random_range(2..=8) {
            let unused = columns.clone().filter(|column| !chosen.contains(column));
            let Some(column) = self.next_column(unused, &residuals, random) else { break };
            let records = self.records.select(Axis(1), &[&chosen[..], &[column]].concat());
            let dataset = Dataset::new(records.clone(), self.depths.clone());
            let Ok(model) = LinearRegression::new().fit(&dataset) else { break };
            chosen.push(column);
            weights = model.params().clone();
            residuals = &self.depths - records.dot(&weights) - model.intercept();
        }
        let greatest = weights.fold(TINY, |most: f64, weight| most.max(weight.abs()));
        let scale = f64::from(random.random_range(2..=16)) / greatest;
        let rounded = weights.into_iter().map(|weight| (weight * scale).round() as i32);
        Some(Measure::new(chosen.into_iter().zip(rounded).collect()))
    }

    /// The column that goes best with the residuals, with some noise so that guesses differ.
    fn next_column(
        &self,
        columns: impl Iterator<Item = usize>,
        residuals: &Array1<f64>,
        random: &mut ChaCha8Rng,
    ) -> Option<usize> {
        let mut best = None;
        let mut best_fit = 0.0;
        for column in columns {
            let values = self.records.column(column);
            let spread = values.std(0.0);
            if spread > 0.0 {
                let fit = values.dot(residuals).abs() / (spread + TINY) * random.random_range(0.5..1.0);
                if fit >= best_fit {
                    best = Some(column);
                    best_fit = fit;
                }
            }
        }
        best
    }
}
