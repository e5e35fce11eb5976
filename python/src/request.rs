//! Reads a request's JSON, and finds the workbench that is to answer it.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use endlore::{
    Error, Result,
    commands::{Job, Settings, Workbench},
};
use pyo3::prelude::*;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

/// A folder of tables. A relative path is another folder once the process has changed its own.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
struct Folder {
    given: PathBuf,
    absolute: Option<PathBuf>,
}

/// One workbench for each folder, so that a later call finds its tables open and its players ready.
fn workbenches() -> MutexGuard<'static, BTreeMap<Folder, Workbench>> {
    static WORKBENCHES: Mutex<BTreeMap<Folder, Workbench>> = Mutex::new(BTreeMap::new());
    WORKBENCHES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets go of the tables and players that are kept between calls.
#[pyfunction]
pub fn release_memory() {
    workbenches().clear();
}

/// A job, and the options of the command that it is to run.
pub struct Request {
    pub job: Job,
    pub options: Map<String, Value>,
}

impl Request {
    /// Takes `tables` and the shared settings out of a JSON object.
    pub fn parse(json: &str) -> Result<Request> {
        #[derive(Deserialize)]
        struct Parts {
            tables: Option<PathBuf>,
            #[serde(flatten)]
            options: Map<String, Value>,
        }
        let Parts { tables, mut options } = serde_json::from_str(json).map_err(wrong_argument)?;
        let settings = Settings::take_from(&mut options)?;
        let given = Workbench::folder(tables)?;
        let folder = Folder { absolute: std::path::absolute(&given).ok(), given: given.clone() };
        let workbench = workbenches().entry(folder).or_insert_with(|| Workbench::new(given)).clone();
        Ok(Request { job: workbench.job(settings)?, options })
    }
}

/// Reads options as their type.
pub fn typed<T: DeserializeOwned>(options: &Map<String, Value>) -> Result<T> {
    T::deserialize(options).map_err(wrong_argument)
}

fn wrong_argument(cause: serde_json::Error) -> Error {
    Error::Input(format!("an argument has a wrong type or is out of range: {cause}"))
}
