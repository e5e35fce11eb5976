//! `endlore compare`

use std::{path::PathBuf, time::Duration};

use clap::Args;
use serde_json::json;

use super::{Setup, concepts::Concepts};
use crate::{
    Result,
    compare::{self, Entry},
    engine,
    solver::{AtomicFile, Position},
    strategies,
};

/// Set strategies side by side with the shortest path
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore compare KRvK krk-bratko krk-induced search-3 uci:stockfish --plot krk.svg\n  \
                        endlore compare KRvK krk-capablanca --position '7k/8/8/8/8/8/8/R6K w'"
)]
pub struct Compare {
    /// The ending, White's men first
    ending: String,
    /// .lore files, shipped strategies, or engines as uci:COMMAND
    #[arg(required = true, value_name = "STRATEGY")]
    strategies: Vec<String>,
    #[command(flatten)]
    concepts: Concepts,
    /// Show each one's line from a position
    #[arg(long)]
    position: Option<String>,
    /// An SVG file for plots of game length, look-ahead and tree size
    #[arg(long, short = 'o', value_name = "F")]
    plot: Option<PathBuf>,
    /// The classes whose forcing trees are counted [default: 200, or 20 with five men]
    #[arg(long, value_name = "N")]
    trees: Option<usize>,
    /// The games that an engine plays
    #[arg(long, value_name = "N", default_value_t = 20)]
    games: usize,
    /// An engine's milliseconds for each move
    #[arg(long, value_name = "MS", default_value_t = 50)]
    movetime: u32,
    /// The seed of an engine's starts
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

impl Compare {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (tables, concepts, mut loaded) = (setup.tables(), self.concepts.documents()?, Vec::new());
        for name in &self.strategies {
            let document = (!name.starts_with("uci:")).then(|| strategies::find(name)).transpose()?;
            let load = |document| {
                strategies::load(
                    &tables,
                    &document,
                    &setup.ending_of(&document, Some(&self.ending))?,
                    &concepts,
                    setup.scoring,
                )
            };
            loaded.push(document.map(load).transpose()?);
        }
        let ending = loaded
            .iter()
            .flatten()
            .next()
            .map_or_else(|| setup.ending(&self.ending), |own| Ok(own.1.ending().clone()))?;
        if let Some((_, other)) = loaded.iter().flatten().find(|own| *own.1.ending() != ending) {
            return Err(crate::Error::Input(format!(
                "the strategies are for other boards or rules: {} and {}",
                ending.board(),
                other.ending().board()
            )));
        }
        let (context, file) = (
            self.concepts.context(setup, &tables, &ending)?,
            self.plot.as_deref().map(AtomicFile::create).transpose()?,
        );
        let from = self.position.as_ref().map(|text| Position::from_fen(ending.variant(), text)).transpose()?;
        let (mut entries, trees) = (
            vec![Entry::shortest(&context, from.as_ref())?],
            self.trees.unwrap_or(if ending.men().len() > 4 { 20 } else { 200 }),
        );
        for (name, own) in self.strategies.iter().zip(loaded) {
            entries.push(match own {
                Some((plan, context)) => {
                    let agent = plan.agent(&context)?;
                    Entry::strategy(name, &agent, &agent.prove()?, trees, from.as_ref())?
                }
                None => Entry::engine(
                    name,
                    engine::sample(
                        &context,
                        &name[4..],
                        Duration::from_millis(self.movetime.into()),
                        self.games,
                        self.seed,
                    )?,
                ),
            });
        }
        if let Some(mut file) = file {
            file.append(compare::plots(&format!("{ending}, in White's moves"), &entries)?.as_bytes())?;
            file.commit()?;
        }
        let json = json!({"ending": ending.to_string(), "metric": "dtc", "unit": "moves", "strategies": entries});
        setup.out.result(&json, || compare::text(&entries, from.as_ref())).map(|()| 0)
    }
}
