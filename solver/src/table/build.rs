//! Carries a plan out. Each file appears whole or not at all, so a kill loses only the one in hand.

use std::{
    collections::HashMap,
    fs, io,
    num::NonZero,
    path::Path,
    sync::{Arc, atomic::Ordering},
    time::Instant,
};

use lru::LruCache;
use rayon::prelude::*;

use super::{
    Detail, Pages, Runs, Table, Tablebase, Worth,
    file::{self, Format},
    joint::Joint,
    memory,
    part::Part,
    plan::{Plan, duration},
};
use crate::{
    Colour, Ending, Error, FileLock, Result, Seeds, Space,
    files::remove_abandoned,
    sets::Recycling,
    solve::{Checkpoints, Journal, Promotions, Solver},
};

/// How the line of progress begins that says, before long work, what will be built. It is worth leaving in view.
pub const ANNOUNCEMENT: &str = "to build: ";

/// A plan that takes so many seconds of one core is announced, and its progress is shown as a whole.
const LONG: f64 = 5.0;
/// Layouts are kept for the tasks that follow, unless their sets take more than so many bytes.
const KEPT_SPACES: NonZero<usize> = NonZero::new(24).unwrap();
const LARGEST_KEPT_SPACE: f64 = (128 << 20) as f64;
/// So are the rows of endings whose sets take no more than so many, up to so many bytes in all.
const LARGEST_KEPT_PAGES: f64 = (1 << 20) as f64;
const KEPT_PAGES: usize = 48 << 20;

/// What the tasks of one plan share.
pub(super) struct Builder<'a> {
    files: Opener<'a>,
    results: Shelved<u64>,
    depths: Shelved<u16>,
    /// Those of the ending whose slices are being solved.
    promotions: Option<Promotions>,
}

/// Small endings' rows, by the ending and the side that enters it.
type Shelved<T> = HashMap<(String, Colour), Arc<Pages<T>>>;

/// Says what is being done, and its step.
type Report<'a> = &'a dyn Fn(&str, &str);

