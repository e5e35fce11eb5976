//! A folder of tables, which builds those that it lacks.

use std::{
    collections::HashMap,
    io::ErrorKind,
    num::NonZero,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicBool},
    time::Duration,
};

use lru::LruCache;

use super::{
    Detail, Plan, Table, TableId,
    build::{Builder, entered},
    part::{Part, Slicing},
    plan::{Foundations, Planner, converted_tables},
};
use crate::{
    Colour, Ending, Error, Metric, Piece, Position, Result, Scoring, Seeds, Space,
    error::{excerpt, refuse, size},
};

/// Four men on the orthodox board are solved in one piece, and five with a pawn by slices.
const SLICED_ABOVE: f64 = (4 << 20) as f64;
/// The most slices and files of results that stay open for probes.
const OPEN_PARTS: NonZero<usize> = NonZero::new(32).unwrap();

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
    foundations: Foundations,
    pub(super) slicing: Slicing,
    pub(super) checkpoint_interval: Duration,
    open: Arc<Mutex<HashMap<Key, Arc<Table>>>>,
    /// By the identity of the part that was asked for.
    open_parts: Arc<Mutex<LruCache<String, Arc<Table>>>>,
    pub(super) has_warned_of_locks: Arc<AtomicBool>,
}

impl Tablebase {
    /// A folder that is made when first needed, and builds any table, silently, with a checkpoint a minute.
    pub fn new(folder: impl Into<PathBuf>) -> Tablebase {
        Tablebase {
            folder: folder.into(),
            building: Building::Always,
            progress: Arc::new(|_| {}),
            checkpoint_interval: Duration::from_secs(60),
            foundations: Foundations::Whole,
            slicing: Slicing { above: SLICED_ABOVE },
            open: Arc::default(),
            open_parts: Arc::new(Mutex::new(LruCache::new(OPEN_PARTS))),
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

    /// Builds a table from the results alone of the endings that it converts to, as a probe does, and not from their
    /// whole tables. That is quicker and takes less disk. Under `dtm` their depths are needed all the same.
    pub fn lean(self) -> Tablebase {
        Tablebase { foundations: Foundations::Least, ..self }
    }

    /// Solves by slices every ending with pawns whose [sets](Space::set_bytes) take more than so many bytes, in place
    /// of 4 MiB. The values are the same either way.
    pub fn with_slices_above(self, bytes: f64) -> Tablebase {
        Tablebase { slicing: Slicing { above: bytes }, ..self }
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
        self.path_of(&Part::table(ending, scoring))
    }

    pub(super) fn path_of(&self, part: &Part) -> PathBuf {
        self.folder.join(part.file_name())
    }

    /// The files that are not there yet, of an ending's table and of all those that building it would need.
    pub fn missing(&self, ending: &Ending, scoring: Scoring) -> Vec<PathBuf> {
        let mut missing = Vec::new();
        let mut wanted = vec![Part::table(ending, scoring)];
        while let Some(table) = wanted.pop() {
            let path = self.path_of(&table);
            if !missing.contains(&path) && !path.exists() {
                missing.push(path);
                wanted.extend(converted_tables(table.ending(), table.id.scoring()));
            }
        }
        missing
    }

    /// What [`Tablebase::table`] would build. A job that cannot fit in memory is refused.
    pub fn plan(&self, ending: &Ending, scoring: Scoring) -> Result<Plan> {
        Planner::plan(self, &Part::table(ending, scoring), self.foundations)
    }

    /// What [`Tablebase::value`] would build for a position with its clock at zero.
    pub fn plan_for(&self, position: &Position, scoring: Scoring) -> Result<Plan> {
        let part = Part::around(position, &position.ending()?, scoring, Detail::Depths, self.slicing);
        Planner::plan(self, &part, self.foundations_of(&part))
    }

    /// Makes one file of a [`Plan`], given its task's ending and file, unless that has been done. Any number of
    /// processes may each take tasks whose needs are met. It gives the file that holds those values, which may be larger.
    pub fn make(&self, ending: &Ending, scoring: Scoring, file: &str) -> Result<PathBuf> {
        let table = Part::table(ending, scoring);
        let depths = table.slices(self.slicing).into_iter().flatten().chain([table.clone()]);
        let results = depths.clone().map(|part| Part { detail: Detail::Results, ..part });
        let is_made = |part: &Part| part.slice.is_some() || part.is_table() || !self.slicing.applies(ending);
        let Some(part) = depths.chain(results).filter(is_made).find(|part| part.file_name() == file) else {
            refuse!("`{}` is not a file of {}; a plan lists those that there are", excerpt(file), table.id)
        };
        if self.holder(&part).is_some() && self.building != Building::Never {
            // Its maker may have been killed before it had cleared up.
            Builder::new(self).make(&part, &|_, _| {})?;
        }
        self.provide(&part, Foundations::Least)?;
        Ok(self.path_of(&self.holder(&part).unwrap_or(part)))
    }

    /// An ending's table, built first if need be, after those that it converts to.
    pub fn table(&self, ending: &Ending, scoring: Scoring) -> Result<Arc<Table>> {
        let id = TableId::new(ending, scoring);
        if let Some(table) = self.already_open(&id) {
            return Ok(table);
        }
        let table = if ending.is_stored() {
            self.open_or_build(&Part::table(ending, scoring))?
        } else {
            Table::swapped(self.table(&ending.swapped(), scoring)?)
        };
        let table = Arc::new(table);
        self.opened().insert((ending.men().to_vec(), id.scoring()), table.clone());
        Ok(table)
    }

    fn opened(&self) -> MutexGuard<'_, HashMap<Key, Arc<Table>>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn already_open(&self, id: &TableId) -> Option<Arc<Table>> {
        let key = (id.ending().men().to_vec(), id.scoring());
        self.opened().get(&key).filter(|table| table.id() == id).cloned()
    }

    /// A table, or a part of one, that has a position and all that follow from it in its ending.
    pub(super) fn table_around(&self, position: &Position, scoring: Scoring, detail: Detail) -> Result<Arc<Table>> {
        let ending = position.ending()?;
        match self.already_open(&TableId::new(&ending, scoring)) {
            Some(table) => Ok(table),
            None => self.open_part(&Part::around(position, &ending, scoring, detail, self.slicing), &ending),
        }
    }

    /// A file that holds a part, built first if need be, in the colours of an ending.
    fn open_part(&self, part: &Part, ending: &Ending) -> Result<Arc<Table>> {
        let open_parts = || self.open_parts.lock().unwrap_or_else(PoisonError::into_inner);
        let identity = part.identity();
        let known = open_parts().get(&identity).cloned();
        let stored = match known {
            Some(table) => table,
            None if part.is_table() || self.path(ending, part.id.scoring()).exists() => {
                return self.table(ending, part.id.scoring());
            }
            None => {
                let table = Arc::new(self.open_or_build(part)?);
                open_parts().put(identity, table.clone());
                table
            }
        };
        Ok(if ending.is_stored() { stored } else { Arc::new(Table::swapped(stored)) })
    }

    /// The largest file in the folder that holds a part.
    pub(super) fn holder(&self, part: &Part) -> Option<Part> {
        // From the least up, since a file is removed only after a larger one has come.
        part.holders().into_iter().rev().filter(|holder| self.path_of(holder).exists()).last()
    }

    /// Opens the largest file that holds a part.
    pub(super) fn open_holder(&self, part: &Part, space: &Arc<Space>) -> Result<(Part, Table)> {
        loop {
            let found = self.holder(part);
            let holder = found.clone().unwrap_or_else(|| part.clone());
            match Table::open_as(&self.path_of(&holder), &holder.id, &holder.identity(), space.clone()) {
                Err(error) if found.is_some() && is_gone(&error) => {}
                opened => return Ok((holder, opened?)),
            }
        }
    }

    fn open_or_build(&self, part: &Part) -> Result<Table> {
        loop {
            self.provide(part, self.foundations_of(part))?;
            match self.open_holder(part, &Arc::new(Space::new(part.ending()))) {
                // Another process has removed it meanwhile.
                Err(error) if is_gone(&error) => {}
                opened => return opened.map(|(_, table)| table),
            }
        }
    }

    fn foundations_of(&self, part: &Part) -> Foundations {
        if part.is_table() { self.foundations } else { Foundations::Least }
    }

    /// Builds a part unless it is there. What may not be built, or cannot fit, is refused before any work.
    fn provide(&self, part: &Part, foundations: Foundations) -> Result<()> {
        while self.holder(part).is_none() {
            self.check_allowed(part)?;
            let plan = Planner::plan(self, part, foundations)?;
            match Builder::new(self).run(&plan) {
                // Another process has removed a file that the plan counted on, so there is more to do.
                Err(error) if is_gone(&error) && self.has_lost_ground(part, foundations, &plan) => {}
                built => built?,
            }
        }
        Ok(())
    }

    /// Whether a fresh plan would do anything other than try the failed task of an earlier one again.
    fn has_lost_ground(&self, part: &Part, foundations: Foundations, earlier: &Plan) -> bool {
        let stopped_at = earlier.tasks.iter().rev().take_while(|task| self.holder(&task.part).is_none()).last();
        let fresh = Planner::plan(self, part, foundations).unwrap_or_default();
        fresh.tasks.first().map(|task| &task.file) != stopped_at.map(|task| &task.file)
    }

    fn check_allowed(&self, part: &Part) -> Result<()> {
        let remedy = match self.building {
            Building::Never => "--no-solve forbids building it",
            Building::Small if part.ending().men().len() > 4 => "--solve-missing builds it",
            _ => return Ok(()),
        };
        let cost = format!("about {} of memory", size(super::cost::memory_for(part, self.slicing)));
        Err(Error::Missing { table: part.id.to_string(), cost, remedy })
    }

    /// One side's mates and winning conversions. This reads other endings' tables, never the space's own.
    pub fn seeds(&self, space: &Space, side: Colour) -> Result<Seeds> {
        Seeds::from_results(space, side, &mut |ending| {
            Ok(Some(Arc::new(entered(vec![self.stored_table(ending, Metric::Dtc.into())?], ending, side))))
        })
    }

    /// An ending's table in the colours that it is stored in.
    pub(crate) fn stored_table(&self, ending: &Ending, scoring: Scoring) -> Result<Arc<Table>> {
        self.table(Part::table(ending, scoring).ending(), scoring)
    }
}

fn is_gone(error: &Error) -> bool {
    matches!(error, Error::Io { source, .. } if source.kind() == ErrorKind::NotFound)
}
