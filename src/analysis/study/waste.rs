//! Tells the moves that only waste time from true duals.
//!
//! A move wastes time if the defender can then force the winner back to a position that the solution has already
//! reached. The test is to solve the ending again with those positions barred, and see whether the move still wins.

use endlore_mining::{Context, Scope};
use endlore_solver::{Colour, Metric, Move, Position, ProbedMove};

use crate::{
    Error, Result,
    analysis::judge::{Judge, SMALL_TABLE},
};

/// It takes a pass over the whole ending, so it is done for up to so many men.
const MOST_MEN: usize = 5;

/// Those of some winning moves that only waste time. `reached` is the solution so far, with either side to move, and
/// ends in the position that they are made from. `own` is the solution's move there, if it has one.
pub(super) fn wasting_time(
    judge: Judge,
    reached: &[&Position],
    own: Option<&ProbedMove>,
    moves: &[ProbedMove],
) -> Result<Vec<Move>> {
    let position = reached[reached.len() - 1];
    let most_men = if judge.syzygy.is_some() { SMALL_TABLE } else { MOST_MEN };
    // An optimal move makes progress, and nothing comes back after a capture or a pawn move.
    let suspects =
        moves.iter().filter(|other| other.value.is_win() && !other.optimal && !position.resets_clock(other.played));
    let suspects: Vec<&ProbedMove> = suspects.collect();
    if suspects.is_empty() || position.men().len() > most_men {
        return Ok(Vec::new());
    }
    let ending = as_white(position, position.clone()).ending()?;
    let context = match Context::new(judge.tables, Scope::new(&ending)?, Metric::Dtc.into()).map_err(Error::from) {
        Err(error) if error.is_missing_table() => return Ok(Vec::new()),
        context => context?,
    };
    let mut barred = returns(reached)?;
    let mut wasting = needing(&context, position, &suspects, &barred)?;
    // A slower move may also be just a longer way to where the solution's move leads.
    if let Some(own) = own.filter(|own| !own.played.converts()) {
        barred.push(position.play(own.played));
        let slower = suspects.into_iter().filter(|other| other.value < own.value && !wasting.contains(&other.played));
        let slower: Vec<&ProbedMove> = slower.collect();
        wasting.extend(needing(&context, position, &slower, &barred)?);
    }
    Ok(wasting)
}

/// The positions with the defender to move that have been reached, or from which he can go to one that has.
fn returns(reached: &[&Position]) -> Result<Vec<Position>> {
    let latest = reached[reached.len() - 1];
    let ending = latest.ending()?;
    let mut barred = Vec::new();
    for &position in reached {
        if position.men().len() != latest.men().len() || position.ending()? != ending {
            continue;
        }
        if position.turn() == latest.turn() {
            barred.extend(predecessors(position));
        } else {
            barred.push(position.clone());
        }
    }
    Ok(barred)
}

/// The positions from which a move that takes nothing leads to this one.
fn predecessors(position: &Position) -> Vec<Position> {
    let mover = !position.turn();
    let mut found = Vec::new();
    for (slot, &(man, to)) in position.men().iter().enumerate().filter(|(_, (man, _))| man.colour == mover) {
        for from in 0..position.board().squares() {
            let mut men = position.men().to_vec();
            men[slot] = (man, from);
            let Ok(earlier) = Position::new(position.variant().clone(), men, mover) else { continue };
            let played = Move { from, to, promotion: None, capture: None };
            if earlier.moves().contains(&played) {
                found.push(earlier);
            }
        }
    }
    found
}

/// Another position, with the colours exchanged if need be so that the side to move in `solvers` is White.
fn as_white(solvers: &Position, other: Position) -> Position {
    if solvers.turn() == Colour::White { other } else { other.swapped() }
}

/// Those of some moves that no longer win once some positions are barred.
fn needing(context: &Context, position: &Position, moves: &[&ProbedMove], barred: &[Position]) -> Result<Vec<Move>> {
    if moves.is_empty() {
        return Ok(Vec::new());
    }
    let detours: Vec<Position> = moves.iter().map(|probed| as_white(position, position.play(probed.played))).collect();
    let barred: Vec<Position> = barred.iter().map(|other| as_white(position, other.clone())).collect();
    let wins = match context.wins_avoiding_all(&detours, &barred).map_err(Error::from) {
        Err(error) if error.is_missing_table() => None,
        wins => wins?,
    };
    let failing = moves.iter().zip(wins.unwrap_or_default()).filter(|&(_, wins)| !wins);
    Ok(failing.map(|(probed, _)| probed.played).collect())
}
