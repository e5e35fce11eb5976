//! What has to be solved, in what order, and what that will take.

use std::{collections::HashMap, fmt, io, path::Path};

use super::{
    Tablebase,
    cost::{Cost, memory_for},
    memory,
    part::Part,
};
use crate::{Colour, Ending, Error, Result, Scoring, size};

/// Disk is estimated from an average, and a job is refused only if this share of that does not fit.
const SURE_SHARE: f64 = 0.25;

/// The files that a job lacks, each after those that it is made from. Its figures are rough.
///
/// ```
/// use endlore_solver::{Ending, Metric, Tablebase};
///
/// let tables = Tablebase::new(tempfile::tempdir()?.path());
/// let plan = tables.plan(&Ending::parse(&Default::default(), "KRPvKR")?, Metric::Dtc.into())?;
/// let last = plan.tasks.last().unwrap();
/// assert_eq!((&*last.file, last.needs.len()), ("KRPvKR-dtc.table", 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// What is to be done.
    pub tasks: Vec<Task>,
}

/// The making of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Task {
    /// The file's name, by which [`Tablebase::make`] knows it.
    pub file: String,
    /// The places in the plan of the tasks that must be done first.
    pub needs: Vec<usize>,
    /// The seconds that it takes on one core.
    pub seconds: f64,
    /// The bytes of disk that it adds.
    pub disk: f64,
    /// The bytes of memory that it takes.
    pub memory: f64,
    pub(super) part: Part,
}

impl Task {
    /// The ending that the file is a part of.
    pub fn ending(&self) -> &Ending {
        self.part.ending()
    }
}

impl Plan {
    /// The seconds that it takes on one core.
    pub fn seconds(&self) -> f64 {
        self.tasks.iter().fold(0.0, |all, task| all + task.seconds)
    }

    /// The bytes of disk that it adds.
    pub fn disk(&self) -> f64 {
        self.tasks.iter().fold(0.0, |all, task| all + task.disk)
    }

    /// The most bytes of memory that one task takes.
    pub fn memory(&self) -> f64 {
        self.tasks.iter().map(|task| task.memory).fold(0.0, f64::max)
    }

    /// Refuses it if the disk of a folder, which need not exist yet, is far too small.
    pub fn require_disk(&self, folder: &Path) -> Result<()> {
        // Some network folders do not say, or say that they have no size at all.
        let known = |stats: fs4::FsStats| (stats.total_space() > 0).then(|| stats.available_space() as f64);
        let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(Path::new("."));
        match fs4::statvfs(existing).ok().and_then(known) {
            Some(free) if free < SURE_SHARE * self.disk() => {
                let problem = format!("solving needs about {} of disk, and {} is free", size(self.disk()), size(free));
                Err(Error::at(folder)(io::Error::new(io::ErrorKind::StorageFull, problem)))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut endings: Vec<String> = self.tasks.iter().map(|task| task.ending().to_string()).collect();
        endings.sort_unstable();
        endings.dedup();
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        write!(f, "{} of {}: ", counted(self.tasks.len(), "file"), counted(endings.len(), "ending"))?;
        let time = duration(self.seconds());
        let disk = size(self.disk());
        let memory = size(self.memory());
        write!(f, "about {time} of one core, {disk} of disk and {memory} of memory")
    }
}

/// A rough time, in a unit that suits it.
pub fn duration(seconds: f64) -> String {
    if seconds < 9.5 {
        return format!("{:.1} s", seconds.max(0.1));
    }
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) = units.into_iter().find(|&(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "s"));
    format!("{:.0} {unit}", seconds / length)
}

/// How much is built of the endings that a part converts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Foundations {
    /// Their whole tables.
    Whole,
    /// Only what it reads.
    Least,
}

/// A plan in the making.
pub(super) struct Planner<'a> {
    tables: &'a Tablebase,
    foundations: Foundations,
    plan: Plan,
    /// For each file that has been met, the place of its task, or none if it need not be made.
    met: HashMap<String, Option<usize>>,
}

impl Planner<'_> {
    /// Fails as soon as it meets a part that cannot fit in memory.
    pub fn plan(tables: &Tablebase, goal: &Part, foundations: Foundations) -> Result<Plan> {
        let mut planner = Planner { tables, foundations, plan: Plan::default(), met: HashMap::new() };
        planner.add(goal)?;
        Ok(planner.plan)
    }

    fn add(&mut self, part: &Part) -> Result<Option<usize>> {
        let file = part.file_name();
        if let Some(&place) = self.met.get(&file) {
            return Ok(place);
        } else if self.tables.holder(part).is_some() {
            self.met.insert(file, None);
            return Ok(None);
        }
        let is_joined = part.slice.is_none() && self.tables.slicing.applies(part.ending());
        let cost = if is_joined { Cost::to_join(part) } else { Cost::to_solve(part) };
        memory::check(|| format!("solving {}", part.id), cost.memory.max(memory_for(part, self.tables.slicing)))?;
        let mut needs = Vec::new();
        for needed in self.sources(part) {
            needs.extend(self.add(&needed)?);
        }
        needs.sort_unstable();
        needs.dedup();
        let Cost { memory, seconds, disk } = cost;
        self.met.insert(file.clone(), Some(self.plan.tasks.len()));
        self.plan.tasks.push(Task { file, needs, seconds, disk, memory, part: part.clone() });
        Ok(Some(self.plan.tasks.len() - 1))
    }

    fn sources(&self, part: &Part) -> Vec<Part> {
        let slicing = self.tables.slicing;
        let slices = part.slices(slicing);
        match (self.foundations, slices) {
            (Foundations::Least, Some(slices)) => slices,
            (Foundations::Least, None) => {
                let exits = Colour::BOTH.into_iter().flat_map(|mover| part.exits(mover, slicing));
                exits.flat_map(|(_, parts)| parts).collect()
            }
            (Foundations::Whole, Some(slices)) if slices.iter().any(|slice| self.tables.holder(slice).is_none()) => {
                slices
            }
            // Probes may have made every slice from results alone.
            (Foundations::Whole, _) => converted_tables(part.ending(), part.id.scoring()),
        }
    }
}

/// The whole tables of the endings that one move can turn an ending into.
pub(super) fn converted_tables(ending: &Ending, scoring: Scoring) -> Vec<Part> {
    let endings = Colour::BOTH.into_iter().flat_map(|mover| ending.conversions(mover));
    endings.map(|ending| Part::table(&ending, scoring)).collect()
}
