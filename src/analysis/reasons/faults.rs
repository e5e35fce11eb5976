//! Why a move fails: what it allows, gives up or misses, which no better move does.

use endlore_solver::{Outcome, ProbedMove};

use super::{
    Fact, Finding, Grade, Reason, Role,
    draws::{self, Perpetual},
    inquiry::{Candidate, Inquiry, once, simplest_first},
    merits::is_praise,
    sight,
    tactics::{Tactics, exchange},
    tempo,
};
use crate::Result;

impl Inquiry<'_, '_> {
    pub(super) fn faults(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        if candidate.grade == Grade::Best {
            return self.fate(candidate);
        }
        let refutations = self.refutations(candidate)?;
        if let Some(reason) = self.tactical_fault(candidate, &refutations)? {
            return Ok(vec![reason]);
        }
        let mut reasons = self.allowed_by_table(candidate, &refutations)?;
        reasons.extend(self.allowed_on_board(candidate, &refutations)?);
        reasons.extend(self.conceded(candidate)?);
        reasons.extend(self.given_up(candidate));
        reasons.extend(self.missed_on_board(candidate)?);
        simplest_first(&mut reasons);
        reasons.splice(0..0, self.missed_by_table(candidate)?);
        Ok(reasons)
    }

    /// The replies that take the result away, or where it stays the same, the best ones.
    fn refutations(&self, candidate: &Candidate) -> Result<Vec<ProbedMove>> {
        let Some(mut probe) = self.explainer.judge.try_probe(&candidate.after)? else { return Ok(Vec::new()) };
        let result = probe.value.outcome();
        let any_will_do = candidate.grade == Grade::Fails;
        probe.moves.retain(|reply| reply.optimal || (any_will_do && reply.value.outcome() == result));
        Ok(probe.moves)
    }

    /// In a lost position even the best move may run into a tactic, which is worth naming if worse moves meet another.
    fn fate(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        let Some(tactic) = self.tactic_after(candidate)? else { return Ok(Vec::new()) };
        for worse in self.candidates.iter().filter(|other| other.grade != Grade::Best) {
            if self.tactic_after(worse)?.is_some_and(|other| other.fact.kind() == tactic.fact.kind()) {
                return Ok(Vec::new());
            }
        }
        Ok(vec![Reason::new(tactic, Role::Allows, candidate.after.turn())])
    }

    /// The winner's quickest tactic after a move in a lost position.
    fn tactic_after(&self, candidate: &Candidate) -> Result<Option<Finding>> {
        if !self.probe.value.is_loss() {
            return Ok(None);
        }
        Tactics { judge: self.explainer.judge, result: Outcome::Win }
            .quickest(&candidate.after, &self.refutations(candidate)?)
    }

