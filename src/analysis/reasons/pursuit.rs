//! A short search for whether one side can force a small aim, such as getting his king in front of a pawn.

use std::{cmp::Reverse, collections::HashMap};

use endlore_solver::{Move, Outcome, Position, Value};

use super::{
    Explainer, Fact, Finding, Opposition, combination::Oddness, draws::Diagram, kings, pawns, pieces, sight, tempo,
};
use crate::Result;

/// The most positions in which the side looks for a move. Past that, the search has shown nothing either way.
const MOST_POSITIONS: usize = 500;
/// The checks by which the other side may put things off, without using up any of the side's moves.
const SPITE_CHECKS: u32 = 1;

/// What a side plays for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    /// To take a pawn.
    Pawn,
    /// To promote, without losing the new man at once.
    Promotion,
    /// To have this on the board after a move of his.
    Fact(Fact),
}

impl Aim {
    /// The aim that a tactic attains, if it is one that a side may attain whatever the result.
    pub fn of(tactic: &Fact) -> Option<Aim> {
        match tactic {
            Fact::Combination { end, .. } => Aim::of(end),
            Fact::Hanging(man) | Fact::ManLost(man) if man.is_pawn() => Some(Aim::Pawn),
            Fact::Promotion(_) => Some(Aim::Promotion),
            _ => None,
        }
    }
}

/// What the side has left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Allowance {
    moves: u32,
    spite_checks: u32,
}

/// One search. The side makes only moves that keep his result.
pub(super) struct Pursuit<'a, 'b> {
    explainer: &'a Explainer<'b>,
    aim: &'a Aim,
    result: Option<Outcome>,
    known: HashMap<(Diagram, Allowance), Option<Finding>>,
}

impl<'a, 'b> Pursuit<'a, 'b> {
    /// `value` is the side's own.
    pub fn new(explainer: &'a Explainer<'b>, aim: &'a Aim, value: Value) -> Self {
        Pursuit { explainer, aim, result: value.outcome(), known: HashMap::new() }
    }

    /// Whether a search that found nothing gave up too soon to say that there is nothing.
    pub fn is_cut_short(&self) -> bool {
        self.known.len() >= MOST_POSITIONS
    }

    /// How the side to move forces the aim within so many moves.
    pub fn from(&mut self, position: &Position, moves: u32) -> Result<Option<Finding>> {
        self.choose(position, Allowance { moves, spite_checks: SPITE_CHECKS })
    }

    /// The same for the side that has just moved.
    pub fn against_every_reply(&mut self, after: &Position, moves: u32) -> Result<Option<Finding>> {
        self.answer(after, Allowance { moves, spite_checks: SPITE_CHECKS })
    }

    fn choose(&mut self, position: &Position, left: Allowance) -> Result<Option<Finding>> {
        let key = (position.men().to_vec(), left);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        if self.is_cut_short() || !self.is_in_reach(position, left) {
            return Ok(None);
        }
        let mut moves = self.explainer.judge.try_probe(position)?.map(|probe| probe.moves).unwrap_or_default();
        moves.retain(|probed| probed.value.outcome() >= self.result);
        let moves: Vec<Move> = moves.into_iter().map(|probed| probed.played).collect();
        let found = self.first_that_succeeds(position, &moves, left)?;
        self.known.insert(key, found.clone());
        Ok(found)
    }

    fn first_that_succeeds(&mut self, position: &Position, moves: &[Move], left: Allowance) -> Result<Option<Finding>> {
        for &played in moves {
            if let Some(found) = self.attained(position, played)? {
                return Ok(Some(found.after(&[played])));
            }
        }
        for &played in moves.iter().filter(|played| left.moves > 1 && !played.converts()) {
            if let Some(found) = self.answer(&position.play(played), Allowance { moves: left.moves - 1, ..left })? {
                return Ok(Some(found.after(&[played])));
            }
        }
        Ok(None)
    }

