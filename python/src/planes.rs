//! A dataset's rows as arrays, in any order.
//!
//! Once they are open, the tables are in memory and no thread is used. So a forked process, such as a worker of
//! PyTorch's, shares them as they are.

use endlore::{
    Error, Result,
    commands::options::{Opened, Rows},
    mining::dataset::{
        Shuffle,
        planes::{self, Output, View},
    },
};
use pyo3::{buffer::PyBuffer, prelude::*};
use self_cell::self_cell;
use serde::Deserialize;

use crate::{
    arrays::{Buffer, Legend, Like, buffers},
    exception,
    request::{Request, typed},
    work::Work,
};

/// What `export` takes, less the file.
#[derive(Deserialize)]
struct Recipe {
    ending: String,
    like: Option<Like>,
    #[serde(flatten)]
    rows: Rows,
}

type Borrowing<'a> = planes::Planes<'a>;

self_cell! {
    /// Planes, with the endings that they borrow.
    struct Owned {
        owner: Opened,
        #[covariant]
        dependent: Borrowing,
    }
}

#[pyclass(frozen)]
pub struct Planes {
    owned: Owned,
    /// Dropping this would cancel the job whose tables are in use.
    work: Work<Owned>,
}

impl Planes {
    fn planes(&self) -> &Borrowing<'_> {
        self.owned.borrow_dependent()
    }

    /// The outputs with some names, or all.
    fn outputs(&self, names: Option<Vec<String>>) -> Result<Vec<Output>> {
        let Some(names) = names else { return Ok(self.planes().outputs()) };
        serde_json::from_value(names.into()).map_err(|cause| Error::Input(format!("there is no such array: {cause}")))
    }

    fn make<'py>(
        &self,
        py: Python<'py>,
        names: Option<Vec<String>>,
        views: impl FnOnce() -> endlore::mining::Result<Vec<View>> + Send,
    ) -> PyResult<Vec<Buffer<'py>>> {
        let arrays = py.detach(|| Ok(self.planes().arrays(&views()?, &self.outputs(names)?)?));
        Ok(buffers(py, arrays.map_err(exception)?))
    }
}

#[pymethods]
impl Planes {
    #[new]
    fn new(py: Python<'_>, request: &str, progress: &Bound<'_, PyAny>) -> PyResult<Self> {
        let Request { job, options } = Request::parse(request).map_err(exception)?;
        let Recipe { ending, like, rows } = typed(&options).map_err(exception)?;
        let work = Work::single(job, move |job| {
            let encoding = like.map(|like| like.encoding(job)).transpose()?;
            Owned::try_new(rows.open(job, &ending)?, |opened| {
                let chosen = rows.choose(opened, rows.columns(opened)?)?;
                Ok(planes::Planes::new(chosen.collection, encoding)?)
            })
        });
        Ok(Planes { owned: work.first(py, progress)?, work })
    }

    fn __len__(&self) -> usize {
        self.planes().rows()
    }

    fn notices(&self) -> Vec<String> {
        self.work.notices()
    }

    fn legend(&self) -> Legend {
        Legend::of(self.planes().encoding())
    }

    fn endings(&self) -> Vec<String> {
        self.planes().ending_names()
    }

    /// Fails unless so many rows fit in memory, with so many bytes for each item of a plane.
    fn require_room(&self, rows: usize, item_bytes: usize) -> PyResult<()> {
        self.planes().encoding().require_room(rows, item_bytes).map_err(|error| exception(error.into()))
    }

    /// The rows that there are with all their images, or at most that if it is not to be `exact`.
    fn images(&self, py: Python<'_>, exact: bool) -> PyResult<usize> {
        let planes = self.planes();
        if !exact {
            return Ok(planes.most_images());
        }
        let count = || (0..planes.rows()).map(|row| Ok(planes.views(row..row + 1, true)?.len())).sum::<Result<usize>>();
        py.detach(count).map_err(exception)
    }

    /// Some consecutive rows, with or without their other images.
    fn run<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        end: usize,
        all_images: bool,
        names: Option<Vec<String>>,
    ) -> PyResult<Vec<Buffer<'py>>> {
        self.make(py, names, || self.planes().views(start..end, all_images))
    }

    /// The rows at some places of the order that one seed gives, each turned as another says.
    fn take<'py>(
        &self,
        py: Python<'py>,
        places: Vec<usize>,
        order: Option<u64>,
        turning: Option<u64>,
    ) -> PyResult<Vec<Buffer<'py>>> {
        let planes = self.planes();
        let shuffle = order.map(|seed| Shuffle::new(planes.rows(), seed));
        let row_at =
            |place: usize| shuffle.filter(|_| place < planes.rows()).map_or(place, |shuffle| shuffle.at(place));
        self.make(py, None, || places.iter().map(|&place| planes.view(row_at(place), turning)).collect())
    }

    /// The move that a policy makes in each of some consecutive rows, given its score for each action there.
    fn choose(&self, py: Python<'_>, start: usize, end: usize, scores: PyBuffer<f64>) -> PyResult<Vec<u32>> {
        let planes = self.planes();
        let scores = scores.to_vec(py)?;
        py.detach(|| Ok(planes.choose(&planes.views(start..end, false)?, &scores)?)).map_err(exception)
    }
}
