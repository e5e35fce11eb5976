//! A small weighted sum for a number: terms by forward selection, and weights by linfa's least squares, made whole.

use linfa::{Dataset, traits::Fit};
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2, Axis};

use super::{
    Labels,
    model::{Cost, Model, Sum, size},
};
use crate::{Error, Result, dataset::Column};

/// The rows, evenly spread, that the weights are fitted on.
const FITTED_ROWS: usize = 50_000;

/// Some rows' features as numbers.
pub(super) fn records(columns: &[Column], rows: &[usize]) -> Array2<f64> {
    let value =
        |(row, column): (usize, usize)| columns[column].ranges[usize::from(columns[column].bins[rows[row]])].0 as f64;
    Array2::from_shape_fn((rows.len(), columns.len()), value)
}

pub(super) fn fit(
    columns: &[Column],
    labels: &Labels,
    bodies: &[Cost],
    numbers: &[i64],
    limit: usize,
) -> Result<Model> {
    let rows = labels.spread(FITTED_ROWS);
    let records = records(columns, &rows);
    let targets: Array1<f64> = rows.iter().map(|&row| numbers[usize::from(labels.classes[row])] as f64).collect();
    // What is left of each column once the constant and the chosen columns are taken out of it.
    let mut rests: Vec<Array1<f64>> =
        records.columns().into_iter().map(|own| &own - own.mean().unwrap_or(0.0)).collect();
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        let gain = |column: usize| {
            (
                rests[column].dot(&targets).powi(2)
                    / rests[column].dot(&rests[column])
                    / (bodies[column].each + bodies[column].once) as f64,
                column,
            )
        };
        let fits = |&column: &usize| {
            rests[column].dot(&rests[column]) > 1e-6 && size(chosen.iter().copied().chain([column]), bodies) <= limit
        };
        let Some((_, column)) =
            (0..columns.len()).filter(fits).map(gain).max_by(|one, other| one.0.total_cmp(&other.0))
        else {
            break;
        };
        let axis = rests[column].clone();
        rests.iter_mut().for_each(|rest| rest.scaled_add(-rest.dot(&axis) / axis.dot(&axis), &axis));
        chosen.push(column);
    }
    let records = records.select(Axis(1), &chosen);
    let fitted = LinearRegression::new().fit(&Dataset::new(records.clone(), targets.clone()));
    let weights = fitted.map_err(|cause| Error::Input(format!("no weighted sum fits: {cause}")))?.params().clone();
    // The finest scale at which each number takes one byte.
    let greatest = weights.fold(1e-9, |most: f64, weight| most.max(weight.abs()));
    let greatest = greatest.max((&targets - records.dot(&weights)).mean().unwrap_or(0.0).abs());
    let divisor = [100, 50, 20, 10, 5, 2].into_iter().find(|&divisor| greatest * (divisor as f64) < 240.0).unwrap_or(1);
    // A feature with a wide range has a small weight, which must not round to nothing.
    let widest = records.fold(1.0, |most: f64, value| most.max(value.abs()));
    let divisor = divisor * 10i64.pow((widest / 256.0).log10().ceil().clamp(0.0, 12.0) as u32);
    let weights = weights.map(|weight| (weight * divisor as f64).round());
    let constant = (targets * divisor as f64 - records.dot(&weights)).mean().unwrap_or(0.0).round() as i64;
    let weights = chosen
        .into_iter()
        .zip(weights)
        .map(|(column, weight)| (column, weight as i64))
        .filter(|term| term.1 != 0)
        .collect();
    Ok(Model { sum: Some(Sum { weights, constant, divisor, numbers: numbers.into() }), ..Model::default() })
}
