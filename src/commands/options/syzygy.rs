//! The user's own Syzygy files.

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, commands::Job, games::syzygy::Syzygy, solver::Metric};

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
        Syzygy::open(folder, job.scoring().rule50).map(Some)
    }
}
