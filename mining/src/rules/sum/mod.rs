//! A small weighted sum for a number, with weights that have no more digits than they need.

mod least_squares;

use least_squares::Design;
use serde::{Deserialize, Serialize};

use super::training::{Numbers, Training};
use crate::{
    Formula, Result,
    dataset::{Column, Notation, real_key},
};

/// What a sum about an ending may be divided by, the finest first.
const DIVISORS: [i64; 7] = [100, 50, 20, 10, 5, 2, 1];
/// Its weights are kept below this, so that after rounding each takes one byte.
const GREATEST_WEIGHT: f64 = 240.0;
/// In a sum about a user's data, rounding the weights moves no prediction by more than this.
const GREATEST_ROUNDING: f64 = 0.01;
const FINEST_DIVISOR: i64 = 1_000_000_000;
/// Rounding real weights moves none by more than this share of the target's range.
const RELATIVE_ROUNDING: f64 = 1e-7;

/// Weights for some columns, a constant, and what their sum is divided by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sum {
    /// Each term's column and weight.
    weights: Vec<(usize, i64)>,
    constant: i64,
    divisor: i64,
    /// Whether the weights and the constant are the keys of real numbers, rather than whole numbers.
    #[serde(default)]
    is_real: bool,
}

impl Sum {
    /// Fits a sum of at most some size, given each class's number.
    pub fn fit(training: Training, numbers: &[i64], size: usize) -> Result<Sum> {
        let design = Design::new(training, numbers)?;
        let mut chosen = design.choose_columns(training, size);
        loop {
            let sum =
                Unrounded { design: &design, columns: &chosen, weights: design.weights(&chosen)? }.rounded(training);
            if sum.size(training) <= size || chosen.pop().is_none() {
                return Ok(sum);
            }
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.weights.iter().map(|&(column, _)| column)
    }

    /// Each term's column and weight, before the sum is divided.
    pub fn terms(&self) -> impl Iterator<Item = (usize, f64)> {
        self.weights.iter().map(|&(column, weight)| (column, self.notation().number(weight)))
    }

    fn notation(&self) -> Notation {
        if self.is_real { Notation::Real } else { Notation::Whole }
    }

    pub fn size(&self, training: Training) -> usize {
        training.sizes.of_sum(&self.formula(training.columns), self.weights.len())
    }

    /// Its value, given those of its columns in order.
    #[inline]
    pub fn value(&self, values: impl Iterator<Item = f64>) -> f64 {
        let constant = self.notation().number(self.constant);
        self.terms().zip(values).fold(constant, |sum, ((_, weight), value)| sum + weight * value) / self.divisor as f64
    }

    /// The nearest whole number to that.
    #[inline]
    pub fn predict(&self, values: impl Iterator<Item = f64>) -> i64 {
        rounded(self.value(values), 1)
    }

    /// The same for any row that it may learn from.
    pub fn predictor(&self, training: Training) -> impl Fn(usize) -> i64 + Sync {
        let columns: Vec<Numbers> = self.columns().filter_map(|column| training.numbers(column)).collect();
        move |row| self.predict(columns.iter().map(|numbers| numbers.at(row)))
    }

    /// The sum before it is divided.
    pub fn formula(&self, columns: &[Column]) -> Formula {
        let mut sum = self.notation().formula(self.constant);
        for (&(column, key), (_, weight)) in self.weights.iter().zip(self.terms()) {
            let mut feature = columns[column].formula();
            if columns[column].notation() == Notation::Time {
                feature = Formula::call("days_since_1970", [feature]);
            }
            let magnitude =
                if self.is_real { Formula::decimal(weight.abs()) } else { Formula::number(key.saturating_abs()) };
            let term = magnitude * feature;
            sum = if weight < 0.0 { sum - term } else { sum + term };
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

/// The best weights for some columns, before they are rounded.
struct Unrounded<'a> {
    design: &'a Design,
    columns: &'a [usize],
    weights: Vec<f64>,
}

impl Unrounded<'_> {
    fn rounded(&self, training: Training) -> Sum {
        if training.sizes.has_scope() {
            return self.in_bytes(training);
        }
        let divisors = std::iter::successors(Some(1), |divisor| Some(10 * divisor));
        let divisors = divisors.take_while(|&divisor| divisor <= FINEST_DIVISOR && training.labels.reals.is_none());
        let whole = divisors.map(|divisor| self.over(divisor)).find(|sum| self.shift(sum) <= GREATEST_ROUNDING);
        whole.unwrap_or_else(|| self.in_decimals())
    }

    /// With weights that formulas about an ending can hold.
    fn in_bytes(&self, training: Training) -> Sum {
        let constant = self.design.constant(self.columns, &self.weights);
        let greatest = self.weights.iter().fold(constant.abs(), |most, weight| most.max(weight.abs()));
        let divisors = DIVISORS.into_iter().filter(|&divisor| greatest * (divisor as f64) < GREATEST_WEIGHT);
        let mut sums = divisors.map(|divisor| self.over(divisor));
        sums.find(|sum| training.sizes.can_evaluate(&sum.formula(training.columns))).unwrap_or_else(|| self.over(1))
    }

    /// With the fewest significant digits at which rounding hardly matters.
    fn in_decimals(&self) -> Sum {
        let with_digits = |digits: usize| {
            let round = |number: f64| format!("{number:.digits$e}").parse().unwrap_or(number);
            let weights: Vec<f64> = self.weights.iter().copied().map(round).collect();
            let constant = real_key(round(self.design.constant(self.columns, &weights)));
            let weights = self.columns.iter().copied().zip(weights.into_iter().map(real_key)).collect();
            Sum { weights, constant, divisor: 1, is_real: true }
        };
        let is_faithful = |sum: &Sum| self.shift(sum) <= RELATIVE_ROUNDING * self.design.target.reach;
        (0..16).map(with_digits).find(is_faithful).unwrap_or_else(|| with_digits(16))
    }

    fn over(&self, divisor: i64) -> Sum {
        let scale = divisor as f64;
        let whole: Vec<i64> = self.weights.iter().map(|weight| (weight * scale).round() as i64).collect();
        let weights: Vec<f64> = whole.iter().map(|&weight| weight as f64 / scale).collect();
        let constant = (self.design.constant(self.columns, &weights) * scale).round() as i64;
        let terms = self.columns.iter().copied().zip(whole);
        Sum { weights: terms.filter(|&(_, weight)| weight != 0).collect(), constant, divisor, is_real: false }
    }

    /// The most that a row's prediction moves if a rounded sum takes this one's place.
    fn shift(&self, sum: &Sum) -> f64 {
        let scale = sum.divisor as f64;
        let weight_of =
            |&column: &usize| sum.terms().find(|term| term.0 == column).map_or(0.0, |(_, weight)| weight / scale);
        let weights: Vec<f64> = self.columns.iter().map(weight_of).collect();
        self.design.greatest_shift(self.columns, &self.weights, &weights, sum.notation().number(sum.constant) / scale)
    }
}
