//! Tells the moves that only waste time from true duals.

use endlore_mining::{Context, Scope};
use endlore_solver::{Colour, Metric, Move, Position, ProbedMove};

use crate::{Result, analysis::judge::Judge};

/// It takes a pass over the whole ending, so it is done for up to so many men.
const MOST_MEN: usize = 5;

/// Those of the other winning moves that win only by coming back to the position after the solution's move.
pub(super) fn wasting_time(
    judge: Judge,
    position: &Position,
    own: ProbedMove,
    others: &[ProbedMove],
) -> Result<Vec<Move>> {
    let slower = others.iter().filter(|other| other.value < own.value && !other.played.converts());
    let slower: Vec<Move> = slower.map(|other| other.played).collect();
    let can_tell = position.men().len() <= MOST_MEN && judge.syzygy.is_none();
    if !own.value.is_win() || own.played.converts() || slower.is_empty() || !can_tell {
        return Ok(Vec::new());
    }
    let after = |played: Move| match position.turn() {
        Colour::White => position.play(played),
        Colour::Black => position.play(played).swapped(),
    };
    let avoided = after(own.played);
    let context = Context::new(judge.tables, Scope::new(&avoided.ending()?)?, Metric::Dtc.into())?;
    let detours: Vec<Position> = slower.iter().copied().map(after).collect();
    let wins = context.wins_avoiding(&detours, &avoided)?.unwrap_or_default();
    Ok(slower.into_iter().zip(wins).filter(|&(_, wins)| !wins).map(|(played, _)| played).collect())
}
