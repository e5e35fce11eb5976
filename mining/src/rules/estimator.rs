//! The learners as linfa's models, on ndarray.

use endlore_solver::require_memory;
use linfa::{
    DatasetBase,
    traits::{Fit, PredictInplace},
};
use ndarray::{Array1, ArrayBase, ArrayView1, Data, Ix1, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Labels, Learner, RuleSet,
    model::Model,
    target::Verdict,
    training::{Sizes, Training, Unbinned},
};
use crate::{
    Error, Formula, Result,
    dataset::{Column, Notation, Slices, real_key},
    lore::identifier,
};

/// What the targets of an array are called in a model's text.
const TARGET: &str = "target";

/// A model that was fitted on an array, and predicts whole numbers. For any values, it predicts what its text says.
///
/// ```
/// use endlore_mining::rules::{Family, Learner};
///
/// let gaps = ndarray::array![1.0, 2.0, 3.0, 4.0];
/// let fitted = Learner::new(Family::Tree).fit_columns(&["gap".into()], &[gaps.view()], &[7, 7, 7, 9], None, &|_| {})?;
/// assert!(fitted.text.contains("when gap >= 4 then 9"));
/// assert_eq!(fitted.predict_row(|_| 2.0), 7);
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fitted {
    model: Model,
    /// The columns' ranges, without their rows.
    columns: Vec<Column>,
    /// The feature that each column is from. Models that earlier releases stored have a column for each feature.
    #[serde(default)]
    sources: Vec<usize>,
    /// For each feature, the decimal places that such a stored model shifts it by.
    places: Vec<u32>,
    /// Each class's number.
    numbers: Vec<i64>,
    /// The model in `.lore`.
    pub text: String,
    /// Its size.
    pub size: usize,
}

impl Learner {
    /// Learns from a column of numbers for each name. `classes` names the targets, if they are not numbers.
    pub fn fit_columns<T: Copy + Into<f64> + Sync>(
        &self,
        names: &[String],
        columns: &[ArrayView1<T>],
        targets: &[i64],
        classes: Option<&[String]>,
        report: &dyn Fn(&str),
    ) -> Result<Fitted> {
        let verdict = |target: i64| match classes.and_then(|classes| classes.get(target as usize)) {
            Some(name) => Verdict::parse(name),
            None => Verdict::Number(target),
        };
        let labels = Labels::new(TARGET, targets.len(), |row| Some(targets[row]), verdict)?;

        let bytes = targets.len() as f64 * names.len() as f64;
        require_memory(|| "holding the features".into(), bytes)?;
        let slice = |(name, values): (&String, &ArrayView1<T>)| sliced(name, &usage(name, names), values, &labels);
        let features: Vec<Slices> = names.par_iter().zip(columns).map(slice).collect::<Result<_>>()?;
        let mut columns = Vec::new();
        let mut sources = Vec::new();
        let mut unbinned = Unbinned::new();
        for (feature, slices) in features.into_iter().enumerate() {
            unbinned.extend(slices.numbers.map(|numbers| (columns.len(), numbers)));
            columns.extend(slices.columns);
            sources.resize(columns.len(), feature);
        }

        let sizes = &Sizes::new(&columns, None);
        let training = Training { columns: &columns, labels: &labels, sizes, unbinned: &unbinned };
        let model = self.train(training, report)?;
        let text = match &model.sum {
            Some(sum) => format!("estimate {TARGET} = {}\n", sum.text(&columns)),
            None => RuleSet::measure(&model, &model.conditions(&columns), &columns, &labels, None).statement(),
        };
        for column in &mut columns {
            column.bins = vec![];
        }
        let places = vec![0; names.len()];
        Ok(Fitted { size: model.uses().count(), model, columns, sources, places, numbers: labels.keys, text })
    }

    /// The same for an array, whose columns are called `x0`, `x1` and so on.
    fn fit_array<D: Data<Elem = f64>>(&self, records: &ArrayBase<D, Ix2>, targets: &[i64]) -> Result<Fitted> {
        let names: Vec<String> = (0..records.ncols()).map(|column| format!("x{column}")).collect();
        self.fit_columns(&names, &Vec::from_iter(records.columns()), targets, None, &|_| {})
    }
}

/// How the model's text uses a feature: by the nearest thing to its name, unless that is another's too.
fn usage(name: &str, names: &[String]) -> Formula {
    let plain = identifier(name);
    if plain != name && names.iter().any(|other| other != name && identifier(other) == plain) {
        return Formula::call("column", [Formula::quotation(name)]);
    }
    Formula::name(&plain)
}

