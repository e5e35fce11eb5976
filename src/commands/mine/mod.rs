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
    Error, Result,
    analysis::{search::StrategySearch, strategies::plain_method},
    mining::Document,
    render::{
        self,
        words::{columns, counted},
    },
    solver::{Colour, Ending, size},
};
pub use folder::{Extent, FILES, Mined};

/// An ending with more diagrams is large: on 8x8, one of five men with a pawn. Its whole dataset would take gigabytes,
/// and a search of a few minutes finds no method for it.
const LARGE: f64 = 200e6;
/// The classes that are exported from a large ending.
const USUAL_SAMPLE: usize = 2_000_000;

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
    /// Prove the shipped methods, and seek no other [default with five men and a pawn, unless an option asks for a search]
    #[arg(long)]
    pub no_search: bool,
    /// Export and learn from so many symmetry classes [default: all, or 2,000,000 with five men and a pawn]
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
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
        let extent = self.extent(job, &ending)?;
        let context = self.concepts.context(job, &ending)?;
        let features = self.features.features(context.scope())?;
        let mined = Mined::new(&context, &features, &extent, &self.output)?;
        if extent.search.is_none() && !self.no_search {
            job.notice("note: in so large an ending no method for every win is sought; --afresh searches for one");
        }
        if let Some(name) = extent.search.as_ref().and_then(|search| search.start.as_ref()).map(Document::name) {
            job.notice(&match mined.summary.search.steps {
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
    fn extent(&self, job: &Job, ending: &Ending) -> Result<Extent> {
        if self.sample == Some(0) {
            return Err(Error::Input("--sample takes at least 1 class".into()));
        }
        let seed = self.limits.seed;
        let asks_for_search =
            self.formulas || self.afresh || self.limits != SearchLimits { seed, ..Default::default() };
        if self.no_search && asks_for_search {
            return Err(Error::Input("--no-search cannot go with an option of the search".into()));
        }
        let is_large = folder::diagrams(ending) > LARGE;
        let search = self.search(job, ending)?;
        let searches = asks_for_search || search.start.is_some() || !(self.no_search || is_large);
        Ok(Extent {
            search: searches.then_some(search),
            sample: self.sample.or(is_large.then_some(USUAL_SAMPLE)),
            seed,
        })
    }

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
        if search.start.is_some() && (has_no_limit || self.no_search) {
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
                let label = if self.summary.dataset.sampled { "a sample of " } else { "" };
                row.push(format!("{label}{}", counted(self.summary.dataset.rows, "row")));
            }
            written.push(row);
        }
        let findings = render::findings::text(&self.findings, self.summary.metric, self.summary.dataset.sampled);
        format!("{findings}\nWritten\n{}", columns(&written, 1..2).trim_end())
    }

    fn markup(&self) -> Result<Option<String>> {
        Ok(Some(self.report.clone()))
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.findings.lessons().all(|lesson| lesson.proof.is_complete()))
    }
}
