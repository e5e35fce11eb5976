//! `subgoals`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Command, Files, Job, Respond, Response, options::StrategyChoice};
use crate::{Result, analysis::subgoals::Standings, render};

/// Say whether each of a strategy's subgoals is sufficient for the win or draw, necessary, both or neither
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore subgoals kpk-promotion")]
#[serde(default)]
pub struct Subgoals {
    /// The strategy whose subgoals they are.
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: StrategyChoice,
}

impl Command for Subgoals {
    type Response = Standings;

    fn files(&self) -> Files {
        self.choice.files()
    }

    fn run(&self, job: &Job, respond: Respond<Standings>) -> Result<()> {
        let (plan, context) = self.choice.recipe(job)?.load(job.tables())?;
        respond(Standings::new(&plan, &context)?)
    }
}

impl Response for Standings {
    fn text(&self) -> String {
        render::subgoals::text(self)
    }
}
