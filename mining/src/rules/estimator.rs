//! The learners as linfa's models, on ndarray.

use linfa::{
    DatasetBase,
    traits::{Fit, PredictInplace},
};
use ndarray::{Array1, ArrayBase, ArrayView1, Data as Storage, Ix1, Ix2};
use rayon::prelude::*;

use super::{
    Labels, Learner, RuleSet,
    learner::Data,
    model::{Cost, Model},
};
use crate::{
    Error, Result,
    dataset::{Cells, Column, NULL},
};

/// A model that was fitted on an array, and predicts whole numbers.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Fitted {
    model: Model,
    /// Without their rows, each with the decimal places that it was shifted by.
    columns: Vec<Column>,
    places: Vec<u32>,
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
        let bin = |(name, values): (&String, &ArrayView1<T>)| {
            let (mut column, mut places) = (Column::empty(name, "", "", false), 0);
            let (values, whole) = (values.as_standard_layout(), |value: T| value.into() as i32);
            if values.len() != targets.len() {
                return Err(Error::Input(format!("there are {} rows and {} targets", values.len(), targets.len())));
            } else if let Some(values) =
                values.as_slice().filter(|all| all.iter().all(|&value| f64::from(whole(value)) == value.into()))
            {
                column.fill_by(values, |value| whole(value).into());
            } else {
                let cells = Cells::from_floats(&Vec::from_iter(values.iter().map(|&value| value.into())));
                if cells.numbers.contains(&NULL) {
                    return Err(Error::Input(format!("`{name}` has a value that is missing or not finite")));
                }
                column.fill(&cells.numbers);
                places = cells.places;
            }
            let scale = if places == 0 { String::new() } else { format!("{} * ", 10u64.pow(places)) };
            (column.usage, column.meaning) = (scale.clone() + &crate::lore::identifier(name), scale + name);
            Ok((column, places))
        };
        let (mut columns, places): (Vec<Column>, Vec<u32>) =
            names.par_iter().zip(columns).map(bin).collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let name = |key: i64| {
            classes.and_then(|classes| classes.get(key as usize).cloned()).unwrap_or_else(|| key.to_string())
        };
        let (labels, bodies) =
            (Labels::new("target", targets.len(), |row| Some(targets[row]), name)?, vec![Cost::PLAIN; columns.len()]);
        let (model, _) = self.models(
            Data { columns: &columns, bodies: &bodies, labels: &labels, size: &<[_]>::len },
            false,
            report,
        )?;
        let text = model.sum.as_ref().map_or_else(
            || RuleSet::of(&model, &columns, &labels, None).statement(),
            |sum| format!("estimate target = {}\n", sum.text(&columns)),
        );
        columns.iter_mut().for_each(|column| column.bins = vec![]);
        Ok(Fitted { size: model.uses().count(), model, columns, places, numbers: labels.keys, text })
    }

    fn fit_array<D: Storage<Elem = f64>>(&self, records: &ArrayBase<D, Ix2>, targets: Vec<i64>) -> Result<Fitted> {
        let names: Vec<String> = (0..records.ncols()).map(|column| format!("x{column}")).collect();
        self.fit_columns(&names, &Vec::from_iter(records.columns()), &targets, None, &|_| {})
    }
}

impl Fitted {
    /// The number of features that it was fitted on.
    pub fn features(&self) -> usize {
        self.columns.len()
    }

    /// The prediction for a row, given each feature's value.
    pub fn predict_row(&self, value: impl Fn(usize) -> f64) -> i64 {
        let bin = |column: usize| {
            let (ranges, value) =
                (&self.columns[column].ranges, (value(column) * 10f64.powi(self.places[column] as i32)).round() as i64);
            ranges.partition_point(|range| range.1 < value).min(ranges.len() - 1) as u8
        };
        self.numbers[self.model.class(&self.columns, bin)]
    }
}

impl<D: Storage<Elem = f64>, S: Storage<Elem = usize>> Fit<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>, Error> for Learner {
    type Object = Fitted;
    fn fit(&self, data: &DatasetBase<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>>) -> Result<Fitted> {
        self.fit_array(data.records(), data.targets().iter().map(|&class| class as i64).collect())
    }
}

impl<D: Storage<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<usize>> for Fitted {
    fn predict_inplace(&self, records: &ArrayBase<D, Ix2>, targets: &mut Array1<usize>) {
        targets
            .iter_mut()
            .zip(records.rows())
            .for_each(|(target, row)| *target = self.predict_row(|column| row[column]) as usize);
    }

    fn default_target(&self, records: &ArrayBase<D, Ix2>) -> Array1<usize> {
        Array1::zeros(records.nrows())
    }
}

/// A learner as one of linfa's regressions, whose targets are floating-point. They are rounded to whole numbers.
#[derive(Clone, Debug)]
pub struct Regression<T>(pub T);

impl<D: Storage<Elem = f64>, S: Storage<Elem = f64>> Fit<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>, Error>
    for Regression<Learner>
{
    type Object = Regression<Fitted>;
    fn fit(&self, data: &DatasetBase<ArrayBase<D, Ix2>, ArrayBase<S, Ix1>>) -> Result<Regression<Fitted>> {
        self.0
            .fit_array(data.records(), data.targets().iter().map(|number| number.round() as i64).collect())
            .map(Regression)
    }
}

impl<D: Storage<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<f64>> for Regression<Fitted> {
    fn predict_inplace(&self, records: &ArrayBase<D, Ix2>, targets: &mut Array1<f64>) {
        targets
            .iter_mut()
            .zip(records.rows())
            .for_each(|(target, row)| *target = self.0.predict_row(|column| row[column]) as f64);
    }

    fn default_target(&self, records: &ArrayBase<D, Ix2>) -> Array1<f64> {
        Array1::zeros(records.nrows())
    }
}
