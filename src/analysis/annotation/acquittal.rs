//! Clears the moves that lose depth by the metric, yet are the best way to mate or to put it off.
//!
//! Counting to conversion prefers giving a queen away to a mate in two, and no player would mark that mate as dubious.

use endlore_solver::{Metric, Move, Outcome, Position};

use super::{Mark, Marks};
use crate::{
    Result,
    analysis::{judge::Judge, mates::MateSearch},
    games::{Line, State},
};

/// Where no table counts to mate, mates in up to so many moves are found by search.
const SEARCHED_MATE: u32 = 3;

/// Calls `visit` on each move of a line and its variations that is marked for losing depth.
pub(super) fn each_dubious(
    line: &Line,
    marks: &mut Marks,
    visit: &mut impl FnMut(&mut Mark, &Position, Move) -> Result<()>,
) -> Result<()> {
    for mark in marks.moves.iter_mut().filter(|mark| mark.is_dubious()) {
        if let Some((position, played)) = line.steps[mark.place].in_tables() {
            visit(mark, position, played)?;
        }
    }
    let variations = line.steps.iter().flat_map(|step| &step.variations);
    for (variation, (_, marks)) in variations.zip(&mut marks.variations) {
        each_dubious(variation, marks, visit)?;
    }
    Ok(())
}

/// Whether a position's depths may differ from those to mate.
pub(super) fn is_worth_asking(metric: Metric, position: &Position) -> bool {
    metric != Metric::Dtm && (position.men().len() > 3 || position.men().iter().any(|(man, _)| man.is_pawn()))
}

/// Takes a move's question mark away if no move is better by `to_mate`, which counts by `dtm`.
pub(super) fn review(to_mate: Judge, mark: &mut Mark, position: &Position, played: Move) -> Result<()> {
    let next = position.play(played);
    mark.best_for_mate = match (to_mate.try_value(position)?, to_mate.try_value(&next)?) {
        (Some(before), Some(after)) => after.before(false) == before,
        _ => mark.result == Some(Outcome::Win) && is_fastest_short_mate(position, next)?,
    };
    if mark.best_for_mate {
        mark.question_marks = 0;
    }
    Ok(())
}

fn is_fastest_short_mate(position: &Position, next: Position) -> Result<bool> {
    let mut search = MateSearch::default();
    let next = State::Plain(next);
    for moves_after in 0..SEARCHED_MATE {
        if search.is_lost(&next, moves_after)? {
            return Ok(!search.is_won(&State::Plain(position.clone()), moves_after)?);
        }
    }
    Ok(false)
}
