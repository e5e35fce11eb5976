//! `compare`

use std::{path::PathBuf, time::Duration};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Respond, Response,
    options::{Concepts, ForEnding, Notation, OwnPositions, StrategySource},
};
use crate::{
    Error, Result,
    analysis::{
        comparison::{Comparison, EffortSample, Entry, played::RealMoves},
        strategies::{Recipe, shared_ending},
    },
    games::engine,
    mining::{Context, Document, strategy::Plan},
    render,
    solver::{AtomicFile, Colour, Ending, Metric, Position},
};

const GAMES: usize = 20;
const MOVETIME: u32 = 50;
/// The millions of positions that may be counted for one player's effort.
const EFFORT: u32 = 20;

/// Set strategies side by side with the shortest path
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore compare KRvK krk-bratko krk-induced search-3 uci:stockfish --plot krk.svg\n  \
                  endlore compare KRvK krk-capablanca --position '7k/8/8/8/8/8/8/R6K w'\n  \
                  endlore compare KBNvK kbnk-staged --played games.pgn"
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
    /// Judge the winning side's moves in a PGN file by each one's allowed moves
    #[arg(long, value_name = "F")]
    pub played: Option<PathBuf>,
    /// The language of that file's moves.
    #[command(flatten)]
    #[serde(flatten)]
    pub notation: Notation,
    /// An SVG file that shows game length against effort, where depth is lost, and typical differences
    #[arg(long, short = 'o', value_name = "F")]
    pub plot: Option<PathBuf>,
    /// The millions of positions that may be counted for each one's effort. An ending that needs more is sampled
    /// [default: 20, or 0 with --trees 0]
    #[arg(long, value_name = "M")]
    pub effort: Option<u32>,
    /// The classes whose forcing trees are counted [default: 200, or 20 with five men]
    #[arg(long, value_name = "N")]
    pub trees: Option<usize>,
    /// The games that an engine plays
    #[arg(long, value_name = "N", default_value_t = GAMES)]
    pub games: usize,
    /// An engine's milliseconds for each move
    #[arg(long, value_name = "MS", default_value_t = MOVETIME)]
    pub movetime: u32,
    /// The seed of an engine's starts, and of the sample for effort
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
            played: None,
            notation: Notation::default(),
            plot: None,
            effort: None,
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

/// What every strategy is measured on, besides its proof.
struct Trials {
    from: Option<Position>,
    effort_sample: Option<EffortSample>,
    real_moves: Option<RealMoves>,
}

impl Command for Compare {
    type Response = Comparison;

    fn files(&self) -> Files {
        let strategies = self.strategies.iter().filter_map(StrategySource::path);
        let inputs = Files::none().reading(strategies).reading(&self.concepts.files).reading(&self.played);
        inputs.writing_as(Content::Svg, &self.plot)
    }

    fn run(&self, job: &Job, respond: Respond<Comparison>) -> Result<()> {
        let entrants = self.strategies.iter().map(|source| self.entrant(job, source)).collect::<Result<Vec<_>>>()?;
        let ending = self.shared_ending(job, &entrants)?;
        let context = self.concepts.context(job, &ending)?;
        let plot = self.plot.as_deref().map(AtomicFile::create).transpose()?;
        let from = self.position.as_ref().map(|text| Position::from_fen(ending.variant(), text)).transpose()?;
        let games =
            self.played.as_deref().map(|path| OwnPositions::read(job, path, &self.notation, &ending)).transpose()?;

        let mut comparison = Comparison::new(&context, from.clone())?;
        let mut trials = Trials { from, effort_sample: None, real_moves: None };
        if let Some((path, games)) = self.played.as_ref().zip(games) {
            let moves = RealMoves::among(&context, games.found)?;
            comparison.played = Some(moves.games(&context, path.display().to_string(), games.unreadable)?);
            comparison.strategies[0].played = Some(moves.by_metric(&context, Metric::Dtc)?);
            trials.real_moves = Some(moves);
        }
        self.count_shortest_effort(&context, &mut comparison.strategies[0], &mut trials)?;
        for (source, entrant) in self.strategies.iter().zip(&entrants) {
            comparison.strategies.push(match entrant {
                Entrant::Strategy(recipe) => self.prove(job, source.name(), recipe, &trials)?,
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
            if self.played.is_some() {
                job.notice(&format!(
                    "note: {} is an engine, so it has no allowed moves to judge games by",
                    source.name()
                ));
            }
            return Ok(Entrant::Engine { command });
        }
        let recipe = source.recipe(job, &self.concepts, ForEnding::Exactly(&self.ending))?;
        // A mistake in the last strategy should show before the first has been proved.
        let (plan, _) = recipe.load(job.tables())?;
        if self.played.is_some() && plan.side == Colour::Black {
            return Err(Error::Input(format!("{} is a defence, and --played judges the winning side", source.name())));
        }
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

    /// The positions that may be counted for one player's effort.
    fn effort_budget(&self) -> u64 {
        let usual = if self.trees == Some(0) { 0 } else { EFFORT };
        1_000_000 * u64::from(self.effort.unwrap_or(usual))
    }

    /// The shortest path has the largest trees, so it settles the sample that every player's effort is counted on.
    fn count_shortest_effort(&self, context: &Context, entry: &mut Entry, trials: &mut Trials) -> Result<()> {
        let budget = self.effort_budget();
        if budget == 0 {
            return Ok(());
        }
        let agent = Plan::from_document(&Document::parse(&entry.name, "oracle dtc")?)?.agent(context)?;
        let sample = EffortSample::new(&agent, budget, self.seed)?;
        entry.effort = sample.shortest();
        trials.effort_sample = Some(sample);
        if let Some((played, moves)) = entry.played.as_mut().zip(trials.real_moves.as_ref()) {
            played.least_effort = moves.least_effort(&agent, budget)?;
        }
        Ok(())
    }

    fn prove(&self, job: &Job, name: &str, recipe: &Recipe, trials: &Trials) -> Result<Entry> {
        let trees = self.trees.unwrap_or(if recipe.ending.men().len() > 4 { 20 } else { 200 });
        let player = job.player(recipe)?;
        let agent = player.agent();
        let proof = agent.prove()?;
        let mut entry = Entry::strategy(name, agent, &proof, trees, trials.from.as_ref())?;
        if let Some(sample) = &trials.effort_sample
            && proof.side == Colour::White
        {
            entry.effort = sample.strategy(agent, &proof)?;
        }
        if let Some(moves) = &trials.real_moves {
            let mut played = moves.by_strategy(agent)?;
            played.least_effort = moves.least_effort(agent, self.effort_budget())?;
            entry.played = Some(played);
        }
        Ok(entry)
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
        let mut text = render::comparison::text(&self.strategies, self.from.as_ref());
        if let Some(games) = &self.played {
            text += &format!("\n{}", render::comparison::played(&self.ending, games, &self.strategies));
        }
        text.trim_end().into()
    }

    fn exit_code(&self) -> u8 {
        if self.played.as_ref().is_some_and(|games| !games.unreadable.is_empty()) { 2 } else { 0 }
    }

    fn markup(&self) -> Result<Option<String>> {
        plots(self).map(Some)
    }
}