impl<'a> Builder<'a> {
    pub fn new(tables: &'a Tablebase) -> Builder<'a> {
        let files = Opener { tables, spaces: LruCache::new(KEPT_SPACES) };
        Builder { files, results: HashMap::new(), depths: HashMap::new(), promotions: None }
    }

    pub fn run(&mut self, plan: &Plan) -> Result<()> {
        let tables = self.files.tables;
        let folder = tables.folder();
        if folder.is_file() {
            return Err(Error::at(folder)(io::Error::other("the table folder is a file")));
        }
        plan.require_disk(folder)?;
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let is_long = plan.seconds() >= LONG;
        if is_long {
            tables.progress()(&format!("{ANNOUNCEMENT}{plan}"));
        }
        let _recycling = Recycling::start();
        let start = Instant::now();
        let mut done = 0.0;
        for (place, task) in plan.tasks.iter().enumerate() {
            let share = done / plan.seconds();
            let mut overall = format!(" (file {} of {}, {:.0}% done", place + 1, plan.tasks.len(), 100.0 * share);
            if share >= 0.05 {
                overall += &format!(", about {} left", duration(start.elapsed().as_secs_f64() * (1.0 - share) / share));
            }
            let overall = if is_long && plan.tasks.len() > 1 { overall + ")" } else { String::new() };
            let name = task.part.to_string();
            memory::require_memory(|| format!("solving {name}"), task.memory)?;
            let next = plan.tasks.get(place + 1).map(|next| &next.part);
            self.make_before(&task.part, next, &|job, step| {
                tables.progress()(&format!("{job} {name}: {step}{overall}"))
            })?;
            done += task.seconds;
        }
        Ok(())
    }

    /// Makes a part unless a file holds it, and clears away what an earlier maker may have left.
    pub fn make(&mut self, part: &Part, report: Report) -> Result<()> {
        self.make_before(part, None, report)
    }

    /// The same, given the part that will be made next.
    fn make_before(&mut self, part: &Part, next: Option<&Part>, report: Report) -> Result<()> {
        let tables = self.files.tables;
        let path = tables.path_of(part);
        let waiting = || report("waiting for", "another process is solving it");
        let lock = FileLock::at(path.with_extension("lock"), &waiting)?;
        if let Some(cause) = lock.refusal()
            && !tables.has_warned_of_locks.swap(true, Ordering::Relaxed)
        {
            let folder = tables.folder().display();
            tables.progress()(&format!("note: {folder} has no locks ({cause}), so solve in one process at a time"));
        }
        remove_abandoned(&path);
        match part.slices(tables.slicing) {
            _ if tables.holder(part).is_some() => {}
            Some(_) => {
                report("solving", "joining its slices");
                self.join(part)?;
            }
            None => self.solve(part, next, &path, report)?,
        }
        remove_superseded(tables, part);
        Ok(())
    }

    /// The last slice of a table is saved straight into it, so that the disk copies the others while it is compressed.
    fn solve(&mut self, part: &Part, next: Option<&Part>, path: &Path, report: Report) -> Result<()> {
        report("solving", "mates and conversions");
        let table = next.filter(|table| lacks_only(self.files.tables, table, part));
        let whole = self.files.space(part.ending());
        self.prepare_promotions(part, next, &whole)?;
        // A space keeps its legal positions, so the one that is solved in is never one that is kept.
        let space = &part.slice.map_or_else(|| Space::new(part.ending()), |slice| whole.confined(slice));
        let seeds = [self.seeds(part, space, Colour::White)?, self.seeds(part, space, Colour::Black)?];
        let runs = Runs::new(&whole, space);
        let header = file::header(Format::Fragments, &part.identity(), &whole);
        let joint = table.map(|table| Joint::open(self.files.tables, table, Some(part), &whole)).transpose()?;
        drop(whole);

        let mut journal = Journal::new(space, &runs, path.with_extension("journal"));
        let interval = self.files.tables.checkpoint_interval;
        let mut checkpoints = Checkpoints::new(path.with_extension("checkpoint"), &part.identity(), interval);
        let scoring = part.id.scoring();
        let detail = part.detail;
        let solver =
            Solver { space, scoring, detail, seeds, journal: &mut journal, checkpoints: &mut checkpoints, report };
        let saved = solver.solve().and_then(|()| {
            report("solving", "saving");
            let own = |turn, run| runs.encode(space, turn, run, &journal.entries(turn, run)?).map_err(Error::at(path));
            let Some(joint) = &joint else { return file::write(path, &header, runs.count(), own) };
            file::write(&joint.path, &joint.header, runs.count(), |turn, run| {
                let blocks = (runs.first_block(run)..).zip(own(turn, run)?);
                blocks.map(|(block, own)| joint.block(turn, block, &own)).collect()
            })
        });
        // After a failure, such as a full disk, what can be resumed from stays.
        if saved.is_ok() || !checkpoints.exists() {
            checkpoints.remove();
            journal.remove();
        }
        saved
    }

    /// Keeps the promotions of a part's ending, and no other's. They are worked out if another slice of it follows.
    fn prepare_promotions(&mut self, part: &Part, next: Option<&Part>, whole: &Space) -> Result<()> {
        self.promotions.take_if(|kept| kept.ending() != part.ending());
        let has_use = |other: &Part| {
            other.slice.is_some() && other.ending() == part.ending() && other.needed_detail() == Detail::Results
        };
        if self.promotions.is_none() && has_use(part) && next.is_some_and(has_use) {
            let files = &mut self.files;
            self.promotions = Promotions::find(whole, |ending, mover| {
                files.pages(&mut self.results, &part.exits(mover, files.tables.slicing), ending, mover)
            })?;
        }
        Ok(())
    }

    fn seeds(&mut self, part: &Part, space: &Space, mover: Colour) -> Result<Seeds> {
        let exits = part.exits(mover, self.files.tables.slicing);
        let files = &mut self.files;
        match part.needed_detail() {
            Detail::Results => {
                let target = &mut |ending: &Ending| files.pages(&mut self.results, &exits, ending, mover);
                match self.promotions.as_ref().filter(|kept| kept.mover() == mover) {
                    Some(promotions) => Seeds::from_promotions(space, promotions, target),
                    None => Seeds::from_results(space, mover, target),
                }
            }
            Detail::Depths => {
                Seeds::from_depths(space, mover, &mut |ending| files.pages(&mut self.depths, &exits, ending, mover))
            }
        }
    }

    fn join(&mut self, table: &Part) -> Result<()> {
        let whole = self.files.space(table.ending());
        let joint = Joint::open(self.files.tables, table, None, &whole)?;
        let blocks = whole.diagram_rows().div_ceil(Format::Fragments.block_rows(&whole));
        file::write(&joint.path, &joint.header, blocks, |turn, block| Ok(vec![joint.block(turn, block, &[])?]))
    }
}

/// Whether a table is made of slices, of which all but a given one have their files.
fn lacks_only(tables: &Tablebase, table: &Part, slice: &Part) -> bool {
    let slices = table.slices(tables.slicing).unwrap_or_default();
    slices.contains(slice) && slices.iter().all(|other| other == slice || tables.path_of(other).is_file())
}

/// Removes the scratch files of a part that is made, and the files that hold no more than it does.
fn remove_superseded(tables: &Tablebase, part: &Part) {
    let mut paths = ["checkpoint", "journal"].map(|scratch| tables.path_of(part).with_extension(scratch)).to_vec();
    if part.detail == Detail::Depths {
        let slices = part.slices(tables.slicing).unwrap_or_default();
        let results = slices.iter().chain([part]).map(|part| Part { detail: Detail::Results, ..part.clone() });
        paths.extend(slices.iter().cloned().chain(results).map(|part| tables.path_of(&part)));
    }
    paths.retain(|path| path.exists());
    // One that stays costs only its space.
    paths.par_iter().for_each(|path| drop(fs::remove_file(path)));
}

/// Opens the files that tasks read.
struct Opener<'a> {
    tables: &'a Tablebase,
    spaces: LruCache<String, Arc<Space>>,
}

