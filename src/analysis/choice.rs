//! The move that Endlore makes as an engine, with its score and the line that it expects.

use endlore_mining::strategy::Agent;
use endlore_solver::{Metric, Move, Position, Value};

use super::{
    judge::{Judge, SMALL_TABLE},
    mates::MateSearch,
    traps::practical_move_among,
};
use crate::{
    Result,
    games::{Played, State, uci::Situation},
};

/// The most plies in the expected line, from our tables and from Syzygy's slower ones.
const LONGEST_LINE: usize = 64;
const LONGEST_SYZYGY_LINE: usize = 6;
/// Under another metric than `dtm`, a mate in up to so many moves is confirmed by search.
const SEARCHED_MATE: u32 = 3;

/// What a move is worth to the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Worth {
    /// A value whose depth is the distance to mate.
    Mate(Value),
    /// A draw, or a value by another metric.
    Table(Value),
}

/// A move, and what is known of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choice {
    /// The move and then the expected replies, as UCI writes them. It is empty if the game is over.
    pub line: Vec<String>,
    /// None if no table was asked.
    pub worth: Option<Worth>,
    /// The strategy's reason, if it chose the move.
    pub why: Option<String>,
}

impl Choice {
    /// With no table to ask: a mate if there is one, or else the move that leaves the fewest replies, but no stalemate.
    pub fn blind(state: &State, candidates: &[Played]) -> Choice {
        let replies = |&played: &Played| match state.play(played) {
            next if next.moves().is_empty() && !next.in_check() => usize::MAX,
            next => next.moves().len(),
        };
        let played = candidates.iter().copied().min_by_key(replies);
        Choice { line: played.map(|played| state.uci(played)).into_iter().collect(), ..Choice::default() }
    }
}

/// What an engine plays by.
pub(crate) struct Chooser<'a> {
    pub judge: Judge<'a>,
    pub strategy: Option<&'a Agent<'a>>,
    /// Whether to count to mate wherever that table is there or small, so as never to give a man away to convert sooner.
    pub prefers_mate: bool,
}

impl Chooser<'_> {
    /// The best of some legal moves. `meanwhile` is given one that keeps the result, in case time runs out.
    pub fn choose(
        &self,
        situation: &Situation,
        candidates: &[Played],
        meanwhile: impl FnOnce(Choice),
    ) -> Result<Choice> {
        let state = &situation.state;
        let Some(position) = state.position() else { return Ok(Choice::blind(state, candidates)) };
        let allows =
            |wanted: Move| candidates.iter().any(|played| matches!(played, Played::Plain(own) if *own == wanted));
        if let Some(agent) = self.strategy.filter(|agent| agent.plays(position))
            && let Some(decision) = agent.decide(position)?.filter(|decision| allows(decision.played))
        {
            let line = vec![state.uci(Played::Plain(decision.played))];
            let value = self.judge.try_probe(position)?.and_then(|probe| {
                probe.moves.iter().find(|probed| probed.played == decision.played).map(|probed| probed.value)
            });
            return Ok(Choice { line, worth: value.map(Worth::Table), why: Some(decision.why) });
        }
        let judge = self.judge_for(position)?;
        let Some(mut probe) = judge.try_probe(position)? else { return Ok(Choice::blind(state, candidates)) };
        probe.moves.retain(|probed| allows(probed.played));
        if let Some(best) = probe.moves.first() {
            let line = vec![state.uci(Played::Plain(best.played))];
            meanwhile(Choice { line, worth: Some(Worth::Table(best.value)), why: None });
        }
        let Some(played) = practical_move_among(judge, position, &probe.moves, &situation.earlier)? else {
            let worth = if probe.value == Value::DRAW { Worth::Table(Value::DRAW) } else { Worth::Mate(probe.value) };
            return Ok(Choice { worth: Some(worth), ..Choice::default() });
        };
        let worth = worth(judge, &position.play(played), probe.moves[0].value)?;
        Ok(Choice { line: expected_line(judge, position, played)?, worth: Some(worth), why: None })
    }

    fn judge_for(&self, position: &Position) -> Result<Judge<'_>> {
        let to_mate = self.judge.to_mate();
        let is_at_hand = position.men().len() <= SMALL_TABLE
            || position.ending().is_ok_and(|ending| to_mate.tables.path(&ending, to_mate.scoring).exists());
        let value = if self.prefers_mate && is_at_hand { to_mate.try_value(position)? } else { None };
        let use_it = match value {
            // A trap is judged by how soon it costs a man, which the distance to mate does not tell.
            Some(Value::DRAW) => self.judge.try_value(position)?.is_none(),
            value => value.is_some(),
        };
        Ok(if use_it { to_mate } else { self.judge })
    }
}

/// A move's value, which is called a mate only if it is the true distance to one.
fn worth(judge: Judge, after: &Position, value: Value) -> Result<Worth> {
    let is_mate = match value.depth() {
        None => false,
        Some(_) if judge.scoring.metric == Metric::Dtm => true,
        Some(depth @ 1..=SEARCHED_MATE) if value.is_win() => {
            MateSearch::default().is_lost(&State::Plain(after.clone()), depth - 1)?
        }
        Some(depth @ ..=SEARCHED_MATE) => {
            !value.is_win() && MateSearch::default().is_won(&State::Plain(after.clone()), depth)?
        }
        Some(_) => false,
    };
    Ok(if is_mate { Worth::Mate(value) } else { Worth::Table(value) })
}

/// A move, and best play after it while the game is not drawn.
fn expected_line(judge: Judge, start: &Position, first: Move) -> Result<Vec<String>> {
    let longest = if judge.syzygy.is_some() { LONGEST_SYZYGY_LINE } else { LONGEST_LINE };
    let name = |played| crate::games::notation::uci(start.board(), played);
    let mut line = vec![name(first)];
    let mut position = start.play(first);
    while line.len() < longest
        && let Some(probe) = judge.try_probe(&position)?
        && let Some(best) = probe.moves.first().filter(|best| best.value != Value::DRAW)
    {
        line.push(name(best.played));
        position = position.play(best.played);
    }
    Ok(line)
}
