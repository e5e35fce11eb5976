//! `stats`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Command, Files, Job, Respond, Response};
use crate::{Result, analysis::census::Census, render};

/// Count an ending's results, depths, longest wins and mutual zugzwangs
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore stats KQvKR --board 4x4")]
#[serde(default)]
pub struct Stats {
    /// The ending, White's men first
    pub ending: String,
    /// The most longest wins, and zugzwangs of each kind, to print; JSON has 100 and all
    #[arg(long, value_name = "N", default_value_t = Stats::default().examples)]
    pub examples: usize,
}

impl Default for Stats {
    fn default() -> Stats {
        Stats { ending: String::new(), examples: 5 }
    }
}

/// An ending's counts, and how many examples to print with them.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Counted {
    /// The counts.
    pub census: Census,
    #[serde(skip)]
    examples: usize,
}

impl Command for Stats {
    type Response = Counted;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Counted>) -> Result<()> {
        let census = Census::new(job.tables(), &job.ending(&self.ending)?, job.scoring())?;
        respond(Counted { census, examples: self.examples })
    }
}

impl Response for Counted {
    fn text(&self) -> String {
        render::tables::census(&self.census, self.examples)
    }
}
