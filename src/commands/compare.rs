//! `compare`

use std::{path::PathBuf, time::Duration};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Respond, Response,
    options::{Concepts, ForEnding, Notation, OwnPositions, StrategySource, Turn},
};
use crate::{
    Error, Result,
    analysis::{
        comparison::{Comparison, EffortSample, Entry, Ground, played::RealMoves, sparring},
        strategies::{Recipe, shared_ending},
    },
    games::engine,
    mining::{
        Context, Document, Formula, Scope,
        strategy::{Agent, Plan},
    },
    render,
    solver::{AtomicFile, Colour, Ending, Metric, Position},
};

const GAMES: usize = 20;
const MOVETIME: u32 = 50;
/// The millions of positions that may be counted for one player's effort.
const EFFORT: u32 = 20;
/// The moves that a defender with no method sees ahead: as many as any defence's horizon, within these.
const LEAST_LOOK_AHEAD: u32 = 3;
const MOST_LOOK_AHEAD: u32 = 16;

/// Set strategies side by side with the shortest path, or defences with the table
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore compare KRvK krk-bratko krk-induced search-3 uci:stockfish --plot krk.svg\n  \
                  endlore compare KRvK krk-capablanca --position '7k/8/8/8/8/8/8/R6K w'\n  \
                  endlore compare KBNvK kbnk-staged --played games.pgn\n  \
                  endlore compare KPvK kpk-defence search-3"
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
    /// The side that engines play, and strategies such as search-3 [default: black if the others are all defences]
    #[arg(long)]
    pub side: Option<Turn>,
    /// Compare only on the positions in which a condition holds [default: the first strategy's `start`]
    #[arg(long, value_name = "EXPR")]
    pub from: Option<String>,
    /// Show each one's line from a position
    #[arg(long)]
    pub position: Option<String>,
    /// Judge that side's moves in a PGN file by each one's allowed moves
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
            side: None,
            from: None,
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
    ground: Ground,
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
        let side = self.side(job)?;
        let entrants = self.strategies.iter().map(|source| self.entrant(job, source, side));
        let mut entrants = entrants.collect::<Result<Vec<_>>>()?;
        let ending = self.shared_ending(job, &entrants)?;
        let mut concepts = self.concepts.documents(job)?;
        let ground = Ground { side, start: self.share_start(job, side, &mut entrants, &mut concepts)? };
        let scope = concepts.iter().try_fold(Scope::new(&ending)?, Scope::with)?;
        let context = Context::new(job.tables(), scope, job.scoring())?;
        let plot = self.plot.as_deref().map(AtomicFile::create).transpose()?;
        let from = self.position.as_ref().map(|text| Position::from_fen(ending.variant(), text)).transpose()?;
        let games =
            self.played.as_deref().map(|path| OwnPositions::read(job, path, &self.notation, &ending)).transpose()?;

        let mut comparison = Comparison::on(&context, &ground, from.clone())?;
        let mut trials = Trials { ground, from, effort_sample: None, real_moves: None };
        if let Some((path, games)) = self.played.as_ref().zip(games) {
            let moves = RealMoves::among(&context, &trials.ground, games.found)?;
            comparison.played = Some(moves.games(&context, side, path.display().to_string(), games.unreadable)?);
            comparison.strategies[0].played = Some(moves.by_metric(&context, Metric::Dtc)?);
            trials.real_moves = Some(moves);
        }
        let mut look_ahead = None;
        match side {
            Colour::White => self.count_shortest_effort(&context, &mut comparison.strategies[0], &mut trials)?,
            Colour::Black => look_ahead = Some(self.look_ahead_alone(&context, &entrants, &mut trials)?),
        }
        for (source, entrant) in self.strategies.iter().zip(&entrants) {
            comparison.strategies.push(match entrant {
                Entrant::Strategy(recipe) => self.prove(source.name(), job.player(recipe)?.agent(), &trials)?,
                Entrant::Engine { command } => self.sample(&context, &trials.ground, source.name(), command)?,
            });
        }
        comparison.strategies.extend(look_ahead);
        if let Some(mut file) = plot {
            file.append(plots(&comparison)?.as_bytes())?;
            file.commit()?;
        }
        respond(comparison)
    }
}

impl Compare {
    /// Black, if there are strategies with a side of their own and they are all defences.
    fn side(&self, job: &Job) -> Result<Colour> {
        let mut sides = Vec::new();
        for source in self.strategies.iter().filter(|source| source.engine().is_none() && !source.plays_either_side()) {
            let recipe = source.recipe(job, &self.concepts, ForEnding::Exactly(&self.ending))?;
            let side = recipe.load(job.tables())?.0.side;
            if self.side.is_some_and(|wanted| Colour::from(wanted) != side) {
                return Err(Error::Input(format!("{} plays {side}, and --side asks for {}", source.name(), !side)));
            }
            sides.push(side);
        }
        let are_defences = !sides.is_empty() && !sides.contains(&Colour::White);
        Ok(self.side.map_or(if are_defences { Colour::Black } else { Colour::White }, Colour::from))
    }

