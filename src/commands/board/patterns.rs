//! `patterns`

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    analysis::board::Patterns,
    commands::{Command, Files, Job, Respond, Response},
    solver::Position,
};

/// Gives the defending king's pen, and the concepts that hold.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct AskPatterns {
    /// The position.
    pub position: String,
}

impl Command for AskPatterns {
    type Response = Patterns;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Patterns>) -> Result<()> {
        respond(Patterns::new(job.tables(), &Position::from_fen(job.variant(), &self.position)?)?)
    }
}

impl Response for Patterns {
    fn text(&self) -> String {
        let meanings = self.concepts.iter().map(|concept| format!("\n{}: {}", concept.name, concept.meaning));
        format!("The pen: {}{}", self.pen.join(" "), String::from_iter(meanings))
    }
}
