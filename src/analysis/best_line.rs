//! A line to mate that a player would accept.

use endlore_solver::{Metric, Move, Position, Scoring, Tablebase};

use super::judge::{Judge, SMALL_TABLE};
use crate::Result;

/// Best play by both sides, to mate. A drawn position has none.
///
/// It follows the metric. But the quickest conversion is often to give a man away, so a line in which the winner loses
/// one takes the fastest mate instead, from the first position whose table for that is there or quick to build.
pub fn to_mate(tables: &Tablebase, start: &Position, scoring: Scoring) -> Result<Vec<Move>> {
    let mut line = tables.best_line(start, scoring)?;
    if scoring.metric == Metric::Dtm {
        return Ok(line);
    }
    let mut positions = vec![start.clone()];
    for (ply, &played) in line.iter().enumerate() {
        positions.push(positions[ply].play(played));
    }
    // The winner makes the last move, so the loser's are those an odd number of plies before it.
    let mut gifts = Vec::new();
    for ply in (0..line.len()).rev().skip(1).step_by(2) {
        if line[ply].capture.is_some() {
            gifts.push(positions[ply].ending()?);
        }
    }
    if gifts.is_empty() {
        return Ok(line);
    }
    let by_mate = Scoring { metric: Metric::Dtm, ..scoring };
    for (ply, position) in positions.iter().enumerate() {
        let ending = position.ending()?;
        let has_pawns = ending.men().iter().any(|man| man.is_pawn());
        let is_worth_building = ending.men().len() <= SMALL_TABLE || (!has_pawns && gifts.contains(&ending));
        if (is_worth_building || tables.path(&ending, by_mate).exists())
            && Judge::new(tables, by_mate, None).try_value(position)?.is_some()
        {
            line.truncate(ply);
            line.extend(fastest(tables, position.clone(), by_mate)?);
            break;
        }
    }
    Ok(line)
}

/// The fastest mate. Of equal moves, each side takes one that leaves the other no capture, and promotes to a queen.
fn fastest(tables: &Tablebase, mut position: Position, scoring: Scoring) -> Result<Vec<Move>> {
    let mut line = Vec::new();
    for _ in 0..tables.value(&position, scoring)?.plies().unwrap_or(0) {
        let mut moves = tables.probe(&position, scoring)?.moves;
        moves.retain(|probed| probed.optimal);
        let oddness = |played: &Move| {
            let offers_a_man = position.play(*played).moves().iter().any(|reply| reply.capture.is_some());
            (offers_a_man, played.promotion.is_some_and(|letter| letter != 'Q'))
        };
        let Some(played) = moves.iter().map(|probed| probed.played).min_by_key(oddness) else { break };
        line.push(played);
        position = position.play(played);
    }
    Ok(line)
}
