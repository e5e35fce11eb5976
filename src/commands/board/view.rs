//! `view`

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    analysis::board::View,
    commands::{Command, Files, Job, Respond, Response},
    solver::Position,
};

/// Reads a position, and lists its legal moves with the positions that they lead to.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct AskView {
    /// The position, as FEN, EPD, a lichess link or a list of men.
    pub position: String,
}

impl Command for AskView {
    type Response = View;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<View>) -> Result<()> {
        respond(View::new(&Position::from_fen(job.variant(), &self.position)?))
    }
}

impl Response for View {
    fn text(&self) -> String {
        format!("{}\n{}", self.fen, Vec::from_iter(self.moves.iter().map(|ply| ply.san.as_str())).join(" "))
    }
}
