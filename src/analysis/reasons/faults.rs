//! Why a move fails: what it allows, gives up or misses, which no better move does.

use endlore_solver::{Outcome, ProbedMove};

use super::{
    Fact, Finding, Grade, Reason, Role,
    combination::combination,
    draws::{self, Perpetual},
    inquiry::{Candidate, Inquiry, simplest_first},
    merits::is_doing_of,
    pursuit::Aim,
    sight,
    tactics::transition,
    tempo,
};
use crate::Result;

/// The most best moves whose plans are looked for.
const MOST_PLANNED: usize = 2;

impl Inquiry<'_, '_> {
    pub(super) fn faults(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        if candidate.grade == Grade::Best {
            return self.fate(candidate);
        }
        let refutations = self.refutations(candidate)?;
        if let Some(reason) = self.blunder(candidate, &refutations)? {
            return Ok(vec![reason]);
        }
        let mut reasons = Vec::from_iter(self.allowed_combination(candidate, &refutations)?);
        reasons.extend(self.missed_by_table(candidate)?);
        reasons.extend(self.allowed_on_board(candidate, &refutations)?);
        reasons.extend(self.conceded(candidate)?);
        reasons.extend(self.given_up(candidate)?);
        reasons.extend(self.missed_on_board(candidate)?);
        // The rest takes longer to find, so it is looked for only while there is need.
        if candidate.grade == Grade::Fails && reasons.iter().all(|reason| reason.fact.is_positional()) {
            reasons.extend(self.allowed_by_table(candidate, &refutations)?);
            if reasons.iter().all(|reason| reason.fact.is_minor()) {
                reasons.extend(self.allowed_later(candidate)?);
                for best in self.best_moves().take(MOST_PLANNED) {
                    reasons.extend(self.own_plan(best, &[candidate])?.map(|plan| self.missed(&plan, best)));
                }
            }
            if reasons.iter().all(|reason| reason.role != Role::Allows && reason.fact.is_minor()) {
                let entry = self.entry(candidate, &refutations)?;
                reasons.extend(if entry.is_some() { entry } else { self.lost_resource(candidate, &refutations)? });
            }
        }
        simplest_first(&mut reasons);
        Ok(reasons)
    }

