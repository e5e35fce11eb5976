//! A dataset's rows as Arrow batches, which Python takes over without a copy.

use std::{sync::Arc, time::Duration};

use arrow_array::{RecordBatch, RecordBatchIterator, ffi_stream::FFI_ArrowArrayStream};
use arrow_schema::{ArrowError, SchemaRef};
use endlore::mining::dataset::Export;
use pyo3::{prelude::*, types::PyCapsule};

use crate::{job::Job, request::Request};

fn capsule<'py>(
    py: Python<'py>,
    schema: SchemaRef,
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
) -> PyResult<Bound<'py, PyCapsule>> {
    PyCapsule::new_with_value(
        py,
        FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(batches, schema))),
        c"arrow_array_stream",
    )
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
    job: Arc<Job<RecordBatch>>,
    /// No rows, with the columns.
    empty: RecordBatch,
}

#[pymethods]
impl Batches {
    #[new]
    fn new(py: Python<'_>, request: &str, progress: &Bound<'_, PyAny>) -> PyResult<Self> {
        let request = Request::parse(request)?;
        let job = Job::start(move |progress, outlet| {
            let tables = request.tables(progress)?;
            let context = request.context(&tables)?;
            let export = Export::with_layout(&context, &request.features(context.scope())?, request.layout())?;
            let population = request.population(&context)?;
            outlet.send(RecordBatch::new_empty(export.schema().clone()))?;
            Ok(export.batches(&population, Ok, |batch| outlet.send(batch)).map(drop)?)
        });
        Ok(Batches { empty: job.next(py, progress)?.expect("the columns come first"), job: job.into() })
    }

    fn empty(&self) -> Batch {
        Batch(self.empty.clone())
    }

    fn next(&self, py: Python<'_>, progress: &Bound<'_, PyAny>) -> PyResult<Option<Batch>> {
        Ok(self.job.next(py, progress)?.map(Batch))
    }

    /// The rest, for a reader that drives the stream itself.
    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let job = self.job.clone();
        let next =
            move || job.wait(Duration::MAX)?.map_err(|error| ArrowError::ExternalError(error.into())).transpose();
        capsule(py, self.empty.schema(), std::iter::from_fn(next).fuse())
    }
}
