//! `round`

use serde::{Deserialize, Serialize};

use super::replay::read_line;
use crate::{
    Result,
    analysis::{
        board::Ply,
        exam::{Round, Status},
        judge::Judge,
    },
    commands::{Command, Files, Job, Respond, Response, options::Turn},
    games::Letters,
    solver::{Colour, Outcome, Position},
};

/// Says how a game against the table stands, as `play` would, and gives the table's move if it is due.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct AskRound {
    /// Where the game began.
    pub position: String,
    /// Both sides' moves so far.
    pub moves: Vec<String>,
    /// The user's side, if he is not the first to move.
    pub side: Option<Turn>,
}

/// How a game stands. With neither a reply nor a result, it is the user's move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The table's move, which is yet to be played.
    pub reply: Option<Ply>,
    /// The user's result, if the game is over.
    pub result: Option<Outcome>,
    /// What best play would have got him from the start.
    pub expected: Option<Outcome>,
    /// The depth of the start, unless it is drawn.
    pub depth: Option<u32>,
}

impl Command for AskRound {
    type Response = Standing;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Standing>) -> Result<()> {
        let start = Position::from_fen(job.variant(), &self.position)?;
        let judge = Judge::new(job.tables(), job.scoring(), None);
        let side = self.side.map_or(start.turn(), Colour::from);
        let value = judge.value(&start)?;
        let own_value = if side == start.turn() { value } else { value.before(true) };
        let line = read_line(&start, &self.moves, &Letters::default())?;
        let mut round = Round::new(start).with_candidate(side);
        for played in line {
            round.play(played);
        }
        let mut standing = Standing { reply: None, result: None, expected: own_value.outcome(), depth: value.depth() };
        match round.status(judge)? {
            Status::Candidate => {}
            Status::Reply(played) => standing.reply = Some(Ply::new(round.position(), played)),
            Status::Over(outcome) => standing.result = Some(outcome),
        }
        respond(standing)
    }
}

impl Response for Standing {
    fn text(&self) -> String {
        match (&self.reply, self.result) {
            (Some(reply), _) => format!("{} plays {}", reply.side, reply.san),
            (None, Some(result)) => format!("A {}", result.name()),
            (None, None) => "Your move".into(),
        }
    }
}
