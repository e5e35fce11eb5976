//! The learners on arrays.

use endlore::{
    Error,
    commands::options::LearnerChoice,
    mining::rules::{Arrays, Fitted, Targets, Values},
};
use pyo3::{
    buffer::{Element, PyBuffer},
    prelude::*,
    types::{PyBytes, PySlice},
};
use rayon::prelude::*;
use serde::Deserialize;

use crate::{
    EndloreError, exception,
    process::Busy,
    request::{Request, typed},
    work::Work,
};

/// The cells of an array by rows that are dealt out to their features at a time, so that they stay in the cache.
const CELLS_AT_ONCE: usize = 1 << 16;

/// The options of `learn`, with the names of an array's features and classes.
#[derive(Deserialize)]
struct Fitting {
    #[serde(flatten)]
    choice: LearnerChoice,
    #[serde(default)]
    min_weight_fraction_leaf: f64,
    names: Vec<String>,
    /// None for a number.
    classes: Option<Vec<String>>,
    /// Whether numbers are predicted as real ones even if they are all whole.
    #[serde(default)]
    real: bool,
}

/// A copy of an array with a row for each example, by feature.
struct Records {
    features: Vec<Values>,
    rows: usize,
}

impl Records {
    fn read(array: &Bound<'_, PyAny>) -> PyResult<Records> {
        if let Ok(buffer) = PyBuffer::get(array) {
            Records::of(array, &buffer, Values::Bytes)
        } else if let Ok(buffer) = PyBuffer::get(array) {
            Records::of(array, &buffer, Values::Shorts)
        } else if let Ok(buffer) = PyBuffer::get(array) {
            Records::of(array, &buffer, Values::Singles)
        } else {
            Records::of(array, &PyBuffer::get(array)?, Values::Doubles)
        }
    }

    /// It is copied a piece at a time, so that there is never a second copy of the whole.
    fn of<T: Element>(
        array: &Bound<'_, PyAny>,
        buffer: &PyBuffer<T>,
        values: fn(Vec<T>) -> Values,
    ) -> PyResult<Records> {
        let py = array.py();
        let &[rows, width] = buffer.shape() else { return Err(EndloreError::new_err("the records are not a matrix")) };
        let copy = |piece: PyResult<Bound<'_, PyAny>>| PyBuffer::<T>::get(&piece?)?.to_vec(py);
        if buffer.is_fortran_contiguous() {
            let features = array.getattr("T")?.try_iter()?.map(|column| copy(column).map(values));
            return Ok(Records { features: features.collect::<PyResult<_>>()?, rows });
        }
        let mut features: Vec<Vec<T>> = (0..width).map(|_| Vec::with_capacity(rows)).collect();
        let rows_at_once = CELLS_AT_ONCE.div_ceil(width.max(1));
        for start in (0..rows).step_by(rows_at_once) {
            let block = copy(array.get_item(PySlice::new(py, start as isize, (start + rows_at_once) as isize, 1)))?;
            for (place, feature) in features.iter_mut().enumerate() {
                feature.extend(block.chunks_exact(width).map(|row| row[place]));
            }
        }
        Ok(Records { features: features.into_iter().map(values).collect(), rows })
    }
}

/// A model, as JSON. The targets are 16-bit places among the classes, or else floating-point numbers.
#[pyfunction]
#[pyo3(signature = (request, progress, records, targets, weights = None))]
pub fn fit(
    py: Python<'_>,
    request: &str,
    progress: &Bound<'_, PyAny>,
    records: &Bound<'_, PyAny>,
    targets: &Bound<'_, PyAny>,
    weights: Option<PyBuffer<f64>>,
) -> PyResult<String> {
    let Request { job, options } = Request::parse(request).map_err(exception)?;
    let Fitting { choice, min_weight_fraction_leaf, names, classes, real } = typed(&options).map_err(exception)?;
    let mut learner = choice.learner(classes.as_deref().unwrap_or_default()).map_err(exception)?;
    learner.least_share = min_weight_fraction_leaf;
    let targets = match classes {
        Some(classes) => Targets::Classes(PyBuffer::get(targets)?.to_vec(py)?, classes),
        None if real => Targets::Real(PyBuffer::get(targets)?.to_vec(py)?),
        None => Targets::numbers(PyBuffer::get(targets)?.to_vec(py)?),
    };
    let mut arrays = Arrays::new(names, Records::read(records)?.features, targets);
    arrays.weights = weights.map(|weights| weights.to_vec(py)).transpose()?;
    let work = Work::single(job, move |job| {
        let fitted = learner.fit_arrays(arrays, &|line| job.report(line))?;
        serde_json::to_string(&fitted).map_err(|cause| Error::Input(cause.to_string()))
    });
    work.first(py, progress)
}

/// A model's predictions, as the bytes of floating-point numbers. Given a number of classes, there is instead each
/// one's probability, row by row.
#[pyfunction]
#[pyo3(signature = (model, records, classes = None))]
pub fn predict<'py>(
    py: Python<'py>,
    model: &str,
    records: &Bound<'py, PyAny>,
    classes: Option<usize>,
) -> PyResult<Bound<'py, PyBytes>> {
    let fitted: Fitted = serde_json::from_str(model).map_err(|cause| EndloreError::new_err(cause.to_string()))?;
    let Records { features, rows } = Records::read(records)?;
    let has_unknown_class = |classes| fitted.classes().iter().any(|&class| class as usize >= classes);
    if features.len() != fitted.features() || classes.is_some_and(has_unknown_class) {
        return Err(EndloreError::new_err("the model was fitted on other features or other classes"));
    }
    let fill = |(row, numbers): (usize, &mut [[u8; 8]])| {
        let value = |feature: usize| features[feature].at(row);
        if classes.is_none() {
            numbers[0] = fitted.estimate_row(value).to_ne_bytes();
            return;
        }
        for (&class, probability) in fitted.classes().iter().zip(fitted.probabilities_of_row(value)) {
            numbers[class as usize] = probability.to_ne_bytes();
        }
    };
    let width = classes.unwrap_or(1);
    let mut numbers = vec![0f64.to_ne_bytes(); rows * width];
    let fill_all = || {
        numbers.par_chunks_mut(width).enumerate().for_each(fill);
        Ok(())
    };
    py.detach(|| Busy::new().run(fill_all)).map_err(exception)?;
    Ok(PyBytes::new(py, numbers.as_flattened()))
}
