//! The user's own Syzygy files.

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, commands::Job, games::syzygy::Syzygy, render::annotation::first_few, solver::Metric};

/// Where to find Syzygy files, if they are to be asked before our own tables.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct SyzygyFolder {
    /// Take values from the Syzygy files in this folder, where they have them. Depths are then dtz
    #[arg(long = "syzygy", value_name = "DIR", id = "syzygy")]
    #[serde(rename = "syzygy")]
    pub folder: Option<PathBuf>,
}

impl SyzygyFolder {
    /// The files, if a folder was given.
    pub fn open(&self, job: &Job) -> Result<Option<Syzygy>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        if job.scoring().metric == Metric::Dtm {
            return Err(Error::Input("Syzygy files hold dtz, not dtm".into()));
        }
        if job.settings().metric.is_some() && job.scoring().metric == Metric::Dtc {
            job.notice("note: Syzygy files hold dtz, so depths are that and not --metric dtc");
        }
        Syzygy::open(folder, job.scoring().rule50).map(Some)
    }
}

/// The most missing files that are named one by one.
const NAMED_FILES: usize = 8;

/// Tells the user which Syzygy files were wanted and not found.
pub(crate) fn note_missing(job: &Job, syzygy: Option<&Syzygy>) {
    let missing = syzygy.map(Syzygy::missing).unwrap_or_default();
    if !missing.is_empty() {
        let names = first_few(&missing, NAMED_FILES, ", ");
        job.notice(&format!("note: the Syzygy folder lacks {names}, so our own tables are asked there"));
    }
}
