//! A small weighted sum for a number: terms by forward selection, and weights by linfa's least squares, made whole.

use endlore_solver::require_memory;
use linfa::{Dataset, traits::Fit};
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use super::training::{Numbers, Training};
use crate::{
    Error, Formula, Result,
    dataset::{Column, Notation},
};

/// The rows, evenly spread, that the weights are fitted on.
const FITTED_ROWS: usize = 50_000;
/// What a sum about an ending may be divided by, the finest first.
const DIVISORS: [i64; 7] = [100, 50, 20, 10, 5, 2, 1];
/// Its weights are kept below this, so that after rounding each takes one byte.
const GREATEST_WEIGHT: f64 = 240.0;
/// In a sum about a user's data, rounding the weights moves no prediction by more than this.
const GREATEST_ROUNDING: f64 = 0.01;
const FINEST_DIVISOR: i64 = 1_000_000_000;

/// Whole weights for some columns, a constant, and what their sum is divided by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sum {
    /// Each term's column and weight.
    weights: Vec<(usize, i64)>,
    constant: i64,
    divisor: i64,
}

impl Sum {
    /// Fits a sum of at most some size, given each class's number.
    pub fn fit(training: Training, numbers: &[i64], size: usize) -> Result<Sum> {
        let rows = training.labels.spread(FITTED_ROWS);
        let bytes = 16.0 * (rows.len() * training.columns.len()) as f64;
        require_memory(|| "learning a sum".into(), training.bytes() + bytes)?;
        let targets: Array1<f64> = rows.iter().map(|&row| numbers[training.labels.class(row)] as f64).collect();
        let records = records(training, &rows);
        let mut chosen = choose_columns(&records, &targets, training, size);
        loop {
            let sum = LeastSquares::fit(records.select(Axis(1), &chosen), &targets, &chosen)?.made_whole(training);
            if sum.size(training) <= size || chosen.pop().is_none() {
                return Ok(sum);
            }
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.weights.iter().map(|&(column, _)| column)
    }

    pub fn size(&self, training: Training) -> usize {
        training.sizes.of_sum(&self.formula(training.columns), self.weights.len())
    }

    /// What its `estimate` statement says, given the values of its columns in order.
    #[inline]
    pub fn predict(&self, values: impl Iterator<Item = f64>) -> i64 {
        let mut sum = self.constant as f64;
        for (&(_, weight), value) in self.weights.iter().zip(values) {
            sum += weight as f64 * value;
        }
        rounded(sum, self.divisor)
    }

    /// The same for any row that it may learn from.
    pub fn predictor(&self, training: Training) -> impl Fn(usize) -> i64 + Sync {
        let columns: Vec<Numbers> = self.columns().filter_map(|column| training.numbers(column)).collect();
        move |row| self.predict(columns.iter().map(|numbers| numbers.at(row)))
    }

    /// The sum before it is divided.
    pub fn formula(&self, columns: &[Column]) -> Formula {
        let mut sum = Formula::number(self.constant);
        for &(column, weight) in &self.weights {
            let mut feature = columns[column].formula();
            if columns[column].notation() == Notation::Time {
                feature = Formula::call("days_since_1970", [feature]);
            }
            let term = Formula::number(weight.saturating_abs()) * feature;
            sum = if weight < 0 { sum - term } else { sum + term };
        }
        sum
    }

    /// What follows `=` in its `estimate` statement.
    pub fn text(&self, columns: &[Column]) -> String {
        format!("{} over {}", self.formula(columns), self.divisor)
    }
}

/// The whole number that is nearest to a sum over its divisor. A half goes up.
#[inline]
pub(super) fn rounded(sum: f64, divisor: i64) -> i64 {
    (sum / divisor as f64 + 0.5).floor() as i64
}

/// Some rows' features as numbers. A column whose values are not known exactly is constant, and so is never chosen.
fn records(training: Training, rows: &[usize]) -> Array2<f64> {
    let columns: Vec<Option<Numbers>> = (0..training.columns.len()).map(|column| training.numbers(column)).collect();
    let value = |(row, column): (usize, usize)| columns[column].as_ref().map_or(0.0, |numbers| numbers.at(rows[row]));
    Array2::from_shape_fn((rows.len(), columns.len()), value)
}

/// Takes the column that explains most for its size, again and again, while any fits.
fn choose_columns(records: &Array2<f64>, targets: &Array1<f64>, training: Training, size: usize) -> Vec<usize> {
    let sizes = training.sizes;
    let weight_size = usize::from(sizes.has_scope());
    // What is left of each column once the constant and the chosen columns are taken out of it.
    let mut residuals: Vec<Array1<f64>> = records.columns().into_iter().map(|values| &values - values[0]).collect();
    for residual in &mut residuals {
        *residual -= residual.mean().unwrap_or(0.0);
    }
    let variations: Vec<f64> = residuals.iter().map(|residual| residual.dot(residual)).collect();
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        let mut best = None;
        let mut best_gain = f64::NEG_INFINITY;
        for (column, residual) in residuals.iter().enumerate() {
            let variation = residual.dot(residual);
            let fits = sizes.rough(chosen.iter().copied().chain([column])) + weight_size * (chosen.len() + 1) <= size;
            let gain = residual.dot(targets).powi(2) / variation / (sizes.costs[column].first() + weight_size) as f64;
            if variation > 1e-9 * variations[column] && fits && gain >= best_gain {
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

/// The best weights for some columns, before they are rounded.
struct LeastSquares<'a> {
    records: Array2<f64>,
    targets: &'a Array1<f64>,
    columns: &'a [usize],
    weights: Array1<f64>,
}

impl<'a> LeastSquares<'a> {
    fn fit(records: Array2<f64>, targets: &'a Array1<f64>, columns: &'a [usize]) -> Result<Self> {
        let mut weights = Array1::zeros(0);
        if !columns.is_empty() {
            // On one scale, tiny and huge features are fitted alike.
            let spreads = records.std_axis(Axis(0), 0.0);
            let fitted = LinearRegression::new()
                .fit(&Dataset::new(&records / &spreads, targets.clone()))
                .map_err(|cause| Error::Input(format!("no weighted sum fits: {cause}")))?;
            weights = fitted.params() / spreads;
        }
        Ok(LeastSquares { records, targets, columns, weights })
    }

    fn made_whole(&self, training: Training) -> Sum {
        if !training.sizes.has_scope() {
            return self.over(self.coarsest_faithful_divisor());
        }
        let greatest = self.weights.fold(self.constant(&self.weights, 1).abs(), |most, weight| most.max(weight.abs()));
        let divisors = DIVISORS.into_iter().filter(|&divisor| greatest * (divisor as f64) < GREATEST_WEIGHT);
        let mut sums = divisors.map(|divisor| self.over(divisor));
        sums.find(|sum| training.sizes.can_evaluate(&sum.formula(training.columns))).unwrap_or_else(|| self.over(1))
    }

    /// The least power of ten at which rounding the weights hardly matters.
    fn coarsest_faithful_divisor(&self) -> i64 {
        let mut divisor = 1;
        while divisor < FINEST_DIVISOR {
            let shifts = self.records.dot(&(self.whole_weights(divisor) / divisor as f64 - &self.weights));
            let constant = self.constant(&self.whole_weights(divisor), divisor).round() / divisor as f64;
            let constant_shift = constant - self.constant(&self.weights, 1);
            if shifts.iter().all(|shift| (shift + constant_shift).abs() <= GREATEST_ROUNDING) {
                break;
            }
            divisor *= 10;
        }
        divisor
    }

    fn whole_weights(&self, divisor: i64) -> Array1<f64> {
        self.weights.map(|weight| (weight * divisor as f64).round())
    }

    /// The constant that best goes with some weights.
    fn constant(&self, weights: &Array1<f64>, divisor: i64) -> f64 {
        (self.targets * divisor as f64 - self.records.dot(weights)).mean().unwrap_or(0.0)
    }

    fn over(&self, divisor: i64) -> Sum {
        let whole = self.whole_weights(divisor);
        let constant = self.constant(&whole, divisor).round() as i64;
        let terms = self.columns.iter().zip(whole).map(|(&column, weight)| (column, weight as i64));
        Sum { weights: terms.filter(|&(_, weight)| weight != 0).collect(), constant, divisor }
    }
}
