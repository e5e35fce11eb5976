//! Arrays and encodings, in the forms that Python takes them in.

use endlore::{
    Result,
    commands::{Job, options::Endings},
    mining::dataset::planes::{Array, Encoding},
};
use pyo3::{prelude::*, types::PyByteArray};
use serde::Deserialize;

/// What NumPy makes an array from. Python gets it as a dictionary.
#[derive(IntoPyObject)]
pub struct Buffer<'py> {
    name: &'static str,
    dtype: &'static str,
    shape: Vec<usize>,
    bytes: Bound<'py, PyByteArray>,
}

pub fn buffers(py: Python<'_>, arrays: Vec<Array>) -> Vec<Buffer<'_>> {
    let buffer =
        |Array { name, dtype, shape, bytes, .. }| Buffer { name, dtype, shape, bytes: PyByteArray::new(py, &bytes) };
    arrays.into_iter().map(buffer).collect()
}

/// What an encoding's planes and actions stand for. Python gets it as a dictionary.
#[derive(IntoPyObject)]
pub struct Legend {
    channels: Vec<String>,
    movers: Vec<String>,
    shape: [usize; 3],
    actions: usize,
}

impl Legend {
    pub fn of(encoding: &Encoding) -> Legend {
        Legend {
            channels: encoding.channels(),
            movers: encoding.movers(),
            shape: encoding.shape(),
            actions: encoding.actions(),
        }
    }
}

/// The endings and boards whose encoding is wanted.
#[derive(Deserialize)]
pub struct Like {
    ending: String,
    boards: String,
}

impl Like {
    pub fn encoding(&self, job: &Job) -> Result<Encoding> {
        let endings = Endings::parse(job, &self.ending, Some(&self.boards))?;
        Ok(Encoding::new(endings.iter())?)
    }
}
