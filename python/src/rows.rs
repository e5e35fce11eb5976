//! A dataset's rows as Arrow batches, which Python takes over without a copy.

use std::{sync::Arc, time::Duration};

use arrow_array::{RecordBatch, RecordBatchIterator, ffi_stream::FFI_ArrowArrayStream};
use arrow_schema::{ArrowError, SchemaRef};
use endlore::{commands::options::Rows, mining::dataset::Collection};
use pyo3::{prelude::*, types::PyCapsule};
use serde::Deserialize;

use crate::{
    exception,
    request::{Request, typed},
    work::Work,
};

/// What `export` takes, less the file.
#[derive(Deserialize)]
struct Recipe {
    ending: String,
    #[serde(flatten)]
    rows: Rows,
    #[serde(default)]
    purpose: Purpose,
}

/// How much of a dataset its reader will hold.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Purpose {
    /// No rows.
    Columns,
    /// A batch at a time.
    #[default]
    Stream,
    /// All the rows at once.
    Whole,
}

fn capsule<'py>(
    py: Python<'py>,
    schema: SchemaRef,
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
) -> PyResult<Bound<'py, PyCapsule>> {
    let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(batches, schema)));
    PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
}

/// Some consecutive rows.
#[pyclass(frozen)]
pub struct Batch(RecordBatch);

#[pymethods]
impl Batch {
    fn __len__(&self) -> usize {
        self.0.num_rows()
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        capsule(py, self.0.schema(), [Ok(self.0.clone())].into_iter())
    }
}

/// Rows that are made as they are read.
#[pyclass(frozen)]
pub struct Batches {
    work: Arc<Work<RecordBatch>>,
    /// No rows, with the columns.
    empty: RecordBatch,
}

#[pymethods]
impl Batches {
    #[new]
    fn new(py: Python<'_>, request: &str, progress: &Bound<'_, PyAny>) -> PyResult<Self> {
        let Request { job, options } = Request::parse(request).map_err(exception)?;
        let Recipe { ending, rows, purpose } = typed(&options).map_err(exception)?;
        let work = Work::start(job, move |job, outlet| {
            let opened = rows.open(job, &ending)?;
            let exports = rows.columns(&opened)?;
            if purpose == Purpose::Columns {
                return Ok(outlet.send(RecordBatch::new_empty(Collection::schema_for(&exports)?))?);
            }
            let collection = rows.choose(&opened, exports)?.collection;
            if purpose == Purpose::Whole {
                collection.require_room()?;
            }
            outlet.send(RecordBatch::new_empty(collection.schema().clone()))?;
            collection.batches(|batch| outlet.send(batch))?;
            Ok(())
        });
        Ok(Batches { empty: work.first(py, progress)?, work: work.into() })
    }

    fn empty(&self) -> Batch {
        Batch(self.empty.clone())
    }

    /// What the user should know before the first row, such as the games that cannot be read.
    fn notices(&self) -> Vec<String> {
        self.work.notices()
    }

    fn next(&self, py: Python<'_>, progress: &Bound<'_, PyAny>) -> PyResult<Option<Batch>> {
        Ok(self.work.next(py, progress)?.map(Batch))
    }

    /// The rest, for a reader that drives the stream itself.
    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let work = self.work.clone();
        let next =
            move || work.wait(Duration::MAX)?.map_err(|error| ArrowError::ExternalError(error.into())).transpose();
        capsule(py, self.empty.schema(), std::iter::from_fn(next).fuse())
    }
}
