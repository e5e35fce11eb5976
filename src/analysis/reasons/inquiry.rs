//! One position under study, with what has been worked out about each of its moves.

use std::cell::OnceCell;

use endlore_solver::{Move, Position, Probe, ProbedMove, Value};

use super::{
    ExplainedMove, Explainer, Explanation, Fact, Finding, Grade, Opposition, Reason, Role, kings, sight, tempo,
};
use crate::Result;

/// The most reasons that one move is given.
const MOST_REASONS: usize = 3;
/// The most plies of best play that are shown for a fact that needs no line of its own.
const SHOWN_PLIES: usize = 4;

pub(super) struct Inquiry<'a, 'b> {
    pub explainer: &'a Explainer<'b>,
    pub position: &'a Position,
    pub probe: Probe,
    pub candidates: Vec<Candidate>,
    /// What the mover has before he moves.
    pub held: Vec<Finding>,
}

/// A legal move.
pub(super) struct Candidate {
    pub probed: ProbedMove,
    pub grade: Grade,
    pub after: Position,
    /// What the mover has on the board after it.
    pub standing: Vec<Finding>,
    /// What it forces, by the table.
    pub forced: OnceCell<Vec<Finding>>,
    /// All that the other side could have on the board after his reply.
    pub open: OnceCell<Vec<Finding>>,
}

/// A cell's value, worked out now if need be.
pub(super) fn once<T>(cell: &OnceCell<T>, work_out: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let value = work_out()?;
    Ok(cell.get_or_init(|| value))
}

impl<'a, 'b> Inquiry<'a, 'b> {
    pub fn new(explainer: &'a Explainer<'b>, position: &'a Position) -> Result<Self> {
        let (probe, _) = explainer.judge.probe(position)?;
        let mut candidates = Vec::new();
        for &probed in &probe.moves {
            let grade = match probed.optimal {
                true => Grade::Best,
                false if probed.value.outcome() == probe.value.outcome() => Grade::Inferior,
                false => Grade::Fails,
            };
            candidates.push(Candidate {
                probed,
                grade,
                after: position.play(probed.played),
                standing: explainer.standing(position, probed.played)?,
                forced: OnceCell::new(),
                open: OnceCell::new(),
            });
        }
        let held = explainer.lasting(position, position.turn())?;
        Ok(Inquiry { explainer, position, probe, candidates, held })
    }

    pub fn explain(&self, is_asked: impl Fn(Move) -> bool) -> Result<Explanation> {
        let mut moves = Vec::new();
        for candidate in self.candidates.iter().filter(|candidate| is_asked(candidate.probed.played)) {
            moves.push(self.explain_move(candidate)?);
        }
        Ok(Explanation { position: self.position.clone(), value: self.probe.value, cursed: self.probe.cursed, moves })
    }

    fn explain_move(&self, candidate: &Candidate) -> Result<ExplainedMove> {
        let mut reasons = self.faults(candidate)?;
        if reasons.is_empty() && candidate.grade != Grade::Fails {
            reasons = self.merits(candidate)?;
        }
        let mut kept: Vec<Reason> = Vec::new();
        for reason in reasons {
            if kept.len() < MOST_REASONS && kept.iter().all(|earlier| earlier.fact.kind() != reason.fact.kind()) {
                kept.push(reason);
            }
        }
        let needs_line = kept.is_empty() || kept.iter().any(|reason| reason.line.is_empty());
        let best_play = if needs_line { self.best_play(&candidate.after)? } else { Vec::new() };
        for reason in kept.iter_mut().filter(|reason| reason.line.is_empty()) {
            reason.line = best_play.clone();
        }
        let ProbedMove { played, value, depth, .. } = candidate.probed;
        let line = kept.first().map_or(best_play, |reason| reason.line.clone());
        Ok(ExplainedMove { played, value, depth, grade: candidate.grade, reasons: kept, line })
    }

    /// A few plies of best play. In a draw, where any of several moves would do, it stops after the first.
    fn best_play(&self, start: &Position) -> Result<Vec<Move>> {
        let mut position = start.clone();
        let mut line = Vec::new();
        while line.len() < SHOWN_PLIES
            && let Some(probe) = self.explainer.judge.try_probe(&position)?
        {
            let best: Vec<Move> =
                probe.moves.iter().filter(|probed| probed.optimal).map(|probed| probed.played).collect();
            let is_free_choice = probe.value == Value::DRAW && best.len() > 1 && !line.is_empty();
            let chosen = best.into_iter().min_by_key(|&played| !sight::lands_safely(&position.play(played), played));
            let Some(played) = chosen.filter(|_| !is_free_choice) else { break };
            line.push(played);
            position = position.play(played);
        }
        Ok(line)
    }

    /// The moves that are graded better than one.
    pub fn better_than(&self, candidate: &Candidate) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(move |other| other.grade < candidate.grade)
    }

    /// Whether something on the board after a move is worth a player's notice.
    pub fn matters(&self, finding: &Finding, after: &Position) -> Result<bool> {
        let side = !after.turn();
        Ok(match finding.fact {
            Fact::Opposition(kind) if sight::has_pieces(after, side) => {
                let is_ahead = sight::material(after, side) > sight::material(after, !side);
                kind == Opposition::Direct && is_ahead && kings::is_backed_to_edge(after)
            }
            Fact::Opposition(_) => {
                !sight::has_pieces(after, !side) && tempo::would_rather_pass(self.explainer.judge, after)?.is_some()
            }
            _ => true,
        })
    }
}

/// Puts reasons in order: the simplest first, and what is on the board before what was only missed.
pub(super) fn simplest_first(reasons: &mut [Reason]) {
    reasons.sort_by_key(|reason| (matches!(reason.role, Role::Misses(_)), reason.fact.subtlety()));
}