    fn allowed_combination(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Option<Reason>> {
        for reply in refutations.iter().filter(|reply| reply.optimal && candidate.grade == Grade::Fails) {
            let Some(mut found) = combination(self.explainer.judge, &candidate.after, reply)? else { continue };
            if self.happens_anyway(candidate, &found)? {
                if Aim::of(&found.fact) == Some(Aim::Pawn) {
                    continue;
                }
                found.fact = transition(&sight::at_end(&candidate.after, &found.line), Outcome::Win)?;
            }
            return Ok(Some(Reason::new(found, Role::AllowsLater, candidate.after.turn())));
        }
        Ok(None)
    }

    /// The replies that take the result away, or where it stays the same, the best ones.
    pub(super) fn refutations(&self, candidate: &Candidate) -> Result<Vec<ProbedMove>> {
        let Some(mut probe) = self.explainer.judge.try_probe(&candidate.after)? else { return Ok(Vec::new()) };
        let result = probe.value.outcome();
        let any_will_do = candidate.grade == Grade::Fails;
        probe.moves.retain(|reply| reply.optimal || (any_will_do && reply.value.outcome() == result));
        Ok(probe.moves)
    }

    /// A zugzwang, perpetual check or fortress, by which the other side gets a result that he could not otherwise.
    fn allowed_by_table(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Vec<Reason>> {
        let judge = self.explainer.judge;
        let mut found: Vec<Finding> = Vec::new();
        for reply in refutations {
            let next = candidate.after.play(reply.played);
            let lacks = |kind| found.iter().all(|finding| finding.fact.kind() != kind);
            let is_draw = reply.depth.is_none();
            let mut new = Vec::new();
            if lacks("zugzwang") {
                new.extend(tempo::zugzwang(judge, &next)?.filter(is_telling));
            }
            if is_draw && lacks("perpetual_check") {
                new.extend(Perpetual::new(judge).find(&next)?);
            }
            if is_draw && lacks("fortress") {
                new.extend(draws::fortress(judge, &next)?);
            }
            found.extend(new.into_iter().map(|finding| finding.after(&[reply.played])));
        }
        Ok(found.into_iter().map(|finding| Reason::new(finding, Role::Allows, candidate.after.turn())).collect())
    }

    /// What the other side has straight after the move, and after no better one.
    fn conceded(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        let other_side = candidate.after.turn();
        let mut found = self.explainer.lasting(&candidate.after, other_side)?;
        found.retain(|finding| !matches!(finding.fact, Fact::Nearness(..)));
        for better in self.better_than(candidate) {
            if found.is_empty() {
                break;
            }
            let there_too = self.explainer.lasting(&better.after, other_side)?;
            found.retain(|finding| !finding.is_among(&there_too));
        }
        Ok(found.into_iter().map(|finding| Reason::new(finding, Role::Concedes, other_side)).collect())
    }

    /// What the mover had, and would have kept with any better move.
    fn given_up(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        let mut reasons = Vec::new();
        for finding in self.held()? {
            if !finding.is_among(self.standing(candidate)?) && self.is_needed(candidate, finding)? {
                reasons.push(Reason::new(finding.clone(), Role::GivesUp, self.position.turn()));
            }
        }
        Ok(reasons)
    }

    /// Whether every better move has it.
    fn is_needed(&self, candidate: &Candidate, finding: &Finding) -> Result<bool> {
        Ok(self.count_having(self.better_than(candidate), finding)? == self.better_than(candidate).count())
    }

    /// Whether every better move has it; or at least half of them, and fewer than a quarter of the rest.
    fn is_usual_among_better(&self, candidate: &Candidate, finding: &Finding) -> Result<bool> {
        let better = self.better_than(candidate).count();
        let among_better = self.count_having(self.better_than(candidate), finding)?;
        let among_rest = self.count_having(self.candidates.iter(), finding)? - among_better;
        Ok(among_better == better || (2 * among_better >= better && 4 * among_rest < self.candidates.len() - better))
    }

    /// What a best move brings about, if the better moves mostly do so too, or else no failing one.
    fn missed_on_board(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        let mut reasons = Vec::new();
        for best in self.best_moves() {
            for finding in self.standing(best)?.iter().filter(|finding| finding.fact != Fact::Checks(None)) {
                if !finding.is_among(self.standing(candidate)?)
                    && !finding.is_among(self.held()?)
                    && is_doing_of(finding, &best.after, best.probed.played)
                    && (self.is_usual_among_better(candidate, finding)? || self.sets_apart(best, finding)?)
                    && self.matters(finding, &best.after)?
                {
                    reasons.push(self.missed(finding, best));
                }
            }
        }
        Ok(reasons)
    }

    /// What a best move forces, and this one does not.
    fn missed_by_table(&self, candidate: &Candidate) -> Result<Option<Reason>> {
        let mut missed = Vec::new();
        for best in self.best_moves() {
            for finding in self.forced(best)?.iter().filter(|finding| is_telling(finding)) {
                if !finding.is_among(self.forced(candidate)?) {
                    missed.push(self.missed(finding, best));
                }
            }
        }
        Ok(missed.into_iter().min_by_key(|reason| reason.fact.subtlety()))
    }

    fn missed(&self, finding: &Finding, best: &Candidate) -> Reason {
        let finding = Finding { line: Vec::new(), ..finding.clone() };
        Reason::new(finding, Role::Misses(best.probed.played), self.position.turn())
    }
}

/// A zugzwang that only saves the winner time, far from the end, explains no mistake.
fn is_telling(finding: &Finding) -> bool {
    !matches!(&finding.fact, Fact::Zugzwang { decisive: false, replies } if replies.is_empty())
}
