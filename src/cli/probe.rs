//! `endlore probe`

use crate::{
    Result, figures,
    judge::Judge,
    notation::{pgn, san},
    solver::{Outcome, Position, ProbedMove},
    words,
};
use clap::Args;

use super::{
    Setup,
    batch::{Answer, Positions, SyzygyFolder},
    output::columns,
};

/// Give a position's result and depth, and those of every move
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore probe '7k/8/8/8/8/8/8/R6K w'\n  endlore probe --file positions.epd --json"
)]
pub struct Probe {
    #[command(flatten)]
    positions: Positions,
    /// Give a best line to mate as PGN
    #[arg(long, conflicts_with = "syzygy")]
    pgn: bool,
    #[command(flatten)]
    syzygy: SyzygyFolder,
}

impl Probe {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let tables = if self.positions.file.is_some() { setup.small_tables() } else { setup.tables() };
        let syzygy = self.syzygy.open(setup)?;
        self.positions.answer(setup, &setup.variant, |position| {
            self.answer(setup, Judge::new(&tables, setup.scoring, syzygy.as_ref()), position)
        })
    }

    fn answer(&self, setup: &Setup, judge: Judge, position: &Position) -> Result<Answer> {
        let (Judge { tables, scoring, .. }, (probe, by_syzygy)) = (judge, judge.probe(position)?);
        let verdict = || words::verdict(position, probe.value, probe.cursed);
        let line = self.pgn.then(|| tables.best_line(position, scoring)).transpose()?;
        let game = line.map(|line| pgn(&format!("{} ({})", verdict(), scoring.metric), position, &line, None));
        if setup.out.json {
            let mut json = figures::probe(position, &probe, scoring, by_syzygy);
            if let Some(game) = game {
                json["pgn"] = game.into();
            }
            return Ok(Answer::Json(json));
        }
        let row = |probed: &ProbedMove| {
            let result = if probed.cursed { "draw by rule" } else { probed.value.outcome().map_or("", Outcome::name) };
            let depth = probed.depth.map_or(String::new(), |depth| depth.to_string());
            vec![san(position, probed.played), result.into(), depth, if probed.optimal { "optimal" } else { "" }.into()]
        };
        let heading = (!probe.moves.is_empty()).then(|| ["move", "result", "depth after"].map(String::from).into());
        let moves = columns(&heading.into_iter().chain(probe.moves.iter().map(row)).collect::<Vec<_>>(), 2..3);
        Ok(Answer::Text(game.unwrap_or_else(|| {
            format!(
                "{position}\n{}\n{}\n\n{moves}",
                verdict(),
                if by_syzygy { judge.label() } else { words::scoring(scoring) }
            )
        })))
    }
}
