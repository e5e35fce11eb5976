//! `endlore study`

use std::path::Path;

use clap::Args;
use serde_json::json;

use super::{
    Setup,
    annotate::open_games,
    batch::{Notation, SyzygyFolder},
};
use crate::{
    Result,
    games::{self, Game, State},
    judge::Judge,
    solver, study,
};

/// Check studies and direct mates: the stipulation, the length, the optimal path, duals and only moves
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore study krkb-studies\n  endlore study '5Kbk/6pp/6P1/8/8/8/8/7R w' --stipulation '#2'"
)]
pub struct Study {
    /// A PGN file, - for standard input, the shipped krkb-studies or prinz, or a position
    #[arg(value_name = "F.pgn-OR-POSITION")]
    source: String,
    /// win, win in N, draw or #N [default: each study's Stipulation tag, or its result]
    #[arg(long)]
    stipulation: Option<String>,
    #[command(flatten)]
    notation: Notation,
    #[command(flatten)]
    syzygy: SyzygyFolder,
}

impl Study {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (path, letters, syzygy) = (Path::new(&self.source), self.notation.letters()?, self.syzygy.open(setup)?);
        let stipulation = self.stipulation.as_deref().map(str::parse).transpose()?;
        let is_position = !path.exists()
            && (self.source.matches('/').count() >= setup.variant.board().ranks() - 1
                || self.source.contains(' ') && !self.source.ends_with(".pgn"));
        let tables = if is_position { setup.tables() } else { setup.small_tables() };
        let (judge, mut code) = (Judge::new(&tables, setup.scoring, syzygy.as_ref()), 0);
        let mut show = |verdict: Result<study::Verdict>| match verdict {
            Ok(verdict) => {
                code = code.max(u8::from(!verdict.is_sound()));
                if setup.out.json { setup.out.result(&verdict, String::new) } else { setup.out.line(verdict.text()) }
            }
            Err(error) if is_position => Err(error),
            Err(error) => {
                code = code.max(error.exit_code());
                setup.out.result(&json!({"error": error.to_string()}), || format!("error: {error}"))
            }
        };
        if is_position {
            show(study::check(
                judge,
                &Game::at(State::start(&setup.variant, Some(&self.source), false)?),
                stipulation,
            ))?;
        } else {
            for score in games::scores(open_games(path)?) {
                let games = score.map_err(solver::Error::at(path))?.games(&setup.variant, &letters);
                games
                    .into_iter()
                    .try_for_each(|game| show(game.and_then(|game| study::check(judge, &game, stipulation))))?;
            }
        }
        Ok(code)
    }
}