    /// A fault so plain that nothing more need be said.
    fn tactical_fault(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Option<Reason>> {
        let side = self.position.turn();
        let Candidate { probed, after, .. } = candidate;
        let conceded = |fact, square| Some(Reason::new(Finding::new(fact, [square]), Role::Concedes, side));
        if sight::is_stalemate(after) {
            return Ok(conceded(Fact::Stalemate, sight::king(after, !side)));
        }
        if probed.cursed && candidate.grade == Grade::Fails {
            return Ok(conceded(Fact::FiftyMoves, probed.played.to));
        }
        let Some(own_result) = probed.value.outcome().filter(|&result| result < Outcome::Win) else { return Ok(None) };
        let result = if own_result == Outcome::Loss { Outcome::Win } else { Outcome::Draw };
        let tactic = Tactics { judge: self.explainer.judge, result }.quickest(after, refutations)?;
        if let Some(reason) = self.bad_exchange(candidate, tactic.as_ref(), own_result)? {
            return Ok(Some(reason));
        }
        let Some(tactic) = tactic else { return Ok(None) };
        for better in self.better_than(candidate) {
            if tactic.is_among(self.tactic_after(better)?.as_slice()) {
                return Ok(None);
            }
        }
        Ok(Some(Reason::new(tactic, Role::Allows, !side)))
    }

    /// A capture that gives away the result, by going into an ending that no better move goes into.
    fn bad_exchange(&self, candidate: &Candidate, tactic: Option<&Finding>, result: Outcome) -> Result<Option<Reason>> {
        let played = candidate.probed.played;
        let captures = |other: &Candidate| other.probed.played.capture.is_some();
        if candidate.grade != Grade::Fails || !captures(candidate) || self.better_than(candidate).any(captures) {
            return Ok(None);
        }
        let line = match tactic {
            Some(tactic) if tactic.line[0].capture == Some(played.to) => tactic.line.clone(),
            Some(_) => return Ok(None),
            None => Vec::new(),
        };
        let end = line.iter().fold(candidate.after.clone(), |position, &reply| position.play(reply));
        let finding = Finding { fact: exchange(&end, result)?, squares: vec![played.to], line };
        Ok(Some(Reason::new(finding, Role::Concedes, self.position.turn())))
    }

    /// A zugzwang, perpetual check or fortress, by which the other side gets a result that he could not otherwise.
    fn allowed_by_table(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Vec<Reason>> {
        let judge = self.explainer.judge;
        let mut found: Vec<Finding> = Vec::new();
        for reply in refutations.iter().filter(|_| candidate.grade == Grade::Fails) {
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

    /// What a refutation brings about, which no reply to a better move could.
    fn allowed_on_board(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Vec<Reason>> {
        let other_side = candidate.after.turn();
        let already = self.explainer.lasting(&candidate.after, other_side)?;
        let mut reasons = Vec::new();
        for reply in refutations {
            for finding in self.explainer.standing(&candidate.after, reply.played)? {
                if !finding.is_among(&already)
                    && !self.is_open_after_better(candidate, &finding)?
                    && self.matters(&finding, &candidate.after.play(reply.played))?
                {
                    reasons.push(Reason::new(finding.after(&[reply.played]), Role::Allows, other_side));
                }
            }
        }
        Ok(reasons)
    }

    fn is_open_after_better(&self, candidate: &Candidate, finding: &Finding) -> Result<bool> {
        for better in self.better_than(candidate) {
            let open = once(&better.open, || {
                let mut open = Vec::new();
                for reply in better.after.moves() {
                    open.extend(self.explainer.standing(&better.after, reply)?);
                }
                Ok(open)
            })?;
            if finding.is_among(open) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What the other side has straight after the move, and after no better one.
    fn conceded(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        let other_side = candidate.after.turn();
        let mut found = self.explainer.lasting(&candidate.after, other_side)?;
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
    fn given_up(&self, candidate: &Candidate) -> Vec<Reason> {
        let is_lost = |finding: &&Finding| !finding.is_among(&candidate.standing) && self.is_needed(candidate, finding);
        let lost = self.held.iter().filter(is_lost);
        lost.map(|finding| Reason::new(finding.clone(), Role::GivesUp, self.position.turn())).collect()
    }

    /// Whether every better move has it.
    fn is_needed(&self, candidate: &Candidate, finding: &Finding) -> bool {
        self.better_than(candidate).all(|better| finding.is_among(&better.standing))
    }

    /// What a best move brings about, if every better move does so too, or else no failing one.
    fn missed_on_board(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        let mut reasons = Vec::new();
        for best in self.candidates.iter().filter(|other| other.grade == Grade::Best) {
            for finding in best.standing.iter().filter(|finding| is_praise(&finding.fact)) {
                if !finding.is_among(&candidate.standing)
                    && !finding.is_among(&self.held)
                    && (self.is_needed(candidate, finding) || self.sets_apart(best, finding))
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
        for best in self.candidates.iter().filter(|other| other.grade == Grade::Best) {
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
