//! A model that was fitted on an array, and what it predicts.

use serde::{Deserialize, Serialize};

use crate::{
    dataset::{Column, Notation, real_key},
    rules::model::Model,
};

/// By how much the predicted class leads, where the rows that were learned from do not favour it.
const CASTING_VOTE: f64 = 1e-9;

/// A model that was fitted on an array. For any values, it predicts what its text says. To a tree or a list a missing
/// value is less than any other, and to a sum it is the mean of those that were learned from.
///
/// ```
/// use endlore_mining::rules::{Family, Learner};
///
/// let gaps = ndarray::array![1.0, 2.0, 3.0, 4.0];
/// let fitted = Learner::new(Family::Tree).fit_columns(&["gap".into()], &[gaps.view()], &[7, 7, 7, 9], None, &|_| {})?;
/// assert!(fitted.text.contains("when gap >= 4 then 9"));
/// assert_eq!(fitted.predict_row(|_| 2.0), 7);
/// assert_eq!((fitted.classes(), fitted.probabilities_of_row(|_| 2.0)), (&[7, 9][..], vec![1.0, 0.0]));
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fitted {
    pub(super) model: Model,
    /// The columns' ranges, without their rows.
    pub(super) columns: Vec<Column>,
    /// The feature that each column is from. Models that earlier releases stored have a column for each feature.
    #[serde(default)]
    pub(super) sources: Vec<usize>,
    /// For each feature, the decimal places that such a stored model shifts it by.
    pub(super) places: Vec<u32>,
    /// Each class's number.
    pub(super) numbers: Vec<i64>,
    #[serde(flatten)]
    pub(super) details: Details,
    /// The model in `.lore`.
    pub text: String,
    /// Its size.
    pub size: usize,
}

/// What the models that earlier releases stored lack.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Details {
    /// Whether its targets were real numbers.
    pub is_real: bool,
    /// Whether it shuns one class even where that is the likeliest.
    pub is_one_sided: bool,
    /// For each outlet, the weight of each class that came there.
    pub class_weights: Vec<Vec<(usize, u64)>>,
    /// For a sum, the key of the number that stands for each feature where it is missing.
    pub fills: Vec<i64>,
    /// By feature.
    pub importances: Vec<f64>,
}

impl Fitted {
    /// The number of features that it was fitted on.
    pub fn features(&self) -> usize {
        self.places.len()
    }

    /// The classes that it learned, ascending.
    pub fn classes(&self) -> &[i64] {
        &self.numbers
    }

    /// Each feature's share in the model. In a tree that is of the impurity removed; in a list, of the weight that its
    /// rules decide; and in a sum, of its terms' standard deviations. All are 0 if it uses none.
    pub fn importances(&self) -> &[f64] {
        &self.details.importances
    }

    /// The prediction for a row, given each feature's value. A real number is rounded.
    pub fn predict_row(&self, value: impl Fn(usize) -> f64) -> i64 {
        if self.model.sum.is_none() && !self.details.is_real {
            return self.numbers[self.model.class_of_outlet(self.outlet(value))];
        }
        (self.unrounded(value) + 0.5).floor() as i64
    }

    /// The same as a real number, which is whole if the targets were.
    pub fn estimate_row(&self, value: impl Fn(usize) -> f64) -> f64 {
        if self.details.is_real { self.unrounded(value) } else { self.predict_row(value) as f64 }
    }

    /// The probability of each of [`Fitted::classes`] for a row: its share of the weight in the row's leaf or rule.
    pub fn probabilities_of_row(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut shares = vec![0.0; self.numbers.len()];
        if self.model.sum.is_some() || self.details.is_real {
            let predicted = self.predict_row(value);
            return self.numbers.iter().map(|&number| f64::from(number == predicted)).collect();
        }
        let outlet = self.outlet(value);
        for &(class, weight) in self.details.class_weights.get(outlet).into_iter().flatten() {
            shares[class] = weight as f64;
        }
        let said = self.model.class_of_outlet(outlet);
        let greatest = shares.iter().copied().fold(0.0, f64::max);
        let leads = shares.iter().position(|&share| share == greatest) == Some(said);
        if greatest == 0.0 || !(leads || self.details.is_one_sided) {
            shares[said] = greatest.max(1.0) * (1.0 + CASTING_VOTE);
        }
        let total: f64 = shares.iter().sum();
        shares.into_iter().map(|share| share / total).collect()
    }

    fn unrounded(&self, value: impl Fn(usize) -> f64) -> f64 {
        let Some(sum) = &self.model.sum else { return Notation::Real.number(self.model.means[self.outlet(value)]) };
        let filled = |column: usize| match (self.column_value(column, &value), self.details.fills.get(column)) {
            (value, Some(&fill)) if value.is_nan() => Notation::Real.number(fill),
            (value, _) => value,
        };
        sum.value(sum.columns().map(filled))
    }

    fn outlet(&self, value: impl Fn(usize) -> f64) -> usize {
        self.model.outlet(|column| match self.sources.is_empty() {
            false => self.columns[column].bin_from(real_key(self.column_value(column, &value))),
            true => self.columns[column].bin_for(self.column_value(column, &value) as i64),
        })
    }

    fn column_value(&self, column: usize, value: impl Fn(usize) -> f64) -> f64 {
        match self.sources.get(column) {
            Some(&feature) => value(feature),
            None => (value(column) * 10f64.powi(self.places[column] as i32)).round(),
        }
    }
}
