//! What would happen if a side could pass: zugzwang, losing a move, and threats.

use endlore_solver::{Move, Outcome, Position, ProbedMove};

use super::{Fact, Finding, Refuted, sight, tactics::Tactics};
use crate::{
    Result,
    analysis::judge::{Judge, repeats},
    games::notation::san,
};

/// The most moves that it may take to bring a position back.
const LONGEST_MANOEUVRE: u32 = 5;

/// Whether the side to move would rather pass, and if so, whether that would change the result.
pub(super) fn would_rather_pass(judge: Judge, position: &Position) -> Result<Option<bool>> {
    let Some(turned) = sight::passed(position) else { return Ok(None) };
    let (Some(moving), Some(other)) = (judge.try_value(position)?, judge.try_value(&turned)?) else { return Ok(None) };
    let passing = other.before(false);
    if position.moves().is_empty() || turned.moves().is_empty() {
        return Ok(None);
    }
    if passing.outcome() > moving.outcome() {
        return Ok(Some(true));
    }
    Ok((moving.is_loss() && other.depth() > moving.depth()).then_some(false))
}

/// The side to move would rather pass.
pub(super) fn zugzwang(judge: Judge, after: &Position) -> Result<Option<Finding>> {
    let Some(decisive) = would_rather_pass(judge, after)? else { return Ok(None) };
    let mut finding =
        Finding::new(Fact::Zugzwang { decisive, replies: Vec::new() }, [sight::king(after, after.turn())]);
    let Some(probe) = judge.try_probe(after)?.filter(|probe| probe.value.is_loss()) else { return Ok(Some(finding)) };
    let mut replies = Vec::new();
    let mut main_line = None;
    for reply in &probe.moves {
        let next = after.play(reply.played);
        let mut answers = judge.try_probe(&next)?.map(|probe| probe.moves).unwrap_or_default();
        answers.retain(|answer| answer.optimal);
        let tactic = Tactics { judge, result: Outcome::Win }.quickest(&next, &answers)?;
        let Some(tactic) = tactic else { return Ok(Some(finding)) };
        replies.push(Refuted { san: san(after, reply.played), fact: tactic.fact.clone() });
        main_line.get_or_insert(tactic.after(&[reply.played]).line);
    }
    finding.fact = Fact::Zugzwang { decisive, replies };
    finding.line = main_line.unwrap_or_default();
    Ok(Some(finding))
}

/// A winning move starts a line of best play that brings the position back, with the other side to move.
pub(super) fn loses_a_move(judge: Judge, position: &Position, probed: &ProbedMove) -> Result<Option<Finding>> {
    let Some(wanted) = sight::passed(position).filter(|_| probed.value.is_win()) else { return Ok(None) };
    let Some(value) = judge.try_value(&wanted)?.filter(|value| value.is_loss()) else { return Ok(None) };
    let further = probed.depth.unwrap_or(0).saturating_sub(value.depth().unwrap_or(0));
    if !(1..LONGEST_MANOEUVRE).contains(&further) {
        return Ok(None);
    }
    let Some(line) = best_way(judge, &position.play(probed.played), &wanted, 2 * further)? else { return Ok(None) };
    let own_moves = [&probed.played].into_iter().chain(line.iter().skip(1).step_by(2));
    let squares = own_moves.map(|played| played.to).collect();
    Ok(Some(Finding { fact: Fact::LosesAMove(further + 1), squares, line }))
}

/// A line of so many optimal moves from one position to another.
fn best_way(judge: Judge, position: &Position, wanted: &Position, plies: u32) -> Result<Option<Vec<Move>>> {
    if plies == 0 {
        return Ok(repeats(position, wanted).then(Vec::new));
    }
    let displaced = position.men().iter().filter(|man| !wanted.men().contains(man)).count();
    if displaced > plies as usize {
        return Ok(None);
    }
    let Some(probe) = judge.try_probe(position)? else { return Ok(None) };
    for probed in probe.moves.iter().filter(|probed| probed.optimal && !position.resets_clock(probed.played)) {
        if let Some(mut line) = best_way(judge, &position.play(probed.played), wanted, plies - 1)? {
            line.insert(0, probed.played);
            return Ok(Some(line));
        }
    }
    Ok(None)
}

/// What the side that has just moved would gain if he could move again: mate, a man for nothing, or a promotion.
pub(super) fn threat(judge: Judge, after: &Position) -> Result<Option<Finding>> {
    let Some(turned) = sight::passed(after) else { return Ok(None) };
    let side = turned.turn();
    // The stronger side threatens nothing unless it would win.
    let is_ahead = sight::material(after, side) > sight::material(after, !side);
    let result = if is_ahead { Outcome::Win } else { Outcome::Draw };
    let payoff = Tactics { judge, result }.at_once(&turned)?;
    let Some(payoff) = payoff.filter(|payoff| !matches!(payoff.fact, Fact::Exchange { .. })) else { return Ok(None) };
    let by = payoff.line[0];
    // A rook or queen simply steps away, so to attack it matters only if that gains the king a move.
    if let Fact::Hanging(man) = payoff.fact
        && !man.is_pawn()
        && !sight::is_minor(after, man)
        && by.from != sight::king(after, side)
    {
        return Ok(None);
    }
    let fact = Fact::Threat { by, san: san(&turned, by), aim: Box::new(payoff.fact) };
    Ok(Some(Finding::new(fact, [by.to])))
}
