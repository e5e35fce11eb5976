//! `endlore advise`

use clap::Args;
use endlore::{
    Result,
    notation::{san, uci},
    solver::{Colour, Move, Position, Symmetry},
    words,
};
use serde_json::json;

use super::{
    Setup,
    batch::{Answer, Positions},
    prove::StrategyFile,
};

/// Give a strategy's move in a position, and why
#[derive(Args)]
#[command(after_help = "Example:\n  endlore advise krk-induced '7k/8/8/8/8/8/8/R6K w'")]
pub struct Advise {
    #[command(flatten)]
    file: StrategyFile,
    #[command(flatten)]
    positions: Positions,
}

impl Advise {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let tables = setup.tables();
        let (strategy, context) = self.file.load(setup, &tables)?;
        let (ending, player) = (context.ending(), strategy.player(&context)?);
        self.positions.answer(setup, ending.variant(), |position: &Position| {
            // With the colours reversed, the strategy plays Black.
            let reversed =
                position.turn() == Colour::Black && position.swapped().ending().is_ok_and(|own| own == *ending);
            let choice = player.choose(&if reversed { position.swapped() } else { position.clone() })?;
            let flipped = |square| if reversed { Symmetry::FLIP_RANKS.apply(ending.board(), square) } else { square };
            let played = choice.map(|choice| choice.played).map(|played| Move {
                from: flipped(played.from),
                to: flipped(played.to),
                capture: played.capture.map(flipped),
                ..played
            });
            let why = choice.map_or(
                "it can force none of its goals, so either this is not won or the strategy fails here".into(),
                |choice| words::why(&strategy, choice),
            );
            let (san, uci) = played.map(|played| (san(position, played), uci(ending.board(), played))).unzip();
            Ok(if setup.out.json {
                Answer::Json(json!({"fen": position.to_string(), "san": san, "uci": uci, "why": why}))
            } else {
                Answer::Text(format!("{position}\n{} {why}", san.unwrap_or("No move:".into())))
            })
        })
    }
}
