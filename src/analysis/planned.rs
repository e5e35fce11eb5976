//! What solving an ending would take.

use std::path::PathBuf;

use serde::Serialize;

use crate::{
    Result,
    solver::{Ending, Plan, Scoring, Tablebase},
};

/// The files that a table lacks, each after those that it is made from. Its figures are estimates.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Planned {
    /// The ending, White's men first.
    pub ending: String,
    /// Where its table is, or would be.
    #[serde(serialize_with = "super::lossy_path")]
    pub path: PathBuf,
    /// The time on one core.
    pub seconds: f64,
    /// The bytes that it adds to the folder.
    pub disk: u64,
    /// The most bytes of memory that one task takes.
    pub memory: u64,
    /// The files to make.
    pub tasks: Vec<PlannedFile>,
    /// The same, as the solver has it.
    #[serde(skip)]
    pub plan: Plan,
}

/// One file to make.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlannedFile {
    /// Its name in the folder.
    pub file: String,
    /// The ending that it is a part of.
    pub ending: String,
    /// The files of this plan that must be made first.
    pub needs: Vec<String>,
    /// The time on one core.
    pub seconds: f64,
    /// The bytes that it adds to the folder.
    pub disk: u64,
    /// The bytes of memory that it takes.
    pub memory: u64,
}

impl Planned {
    /// Looks at the folder, and builds nothing.
    pub fn new(tables: &Tablebase, ending: &Ending, scoring: Scoring) -> Result<Planned> {
        let plan = tables.plan(ending, scoring)?;
        let mut tasks = Vec::new();
        for task in &plan.tasks {
            tasks.push(PlannedFile {
                file: task.file.clone(),
                ending: task.ending().to_string(),
                needs: task.needs.iter().map(|&place| plan.tasks[place].file.clone()).collect(),
                seconds: task.seconds,
                disk: task.disk as u64,
                memory: task.memory as u64,
            });
        }
        Ok(Planned {
            ending: ending.to_string(),
            path: tables.path(ending, scoring),
            seconds: plan.seconds(),
            disk: plan.disk() as u64,
            memory: plan.memory() as u64,
            tasks,
            plan,
        })
    }
}
