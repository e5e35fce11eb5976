//! `endlore probe`

use crate::{
    Result,
    notation::{pgn, san, uci},
    solver::{Outcome, Position, ProbedMove, Tablebase},
    words,
};
use clap::Args;
use serde_json::json;

use super::{
    Setup,
    batch::{Answer, Positions},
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
    #[arg(long)]
    pgn: bool,
}

impl Probe {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let tables = if self.positions.file.is_some() { setup.small_tables() } else { setup.tables() };
        self.positions.answer(setup, &setup.variant, |position| self.answer(setup, &tables, position))
    }

    fn answer(&self, setup: &Setup, tables: &Tablebase, position: &Position) -> Result<Answer> {
        let scoring = setup.scoring;
        let probe = tables.probe(position, scoring)?;
        let verdict = || words::verdict(position, probe.value, probe.cursed);
        let line = self.pgn.then(|| tables.best_line(position, scoring)).transpose()?;
        let game = line.map(|line| pgn(&format!("{} ({})", verdict(), scoring.metric), position, &line, None));
        if setup.out.json {
            let each = |probed: &ProbedMove| {
                let mut json = json!({
                    "san": san(position, probed.played), "uci": uci(position.board(), probed.played),
                    "result": probed.value.outcome(), "depth": probed.depth, "optimal": probed.optimal,
                });
                if scoring.rule50 {
                    json["cursed"] = probed.cursed.into();
                }
                json
            };
            let mut json = json!({
                "fen": position.to_string(), "result": probe.value.outcome(), "depth": probe.value.depth(), "plies": probe.value.plies(),
                "metric": scoring.metric, "unit": "moves", "rule50": scoring.rule50, "cursed": probe.cursed,
                "moves": Vec::from_iter(probe.moves.iter().map(each)),
            });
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
        Ok(Answer::Text(
            game.unwrap_or_else(|| format!("{position}\n{}\n{}\n\n{moves}", verdict(), words::scoring(scoring))),
        ))
    }
}
