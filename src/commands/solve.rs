//! `solve`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Command, Files, Job, Respond, Response};
use crate::{Result, analysis::solved::Solved, render};

/// Build an ending's table, and those that it converts to
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore solve KBBvKN")]
#[serde(default)]
pub struct Solve {
    /// The ending, White's men first
    pub ending: String,
}

impl Command for Solve {
    type Response = Solved;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Solved>) -> Result<()> {
        respond(Solved::new(&job.stored_tables(), &job.ending(&self.ending)?, job.scoring())?)
    }
}

impl Response for Solved {
    fn text(&self) -> String {
        render::tables::solved(self)
    }
}
