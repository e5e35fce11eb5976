//! `endlore solve`

use std::time::Instant;

use crate::{
    Result,
    solver::{Error, size},
};
use clap::Args;
use serde_json::json;

use super::Setup;

/// Build an ending's table, and those that it converts to
#[derive(Args)]
#[command(after_help = "Example:\n  endlore solve KBBvKN")]
pub struct Solve {
    /// The ending, White's men first
    ending: String,
}

impl Solve {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables, start) = (setup.ending(&self.ending)?, setup.tables(), Instant::now());
        let cached = tables.path(&ending, setup.scoring).exists();
        let table = tables.table(&ending, setup.scoring)?;
        let (path, seconds) = (table.path(), start.elapsed().as_secs_f64());
        let bytes = path.metadata().map_err(Error::at(path))?.len();
        let json = json!({
            "ending": ending.to_string(), "board": ending.board().to_string(), "metric": setup.scoring.metric,
            "rule50": setup.scoring.rule50, "cached": cached, "seconds": seconds, "path": path.to_string_lossy(), "bytes": bytes,
        });
        let what = if cached { "was solved already".into() } else { format!("solved in {seconds:.2} s") };
        setup.out.result(&json, || format!("{} {what}: {} ({})", table.id(), path.display(), size(bytes as f64)))?;
        Ok(0)
    }
}