    /// Gives `--from` to every strategy, or else the first one's start to those that have none. The definitions that
    /// this needs join their concepts, and `concepts`.
    fn share_start(
        &self,
        job: &Job,
        side: Colour,
        entrants: &mut [Entrant],
        concepts: &mut Vec<Document>,
    ) -> Result<Option<Formula>> {
        let given = self.from.as_ref().map(|from| Formula::parse("--from", from)).transpose()?;
        let mut shared = given.clone();
        let mut definitions = None;
        let mut takers = Vec::new();
        for (source, entrant) in self.strategies.iter().zip(entrants) {
            let Entrant::Strategy(recipe) = entrant else { continue };
            let (plan, context) = recipe.load(job.tables())?;
            match (plan.start.filter(|_| given.is_none()), &shared) {
                _ if plan.side != side => {}
                (None, _) => takers.push(recipe),
                (Some(start), None) => {
                    definitions = Some(Document::parse(source.name(), &context.scope().definitions_for([&start]))?);
                    shared = Some(start);
                }
                (Some(start), Some(first)) if start.print() != first.print() => {
                    job.notice(&format!(
                        "note: {} is measured on a start of its own; --from gives all one",
                        source.name()
                    ));
                }
                _ => {}
            }
        }
        for recipe in takers {
            recipe.start.clone_from(&shared);
            recipe.concepts.extend(definitions.clone());
        }
        concepts.extend(definitions);
        Ok(shared)
    }

    fn entrant<'a>(&self, job: &Job, source: &'a StrategySource, side: Colour) -> Result<Entrant<'a>> {
        if let Some(command) = source.engine() {
            if self.played.is_some() {
                job.notice(&format!(
                    "note: {} is an engine, so it has no allowed moves to judge games by",
                    source.name()
                ));
            }
            return Ok(Entrant::Engine { command });
        }
        let recipe = source.playing(side).recipe(job, &self.concepts, ForEnding::Exactly(&self.ending))?;
        // A mistake in the last strategy should show before the first has been proved.
        let (plan, _) = recipe.load(job.tables())?;
        if self.played.is_some() && plan.side != side {
            let name = source.name();
            return Err(Error::Input(format!(
                "{name} is a defence among attacks, and --played judges one side's moves"
            )));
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
        let sample = EffortSample::on(&agent, &trials.ground, budget, self.seed)?;
        entry.effort = sample.shortest();
        trials.effort_sample = Some(sample);
        if let Some((played, moves)) = entry.played.as_mut().zip(trials.real_moves.as_ref()) {
            played.least_effort = moves.least_effort(&agent, budget)?;
        }
        Ok(())
    }

    /// The defender who knows nothing, and avoids any loss that is as near as the defences can see. He settles the
    /// sample for effort.
    fn look_ahead_alone(&self, context: &Context, entrants: &[Entrant], trials: &mut Trials) -> Result<Entry> {
        let horizon = |entrant: &Entrant| match entrant {
            Entrant::Strategy(recipe) => recipe.document()?.horizon,
            Entrant::Engine { .. } => None,
        };
        let moves = entrants.iter().filter_map(horizon).max().unwrap_or(0).clamp(LEAST_LOOK_AHEAD, MOST_LOOK_AHEAD);
        let name = format!("look-ahead {moves}");
        let text = format!("side black horizon 1 goal \"no loss in sight\" safe({moves}, black)");
        let mut plan = Plan::from_document(&Document::parse(&name, &text)?)?;
        plan.start.clone_from(&trials.ground.start);
        let agent = plan.agent(context)?;
        if self.effort_budget() > 0 {
            trials.effort_sample = Some(EffortSample::on(&agent, &trials.ground, self.effort_budget(), self.seed)?);
        }
        self.prove(&name, &agent, trials)
    }

    fn prove(&self, name: &str, agent: &Agent, trials: &Trials) -> Result<Entry> {
        let trees = self.trees.unwrap_or(if agent.context().ending().men().len() > 4 { 20 } else { 200 });
        let proof = agent.prove()?;
        let mut entry = Entry::strategy(name, agent, &proof, trees, trials.from.as_ref())?;
        if let Some(sample) = &trials.effort_sample
            && proof.side == trials.ground.side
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

    fn sample(&self, context: &Context, ground: &Ground, name: &str, command: &str) -> Result<Entry> {
        let time = Duration::from_millis(self.movetime.into());
        let sampled = match ground.side {
            Colour::White => engine::sample_from(context, &ground.condition(), command, time, self.games, self.seed)?,
            Colour::Black => sparring::sample(context, ground, command, time, self.games, self.seed)?,
        };
        Ok(Entry { defends: ground.side == Colour::Black, ..Entry::engine(name, sampled) })
    }
}

fn plots(comparison: &Comparison) -> Result<String> {
    let subject = if comparison.side == Colour::White { "in White's moves" } else { "Black's defence" };
    let start = if comparison.start.is_some() { ", from a start" } else { "" };
    render::comparison::plots(&format!("{}, {subject}{start}", comparison.ending), &comparison.strategies)
}

impl Response for Comparison {
    fn text(&self) -> String {
        let mut text = self.start.as_ref().map_or(String::new(), |start| format!("From the start: {start}\n\n"));
        text += &render::comparison::text(&self.strategies, self.from.as_ref());
        if let Some(games) = &self.played {
            text += &format!("\n{}", render::comparison::played(self, games));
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
