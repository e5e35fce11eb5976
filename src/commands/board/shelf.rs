//! `shelf`

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    analysis::board::{Kind, Shipped},
    commands::{Command, Files, Job, Respond, Response},
    solver::Scoring,
};

/// Lists what there is to choose from under the job's settings.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[non_exhaustive]
pub struct AskShelf {}

/// The board, the men and the shipped strategies.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Shelf {
    /// The board's files.
    pub files: usize,
    /// The board's ranks.
    pub ranks: usize,
    /// How results and depths are counted.
    #[serde(flatten)]
    pub scoring: Scoring,
    /// The kinds of men.
    pub men: Vec<Kind>,
    /// The strategies.
    pub strategies: Vec<Shipped>,
}

impl Command for AskShelf {
    type Response = Shelf;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Shelf>) -> Result<()> {
        let board = job.variant().board();
        respond(Shelf {
            files: board.files(),
            ranks: board.ranks(),
            scoring: job.scoring(),
            men: Kind::all(job.variant()),
            strategies: Shipped::all()?,
        })
    }
}

impl Response for Shelf {
    fn text(&self) -> String {
        Vec::from_iter(self.strategies.iter().map(|shipped| shipped.name)).join("\n")
    }
}
