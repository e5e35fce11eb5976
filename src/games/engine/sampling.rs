//! Plays an engine against the table, on a sample of positions.

use std::{collections::BTreeMap, time::Duration};

use endlore_mining::{Context, Formula, dataset::Population};
use endlore_solver::{Board, Colour, Ending, Metric, Position, Tablebase};
use serde::Serialize;

use super::{Engine, Lapse};
use crate::{Error, Result};

/// An engine that has hung or died so often since its last win plays no more.
const MOST_RESTARTS: u32 = 3;

/// An engine's games from a sample of won classes. They are evidence, not proof.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sampled {
    /// The games started.
    pub games: u64,
    /// Those won, by their length in the engine's moves to mate or conversion; or for a defender, those held.
    pub lengths: BTreeMap<u32, u64>,
    /// The others, by how they ended.
    pub failures: BTreeMap<&'static str, u64>,
    /// The mean of optimal / played, with a failure scoring 0.
    pub path_efficiency: f64,
    /// The sum of optimal over the sum of played, over the games won.
    pub roycroft_ratio: f64,
    /// The share of its moves that are optimal.
    pub optimal_move_rate: f64,
}

/// How one game went.
struct Trial {
    /// The depth of its start.
    depth: u32,
    moves: u32,
    optimal_moves: u32,
    /// The name under which it counts as a failure, unless it was won.
    failure: Option<&'static str>,
}

/// Plays an engine as White, against the defence that the table says lasts longest.
pub fn sample(context: &Context, command: &str, time: Duration, games: usize, seed: u64) -> Result<Sampled> {
    sample_from(context, &Formula::name("win"), command, time, games, seed)
}

pub(crate) fn require_orthodox(ending: &Ending) -> Result<()> {
    if ending.board() != Board::STANDARD || ending.men().iter().any(|piece| !"KQRBNP".contains(piece.letter)) {
        return Err(Error::Input("engines are played at orthodox chess only".into()));
    }
    Ok(())
}

impl Lapse {
    /// The name under which a game that it ends counts as a failure.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Lapse::Illegal(_) => "illegal_move",
            Lapse::Hung => "hung",
            Lapse::Died => "died",
        }
    }
}

/// [`sample`], from the wins in which a condition holds.
pub(crate) fn sample_from(
    context: &Context,
    wins: &Formula,
    command: &str,
    time: Duration,
    games: usize,
    seed: u64,
) -> Result<Sampled> {
    require_orthodox(context.ending())?;
    let mut engine = Engine::start(command, time)?;
    let mut starts = Population::new(context, Some(Colour::White), Some(wins))?;
    starts.sample(games, seed);
    let mut trials = Vec::new();
    let mut restarts = 0;
    for start in starts.iter(context) {
        context.report(&format!("playing the engine: game {}", trials.len() + 1));
        let trial = play(&mut engine, context.tables(), &start?)?;
        let failure = trial.failure;
        trials.push(trial);
        if failure.is_none() {
            restarts = 0;
        } else if matches!(failure, Some("hung" | "died")) {
            restarts += 1;
            drop(engine);
            match (restarts < MOST_RESTARTS).then(|| Engine::start(command, time)) {
                Some(Ok(fresh)) => engine = fresh,
                _ => break,
            }
        }
    }
    Ok(Sampled::of(&trials))
}

fn play(engine: &mut Engine, tables: &Tablebase, start: &Position) -> Result<Trial> {
    let dtc = Metric::Dtc.into();
    let depth = tables.value(start, dtc)?.depth().unwrap_or(1);
    let mut trial = Trial { depth, moves: 0, optimal_moves: 0, failure: None };
    let mut position = start.clone();
    let mut line = Vec::new();
    let mut seen = Vec::new();
    trial.failure = loop {
        if seen.contains(&position.squares()) || trial.moves >= 100 + 4 * depth {
            break Some("no_progress");
        }
        seen.push(position.squares());
        let chosen = match engine.choose(start, &line) {
            Ok(chosen) => chosen,
            Err(lapse) => break Some(lapse.name()),
        };
        let probe = tables.probe(&position, dtc)?;
        let probed = probe.moves.iter().find(|probed| probed.played == chosen).expect("a legal move");
        trial.moves += 1;
        trial.optimal_moves += u32::from(probed.optimal);
        if !probed.value.is_win() {
            break Some("lost_win");
        }
        if probed.depth == Some(0) {
            break None;
        }
        position = position.play(chosen);
        let reply = tables.probe(&position, dtc)?.moves[0].played;
        position = position.play(reply);
        line.extend([chosen, reply]);
    };
    Ok(trial)
}

impl Sampled {
    fn of(trials: &[Trial]) -> Sampled {
        let mut sampled = Sampled { games: trials.len() as u64, ..Sampled::default() };
        let mut depths_won = 0.0;
        let mut moves_won = 0.0;
        for trial in trials {
            if let Some(failure) = trial.failure {
                *sampled.failures.entry(failure).or_default() += 1;
                continue;
            }
            *sampled.lengths.entry(trial.moves).or_default() += 1;
            sampled.path_efficiency += f64::from(trial.depth) / f64::from(trial.moves);
            depths_won += f64::from(trial.depth);
            moves_won += f64::from(trial.moves);
        }
        let moves: f64 = trials.iter().map(|trial| f64::from(trial.moves)).sum();
        let optimal_moves: u64 = trials.iter().map(|trial| u64::from(trial.optimal_moves)).sum();
        sampled.path_efficiency /= trials.len().max(1) as f64;
        sampled.roycroft_ratio = depths_won / moves_won.max(1.0);
        sampled.optimal_move_rate = optimal_moves as f64 / moves.max(1.0);
        sampled
    }
}
