//! One position under study, with what has been worked out about each of its moves.

use std::cell::{OnceCell, RefCell};

use endlore_solver::{Move, Position, Probe, ProbedMove, Value};

use super::{
    ExplainedMove, Explainer, Explanation, Fact, Finding, Grade, Opposition, Reason, Role, combination::Oddness, kings,
    plans::Searched, replies::Tried, sight, tempo,
};
use crate::Result;

/// The most reasons that one move is given.
const MOST_REASONS: usize = 3;
/// The most, if the last is of a minor kind.
const MOST_WITH_MINOR: usize = 2;
/// The most plies of best play that are shown for a fact that needs no line of its own.
const SHOWN_PLIES: usize = 4;

pub(super) struct Inquiry<'a, 'b> {
    pub explainer: &'a Explainer<'b>,
    pub position: &'a Position,
    pub probe: Probe,
    pub candidates: Vec<Candidate>,
    /// What the mover has before he moves.
    held: OnceCell<Vec<Finding>>,
}

/// A legal move.
pub(super) struct Candidate {
    pub probed: ProbedMove,
    pub grade: Grade,
    pub after: Position,
    /// What the mover has on the board after it.
    standing: OnceCell<Vec<Finding>>,
    /// What it forces, by the table.
    pub forced: OnceCell<Vec<Finding>>,
    /// All that the other side could have on the board after his reply. Each line is that reply.
    pub open: OnceCell<Vec<Finding>>,
    /// What stands in the way of each reply that has been asked about.
    pub obstacles: RefCell<Vec<Tried>>,
    /// How each plan that has been asked about fares after it.
    pub plans: RefCell<Vec<Searched>>,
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
                standing: OnceCell::new(),
                forced: OnceCell::new(),
                open: OnceCell::new(),
                obstacles: RefCell::default(),
                plans: RefCell::default(),
            });
        }
        Ok(Inquiry { explainer, position, probe, candidates, held: OnceCell::new() })
    }

    pub fn held(&self) -> Result<&Vec<Finding>> {
        once(&self.held, || self.explainer.lasting(self.position, self.position.turn()))
    }

    pub fn standing<'c>(&self, candidate: &'c Candidate) -> Result<&'c Vec<Finding>> {
        once(&candidate.standing, || self.explainer.standing(self.position, candidate.probed.played))
    }

    /// How many of some moves have the same on the board as a finding, or more.
    pub fn count_having<'c>(&self, moves: impl Iterator<Item = &'c Candidate>, finding: &Finding) -> Result<usize> {
        let mut count = 0;
        for candidate in moves {
            count += usize::from(finding.is_among(self.standing(candidate)?));
        }
        Ok(count)
    }

    pub fn explain(&self, is_asked: impl Fn(Move) -> bool) -> Result<Explanation> {
        let mut moves = Vec::new();
        for candidate in self.candidates.iter().filter(|candidate| is_asked(candidate.probed.played)) {
            let mut reasons = self.faults(candidate)?;
            if reasons.is_empty() && candidate.grade != Grade::Fails {
                reasons = self.merits(candidate)?;
            }
            moves.push(self.explained(candidate, reasons)?);
        }
        Ok(Explanation {
            position: self.position.clone(),
            value: self.probe.value,
            cursed: self.probe.cursed,
            in_zugzwang: tempo::would_rather_pass(self.explainer.judge, self.position)?.is_some(),
            moves,
        })
    }

    pub fn justify(&self, played: Move) -> Result<Option<ExplainedMove>> {
        let Some(candidate) = self.candidates.iter().find(|candidate| candidate.probed.played == played) else {
            return Ok(None);
        };
        let reasons = if candidate.grade == Grade::Fails { self.faults(candidate)? } else { self.merits(candidate)? };
        self.explained(candidate, reasons).map(Some)
    }

    fn explained(&self, candidate: &Candidate, reasons: Vec<Reason>) -> Result<ExplainedMove> {
        let mut kept: Vec<Reason> = Vec::new();
        for reason in reasons {
            let has_room = kept.len() < if reason.fact.is_minor() { MOST_WITH_MINOR } else { MOST_REASONS };
            if (has_room || reason.fact.is_users_own())
                && !kept.iter().any(|earlier| earlier.fact.overlaps(&reason.fact))
            {
                kept.push(reason);
            }
        }
        let allowed = kept.iter_mut().find(|reason| reason.role == Role::Allows && reason.fact.is_positional());
        if let Some(reason) = allowed.filter(|reason| reason.contrast.is_none()) {
            reason.contrast = self.contrast(candidate, reason.line[0])?;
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
            let chosen = best.into_iter().min_by_key(|&played| Oddness::of(&position, played));
            let Some(played) = chosen.filter(|_| !is_free_choice) else { break };
            line.push(played);
            position = position.play(played);
        }
        Ok(line)
    }

    pub fn best_moves(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|other| other.grade == Grade::Best)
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

/// Puts reasons in order: the simplest first, what is new before what is kept or missed, and minor kinds last.
pub(super) fn simplest_first(reasons: &mut [Reason]) {
    reasons.sort_by_key(|reason| {
        let is_aside = matches!(reason.role, Role::Misses(_) | Role::Keeps) && reason.fact.is_positional();
        (reason.fact.is_minor(), is_aside, reason.fact.subtlety())
    });
}
