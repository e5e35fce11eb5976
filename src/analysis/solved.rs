//! A table that is ready for use.

use std::{path::PathBuf, time::Instant};

use serde::Serialize;

use crate::{
    Result,
    solver::{Ending, Error, Metric, Scoring, Tablebase},
};

/// Where an ending's table is, and what it took to get it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solved {
    /// The ending, White's men first.
    pub ending: String,
    /// Its board, as in `8x8`.
    pub board: String,
    /// What its depths count to.
    pub metric: Metric,
    /// Whether it applies the 50-move rule.
    pub rule50: bool,
    /// Whether it was there already.
    pub cached: bool,
    /// The time taken, with that of the tables that it converts to.
    pub seconds: f64,
    /// Its file.
    #[serde(serialize_with = "super::lossy_path")]
    pub path: PathBuf,
    /// The file's size.
    pub bytes: u64,
    /// The table's full name, as in `KRvK (dtc)`.
    #[serde(skip)]
    pub table: String,
}

impl Solved {
    /// Builds the table, unless it is cached.
    pub fn new(tables: &Tablebase, ending: &Ending, scoring: Scoring) -> Result<Solved> {
        let start = Instant::now();
        let cached = tables.path(ending, scoring).exists();
        let table = tables.table(ending, scoring)?;
        let path = table.path();
        Ok(Solved {
            ending: ending.to_string(),
            board: ending.board().to_string(),
            metric: scoring.metric,
            rule50: scoring.rule50,
            cached,
            seconds: start.elapsed().as_secs_f64(),
            path: path.to_owned(),
            bytes: path.metadata().map_err(Error::at(path))?.len(),
            table: table.id().to_string(),
        })
    }
}

/// One file of a plan, made unless the folder had its values already.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolvedPart {
    /// The file that holds its values: the one asked for, or a larger one.
    #[serde(serialize_with = "super::lossy_path")]
    pub path: PathBuf,
    /// The time taken.
    pub seconds: f64,
}

impl SolvedPart {
    /// Builds a file of an ending, given its name.
    pub fn new(tables: &Tablebase, ending: &Ending, scoring: Scoring, file: &str) -> Result<SolvedPart> {
        let start = Instant::now();
        let path = tables.make(ending, scoring, file)?;
        Ok(SolvedPart { path, seconds: start.elapsed().as_secs_f64() })
    }
}
