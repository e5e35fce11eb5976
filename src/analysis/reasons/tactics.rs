//! Short forced sequences that end in mate, a capture or a promotion.

use std::cmp::Reverse;

use endlore_solver::{Metric, Move, Outcome, Piece, Position, ProbedMove};

use super::{Fact, Finding, draws, motifs, sight};
use crate::{Result, analysis::judge::Judge};

/// The most moves that a tactic takes, the last included.
pub(super) const LONGEST: u32 = 3;

/// Finds the tactics by which one side gets a result.
#[derive(Clone, Copy)]
pub(super) struct Tactics<'a> {
    pub judge: Judge<'a>,
    /// The result that he must keep: a win, or a draw.
    pub result: Outcome,
}

/// How much a tactic gains, least first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    Exchange,
    Pawn,
    Promotion,
    Piece,
    Mate,
}

fn gain(fact: &Fact) -> Gain {
    match fact {
        Fact::Mate(_) => Gain::Mate,
        Fact::Hanging(man) if man.is_pawn() => Gain::Pawn,
        Fact::Hanging(_) => Gain::Piece,
        Fact::Promotion(_) => Gain::Promotion,
        _ => Gain::Exchange,
    }
}

/// The result for the side that has just moved.
pub(super) fn result_after(judge: Judge, after: &Position) -> Result<Option<Outcome>> {
    Ok(judge.try_value(after)?.and_then(|value| value.before(false).outcome()))
}

/// The tactic that the last move has run into. A draw counts only against the side with more material.
pub(super) fn punishment(judge: Judge, after: &Position) -> Result<Option<Finding>> {
    let is_behind = sight::material(after, after.turn()) < sight::material(after, !after.turn());
    let Some(mut probe) = judge.try_probe(after)? else { return Ok(None) };
    let result = match probe.value.outcome() {
        Some(Outcome::Win) => Outcome::Win,
        Some(Outcome::Draw) if is_behind => Outcome::Draw,
        _ => return Ok(None),
    };
    probe.moves.retain(|probed| probed.value.outcome() == Some(result));
    Tactics { judge, result }.quickest(after, &probe.moves)
}

/// The fact that a position is of another ending, with a result for one side.
pub(super) fn exchange(position: &Position, result: Outcome) -> Result<Fact> {
    Ok(Fact::Exchange { ending: position.ending()?.to_string(), result })
}

/// The same, where the capture or promotion was not to be stopped anyway.
pub(super) fn transition(position: &Position, result: Outcome) -> Result<Fact> {
    Ok(Fact::Transition { ending: position.ending()?.to_string(), result })
}

