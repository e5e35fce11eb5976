//! `advise`

use std::time::Duration;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{ForEnding, Item, Positions, StrategyChoice, StrategySource, within},
};
use crate::{
    Error, Result,
    analysis::{judge::Judge, reasons::Explainer, strategies::method_for},
    games::engine::Engine,
    mining::strategy::Agent,
    render::{
        advice::{self, Advice, ForcingTree},
        reasons::worded,
    },
    solver::{Colour, Position},
};

/// How long an engine thinks about each position.
const ENGINE_TIME: Duration = Duration::from_millis(200);
/// The most moves of a tree that are shown.
const DEEPEST_TREE: u32 = 6;

/// Give a strategy's move in a position, and why
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore advise '7k/8/8/8/8/8/8/R6K w'\n  \
                        endlore advise krk-capablanca '7k/8/8/8/8/8/8/R6K w'\n  \
                        endlore advise krk-huberman '8/8/8/3k4/8/8/8/KR6 w' --tree")]
#[command(mut_arg("position", |position| position.required_unless_present("strategy")))]
#[serde(default)]
pub struct Advise {
    /// The strategy or engine to ask.
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: StrategyChoice,
    /// What to ask it about.
    #[command(flatten)]
    #[serde(flatten)]
    pub positions: Positions,
    /// Print the tree by which the move forces its aim, to so many moves
    #[arg(long, value_name = "MOVES", num_args = 0..=1, default_missing_value = "4")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(DEEPEST_TREE)))]
    pub tree: Option<u32>,
    /// Do not ask the table what the move achieves
    #[arg(long)]
    pub no_reasons: bool,
}

impl Command for Advise {
    type Response = Item<Advice>;

    fn files(&self) -> Files {
        self.choice.files().reading(&self.positions.file)
    }

    fn run(&self, job: &Job, respond: Respond<Item<Advice>>) -> Result<()> {
        within("tree", self.tree, 1..=DEEPEST_TREE)?;
        if let Some(completed) = self.with_usual_method(job)? {
            return completed.run(job, respond);
        }
        if let Some(command) = self.choice.strategy.engine() {
            let mut engine = Engine::start(command, ENGINE_TIME)?;
            return self.positions.answer(job, job.variant(), |position| ask_engine(&mut engine, position), respond);
        }
        let side = self.choice.strategy.document(job).map_or(Colour::White, |document| document.side);
        let implied = self.single(job).and_then(|position| ending_for(&position, side));
        let ending = match (&self.choice.ending, &implied) {
            (Some(given), _) => ForEnding::Exactly(given),
            (None, Some(implied)) => ForEnding::Otherwise(implied),
            (None, None) => ForEnding::Own,
        };
        let player = self.choice.strategy.player(job, &self.choice.concepts, ending)?;
        let concepts = self.choice.concepts.documents(job)?;
        let explainer = Explainer::new(Judge::new(job.small_tables(), job.scoring(), None), &concepts);
        let ask = |position: &Position| self.ask(player.agent(), &explainer, position);
        self.positions.answer(job, player.ending().variant(), ask, respond)
    }
}

impl Advise {
    /// If the request has a position and no strategy, the same with the shipped one that suits it. The shell gives the
    /// position's first word in the strategy's place.
    fn with_usual_method(&self, job: &Job) -> Result<Option<Advise>> {
        let StrategySource::Named(first) = &self.choice.strategy else { return Ok(None) };
        if !self.positions.is_single() || self.choice.strategy.engine().is_some() {
            return Ok(None);
        }
        let mut request = self.clone();
        request.positions.position.insert(0, first.clone());
        let position = request.single(job).filter(|position| position.ending().is_ok());
        let Some(position) = position.filter(|_| self.choice.strategy.document(job).is_err()) else {
            if self.positions.position.is_empty() {
                return Err(Error::Input(format!("`{first}` is no position; give one, or a strategy and then one")));
            }
            return Ok(None);
        };
        let name = method_for(job.tables(), &position)?.name().to_owned();
        job.notice(&format!("note: the strategy is {name}"));
        request.choice.strategy = name.into();
        Ok(Some(request))
    }

    fn single(&self, job: &Job) -> Option<Position> {
        self.positions.single(job.variant())?.ok()
    }

    fn ask(&self, agent: &Agent, explainer: &Explainer, position: &Position) -> Result<Advice> {
        let decision = agent.decide(position)?;
        let mut advice = Advice::of_strategy(position, agent.plan(), decision.as_ref());
        if let Some(decision) = decision.filter(|_| !self.no_reasons)
            && explainer.covers(position)?
        {
            advice.reasons = worded(position, &explainer.justify(position, decision.played)?);
        }
        if let Some(depth) = self.tree
            && let Some((tree, size)) = agent.tree(position, depth)?
        {
            advice.tree = Some(ForcingTree { text: advice::tree_text(position, &tree), size });
        }
        Ok(advice)
    }
}

/// The name of a position's ending, with the side to move given one colour.
fn ending_for(position: &Position, side: Colour) -> Option<String> {
    let recoloured = if position.turn() == side { position.clone() } else { position.swapped() };
    Some(recoloured.ending().ok()?.to_string())
}

fn ask_engine(engine: &mut Engine, position: &Position) -> Result<Advice> {
    let played = engine.choose(position, &[]).map_err(|lapse| Error::Input(format!("the engine {lapse}")))?;
    Ok(Advice::of_engine(position, played))
}

impl Response for Advice {
    fn text(&self) -> String {
        advice::text(self)
    }
}
