//! The learners on arrays. An array comes with a row for each feature.

use endlore::{
    Error,
    commands::{Job, options::LearnerChoice},
    mining::rules::Fitted,
};
use ndarray::ArrayView1;
use pyo3::{buffer::PyBuffer, prelude::*, types::PyBytes};
use rayon::prelude::*;
use serde::Deserialize;

use crate::{
    EndloreError, exception,
    process::Busy,
    request::{Request, typed},
    work::Work,
};

/// The options of `learn`, with the names of an array's features and classes.
#[derive(Deserialize)]
struct Fitting {
    #[serde(flatten)]
    choice: LearnerChoice,
    names: Vec<String>,
    /// None for a number.
    classes: Option<Vec<String>>,
}

/// An array's cells, in the narrowest type that holds them.
enum Values {
    Bytes(Vec<i8>),
    Small(Vec<i16>),
    Any(Vec<f64>),
}

fn values(array: &Bound<'_, PyAny>) -> PyResult<Values> {
    if let Ok(buffer) = PyBuffer::<i8>::get(array) {
        return buffer.to_vec(array.py()).map(Values::Bytes);
    }
    match PyBuffer::<i16>::get(array) {
        Ok(buffer) => buffer.to_vec(array.py()).map(Values::Small),
        Err(_) => PyBuffer::<f64>::get(array)?.to_vec(array.py()).map(Values::Any),
    }
}

impl Fitting {
    fn learn<T: Copy + Into<f64> + Sync>(&self, job: &Job, values: &[T], targets: &[i64]) -> endlore::Result<Fitted> {
        let columns = Vec::from_iter(values.chunks(targets.len().max(1)).map(ArrayView1::from));
        let classes = self.classes.as_deref();
        let learner = self.choice.learner(classes.unwrap_or_default())?;
        Ok(learner.fit_columns(&self.names, &columns, targets, classes, &|line| job.report(line))?)
    }
}

/// A model, as JSON.
#[pyfunction]
pub fn fit(
    py: Python<'_>,
    request: &str,
    progress: &Bound<'_, PyAny>,
    records: &Bound<'_, PyAny>,
    targets: PyBuffer<i64>,
) -> PyResult<String> {
    let Request { job, options } = Request::parse(request).map_err(exception)?;
    let fitting: Fitting = typed(&options).map_err(exception)?;
    let records = values(records)?;
    let targets = targets.to_vec(py)?;
    let work = Work::single(job, move |job| {
        let fitted = match &records {
            Values::Bytes(values) => fitting.learn(job, values, &targets)?,
            Values::Small(values) => fitting.learn(job, values, &targets)?,
            Values::Any(values) => fitting.learn(job, values, &targets)?,
        };
        serde_json::to_string(&fitted).map_err(|cause| Error::Input(cause.to_string()))
    });
    work.first(py, progress)
}

/// A model's predictions, as the bytes of 64-bit integers.
#[pyfunction]
pub fn predict<'py>(py: Python<'py>, model: &str, records: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
    let fitted: Fitted = serde_json::from_str(model).map_err(|cause| EndloreError::new_err(cause.to_string()))?;
    let records = values(records)?;
    let predictions = py
        .detach(|| {
            Busy::new().run(|| {
                Ok(match &records {
                    Values::Bytes(values) => predictions(&fitted, values),
                    Values::Small(values) => predictions(&fitted, values),
                    Values::Any(values) => predictions(&fitted, values),
                })
            })
        })
        .map_err(exception)?;
    Ok(PyBytes::new(py, predictions.as_flattened()))
}

fn predictions<T: Copy + Into<f64> + Sync>(fitted: &Fitted, values: &[T]) -> Vec<[u8; 8]> {
    let rows = values.len() / fitted.features().max(1);
    let predict = |row: usize| fitted.predict_row(|column| values[column * rows + row].into()).to_ne_bytes();
    (0..rows).into_par_iter().map(predict).collect()
}
