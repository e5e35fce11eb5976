//! `goal`

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    analysis::board::PresentGoal,
    commands::{
        Command, Files, Job, Respond, Response,
        options::{ForEnding, StrategyChoice},
    },
    render::method::WordedGoal,
    solver::Position,
};

/// Gives the goal that a strategy is heading for in a position, as zones on that board, with its move.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct AskGoal {
    /// The strategy to ask.
    #[serde(flatten)]
    pub choice: StrategyChoice,
    /// The position.
    pub position: String,
}

/// What a strategy has to say of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Guidance {
    /// Whether the position is of its ending with its side to move, in either colouring.
    pub applies: bool,
    /// What it heads for, if it applies and has a move.
    pub goal: Option<WordedGoal>,
}

impl Command for AskGoal {
    type Response = Guidance;

    fn files(&self) -> Files {
        self.choice.files()
    }

    fn run(&self, job: &Job, respond: Respond<Guidance>) -> Result<()> {
        let position = Position::from_fen(job.variant(), &self.position)?;
        let ending = ForEnding::given(self.choice.ending.as_deref());
        let player = self.choice.strategy.companion(job, &self.choice.concepts, ending)?;
        let agent = player.agent();
        let applies = agent.plays(&position);
        let present = if applies { PresentGoal::new(agent, &position)? } else { None };
        let goal = present.map(|present| WordedGoal::new(agent.context().scope(), &position, &present));
        respond(Guidance { applies, goal })
    }
}

impl Response for Guidance {
    fn text(&self) -> String {
        match &self.goal {
            Some(goal) => format!("{} {}", goal.line[0].san, goal.why),
            None => "The strategy has no move here.".into(),
        }
    }
}
