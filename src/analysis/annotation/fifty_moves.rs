//! Follows whether a game's winner can still beat the 50-move rule.

use endlore_solver::{Colour, Metric, Outcome, Position, RULE50_PLIES, Value};

use super::{Mark, Turning};
use crate::{Result, analysis::judge::Judge, games::Line};

/// The winner of a position, and whether he can reach mate, a capture or a pawn move in time.
#[derive(Clone, Copy)]
struct Race {
    winner: Colour,
    within: bool,
}

/// The moves of a line at which that changes.
pub(super) fn turnings(judge: Judge, line: &Line, marks: &[Mark]) -> Result<Vec<Turning>> {
    let mut turnings = Vec::new();
    let mut latest = None;
    for mark in marks {
        let step = &line.steps[mark.place];
        let Some((position, played)) = step.in_tables() else { continue };
        let before = match latest {
            None => race(judge, position, winner(mark.side, mark.result_before), mark.depth_before)?,
            known => known,
        };
        latest = race(judge, &position.play(played), winner(mark.side, mark.result), mark.depth)?;
        let was_within = before.is_none_or(|race| race.within);
        if let Some(Race { winner, within }) = latest
            && within != was_within
        {
            turnings.push(Turning { after: step.name(), winner, within });
        }
    }
    Ok(turnings)
}

fn winner(mover: Colour, result: Option<Outcome>) -> Colour {
    if result == Some(Outcome::Win) { mover } else { !mover }
}

/// None if the position is drawn, or no table settles the race.
fn race(judge: Judge, position: &Position, winner: Colour, depth: Option<u32>) -> Result<Option<Race>> {
    let Some(depth) = depth else { return Ok(None) };
    let plies_left = RULE50_PLIES.saturating_sub(position.clock());
    // No metric's count ends before dtz's, so a short one needs no second table.
    if 2 * depth < plies_left {
        return Ok(Some(Race { winner, within: true }));
    }
    let by_dtz = Judge { scoring: Metric::Dtz.into(), ..judge };
    let plies = by_dtz.try_value(position)?.and_then(Value::plies);
    Ok(plies.map(|plies| Race { winner, within: plies <= plies_left }))
}