impl Tactics<'_> {
    /// The quickest tactic that starts with one of some moves, which all keep the result. Its line starts with that move.
    pub fn quickest(&self, position: &Position, moves: &[ProbedMove]) -> Result<Option<Finding>> {
        for length in 1..=LONGEST {
            let mut found = Vec::new();
            for probed in moves {
                found.extend(self.of_length(position, probed, length)?.map(|tactic| tactic.after(&[probed.played])));
            }
            if !found.is_empty() {
                return Ok(found.into_iter().min_by_key(|tactic| tactic.fact.subtlety()));
            }
        }
        Ok(None)
    }

    /// The tactic that a move starts, if it is over in so many moves.
    fn of_length(&self, position: &Position, probed: &ProbedMove, length: u32) -> Result<Option<Finding>> {
        let after = position.play(probed.played);
        if length == 1 {
            let payoff = self.payoff(position, probed.played)?;
            let is_draw = self.result == Outcome::Draw;
            return Ok(payoff.or_else(|| is_draw.then(|| draws::stalemate_trick(&after)).flatten()));
        }
        if !self.is_promising(probed, &after, length) {
            return Ok(None);
        }
        let Some(mut tactic) = self.against_every_reply(&after, length - 1)? else { return Ok(None) };
        tactic.fact = match tactic.fact {
            Fact::Mate(_) => Fact::Mate(length),
            Fact::Promotion(_) => Fact::Promotion(length),
            Fact::Hanging(man) => return Ok(Some(motifs::named(&after, probed.played, man, tactic.line))),
            other => other,
        };
        Ok(Some(tactic))
    }

    /// A win's depth says whether it can be over in time. A draw has no depth, so a long tactic must go by checks.
    fn is_promising(&self, probed: &ProbedMove, after: &Position, length: u32) -> bool {
        match probed.depth {
            _ if probed.played.converts() => false,
            Some(depth) if self.judge.scoring.metric == Metric::Dtc => depth < length,
            _ => length == 2 || after.in_check(),
        }
    }

    /// What a move gains at once, if it keeps the result.
    pub fn payoff(&self, position: &Position, played: Move) -> Result<Option<Finding>> {
        let after = position.play(played);
        if after.is_mate() {
            return Ok(Some(Finding::new(Fact::Mate(1), [sight::king(&after, after.turn())])));
        }
        if !played.converts() || result_after(self.judge, &after)? < Some(self.result) {
            return Ok(None);
        }
        let recapture = self.recapture(&after, played)?;
        let victim = played.capture.and_then(|square| position.piece_at(square));
        let fact = match (victim, recapture) {
            (Some(_), Some(recapture)) => exchange(&after.play(recapture), self.result)?,
            (Some(victim), None) => Fact::Hanging(victim),
            (None, Some(_)) if self.result == Outcome::Draw => return Ok(None),
            (None, Some(recapture)) if recapture.from == sight::king(&after, after.turn()) => {
                exchange(&after.play(recapture), self.result)?
            }
            (None, _) => Fact::Promotion(1),
        };
        Ok(Some(Finding::new(fact, [played.capture.unwrap_or(played.to)]).after(recapture.as_slice())))
    }

    /// A capture of the man that has just moved, unless it makes things worse.
    fn recapture(&self, after: &Position, played: Move) -> Result<Option<Move>> {
        for reply in after.moves() {
            if reply.capture == Some(played.to) {
                let value = self.judge.try_value(&after.play(reply))?;
                if value.and_then(|value| value.outcome()) == Some(self.result) {
                    return Ok(Some(reply));
                }
            }
        }
        Ok(None)
    }

    /// What is gained within so many moves against the best reply, if something is against every one.
    pub fn against_every_reply(&self, after: &Position, moves: u32) -> Result<Option<Finding>> {
        let mut outcomes = Vec::new();
        for reply in after.moves() {
            let next = after.play(reply);
            let Some(mut tactic) = self.within(&next, moves)? else { return Ok(None) };
            let given = reply.capture.and_then(|square| after.piece_at(square));
            let is_worth_it = |given: Piece| match tactic.fact {
                Fact::Hanging(won) => {
                    sight::worth(after, won) > sight::worth(after, given) && self.result == Outcome::Win
                }
                _ => matches!(tactic.fact, Fact::Mate(_) | Fact::Promotion(_)),
            };
            if given.is_some_and(|given| !is_worth_it(given)) {
                let end = sight::at_end(&next, &tactic.line);
                tactic.fact = exchange(&end, self.result)?;
            } else if let (Some(_), Fact::Hanging(man)) = (reply.promotion, &mut tactic.fact)
                && tactic.squares == [reply.to]
            {
                man.letter = 'P';
            }
            outcomes.push(tactic.after(&[reply]));
        }
        let gives_a_man = |tactic: &Finding| !sight::lands_safely(&after.play(tactic.line[0]), tactic.line[0]);
        Ok(outcomes
            .into_iter()
            .min_by_key(|tactic| (gain(&tactic.fact), Reverse(tactic.line.len()), gives_a_man(tactic))))
    }

    /// The most that the side to move gains at once. Its line starts with the move.
    pub fn at_once(&self, position: &Position) -> Result<Option<Finding>> {
        let mut payoffs = Vec::new();
        for played in position.moves() {
            payoffs.extend(self.payoff(position, played)?.map(|payoff| payoff.after(&[played])));
        }
        let promoted = |payoff: &Finding| {
            let man = position.play(payoff.line[0]).piece_at(payoff.line[0].to);
            payoff.line[0].promotion.and(man).map(|man| sight::worth(position, man))
        };
        Ok(payoffs.into_iter().max_by_key(|payoff| (gain(&payoff.fact), promoted(payoff))))
    }

    fn within(&self, position: &Position, moves: u32) -> Result<Option<Finding>> {
        let at_once = self.at_once(position)?;
        if at_once.is_some() || moves == 1 {
            return Ok(at_once);
        }
        let Some(probe) = self.judge.try_probe(position)? else { return Ok(None) };
        for probed in probe.moves.iter().filter(|probed| probed.value.outcome() >= Some(self.result)) {
            let after = position.play(probed.played);
            let is_forcing = probed.depth.is_some() || after.in_check();
            if is_forcing
                && self.is_promising(probed, &after, moves)
                && let Some(tactic) = self.against_every_reply(&after, moves - 1)?
            {
                return Ok(Some(tactic.after(&[probed.played])));
            }
        }
        Ok(None)
    }
}
