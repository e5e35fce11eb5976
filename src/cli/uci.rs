//! `endlore uci`

use clap::Args;

use super::{Setup, batch::SyzygyFolder, concepts::Concepts};
use crate::{
    Error, Result,
    games::{Letters, Played, State},
    judge::Judge,
    mining::{strategy::Agent, text},
    solver::{Metric, Position, excerpt},
    strategies,
};

/// Be an engine for a chess GUI: the table, or a strategy where it applies
#[derive(Args)]
#[command(after_help = "Example:\n  endlore uci --strategy kbnk-staged --solve-missing")]
pub struct Uci {
    /// Play this strategy in its ending
    #[arg(long)]
    strategy: Option<String>,
    /// The ending, for a strategy that names none
    #[arg(long, requires = "strategy")]
    ending: Option<String>,
    #[command(flatten)]
    concepts: Concepts,
    #[command(flatten)]
    syzygy: SyzygyFolder,
}

/// What follows `position`: the last state, and the positions before it.
fn position(setup: &Setup, text: &str) -> Result<(State, Vec<Position>)> {
    let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
    let (mut state, mut earlier) = (State::start(&setup.variant, start.trim().strip_prefix("fen"), false)?, Vec::new());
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
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (tables, named, syzygy) = (setup.small_tables(), setup.tables(), self.syzygy.open(setup)?);
        let load = |document| {
            strategies::load(
                &named,
                &document,
                &setup.ending_of(&document, self.ending.as_deref())?,
                &self.concepts.documents()?,
                setup.scoring.metric.into(),
            )
        };
        let loaded = self.strategy.as_deref().map(strategies::find).transpose()?.map(load).transpose()?;
        let agent = loaded.as_ref().map(|(plan, context)| plan.agent(context)).transpose()?;
        let (judge, mut game, mut held) =
            (Judge::new(&tables, setup.scoring, syzygy.as_ref()), position(setup, "startpos"), None);
        for line in text::lines(std::io::stdin()).flatten() {
            let (command, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            match command {
                "uci" => setup.out.line(concat!(
                    "id name Endlore ",
                    env!("CARGO_PKG_VERSION"),
                    "\nid author the Endlore developers\nuciok"
                ))?,
                "isready" => setup.out.line("readyok")?,
                "position" => game = position(setup, rest),
                "go" => {
                    let chosen = game.as_ref().map_err(Error::to_string).and_then(|game| {
                        let (played, info) = choose(judge, agent.as_ref(), game).map_err(|error| error.to_string())?;
                        Ok((played.map(|played| game.0.uci(played)), info))
                    });
                    let (played, info) = chosen.unwrap_or_else(|error| (None, format!("string error: {error}")));
                    setup.out.line(format!("info {}", info.replace(char::is_control, " ")))?;
                    held = Some(format!("bestmove {}", played.as_deref().unwrap_or("0000")));
                }
                "quit" => break,
                _ => {}
            }
            // Analysis without a limit ends only when the GUI says.
            let is_due = ["stop", "ponderhit"].contains(&command)
                || (command == "go" && !rest.contains("infinite") && !rest.contains("ponder"));
            held.take_if(|_| is_due).into_iter().try_for_each(|answer| setup.out.line(answer))?;
            setup.out.flush()?;
        }
        Ok(0)
    }
}
