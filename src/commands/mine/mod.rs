//! `mine`: the whole pipeline, from solving an ending to writing its report.

mod folder;
pub mod summary;

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Concepts, FeatureChoice, SearchLimits, attacker_as_white},
};
use crate::{
    Result,
    render::{
        self,
        words::{columns, counted},
    },
    solver::{Colour, size},
};
pub use folder::{FILES, Mined};

/// Solve an ending, export it, learn its rules, induce and prove a strategy, and write a report
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore mine KRvK -o out/krk")]
#[serde(default)]
pub struct Mine {
    /// The ending, with the side whose wins are mined first, as White
    pub ending: String,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// What strategy to look for, and for how long.
    #[command(flatten)]
    #[serde(flatten)]
    pub limits: SearchLimits,
    /// What is exported, and what rules and goals are made from.
    #[command(flatten)]
    #[serde(flatten)]
    pub features: FeatureChoice,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
}

impl Command for Mine {
    type Response = Mined;

    fn files(&self) -> Files {
        Files::none().reading(&self.concepts.files).writing(FILES.map(|name| self.output.join(name)))
    }

    fn run(&self, job: &Job, respond: Respond<Mined>) -> Result<()> {
        let ending = attacker_as_white(job, &self.ending)?;
        let search = self.limits.search(&ending)?;
        let context = self.concepts.context(job, &ending)?;
        let features = self.features.features(context.scope())?;
        let mined = Mined::new(&context, &features, &search, &self.output)?;
        let stats = &mined.findings.stats;
        if stats.side(Colour::Black).win > stats.side(Colour::White).win {
            let reversed = ending.swapped();
            job.notice(&format!("this is about White's wins, and Black has more; `mine {reversed}` is about his"));
        }
        if job.scoring().rule50 {
            job.notice("note: --rule50 holds for the dataset and the rules; the strategy is proved without it");
        }
        respond(mined)
    }
}

impl Response for Mined {
    fn text(&self) -> String {
        let mut written = Vec::new();
        for file in &self.files {
            let mut row = vec![format!("    {}", file.path.display()), size(file.bytes as f64)];
            if file.path.ends_with(folder::DATASET) {
                row.push(counted(self.summary.dataset.rows, "row"));
            }
            written.push(row);
        }
        let findings = render::findings::text(&self.summary.ending, self.summary.metric, &self.findings);
        format!("{findings}\nWritten\n{}", columns(&written, 1..2).trim_end())
    }

    fn markup(&self) -> Result<Option<String>> {
        Ok(Some(self.report.clone()))
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.findings.proof.is_complete())
    }
}
