//! `compare`

use std::{path::PathBuf, time::Duration};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Respond, Response,
    options::{Concepts, ForEnding, StrategySource},
};
use crate::{
    Result,
    analysis::{
        comparison::{Comparison, Entry},
        strategies::{Recipe, shared_ending},
    },
    games::engine,
    mining::Context,
    render,
    solver::{AtomicFile, Ending, Position},
};

const GAMES: usize = 20;
const MOVETIME: u32 = 50;

/// Set strategies side by side with the shortest path
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore compare KRvK krk-bratko krk-induced search-3 uci:stockfish --plot krk.svg\n  \
                  endlore compare KRvK krk-capablanca --position '7k/8/8/8/8/8/8/R6K w'"
)]
#[serde(default)]
pub struct Compare {
    /// The ending, White's men first
    pub ending: String,
    /// .lore files, shipped strategies, or engines as uci:COMMAND
    #[arg(required = true, value_name = "STRATEGY")]
    pub strategies: Vec<StrategySource>,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// Show each one's line from a position
    #[arg(long)]
    pub position: Option<String>,
    /// An SVG file for plots of game length, look-ahead and tree size
    #[arg(long, short = 'o', value_name = "F")]
    pub plot: Option<PathBuf>,
    /// The classes whose forcing trees are counted [default: 200, or 20 with five men]
    #[arg(long, value_name = "N")]
    pub trees: Option<usize>,
    /// The games that an engine plays
    #[arg(long, value_name = "N", default_value_t = GAMES)]
    pub games: usize,
    /// An engine's milliseconds for each move
    #[arg(long, value_name = "MS", default_value_t = MOVETIME)]
    pub movetime: u32,
    /// The seed of an engine's starts
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

impl Default for Compare {
    fn default() -> Compare {
        Compare {
            ending: String::new(),
            strategies: Vec::new(),
            concepts: Concepts::default(),
            position: None,
            plot: None,
            trees: None,
            games: GAMES,
            movetime: MOVETIME,
            seed: 0,
        }
    }
}

/// A player that has been checked, and has not yet played.
enum Entrant<'a> {
    Strategy(Box<Recipe>),
    Engine { command: &'a str },
}

impl Command for Compare {
    type Response = Comparison;

    fn files(&self) -> Files {
        let strategies = self.strategies.iter().filter_map(StrategySource::path);
        Files::none().reading(strategies).reading(&self.concepts.files).writing_as(Content::Svg, &self.plot)
    }

    fn run(&self, job: &Job, respond: Respond<Comparison>) -> Result<()> {
        let entrants = self.strategies.iter().map(|source| self.entrant(job, source)).collect::<Result<Vec<_>>>()?;
        let ending = self.shared_ending(job, &entrants)?;
        let context = self.concepts.context(job, &ending)?;
        let plot = self.plot.as_deref().map(AtomicFile::create).transpose()?;
        let from = self.position.as_ref().map(|text| Position::from_fen(ending.variant(), text)).transpose()?;

        let mut comparison = Comparison::new(&context, from.clone())?;
        for (source, entrant) in self.strategies.iter().zip(&entrants) {
            comparison.strategies.push(match entrant {
                Entrant::Strategy(recipe) => self.prove(job, source.name(), recipe, from.as_ref())?,
                Entrant::Engine { command } => self.sample(&context, source.name(), command)?,
            });
        }
        if let Some(mut file) = plot {
            file.append(plots(&comparison)?.as_bytes())?;
            file.commit()?;
        }
        respond(comparison)
    }
}

impl Compare {
    fn entrant<'a>(&self, job: &Job, source: &'a StrategySource) -> Result<Entrant<'a>> {
        if let Some(command) = source.engine() {
            return Ok(Entrant::Engine { command });
        }
        let recipe = source.recipe(job, &self.concepts, ForEnding::Exactly(&self.ending))?;
        // A mistake in the last strategy should show before the first has been proved.
        recipe.load(job.tables())?;
        Ok(Entrant::Strategy(recipe.into()))
    }

    /// The ending with the board and rules that the strategies are written for.
    fn shared_ending(&self, job: &Job, entrants: &[Entrant]) -> Result<Ending> {
        let recipes = entrants.iter().filter_map(|entrant| match entrant {
            Entrant::Strategy(recipe) => Some(&**recipe),
            Entrant::Engine { .. } => None,
        });
        shared_ending(recipes)?.map_or_else(|| job.ending(&self.ending), |ending| Ok(ending.clone()))
    }

    fn prove(&self, job: &Job, name: &str, recipe: &Recipe, from: Option<&Position>) -> Result<Entry> {
        let trees = self.trees.unwrap_or(if recipe.ending.men().len() > 4 { 20 } else { 200 });
        let player = job.player(recipe)?;
        Entry::strategy(name, player.agent(), &player.agent().prove()?, trees, from)
    }

    fn sample(&self, context: &Context, name: &str, command: &str) -> Result<Entry> {
        let time = Duration::from_millis(self.movetime.into());
        Ok(Entry::engine(name, engine::sample(context, command, time, self.games, self.seed)?))
    }
}

fn plots(comparison: &Comparison) -> Result<String> {
    render::comparison::plots(&format!("{}, in White's moves", comparison.ending), &comparison.strategies)
}

impl Response for Comparison {
    fn text(&self) -> String {
        render::comparison::text(&self.strategies, self.from.as_ref()).trim_end().into()
    }

    fn markup(&self) -> Result<Option<String>> {
        plots(self).map(Some)
    }
}
