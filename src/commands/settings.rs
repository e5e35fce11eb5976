//! The options that every request shares: the board, the men, how depth is counted, and which tables may be built.

use clap::Args;
use serde::{Deserialize, Serialize};

use super::options::{blaming, typed};
use crate::{
    Result,
    solver::{Board, Metric, Scoring, Variant},
};

/// The rules of the game that a job plays by. The default is orthodox chess, counted by `dtc`.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    /// Files x ranks, as in 12x8 [default: 8x8]
    #[arg(long, global = true, value_name = "FxR")]
    pub board: Option<String>,
    /// Declare a man in Betza notation or as x,y leaps, as in X=WF or X=1,2+0,3
    #[arg(id = "man", long = "man", global = true, value_name = "X=MOVES")]
    #[serde(rename = "man")]
    pub men: Vec<String>,
    /// What pawns promote to [default: QRBN]
    #[arg(long, global = true, value_name = "LETTERS")]
    pub promotions: Option<String>,
    /// Whether pawns step twice from their second rank [default: true from 6 ranks up]
    #[arg(long, global = true, value_name = "BOOL")]
    pub double_step: Option<bool>,
    /// What depths count to: dtc (mate or conversion), dtm (mate) or dtz (also a pawn move) [default: dtc]
    #[arg(long, global = true)]
    pub metric: Option<String>,
    /// Apply the 50-move rule
    #[arg(long, global = true)]
    pub rule50: bool,
    /// Build missing tables of five or more men, even if the command line does not name them
    #[arg(long, global = true, conflicts_with = "no_solve")]
    pub solve_missing: bool,
    /// Build no table
    #[arg(long, global = true)]
    pub no_solve: bool,
    /// The encoding of games, positions, CSV and .lore files, such as windows-1251 [default: UTF-8, or else a guess]
    #[arg(long, global = true, value_name = "NAME")]
    pub encoding: Option<String>,
}

impl Settings {
    /// The board, if one was given.
    pub fn board(&self) -> Result<Option<Board>> {
        self.board.as_deref().map(str::parse).transpose().map_err(blaming("board"))
    }

    /// How results and depths are counted.
    pub fn scoring(&self) -> Result<Scoring> {
        let metric = self.metric.as_deref().map(str::parse).transpose().map_err(blaming("metric"))?;
        Ok(Scoring { metric: metric.unwrap_or(Metric::Dtc), rule50: self.rule50 })
    }

    /// Those that were given and that decide what a table holds, as they would be typed into a shell.
    pub fn typed(&self) -> String {
        let mut options = vec![typed("board", self.board.as_ref())];
        options.extend(self.men.iter().map(|man| typed("man", Some(man))));
        options.extend([
            typed("promotions", self.promotions.as_ref()),
            typed("double-step", self.double_step),
            typed("metric", self.metric.as_ref()),
            typed("rule50", self.rule50.then_some("")),
        ]);
        options.concat()
    }

    /// The board, the men and the pawns' rules.
    pub fn variant(&self) -> Result<Variant> {
        self.adjusted(Variant::new(self.board()?.unwrap_or(Board::STANDARD)))
    }

    /// Another variant, with the men and the pawns' rules that were given.
    pub fn adjusted(&self, mut variant: Variant) -> Result<Variant> {
        for declaration in &self.men {
            variant.declare(declaration).map_err(blaming("man"))?;
        }
        if let Some(letters) = &self.promotions {
            variant.set_promotions(letters).map_err(blaming("promotions"))?;
        }
        if let Some(allowed) = self.double_step {
            variant.set_double_step(allowed).map_err(blaming("double-step"))?;
        }
        Ok(variant)
    }
}
