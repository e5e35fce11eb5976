//! `probe`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Item, Positions, SyzygyFolder, note_missing},
};
use crate::{
    Error, Result,
    analysis::{best_line, judge::Judge, probe::Probed},
    render,
    solver::Position,
};

/// Give a position's result and depth, and those of every move
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore probe '7k/8/8/8/8/8/8/R6K w'\n  endlore probe --file positions.epd --json"
)]
#[serde(default)]
pub struct Probe {
    /// What is asked about.
    #[command(flatten)]
    #[serde(flatten)]
    pub positions: Positions,
    /// Give a best line to mate as PGN
    #[arg(long, conflicts_with = "syzygy")]
    pub pgn: bool,
    /// The files to ask first.
    #[command(flatten)]
    #[serde(flatten)]
    pub syzygy: SyzygyFolder,
}

/// The answer for one position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Its value, and each move's.
    #[serde(flatten)]
    pub probed: Probed,
    /// A best line to mate, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pgn: Option<String>,
}

impl Probe {
    fn answer(&self, judge: Judge, position: &Position) -> Result<Answer> {
        let probed = Probed::ask(judge, position)?;
        let line = self.pgn.then(|| best_line::to_mate(judge.tables, position, judge.scoring)).transpose()?;
        Ok(Answer { pgn: line.map(|line| render::probe::pgn(&probed, &line)), probed })
    }
}

impl Command for Probe {
    type Response = Item<Answer>;

    fn files(&self) -> Files {
        Files::none().reading(&self.positions.file).reading(&self.syzygy.folder)
    }

    fn run(&self, job: &Job, respond: Respond<Item<Answer>>) -> Result<()> {
        if self.pgn && self.syzygy.folder.is_some() {
            return Err(Error::Input("`pgn` cannot be used with `syzygy`, whose files give no line to mate".into()));
        }
        let syzygy = self.syzygy.open(job)?;
        let judge = Judge::new(self.positions.tables(job), job.scoring(), syzygy.as_ref());
        self.positions.answer(job, job.variant(), |position| self.answer(judge, position), respond)?;
        note_missing(job, syzygy.as_ref());
        Ok(())
    }
}

impl Response for Answer {
    fn text(&self) -> String {
        self.pgn.clone().unwrap_or_else(|| render::probe::text(&self.probed))
    }

    fn markup(&self) -> Result<Option<String>> {
        Ok(Some(render::diagram::svg(&self.probed.position, None)))
    }
}
