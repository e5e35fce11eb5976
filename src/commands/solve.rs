//! `solve`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Command, Files, Job, Respond, Response};
use crate::{
    Error, Result,
    analysis::{
        planned::Planned,
        solved::{Solved, SolvedPart},
    },
    render,
};

/// Build an ending's table, and those that it converts to
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore solve KBBvKN\n  endlore solve KRPPvKR --lean --plan")]
#[serde(default)]
pub struct Solve {
    /// The ending, White's men first
    pub ending: String,
    /// Of the endings that it converts to, solve only what it reads: their results, or under dtm their depths
    #[arg(long)]
    pub lean: bool,
    /// Build nothing, and list what would be built, with its time, disk and memory
    #[arg(long)]
    pub plan: bool,
    /// Build only this file of the ending, as named in a plan
    #[arg(long, value_name = "NAME", conflicts_with = "plan")]
    pub part: Option<String>,
}

/// What was built, or would be.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Solution {
    /// The table.
    Table(Solved),
    /// The files that it lacks.
    Plan(Planned),
    /// One of those.
    Part(SolvedPart),
}

impl Command for Solve {
    type Response = Solution;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Solution>) -> Result<()> {
        let tables = if self.lean { job.stored_tables().lean() } else { job.stored_tables() };
        let ending = job.ending(&self.ending)?;
        respond(match &self.part {
            Some(_) if self.plan => return Err(Error::Input("`part` cannot be used with `plan`".into())),
            Some(file) => Solution::Part(SolvedPart::new(&tables, &ending, job.scoring(), file)?),
            None if self.plan => Solution::Plan(Planned::new(&tables, &ending, job.scoring())?),
            None => Solution::Table(Solved::new(&tables, &ending, job.scoring())?),
        })
    }
}

impl Response for Solution {
    fn text(&self) -> String {
        match self {
            Solution::Table(solved) => render::tables::solved(solved),
            Solution::Plan(planned) => render::tables::planned(planned),
            Solution::Part(part) => render::tables::solved_part(part),
        }
    }
}
