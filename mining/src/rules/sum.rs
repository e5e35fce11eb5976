//! A small weighted sum for a number: terms by forward selection, and weights by linfa's least squares, made whole.

use linfa::{Dataset, traits::Fit};
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use super::training::{Sizes, Training};
use crate::{Error, Formula, Result, dataset::Column, lore::Term};

/// The rows, evenly spread, that the weights are fitted on.
const FITTED_ROWS: usize = 50_000;
/// What a sum may be divided by, the finest first.
const DIVISORS: [i64; 6] = [100, 50, 20, 10, 5, 2];
/// Weights are kept below this, so that after rounding each takes one byte and adds nothing to the size.
const GREATEST_WEIGHT: f64 = 240.0;

/// Whole weights for some columns, a constant, and what their sum is divided by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sum {
    /// Each term's column and weight.
    weights: Vec<(usize, i64)>,
    constant: i64,
    divisor: i64,
    /// Each class's number, ascending.
    numbers: Vec<i64>,
}

impl Sum {
    /// Fits a sum of at most some size, given each class's number.
    pub fn fit(training: Training, numbers: &[i64], size: usize) -> Result<Sum> {
        let rows = training.labels.spread(FITTED_ROWS);
        let targets: Array1<f64> = rows.iter().map(|&row| numbers[training.labels.class(row)] as f64).collect();
        let records = records(training.columns, &rows);
        let chosen = choose_columns(&records, &targets, training.sizes, size);
        let records = records.select(Axis(1), &chosen);

        let fitted = LinearRegression::new()
            .fit(&Dataset::new(records.clone(), targets.clone()))
            .map_err(|cause| Error::Input(format!("no weighted sum fits: {cause}")))?;
        let divisor = divisor(&records, &targets, fitted.params());
        let whole = fitted.params().map(|weight| (weight * divisor as f64).round());
        let constant = (targets * divisor as f64 - records.dot(&whole)).mean().unwrap_or(0.0).round() as i64;

        let terms = chosen.into_iter().zip(whole).map(|(column, weight)| (column, weight as i64));
        let weights = terms.filter(|&(_, weight)| weight != 0).collect();
        Ok(Sum { weights, constant, divisor, numbers: numbers.into() })
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.weights.iter().map(|&(column, _)| column)
    }

    /// The class whose number is nearest to a row's sum, given the row's bin in each column.
    #[inline]
    pub fn nearest_class(&self, columns: &[Column], bin: impl Fn(usize) -> u8) -> usize {
        let mut sum = self.constant;
        for &(column, weight) in &self.weights {
            sum += weight * columns[column].least_in(bin(column));
        }
        let is_past_halfway = |neighbours: &&[i64]| (neighbours[0] + neighbours[1]) * self.divisor <= 2 * sum;
        self.numbers.windows(2).take_while(is_past_halfway).count()
    }

    /// The sum before it is divided, with every weight written.
    pub fn formula(&self, columns: &[Column]) -> Formula {
        let mut sum = Formula::number(self.constant);
        for &(column, weight) in &self.weights {
            let term = weighted(weight.abs(), columns[column].formula());
            sum = if weight < 0 { sum - term } else { sum + term };
        }
        sum
    }

    /// What follows `=` in its `estimate` statement.
    pub fn text(&self, columns: &[Column]) -> String {
        format!("{} over {}", self.formula(columns), self.divisor)
    }
}

/// A weight times a feature. A column of decimals has a scale of its own, which needs no brackets: `3 * 10 * x`.
fn weighted(weight: i64, feature: Formula) -> Formula {
    let weight = Formula::number(weight);
    match &feature.terms()[..] {
        [Term { weight: scale @ 2.., feature: unscaled }] => weight * Formula::number(*scale) * unscaled.clone(),
        _ => weight * feature,
    }
}

/// Some rows' features as numbers, as linfa takes them.
pub(super) fn records(columns: &[Column], rows: &[usize]) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| columns[column].value(rows[row]) as f64)
}

/// Takes the column that explains most for its size, again and again, while any fits.
fn choose_columns(records: &Array2<f64>, targets: &Array1<f64>, sizes: &Sizes, size: usize) -> Vec<usize> {
    // What is left of each column once the constant and the chosen columns are taken out of it.
    let mut residuals: Vec<Array1<f64>> =
        records.columns().into_iter().map(|values| &values - values.mean().unwrap_or(0.0)).collect();
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        let mut best = None;
        let mut best_gain = f64::NEG_INFINITY;
        for (column, residual) in residuals.iter().enumerate() {
            let variation = residual.dot(residual);
            let fits = sizes.rough(chosen.iter().copied().chain([column])) <= size;
            let gain = residual.dot(targets).powi(2) / variation / sizes.costs[column].first() as f64;
            if variation > 1e-6 && fits && gain >= best_gain {
                best = Some(column);
                best_gain = gain;
            }
        }
        let Some(column) = best else { return chosen };
        let axis = residuals[column].clone();
        for residual in &mut residuals {
            residual.scaled_add(-residual.dot(&axis) / axis.dot(&axis), &axis);
        }
        chosen.push(column);
    }
}

/// The finest scale at which the constant and each weight take one byte.
fn divisor(records: &Array2<f64>, targets: &Array1<f64>, weights: &Array1<f64>) -> i64 {
    let constant = (targets - records.dot(weights)).mean().unwrap_or(0.0);
    let greatest = weights.fold(1e-9, |most: f64, weight| most.max(weight.abs())).max(constant.abs());
    let divisor = DIVISORS.into_iter().find(|&divisor| greatest * (divisor as f64) < GREATEST_WEIGHT).unwrap_or(1);
    // A feature with a wide range has a small weight, which must not round to nothing.
    let widest = records.fold(1.0, |most: f64, value| most.max(value.abs()));
    let more_places = (widest / 256.0).log10().ceil().clamp(0.0, 12.0) as u32;
    divisor * 10i64.pow(more_places)
}
