//! The learners as linfa's models, on ndarray. They heed a dataset's weights and the names of its features.

use linfa::{
    DatasetBase,
    dataset::Pr,
    traits::{Fit, PredictInplace},
};
use ndarray::{Array1, Array2, ArrayBase, ArrayView1, Data, Ix1, Ix2};

use super::{Arrays, Fitted, Targets, Values};
use crate::{Error, Result, rules::Learner};

/// A learner as one of linfa's regressions, whose targets are floating-point. If they are all whole, and no more than
/// 1,000, so are its predictions.
///
/// ```
/// use endlore_mining::rules::{Family, Learner, Regression};
/// use linfa::prelude::*;
///
/// let records = ndarray::Array2::from_shape_fn((50, 1), |(row, _)| row as f64 * 1e-9);
/// let data = Dataset::new(records.clone(), records.column(0).mapv(|charge| 0.25 + 2.5e8 * charge));
/// let model = Regression(Learner::new(Family::Sum)).fit(&data.with_feature_names(vec!["charge"]))?;
/// assert_eq!(model.0.text, "estimate target = 0.25 + 250000000 * charge over 1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Regression<T>(pub T);

/// A model's probability of one class, as linfa's ROC curves and log loss take it.
///
/// ```
/// use endlore_mining::rules::{ClassWeights, Family, Learner, Probability};
/// use linfa::prelude::*;
/// use ndarray::array;
///
/// let data = Dataset::new(array![[0.0], [0.0], [0.0], [0.0], [f64::NAN]], array![0, 0, 0, 1, 1]);
/// let model = Learner::new(Family::Tree).fit(&data)?;
/// let chances = Probability { model: &model, class: 1 }.predict(data.records());
/// assert_eq!([*chances[0], *chances[4]], [0.25, 1.0]);
///
/// let mut learner = Learner::new(Family::Tree);
/// learner.class_weights = ClassWeights::Given(vec![1.0, 2.0]);
/// assert_eq!(learner.fit(&data)?.predict_proba(data.records())[[0, 1]], 0.4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Probability<'a> {
    /// The model.
    pub model: &'a Fitted,
    /// The class.
    pub class: usize,
}

/// A dataset's rows, with some targets. Features with no names are called `x0`, `x1` and so on.
fn arrays<D: Data<Elem = f64>, T>(data: &DatasetBase<ArrayBase<D, Ix2>, T>, targets: Targets) -> Arrays {
    let mut names = data.feature_names().to_vec();
    names.extend((names.len()..data.records().ncols()).map(|column| format!("x{column}")));
    let features = data.records().columns().into_iter().map(Values::of).collect();
    let weights = data.weights().map(|weights| weights.iter().copied().map(f64::from).collect());
    Arrays { names, features, targets, weights }
}

fn predict_each<D: Data<Elem = f64>, T>(
    records: &ArrayBase<D, Ix2>,
    targets: &mut Array1<T>,
    predict: impl Fn(ArrayView1<f64>) -> T,
) {
    for (target, row) in targets.iter_mut().zip(records.rows()) {
        *target = predict(row);
    }
}

impl Fitted {
    /// For each row, the probability of each of [`Fitted::classes`].
    pub fn predict_proba<D: Data<Elem = f64>>(&self, records: &ArrayBase<D, Ix2>) -> Array2<f64> {
        let mut probabilities = Array2::zeros((records.nrows(), self.classes().len()));
        for (mut shares, row) in probabilities.rows_mut().into_iter().zip(records.rows()) {
            shares.assign(&Array1::from(self.probabilities_of_row(|column| row[column])));
        }
        probabilities
    }
}

impl<D: Data<Elem = f64>, S: Data<Elem = usize>> Fit<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>, Error> for Learner {
    type Object = Fitted;

    fn fit(&self, data: &DatasetBase<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>>) -> Result<Fitted> {
        let targets = Targets::Whole(data.targets().iter().map(|&class| class as i64).collect());
        self.fit_arrays(arrays(data, targets), &|_| {})
    }
}

impl<D: Data<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<usize>> for Fitted {
    fn predict_inplace(&self, records: &ArrayBase<D, Ix2>, targets: &mut Array1<usize>) {
        predict_each(records, targets, |row| self.predict_row(|column| row[column]) as usize);
    }

    fn default_target(&self, records: &ArrayBase<D, Ix2>) -> Array1<usize> {
        Array1::zeros(records.nrows())
    }
}

impl<D: Data<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<Pr>> for Probability<'_> {
    fn predict_inplace(&self, records: &ArrayBase<D, Ix2>, targets: &mut Array1<Pr>) {
        let place = self.model.classes().binary_search(&(self.class as i64));
        predict_each(records, targets, |row| {
            Pr::new(place.map_or(0.0, |place| self.model.probabilities_of_row(|column| row[column])[place] as f32))
        });
    }

    fn default_target(&self, records: &ArrayBase<D, Ix2>) -> Array1<Pr> {
        Array1::from_elem(records.nrows(), Pr::even())
    }
}

impl<D: Data<Elem = f64>, S: Data<Elem = f64>> Fit<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>, Error>
    for Regression<Learner>
{
    type Object = Regression<Fitted>;

    fn fit(&self, data: &DatasetBase<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>>) -> Result<Regression<Fitted>> {
        let Regression(learner) = self;
        // A learner of classes takes each whole number as one.
        let targets = match learner.predicts_numbers() {
            true => Targets::numbers(data.targets().to_vec()),
            false => Targets::Whole(data.targets().iter().map(|number| number.round() as i64).collect()),
        };
        learner.fit_arrays(arrays(data, targets), &|_| {}).map(Regression)
    }
}

impl<D: Data<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<f64>> for Regression<Fitted> {
    fn predict_inplace(&self, records: &ArrayBase<D, Ix2>, targets: &mut Array1<f64>) {
        let Regression(fitted) = self;
        predict_each(records, targets, |row| fitted.estimate_row(|column| row[column]));
    }

    fn default_target(&self, records: &ArrayBase<D, Ix2>) -> Array1<f64> {
        Array1::zeros(records.nrows())
    }
}
