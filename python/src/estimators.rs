//! The learners on arrays. An array comes with a row for each feature.

use endlore::{Error, mining::rules::Fitted};
use ndarray::ArrayView1;
use pyo3::{buffer::PyBuffer, prelude::*, types::PyBytes};
use rayon::prelude::*;

use crate::{EndloreError, job::Job, request::Request};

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

fn learn<T: Copy + Into<f64> + Sync>(
    request: &Request,
    values: &[T],
    targets: &[i64],
    report: &dyn Fn(&str),
) -> endlore::Result<Fitted> {
    let columns = Vec::from_iter(values.chunks(targets.len().max(1)).map(ArrayView1::from));
    Ok(request.learner()?.fit_columns(&request.names, &columns, targets, request.classes.as_deref(), report)?)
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
    let (request, records, targets) = (Request::parse(request)?, values(records)?, targets.to_vec(py)?);
    Job::run(py, progress, move |progress| {
        let fitted = match &records {
            Values::Bytes(values) => learn(&request, values, &targets, &*progress),
            Values::Small(values) => learn(&request, values, &targets, &*progress),
            Values::Any(values) => learn(&request, values, &targets, &*progress),
        };
        serde_json::to_string(&fitted?).map_err(|cause| Error::Input(cause.to_string()))
    })
}

/// A model's predictions, as the bytes of 64-bit integers.
#[pyfunction]
pub fn predict<'py>(py: Python<'py>, model: &str, records: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
    let (fitted, records): (Fitted, _) =
        (serde_json::from_str(model).map_err(|cause| EndloreError::new_err(cause.to_string()))?, values(records)?);
    let (cells, value): (usize, &(dyn Fn(usize) -> f64 + Sync)) = match &records {
        Values::Bytes(values) => (values.len(), &|cell| values[cell].into()),
        Values::Small(values) => (values.len(), &|cell| values[cell].into()),
        Values::Any(values) => (values.len(), &|cell| values[cell]),
    };
    let rows = cells / fitted.features().max(1);
    let predict = |row: usize| fitted.predict_row(|column| value(column * rows + row)).to_ne_bytes();
    Ok(PyBytes::new(py, py.detach(|| (0..rows).into_par_iter().map(predict).collect::<Vec<_>>()).as_flattened()))
}
