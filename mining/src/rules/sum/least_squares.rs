//! Chooses a sum's terms by forward selection, and weighs them by linfa's least squares.

use endlore_solver::require_memory;
use linfa::{Dataset, traits::Fit};
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2};

use crate::{Error, Result, rules::training::Training};

/// The rows, evenly spread, that the weights are fitted on.
const FITTED_ROWS: usize = 50_000;

/// The numbers that a sum is fitted to.
pub(super) struct Design {
    /// By column. One whose values are not known exactly is constant, and so is never chosen.
    features: Vec<Variable>,
    pub target: Variable,
    /// Each row's share of the weight.
    shares: Array1<f64>,
}

/// A feature or the target, in the rows that are fitted.
pub(super) struct Variable {
    pub mean: f64,
    /// The greatest distance from the mean.
    pub reach: f64,
    /// Each row's distance from the mean, over that. On one scale, tiny and huge features are fitted alike.
    scaled: Array1<f64>,
}

impl Variable {
    fn new(values: Array1<f64>, shares: &Array1<f64>) -> Variable {
        let distances = &values - values[0];
        let shift = distances.dot(shares);
        let distances = distances - shift;
        let reach = distances.fold(0.0, |reach, distance| distance.abs().max(reach));
        Variable { mean: values[0] + shift, reach, scaled: if reach > 0.0 { distances / reach } else { distances } }
    }
}

impl Design {
    /// Given each class's number, unless the labels have real ones.
    pub fn new(training: Training, numbers: &[i64]) -> Result<Design> {
        let labels = training.labels;
        let rows = labels.spread(FITTED_ROWS);
        let bytes = 16.0 * (rows.len() * training.columns.len()) as f64;
        require_memory(|| "learning a sum".into(), training.bytes() + bytes)?;
        let by_row = |value: &dyn Fn(usize) -> f64| rows.iter().map(|&row| value(row)).collect::<Array1<f64>>();
        let weights = by_row(&|row| labels.weight(row) as f64);
        let shares = &weights / weights.sum();
        let feature = |column: usize| {
            let numbers = training.numbers(column);
            Variable::new(by_row(&|row| numbers.as_ref().map_or(0.0, |numbers| numbers.at(row))), &shares)
        };
        let features = (0..training.columns.len()).map(feature).collect();
        let target = |row: usize| labels.reals.as_ref().map_or(numbers[labels.class(row)] as f64, |reals| reals[row]);
        Ok(Design { features, target: Variable::new(by_row(&target), &shares), shares })
    }

    /// With each row times the root of its share, plain least squares are weighted ones.
    fn weighted(&self, variable: &Variable) -> Array1<f64> {
        &variable.scaled * self.shares.sqrt()
    }

    /// Takes the column that explains most for its size, again and again, while any fits.
    pub fn choose_columns(&self, training: Training, size: usize) -> Vec<usize> {
        let sizes = training.sizes;
        let weight_size = usize::from(sizes.has_scope());
        let target = self.weighted(&self.target);
        // What is left of each column once the chosen ones are taken out of it.
        let mut residuals: Vec<Array1<f64>> = self.features.iter().map(|feature| self.weighted(feature)).collect();
        let variations: Vec<f64> = residuals.iter().map(|residual| residual.dot(residual)).collect();
        let mut chosen: Vec<usize> = Vec::new();
        loop {
            let mut best = None;
            // A term that explains less than this explains only rounding.
            let mut best_gain = 1e-20 * target.dot(&target);
            for (column, residual) in residuals.iter().enumerate() {
                let variation = residual.dot(residual);
                let terms = chosen.iter().copied().chain([column]);
                let fits = sizes.rough(terms) + weight_size * (chosen.len() + 1) <= size;
                let cost = sizes.costs[column].first() + weight_size;
                let gain = residual.dot(&target).powi(2) / variation / cost as f64;
                if variation > 1e-9 * variations[column] && fits && gain > 0.0 && gain >= best_gain * (1.0 - 1e-9) {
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

    /// The best weight for each of some columns.
    pub fn weights(&self, columns: &[usize]) -> Result<Vec<f64>> {
        if columns.is_empty() {
            return Ok(vec![]);
        }
        let features: Vec<Array1<f64>> = columns.iter().map(|&column| self.weighted(&self.features[column])).collect();
        let records = Array2::from_shape_fn((self.shares.len(), columns.len()), |(row, term)| features[term][row]);
        let fitted = LinearRegression::new()
            .with_intercept(false)
            .fit(&Dataset::new(records, self.weighted(&self.target)))
            .map_err(|cause| Error::Input(format!("no weighted sum fits: {cause}")))?;
        let unscaled = |(weight, &column): (&f64, &usize)| weight * self.target.reach / self.features[column].reach;
        Ok(fitted.params().iter().zip(columns).map(unscaled).collect())
    }

    /// The constant that best goes with some columns' weights.
    pub fn constant(&self, columns: &[usize], weights: &[f64]) -> f64 {
        let terms = columns.iter().zip(weights).map(|(&column, weight)| weight * self.features[column].mean);
        self.target.mean - terms.sum::<f64>()
    }

    /// The most that a row's prediction moves, if some columns' weights are replaced by others with a constant.
    pub fn greatest_shift(&self, columns: &[usize], weights: &[f64], others: &[f64], constant: f64) -> f64 {
        let mut shifts = Array1::from_elem(self.shares.len(), constant - self.constant(columns, others));
        for ((&column, weight), other) in columns.iter().zip(weights).zip(others) {
            let feature = &self.features[column];
            shifts.scaled_add((other - weight) * feature.reach, &feature.scaled);
        }
        shifts.fold(0.0, |greatest, shift| shift.abs().max(greatest))
    }
}
