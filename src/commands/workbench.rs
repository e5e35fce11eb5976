//! What outlives a request.

use std::{path::PathBuf, sync::Arc, time::Duration};

use super::{Job, Settings, players::Players};
use crate::{Error, Result, solver::Tablebase};

/// The tables and the players that are kept between requests. Clones share all of it, and may work at the same time.
#[derive(Clone)]
pub struct Workbench {
    pub(super) tables: Tablebase,
    checkpoint_interval: Option<Duration>,
    pub(super) players: Arc<Players>,
}

impl Workbench {
    /// A workbench whose tables are cached in a folder.
    pub fn new(folder: impl Into<PathBuf>) -> Workbench {
        Workbench { tables: Tablebase::new(folder), checkpoint_interval: None, players: Players::new() }
    }

    /// The folder given; or else `ENDLORE_TABLES`, or else `endlore` in the user's cache folder.
    pub fn folder(given: Option<PathBuf>) -> Result<PathBuf> {
        let named = given.or_else(|| std::env::var_os("ENDLORE_TABLES").map(PathBuf::from));
        named
            .filter(|folder| !folder.as_os_str().is_empty())
            .or_else(|| Some(dirs::cache_dir()?.join("endlore")))
            .ok_or_else(|| Error::Input("this user has no cache folder; give one with --tables".into()))
    }

    /// Sets the time between the checkpoints of a long solve.
    pub fn with_checkpoint_interval(mut self, interval: Duration) -> Workbench {
        self.tables = self.tables.with_checkpoint_interval(interval);
        self.checkpoint_interval = Some(interval);
        self
    }

    /// The same folder, with none of its tables in memory.
    pub(super) fn unopened_tables(&self) -> Tablebase {
        let tables = Tablebase::new(self.tables.folder());
        match self.checkpoint_interval {
            Some(interval) => tables.with_checkpoint_interval(interval),
            None => tables,
        }
    }

    /// Starts a silent job. [`Job::with_listener`] and [`Job::with_cancellation`] connect it to its caller.
    pub fn job(&self, settings: Settings) -> Result<Job> {
        Job::new(self.clone(), settings)
    }
}
