//! `uci`, which is a dialogue rather than one request and response.

use clap::Args;

use super::{
    Job, Player, Respond,
    options::{Concepts, ForEnding, StrategySource, SyzygyFolder},
};
use crate::{
    Error, Result,
    analysis::judge::Judge,
    games::{Letters, Played, State},
    mining::strategy::Agent,
    solver::{Metric, Position, excerpt},
};

/// Be an engine for a chess GUI: the table, or a strategy where it applies
#[derive(Args)]
#[command(after_help = "Example:\n  endlore uci --strategy kbnk-staged --solve-missing")]
pub struct Uci {
    /// Play this strategy in its ending
    #[arg(long)]
    strategy: Option<StrategySource>,
    /// The ending, for a strategy that names none
    #[arg(long, requires = "strategy")]
    ending: Option<String>,
    #[command(flatten)]
    concepts: Concepts,
    #[command(flatten)]
    syzygy: SyzygyFolder,
}

/// What follows `position`: the last state, and the positions before it.
fn position(job: &Job, text: &str) -> Result<(State, Vec<Position>)> {
    let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
    let (mut state, mut earlier) = (State::start(job.variant(), start.trim().strip_prefix("fen"), false)?, Vec::new());
    for word in moves.split_whitespace() {
        earlier.extend(state.position().cloned());
        let next = if word == "0000" {
            state.pass().ok_or(crate::games::Misread::Illegal)
        } else {
            state.read(word, &Letters::default()).map(|played| state.play(played))
        };
        state = next.map_err(|cause| Error::Input(format!("`{}` {cause}", excerpt(word))))?;
    }
    Ok((state, earlier))
}

/// A move, and what follows `info`.
fn choose(
    judge: Judge,
    agent: Option<&Agent>,
    (state, earlier): &(State, Vec<Position>),
) -> Result<(Option<Played>, String)> {
    if let Some(position) = state.position() {
        if let Some(decision) =
            agent.filter(|agent| agent.plays(position)).map(|agent| agent.decide(position)).transpose()?.flatten()
        {
            return Ok((Some(Played::Plain(decision.played)), format!("string {}", decision.why)));
        } else if let Some(probe) = judge.try_probe(position)? {
            let (sign, depth) = (if probe.value.is_win() { 1 } else { -1 }, probe.value.depth().map(i64::from));
            let score = depth.map_or("cp 0".into(), |depth| {
                if judge.scoring.metric == Metric::Dtm {
                    format!("mate {}", sign * depth)
                } else {
                    format!("cp {}", sign * (10_000 - depth))
                }
            });
            return Ok((judge.stubborn(position, earlier)?.map(Played::Plain), format!("depth 1 score {score}")));
        }
    }
    let fewest_replies = |&played: &Played| {
        Some(state.play(played)).map(|next| (!next.in_check() && next.moves().is_empty(), next.moves().len()))
    };
    Ok((
        state.moves().into_iter().min_by_key(fewest_replies),
        "string no table has this position, so this move only leaves the fewest replies".into(),
    ))
}

impl Uci {
    fn player(&self, job: &Job) -> Result<Option<Player>> {
        let Some(strategy) = &self.strategy else { return Ok(None) };
        let mut recipe = strategy.recipe(job, &self.concepts, ForEnding::given(self.ending.as_deref()))?;
        recipe.scoring.rule50 = false;
        job.player(&recipe).map(Some)
    }

    /// Answers a GUI's lines until it quits.
    pub fn serve(&self, job: &Job, lines: impl Iterator<Item = String>, send: Respond<String>) -> Result<()> {
        let syzygy = self.syzygy.open(job)?;
        let player = self.player(job)?;
        let judge = Judge::new(job.small_tables(), job.scoring(), syzygy.as_ref());
        let mut game = position(job, "startpos");
        let mut held = None;
        for line in lines {
            let (command, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            match command {
                "uci" => send(String::from(concat!(
                    "id name Endlore ",
                    env!("CARGO_PKG_VERSION"),
                    "\nid author the Endlore developers\nuciok"
                )))?,
                "isready" => send("readyok".into())?,
                "position" => game = position(job, rest),
                "go" => {
                    let chosen = game.as_ref().map_err(Error::to_string).and_then(|game| {
                        let (played, info) = choose(judge, player.as_ref().map(Player::agent), game)
                            .map_err(|error| error.to_string())?;
                        Ok((played.map(|played| game.0.uci(played)), info))
                    });
                    let (played, info) = chosen.unwrap_or_else(|error| (None, format!("string error: {error}")));
                    send(format!("info {}", info.replace(char::is_control, " ")))?;
                    held = Some(format!("bestmove {}", played.as_deref().unwrap_or("0000")));
                }
                "quit" => break,
                _ => {}
            }
            // Analysis without a limit ends only when the GUI says.
            let is_due = ["stop", "ponderhit"].contains(&command)
                || (command == "go" && !rest.contains("infinite") && !rest.contains("ponder"));
            held.take_if(|_| is_due).into_iter().try_for_each(&mut *send)?;
        }
        Ok(())
    }
}