    /// The way to the aim against the best reply, if every reply allows one, or gives a man away.
    fn answer(&mut self, after: &Position, left: Allowance) -> Result<Option<Finding>> {
        let only_checks = *self.aim == Aim::Fact(Fact::Shelter);
        let mut replies = self.explainer.judge.try_probe(after)?.map(|probe| probe.moves).unwrap_or_default();
        replies.sort_by_cached_key(|reply| (Reverse(reply.value), Oddness::of(after, reply.played)));
        let mut shown = None;
        for reply in replies.into_iter().map(|reply| reply.played) {
            let next = after.play(reply);
            if (only_checks && !sight::is_safe_check(after, reply)) || self.gives_a_piece(&next)? {
                continue;
            }
            let is_spite = next.in_check() && left.spite_checks > 0 && !only_checks;
            let left =
                if is_spite { Allowance { moves: left.moves + 1, spite_checks: left.spite_checks - 1 } } else { left };
            let Some(found) = self.choose(&next, left)? else { return Ok(None) };
            shown.get_or_insert_with(|| found.after(&[reply]));
        }
        Ok(shown)
    }

    /// Whether the side to move can take a piece and keep his result, which is better than any aim.
    fn gives_a_piece(&self, position: &Position) -> Result<bool> {
        for played in position.moves() {
            if played.capture.and_then(|square| position.piece_at(square)).is_some_and(|man| !man.is_pawn()) {
                let value = self.explainer.judge.try_value(&position.play(played))?;
                if value.and_then(|value| value.before(false).outcome()) >= self.result.max(Some(Outcome::Draw)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// A king that is too far from the pawns need not be searched for.
    fn is_in_reach(&self, position: &Position, left: Allowance) -> bool {
        let board = position.board();
        let side = position.turn();
        let is_near = |square| {
            sight::distance(board, sight::king(position, side), square) as u32 <= left.moves + left.spite_checks
        };
        let mut pawns = sight::pawns(position).filter(|pawn| pawn.piece.colour != side);
        match self.aim {
            Aim::Fact(Fact::Blockade) => pawns.any(|pawn| sight::path(board, pawn).any(is_near)),
            Aim::Pawn => pawns.next().is_some(),
            Aim::Promotion | Aim::Fact(_) => true,
        }
    }

    fn attained(&self, position: &Position, played: Move) -> Result<Option<Finding>> {
        if *self.aim == Aim::Promotion {
            let promotes = played.promotion.is_some() && sight::lands_safely(&position.play(played), played);
            return Ok(promotes.then(|| Finding::new(Fact::Promotion(1), [played.to])));
        }
        let Aim::Fact(wanted) = self.aim else {
            let victim = played.capture.and_then(|square| sight::man_on(position, square));
            let pawn =
                victim.filter(|victim| victim.piece.is_pawn() && sight::lands_safely(&position.play(played), played));
            return Ok(pawn.map(|pawn| Finding::new(Fact::ManLost(pawn.piece), [pawn.square])));
        };
        let side = position.turn();
        let after = position.play(played);
        let mut found = Vec::new();
        match wanted {
            Fact::Blockade | Fact::KeySquare => kings::lasting(&after, side, &mut found),
            Fact::PawnAdvance(_) if position.resets_clock(played) => pawns::of_move(&after, played, &mut found),
            Fact::LeavesEdge | Fact::Opposition(_) => kings::of_move(&after, played, &mut found),
            Fact::CutOff { .. } => pieces::lasting(&after, side, &mut found),
            Fact::Pattern(_) => found = self.explainer.patterns.of(&after, side)?,
            Fact::Shelter if !sight::has_safe_check(&after) => {
                found.push(Finding::new(Fact::Shelter, [sight::king(&after, side)]));
            }
            Fact::Zugzwang { .. } if tempo::would_rather_pass(self.explainer.judge, &after)? == Some(true) => {
                found.push(Finding::new(wanted.clone(), [sight::king(&after, !side)]));
            }
            _ => {}
        }
        // With pieces on the board, only the direct opposition of a king on the edge is worth playing for.
        found.retain(|finding| !matches!(finding.fact, Fact::Opposition(kind) if kind != Opposition::Direct || !kings::is_backed_to_edge(&after)));
        Ok(found.into_iter().find(|finding| wanted.is_matched_by(&finding.fact)))
    }
}
