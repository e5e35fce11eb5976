//! `check`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Concepts, ForEnding, StrategySource},
};
use crate::{
    Result,
    analysis::learning::CheckedRules,
    mining::{Context, Document, rules},
    render,
    solver::Scoring,
};

/// Check saved rules against the table, on their own board or another, and list their errors
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore check krk-result --board 10x10")]
#[serde(default)]
pub struct Check {
    /// A .lore file of rules, or shipped ones such as kpk-result
    pub rules: StrategySource,
    /// The ending, for rules that name none
    #[arg(long)]
    pub ending: Option<String>,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The most errors to list
    #[arg(long, value_name = "N", default_value_t = Check::default().limit)]
    pub limit: usize,
    /// Also count each row by its weight: the positions in its class
    #[arg(long)]
    pub weight: bool,
}

impl Default for Check {
    fn default() -> Check {
        Check {
            rules: StrategySource::default(),
            ending: None,
            concepts: Concepts::default(),
            limit: 10,
            weight: false,
        }
    }
}

impl Command for Check {
    type Response = CheckedRules;

    fn files(&self) -> Files {
        Files::none().reading(self.rules.path()).reading(&self.concepts.files)
    }

    fn run(&self, job: &Job, respond: Respond<CheckedRules>) -> Result<()> {
        let document = self.rules.document(job)?;
        let ending = ForEnding::given(self.ending.as_deref()).resolve(job, &document)?;
        let scope = self.concepts.scope(job, &ending)?.with(&document)?;
        let context = Context::new(job.tables(), scope, scoring(job, &document))?;
        for checked in &rules::check(&context, &document, self.limit)? {
            respond(if self.weight { CheckedRules::weighted(checked) } else { CheckedRules::new(checked) })?;
        }
        Ok(())
    }
}

/// The table to check against: the one that the file names, unless the request names another.
fn scoring(job: &Job, document: &Document) -> Scoring {
    let asked = job.scoring();
    let metric = match document.metric {
        Some(written) if job.settings().metric.is_none() => written,
        _ => asked.metric,
    };
    if let Some(written) = document.metric.filter(|&written| written != metric) {
        job.notice(&format!("{} is written for {written}, and is checked against {metric}", document.name()));
    }
    Scoring { metric, rule50: asked.rule50 || document.rule50 }
}

impl Response for CheckedRules {
    fn text(&self) -> String {
        render::learning::checked(self)
    }

    fn exit_code(&self) -> u8 {
        u8::from(self.errors > 0)
    }
}
