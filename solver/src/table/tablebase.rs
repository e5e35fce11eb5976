//! A folder of tables, which builds those that it lacks.

use std::{
    collections::{HashMap, HashSet},
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use super::{Table, TableId, file, memory};
use crate::{
    Colour, Ending, Error, FileLock, Metric, Piece, Result, Scoring, Seeds, Space,
    error::size,
    files::remove_abandoned,
    solve::{Checkpoints, Journal, Solver},
};

/// Takes a line that says what a long job is doing, as `job: step`. One that starts with `note: ` is a warning.
pub type Progress = Arc<dyn Fn(&str) + Send + Sync>;

/// Tells apart the tables of one variant.
type Key = (Vec<Piece>, Scoring);

/// Which missing tables may be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Building {
    /// Any.
    Always,
    /// Those of up to four men.
    Small,
    /// None.
    Never,
}

/// The tables cached in one folder. Any number of processes may share it, and clones share the open tables.
///
/// ```
/// use endlore_solver::{Colour, Ending, Metric, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let table = tables.table(&Ending::parse(&Default::default(), "KRvK")?, Metric::Dtc.into())?;
/// assert_eq!(table.stats()?.side(Colour::White).longest_win, Some(16));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Tablebase {
    folder: PathBuf,
    building: Building,
    progress: Progress,
    checkpoint_interval: Duration,
    open: Arc<Mutex<HashMap<Key, Arc<Table>>>>,
    has_warned_of_locks: Arc<AtomicBool>,
}

impl Tablebase {
    /// A folder that is made when first needed, and builds any table, silently, with a checkpoint a minute.
    pub fn new(folder: impl Into<PathBuf>) -> Tablebase {
        Tablebase {
            folder: folder.into(),
            building: Building::Always,
            progress: Arc::new(|_| {}),
            checkpoint_interval: Duration::from_secs(60),
            open: Arc::default(),
            has_warned_of_locks: Arc::default(),
        }
    }

    /// Limits what is built.
    pub fn with_building(self, building: Building) -> Tablebase {
        Tablebase { building, ..self }
    }

    /// Reports progress.
    pub fn with_progress(self, progress: Progress) -> Tablebase {
        Tablebase { progress, ..self }
    }

