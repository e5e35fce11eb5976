//! `cost`

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    analysis::board::Cost,
    commands::{Command, Files, Job, Respond, Response},
    render::words::counted,
};

/// Says what is still to be built before an ending can be probed.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct AskCost {
    /// The ending, White's men first.
    pub ending: String,
}

impl Command for AskCost {
    type Response = Cost;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Cost>) -> Result<()> {
        respond(Cost::new(job.tables(), &job.ending(&self.ending)?, job.scoring()))
    }
}

impl Response for Cost {
    fn text(&self) -> String {
        format!("{} lacks {}", self.ending, counted(self.tables, "table"))
    }
}
