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
    analysis::{search::StrategySearch, strategies::plain_method},
    mining::Document,
    render::{
        self,
        words::{columns, counted},
    },
    solver::{Colour, Ending, size},
};
pub use folder::{FILES, Mined};

/// Solve an ending, export it, learn its rules, find its landmarks and a proved plain method, and write a report
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore mine KRvK -o out/krk")]
#[serde(default)]
pub struct Mine {
    /// The ending, with the side whose wins are mined first, as White
    pub ending: String,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Seek a strategy of general formulas, which is smaller and harder to learn than a plain method
    #[arg(long)]
    pub formulas: bool,
    /// Search from nothing, even where a plain method is shipped
    #[arg(long)]
    pub afresh: bool,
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
        let search = self.search(job, &ending)?;
        let context = self.concepts.context(job, &ending)?;
        let features = self.features.features(context.scope())?;
        let mined = Mined::new(&context, &features, &search, &self.output)?;
        if let Some(name) = search.start.as_ref().map(Document::name) {
            job.notice(&match mined.findings.induction.steps {
                0 => format!("note: the method is the shipped {name}, proved again; --afresh searches for one"),
                _ => format!("note: the search went on from the shipped {name}; --afresh starts from nothing"),
            });
        }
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

impl Mine {
    /// A shipped plain method has had far more search than a run can spare, so it is the start where it fits the
    /// request. With no limit given, it is only proved again.
    fn search(&self, job: &Job, ending: &Ending) -> Result<StrategySearch> {
        let mut search = self.limits.search(ending, !self.formulas)?;
        let has_own_terms = !(self.features.typed().is_empty() && self.concepts.documents(job)?.is_empty());
        let has_own_size = self.limits.max_size.is_some() || self.limits.max_goals.is_some();
        if self.formulas || self.afresh || has_own_terms || has_own_size {
            return Ok(search);
        }
        search.start = plain_method(ending, self.limits.horizon)?;
        let has_no_limit = self.limits == SearchLimits { horizon: self.limits.horizon, ..SearchLimits::default() };
        if search.start.is_some() && has_no_limit {
            search.limits.steps = Some(0);
        }
        Ok(search)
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