    /// Sets the time between checkpoints.
    pub fn with_checkpoint_interval(self, checkpoint_interval: Duration) -> Tablebase {
        Tablebase { checkpoint_interval, ..self }
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where progress goes.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Where an ending's table is, or would be. Both colourings of an ending share one file.
    pub fn path(&self, ending: &Ending, scoring: Scoring) -> PathBuf {
        self.folder.join(stored(ending, scoring).file_name())
    }

    /// The files that are not there yet, of an ending's table and of all those that building it would need.
    pub fn missing(&self, ending: &Ending, scoring: Scoring) -> Vec<PathBuf> {
        let mut missing = Vec::new();
        let mut wanted = vec![stored(ending, scoring)];
        while let Some(id) = wanted.pop() {
            let path = self.folder.join(id.file_name());
            if !missing.contains(&path) && !path.exists() {
                missing.push(path);
                wanted.extend(prerequisites(&id));
            }
        }
        missing
    }

    /// An ending's table, built first if need be, after those that it converts to.
    pub fn table(&self, ending: &Ending, scoring: Scoring) -> Result<Arc<Table>> {
        let id = TableId::new(ending, scoring);
        let key = (ending.men().to_vec(), id.scoring());
        if let Some(table) = self.opened().get(&key).filter(|table| *table.id() == id) {
            return Ok(table.clone());
        }
        let table = if ending.is_stored() {
            self.open_or_build(&id)?
        } else {
            Table::swapped(self.table(&ending.swapped(), scoring)?)
        };
        let table = Arc::new(table);
        self.opened().insert(key, table.clone());
        Ok(table)
    }

    fn opened(&self) -> MutexGuard<'_, HashMap<Key, Arc<Table>>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open_or_build(&self, id: &TableId) -> Result<Table> {
        let path = self.folder.join(id.file_name());
        loop {
            if !path.exists() {
                self.check_buildable(id, &mut HashSet::new())?;
                self.build(id, &path)?;
                // Solving reads whole tables through views with the colours exchanged, which then hold all their values.
                self.opened().retain(|_, table| table.ending().is_stored());
            }
            match Table::open(&path, id) {
                // Another process has removed it meanwhile.
                Err(Error::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {}
                opened => return opened,
            }
        }
    }

    /// One side's mates and winning conversions. This reads other endings' tables, never the space's own.
    pub fn seeds(&self, space: &Space, side: Colour) -> Result<Seeds> {
        Seeds::find(space, side, Metric::Dtc, &|ending| self.table(ending, Metric::Dtc.into()))
    }

    /// Refuses at once if a missing table, or one that it needs, may not be built or cannot fit.
    fn check_buildable(&self, id: &TableId, seen: &mut HashSet<String>) -> Result<()> {
        let (ending, memory) = (id.ending(), memory::to_solve(id));
        let remedy = match self.building {
            Building::Never => Some("--no-solve forbids building it"),
            Building::Small if ending.men().len() > 4 => Some("--solve-missing builds it"),
            _ => None,
        };
        if let Some(remedy) = remedy {
            return Err(Error::Missing {
                table: id.to_string(),
                cost: format!("about {} of memory", size(memory)),
                remedy,
            });
        }
        memory::require_memory(|| format!("solving {id}"), memory)?;
        for needed in prerequisites(id) {
            if seen.insert(needed.identity()) && !self.folder.join(needed.file_name()).exists() {
                self.check_buildable(&needed, seen)?;
            }
        }
        Ok(())
    }

    fn build(&self, id: &TableId, path: &Path) -> Result<()> {
        if self.folder.is_file() {
            return Err(Error::at(&self.folder)(std::io::Error::other("the table folder is a file")));
        }
        fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))?;
        for needed in prerequisites(id) {
            self.table(needed.ending(), id.scoring())?;
        }
        let name = id.to_string();
        let report = |job: &str, step: &str| (self.progress)(&format!("{job} {name}: {step}"));
        let waiting = || report("waiting for", "another process is solving it");
        let lock = FileLock::at(path.with_extension("lock"), &waiting)?;
        if let Some(cause) = lock.refusal()
            && !self.has_warned_of_locks.swap(true, Ordering::Relaxed)
        {
            let folder = self.folder.display();
            (self.progress)(&format!("note: {folder} has no locks ({cause}), so solve in one process at a time"));
        }
        if !path.exists() {
            self.solve(id, path, &report)?;
        }
        Ok(())
    }

    fn solve(&self, id: &TableId, path: &Path, report: &dyn Fn(&str, &str)) -> Result<()> {
        remove_abandoned(path);
        let (space, scoring) = (&Space::new(id.ending()), id.scoring());
        report("solving", "mates and conversions");
        let seeds = |side| Seeds::find(space, side, scoring.metric, &|ending| self.table(ending, scoring));
        let seeds = [seeds(Colour::White)?, seeds(Colour::Black)?];
        let mut journal = Journal::open(space, path.with_extension("journal"))?;
        let mut checkpoints =
            Checkpoints::new(path.with_extension("checkpoint"), &id.identity(), self.checkpoint_interval);
        let solved =
            Solver { space, scoring, seeds, journal: &mut journal, checkpoints: &mut checkpoints, report }.solve();
        let saved = solved.and_then(|()| {
            report("solving", "saving");
            file::write(path, id, space, journal.run_rows(), |turn, first, lanes| journal.values(turn, first, lanes))
        });
        // After a failure, such as a full disk, what can be resumed from stays.
        if saved.is_ok() || !checkpoints.exists() {
            checkpoints.remove();
            journal.remove();
        }
        saved
    }
}

fn stored(ending: &Ending, scoring: Scoring) -> TableId {
    if ending.is_stored() { TableId::new(ending, scoring) } else { TableId::new(&ending.swapped(), scoring) }
}

fn prerequisites(id: &TableId) -> Vec<TableId> {
    let endings = Colour::BOTH.into_iter().flat_map(|mover| id.ending().conversions(mover));
    endings.map(|ending| stored(&ending, id.scoring())).collect()
}
