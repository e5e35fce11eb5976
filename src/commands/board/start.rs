//! `start`

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    analysis::{board::start_towards, exam, judge::Judge},
    commands::{
        Command, Files, Job, Respond, Response,
        options::{Concepts, ForEnding, StrategySource},
    },
    mining::Formula,
    solver::{Colour, Position},
};

/// A draw in which the defender has just one move, and that not a capture that ends the matter.
const HARD_DRAW: &str = "draw and only_move and safe(1)";

/// Draws a random position to practise from. Unless it is `drawn` or for a defence, White is to move and wins.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct AskStart {
    /// The ending, the stronger side first.
    pub ending: String,
    /// The depth of the win.
    pub depth: Option<u16>,
    /// The method that is to be practised: from its start, or where it heads for a `goal`.
    pub strategy: Option<StrategySource>,
    /// The goal that it is to be heading for, from 1 for the best.
    pub goal: Option<usize>,
    /// Whether Black is to move instead, and has just one move that draws.
    pub drawn: bool,
    /// The seed of the choice.
    pub seed: u64,
}

/// A position to practise from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Start {
    /// The position.
    pub fen: String,
}

impl AskStart {
    fn draw(&self, job: &Job, turn: Colour, condition: &str) -> Result<Position> {
        let context = Concepts::default().context(job, &job.ending(&self.ending)?)?;
        let condition = Formula::parse("the starts", condition)?;
        Ok(exam::starts(&context, turn, &condition, 1, self.seed)?.remove(0))
    }

    fn position(&self, job: &Job) -> Result<Position> {
        match (self.depth, self.strategy.as_ref().zip(self.goal), self.drawn) {
            _ if self.strategy.is_none() && self.goal.is_some() => Err(Error::Input("`goal` needs `strategy`".into())),
            (depth, None, false) if let Some(strategy) = &self.strategy => {
                let player = strategy.companion(job, &Concepts::default(), ForEnding::Exactly(&self.ending))?;
                let of_depth = depth.map(|depth| Formula::name("depth").equals(Formula::number(depth.into())));
                Ok(exam::starts_of(player.agent(), Vec::from_iter(of_depth), 1, self.seed)?.remove(0))
            }
            (None, None, false) => self.draw(job, Colour::White, "win"),
            (Some(depth), None, false) => self.draw(job, Colour::White, &format!("win and depth == {depth}")),
            (None, None, true) if self.strategy.is_none() => self.draw(job, Colour::Black, HARD_DRAW),
            (None, Some((strategy, goal)), false) => {
                let player = strategy.companion(job, &Concepts::default(), ForEnding::Exactly(&self.ending))?;
                start_towards(player.agent(), Judge::new(job.tables(), job.scoring(), None), goal, self.seed)
            }
            _ => Err(Error::Input(
                "give at most one of `depth`, `goal` and `drawn`, and no `strategy` with `drawn`".into(),
            )),
        }
    }
}

impl Command for AskStart {
    type Response = Start;

    fn files(&self) -> Files {
        Files::none().reading(self.strategy.as_ref().and_then(StrategySource::path))
    }

    fn run(&self, job: &Job, respond: Respond<Start>) -> Result<()> {
        respond(Start { fen: self.position(job)?.to_string() })
    }
}

impl Response for Start {
    fn text(&self) -> String {
        self.fen.clone()
    }
}