impl Opener<'_> {
    fn space(&mut self, ending: &Ending) -> Arc<Space> {
        if Space::set_bytes(ending) > LARGEST_KEPT_SPACE {
            return Arc::new(Space::new(ending));
        }
        self.spaces.get_or_insert(ending.to_string(), || Arc::new(Space::new(ending))).clone()
    }

    /// What entering an ending is worth to the mover, if it is among the exits.
    fn pages<T: Worth>(
        &mut self,
        shelved: &mut Shelved<T>,
        exits: &[(Ending, Vec<Part>)],
        ending: &Ending,
        mover: Colour,
    ) -> Result<Option<Arc<Pages<T>>>> {
        let Some((_, parts)) = exits.iter().find(|(exit, _)| exit == ending) else { return Ok(None) };
        let key = (ending.to_string(), mover);
        if let Some(pages) = shelved.get(&key) {
            return Ok(Some(pages.clone()));
        }
        let space = self.space(parts[0].ending());
        let mut tables = Vec::new();
        for part in parts {
            let (holder, table) = self.tables.open_holder(part, &space)?;
            if holder.slice.is_none() {
                tables = vec![Arc::new(table)];
                break;
            }
            tables.push(Arc::new(table));
        }
        let pages = Arc::new(entered(tables, ending, mover));
        if parts[0].slice.is_none() && Space::set_bytes(ending) <= LARGEST_KEPT_PAGES {
            if shelved.values().map(|pages| pages.held()).sum::<usize>() > KEPT_PAGES {
                shelved.clear();
            }
            shelved.insert(key, pages.clone());
        }
        Ok(Some(pages))
    }
}

/// What entering an ending is worth to the mover, from files that have it in the colours that it is stored in.
pub(super) fn entered<T: Worth>(tables: Vec<Arc<Table>>, ending: &Ending, mover: Colour) -> Pages<T> {
    if ending.is_stored() { Pages::of_worths(tables, !mover) } else { Pages::of_worths(tables, mover).swapped() }
}
