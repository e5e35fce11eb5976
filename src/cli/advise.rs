//! `endlore advise`

use std::{sync::Mutex, time::Duration};

use clap::Args;
use serde_json::json;

use super::{
    Setup,
    batch::{Answer, Positions},
    strategy::StrategyFile,
};
use crate::{
    Error, Result,
    engine::Engine,
    notation::{san, uci},
    solver::{Colour, Move, Position},
    strategies::tree_text,
    words::counted,
};

/// Give a strategy's move in a position, and why
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore advise krk-capablanca '7k/8/8/8/8/8/8/R6K w'\n  endlore advise krk-huberman '8/8/8/3k4/8/8/8/KR6 w' --tree"
)]
pub struct Advise {
    #[command(flatten)]
    file: StrategyFile,
    #[command(flatten)]
    positions: Positions,
    /// Print the tree by which the move forces its aim, to so many moves
    #[arg(long, value_name = "MOVES", num_args = 0..=1, default_missing_value = "4", value_parser = clap::value_parser!(u32).range(1..=6))]
    tree: Option<u32>,
}

fn answer(
    setup: &Setup,
    position: &Position,
    played: Option<Move>,
    why: &str,
    tree: Option<(String, usize)>,
) -> Answer {
    let (san, uci) = played.map(|played| (san(position, played), uci(position.board(), played))).unzip();
    if !setup.out.json {
        let tree = tree.map_or(String::new(), |(text, size)| {
            format!("\n{text}The whole tree has {}.", counted(size, "distinct position"))
        });
        return Answer::Text(format!("{position}\n{} {why}\n{tree}", san.unwrap_or("No move:".into())));
    }
    let mut json = json!({"fen": position.to_string(), "san": san, "uci": uci, "why": why});
    if let Some((text, size)) = tree {
        (json["tree"], json["tree_size"]) = (text.into(), size.into());
    }
    Answer::Json(json)
}

impl Advise {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        if let Some(command) = self.file.strategy.strip_prefix("uci:") {
            let engine = Mutex::new(Engine::start(command, Duration::from_millis(200))?);
            return self.positions.answer(setup, &setup.variant, |position| {
                let played = engine
                    .lock()
                    .expect("one thread")
                    .choose(position, &[])
                    .map_err(|lapse| Error::Input(format!("the engine {lapse}")))?;
                Ok(answer(setup, position, Some(played), "is the engine's choice, which is not proved", None))
            });
        }
        let (tables, given) = (setup.tables(), self.positions.single(&setup.variant).and_then(Result::ok));
        let own = given.map(|position| if position.turn() == Colour::White { position } else { position.swapped() });
        let (plan, context) =
            self.file.load(setup, &tables, own.and_then(|own| Some(own.ending().ok()?.to_string())))?;
        let agent = plan.agent(&context)?;
        self.positions.answer(setup, context.ending().variant(), |position: &Position| {
            let tree = self.tree.map(|depth| agent.tree(position, depth)).transpose()?.flatten();
            let tree = tree.map(|(tree, size)| (tree_text(position, &tree), size));
            Ok(match agent.decide(position)? {
                Some(decision) => answer(setup, position, Some(decision.played), &decision.why, tree),
                None => answer(
                    setup,
                    position,
                    None,
                    "it can force none of its goals, so either this is not won or the strategy fails here",
                    None,
                ),
            })
        })
    }
}
