//! Games of a defender against the attacker who sets traps. They are evidence, and never proof.

use std::time::Duration;

use super::Ground;
use crate::{
    Result,
    analysis::{
        exam::{self, Round, Status},
        judge::Judge,
    },
    games::{
        engine::{self, Engine, Lapse, Sampled},
        notation::numbered,
    },
    mining::{Context, Formula, strategy::Agent},
    solver::{Metric, Move, Position},
};

/// The moves for which an engine must hold.
const HELD_MOVES: usize = 50;
/// The moves of a line that is shown.
const SHOWN_MOVES: usize = 15;

/// How a game went.
struct Bout {
    round: Round,
    moves: u32,
    /// The name under which it counts as a failure, unless it was held.
    failure: Option<&'static str>,
}

/// `defend` gives the defender's move, or the name of his failure. The game stops at the move that loses.
fn spar(
    context: &Context,
    start: &Position,
    moves: usize,
    mut defend: impl FnMut(&Round) -> Result<std::result::Result<Move, &'static str>>,
) -> Result<Bout> {
    let judge = Judge::new(context.tables(), Metric::Dtc.into(), None);
    let mut bout = Bout { round: Round::new(start.clone()).with_longest_draw(Some(moves)), moves: 0, failure: None };
    while bout.failure.is_none() {
        match bout.round.status(judge)? {
            Status::Over(_) => break,
            Status::Reply(played) => bout.round.play(played),
            Status::Candidate => match defend(&bout.round)? {
                Ok(played) => {
                    bout.round.play(played);
                    bout.moves += 1;
                    bout.failure = judge.value(bout.round.position())?.is_win().then_some("lost_draw");
                }
                Err(failure) => bout.failure = Some(failure),
            },
        }
    }
    Ok(bout)
}

/// The first moves of a defence's game, or with none of the table's, and how it fails if it does.
pub(super) fn line(context: &Context, defence: Option<&Agent>, start: &Position) -> Result<String> {
    let judge = Judge::new(context.tables(), Metric::Dtc.into(), None);
    let defend = |round: &Round| {
        let played = match defence {
            Some(agent) => agent.decide(round.position())?.map(|decision| decision.played),
            None => judge.stubborn(round.position(), &[])?,
        };
        Ok(played.ok_or("no_move"))
    };
    let bout = spar(context, start, SHOWN_MOVES, defend)?;
    let mut words = numbered(start, bout.round.line());
    words.extend(bout.failure.map(|failure| format!("({})", failure.replace('_', " "))));
    Ok(words.join(" "))
}

/// An engine's defence of a sample of drawn positions that cannot be ended at once. It plays no more once it has hung
/// or died.
pub fn sample(
    context: &Context,
    ground: &Ground,
    command: &str,
    time: Duration,
    games: usize,
    seed: u64,
) -> Result<Sampled> {
    engine::require_orthodox(context.ending())?;
    let mut engine = Engine::start(command, time)?;
    let lasting = Formula::all([ground.condition(), exam::lasting_draw()]).with_origin("the start");
    let mut sampled = Sampled::default();
    let mut moves = 0;
    for start in exam::starts(context, ground.side, &lasting, games, seed)? {
        sampled.games += 1;
        context.report(&format!("playing the engine: game {}", sampled.games));
        let defend = |round: &Round| Ok(engine.choose(&start, round.line()).map_err(|lapse: Lapse| lapse.name()));
        let bout = spar(context, &start, HELD_MOVES, defend)?;
        moves += bout.moves;
        match bout.failure {
            Some(failure) => *sampled.failures.entry(failure).or_default() += 1,
            None => *sampled.lengths.entry(bout.moves).or_default() += 1,
        }
        if matches!(bout.failure, Some("hung" | "died")) {
            break;
        }
    }
    let losing_moves = sampled.failures.get("lost_draw").copied().unwrap_or(0);
    sampled.optimal_move_rate = (f64::from(moves) - losing_moves as f64) / f64::from(moves.max(1));
    Ok(sampled)
}