/// A feature's columns. They are of real numbers even if its values are whole, since the values to come may not be.
fn sliced<T: Copy + Into<f64>>(name: &str, usage: &Formula, values: &ArrayView1<T>, labels: &Labels) -> Result<Slices> {
    let rows = labels.classes.len();
    if values.len() != rows {
        return Err(Error::Input(format!("there are {} rows and {rows} targets", values.len())));
    }
    let empty = Column::of_data(name, usage, Notation::Real);
    let values = values.as_standard_layout();
    let whole = |value: T| value.into() as i32;
    // Most arrays hold a few small whole numbers, which need no copy.
    if let Some(values) = values.as_slice()
        && values.iter().all(|&value| f64::from(whole(value)) == value.into())
    {
        let mut column = empty.clone();
        column.fill_by(values, |value| whole(value).into());
        if column.has_one_value_a_bin() {
            let keys = column.ranges.iter().map(|&(value, _)| real_key(value as f64));
            column.ranges = keys.map(|key| (key, key)).collect();
            return Ok(Slices { columns: vec![column], numbers: None, is_grouped: false });
        }
    }
    if values.iter().any(|&value| !value.into().is_finite()) {
        return Err(Error::Input(format!("`{name}` has a value that is missing or not finite")));
    }
    let keys: Vec<i64> = values.iter().map(|&value| real_key(value.into())).collect();
    Ok(Slices::new(&empty, &keys, |row| Some(labels.class(row))))
}

impl Fitted {
    /// The number of features that it was fitted on.
    pub fn features(&self) -> usize {
        self.places.len()
    }

    /// The prediction for a row, given each feature's value.
    pub fn predict_row(&self, value: impl Fn(usize) -> f64) -> i64 {
        let value = |column: usize| match self.sources.get(column) {
            Some(&feature) => value(feature),
            None => (value(column) * 10f64.powi(self.places[column] as i32)).round(),
        };
        if let Some(sum) = &self.model.sum {
            return sum.predict(sum.columns().map(value));
        }
        let bin = |column: usize| match self.sources.is_empty() {
            false => self.columns[column].bin_from(real_key(value(column))),
            true => self.columns[column].bin_for(value(column) as i64),
        };
        self.numbers[self.model.class(bin)]
    }
}

impl<D: Data<Elem = f64>, S: Data<Elem = usize>> Fit<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>, Error> for Learner {
    type Object = Fitted;

    fn fit(&self, data: &DatasetBase<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>>) -> Result<Fitted> {
        let targets: Vec<i64> = data.targets().iter().map(|&class| class as i64).collect();
        self.fit_array(data.records(), &targets)
    }
}

impl<D: Data<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<usize>> for Fitted {
    fn predict_inplace(&self, records: &ArrayBase<D, Ix2>, targets: &mut Array1<usize>) {
        for (target, row) in targets.iter_mut().zip(records.rows()) {
            *target = self.predict_row(|column| row[column]) as usize;
        }
    }

    fn default_target(&self, records: &ArrayBase<D, Ix2>) -> Array1<usize> {
        Array1::zeros(records.nrows())
    }
}

/// A learner as one of linfa's regressions, whose targets are floating-point. They are rounded to whole numbers.
#[derive(Clone, Debug)]
pub struct Regression<T>(pub T);

impl<D: Data<Elem = f64>, S: Data<Elem = f64>> Fit<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>, Error>
    for Regression<Learner>
{
    type Object = Regression<Fitted>;

    fn fit(&self, data: &DatasetBase<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>>) -> Result<Regression<Fitted>> {
        let Regression(learner) = self;
        let targets: Vec<i64> = data.targets().iter().map(|number| number.round() as i64).collect();
        learner.fit_array(data.records(), &targets).map(Regression)
    }
}

impl<D: Data<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<f64>> for Regression<Fitted> {
    fn predict_inplace(&self, records: &ArrayBase<D, Ix2>, targets: &mut Array1<f64>) {
        let Regression(fitted) = self;
        for (target, row) in targets.iter_mut().zip(records.rows()) {
            *target = fitted.predict_row(|column| row[column]) as f64;
        }
    }

    fn default_target(&self, records: &ArrayBase<D, Ix2>) -> Array1<f64> {
        Array1::zeros(records.nrows())
    }
}
