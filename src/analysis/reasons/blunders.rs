//! The plainest faults: a move that stalemates, runs into a tactic, or exchanges into the wrong ending.

use endlore_solver::{Outcome, ProbedMove};

use super::{
    Fact, Finding, Grade, Reason, Role,
    inquiry::{Candidate, Inquiry},
    pursuit::{Aim, Pursuit},
    sight,
    tactics::{Tactics, exchange, transition},
};
use crate::Result;

impl Inquiry<'_, '_> {
    /// In a lost position even the best move may run into a tactic, which is worth naming if worse moves meet another.
    pub(super) fn fate(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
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
    pub(super) fn blunder(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Option<Reason>> {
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
        let Some(mut tactic) = tactic else { return Ok(None) };
        if self.happens_anyway(candidate, &tactic)? {
            tactic.fact = transition(&sight::at_end(after, &tactic.line), result)?;
        }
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
        let end = sight::at_end(&candidate.after, &line);
        let finding = Finding { fact: exchange(&end, result)?, squares: vec![played.to], line };
        Ok(Some(Reason::new(finding, Role::Concedes, self.position.turn())))
    }

    /// Whether the pawn that a failing move loses or lets through is lost or through after a better move too.
    pub(super) fn happens_anyway(&self, candidate: &Candidate, loss: &Finding) -> Result<bool> {
        let Some(aim) = Aim::of(&loss.fact).filter(|_| candidate.grade == Grade::Fails) else { return Ok(false) };
        let moves = loss.line.len().div_ceil(2) as u32;
        for better in self.better_than(candidate) {
            let value = better.probed.value.before(false);
            // With pieces on the board, a pawn that can be taken only by losing the game is poisoned.
            if (!value.is_loss() || sight::is_pawn_ending(self.position))
                && Pursuit::new(self.explainer, &aim, value).from(&better.after, moves)?.is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
