//! Wins that are too long to be tactics, but in which every move forces the next.

use endlore_solver::{Metric, Move, Outcome, Position, ProbedMove};

use super::{
    Fact, Finding, Means, sight,
    tactics::{self, Tactics},
    tempo,
};
use crate::{Result, analysis::judge::Judge};

/// The most moves that a combination takes, the last included.
const LONGEST: u32 = 12;

const LONGEST_MARCH: u32 = 8;

/// How strange one of several equal moves would look in a line. Earlier fields count first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Oddness {
    gives_a_man: bool,
    under_promotes: bool,
    /// How much further from the nearest pawn a king goes.
    strays: isize,
}

impl Oddness {
    pub fn of(position: &Position, played: Move) -> Oddness {
        let board = position.board();
        let to_pawn = |square| sight::pawns(position).map(|pawn| sight::distance(board, square, pawn.square)).min();
        let is_kings = played.from == sight::king(position, position.turn());
        let steps = to_pawn(played.to).zip(to_pawn(played.from)).filter(|_| is_kings);
        Oddness {
            gives_a_man: !sight::lands_safely(&position.play(played), played),
            under_promotes: played.promotion.is_some()
                && played.promotion != position.variant().promotions().first().copied(),
            strays: steps.map_or(0, |(after, before)| after as isize - before as isize),
        }
    }
}

/// The combination that a winning move starts. Its line starts with that move.
///
/// The table has already shown that every defence loses, so only the longest is followed.
pub(super) fn combination(judge: Judge, position: &Position, probed: &ProbedMove) -> Result<Option<Finding>> {
    let is_in_reach = probed.depth.is_some_and(|depth| (tactics::LONGEST..LONGEST).contains(&depth));
    if judge.scoring.metric != Metric::Dtc || !probed.value.is_win() || !is_in_reach {
        return Ok(None);
    }
    for means in [Means::Checks, Means::Threats, Means::March] {
        if means == Means::March && probed.depth >= Some(LONGEST_MARCH) {
            break;
        }
        if let Some(mut found) = follow(judge, position, probed.played, means)? {
            found.fact = Fact::Combination { means, end: Box::new(found.fact) };
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The tactic that best play reaches, if a move and each one after it are forcing.
fn follow(judge: Judge, position: &Position, played: Move, means: Means) -> Result<Option<Finding>> {
    let after = position.play(played);
    if !is_forcing(judge, position, played, means)? {
        return Ok(None);
    }
    let replies = optimal_moves(judge, &after)?.into_iter().map(|reply| reply.played);
    let Some(reply) = replies.min_by_key(|&reply| Oddness::of(&after, reply)).filter(|reply| !reply.converts()) else {
        return Ok(None);
    };
    let next = after.play(reply);
    let moves = optimal_moves(judge, &next)?;
    let is_last_stretch = moves.first().is_some_and(|best| best.depth < Some(2));
    if is_last_stretch {
        let tactic = Tactics { judge, result: Outcome::Win }.quickest(&next, &moves)?;
        return Ok(tactic.map(|tactic| tactic.after(&[played, reply])));
    }
    for probed in moves {
        if let Some(found) = follow(judge, &next, probed.played, means)? {
            return Ok(Some(found.after(&[played, reply])));
        }
    }
    Ok(None)
}

fn optimal_moves(judge: Judge, position: &Position) -> Result<Vec<ProbedMove>> {
    let mut moves = judge.try_probe(position)?.map(|probe| probe.moves).unwrap_or_default();
    moves.retain(|probed| probed.optimal);
    Ok(moves)
}

fn is_forcing(judge: Judge, position: &Position, played: Move, means: Means) -> Result<bool> {
    let after = position.play(played);
    Ok(match means {
        Means::Checks => after.in_check(),
        Means::Threats => {
            after.in_check()
                || tempo::threat(judge, &after)?.is_some()
                || (!sight::is_pawn_ending(&after) && tempo::would_rather_pass(judge, &after)?.is_some())
        }
        Means::March => {
            // A walk says nothing about a fight between pieces, or about the opposition against a bare king.
            let side = position.turn();
            let is_race =
                sight::pawns(position).any(|pawn| pawn.piece.colour != side) || sight::has_pieces(position, !side);
            is_race
                && position.piece_at(played.from).is_some_and(|man| man.is_king() || man.is_pawn())
                && !(sight::has_pieces(position, side) && sight::has_pieces(position, !side))
        }
    })
}
