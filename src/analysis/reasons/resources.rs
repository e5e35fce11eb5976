//! The point of a best move may be its answer to one reply, which a failing move no longer has.

use endlore_solver::{Position, ProbedMove};

use super::{
    Contrast, Fact, Finding, Obstacle, Reason, Role,
    inquiry::{Candidate, Inquiry},
    merits::is_doing_of,
    sight,
    tactics::punishment,
};
use crate::Result;

/// With more refutations than this, a move does not fail by any one of them.
const MOST_REFUTATIONS: usize = 4;

impl Inquiry<'_, '_> {
    pub(super) fn lost_resource(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Option<Reason>> {
        let mut simplest: Option<Reason> = None;
        let mut least_subtlety = usize::MAX;
        for reply in refutations.iter().map(|reply| reply.played).filter(|_| refutations.len() <= MOST_REFUTATIONS) {
            for best in self.best_moves().filter(|best| best.after.moves().contains(&reply)) {
                for needed in self.needed_in(&best.after.play(reply))? {
                    if needed.fact.subtlety() >= least_subtlety
                        || self.is_available(&candidate.after.play(reply), &needed)?
                    {
                        continue;
                    }
                    least_subtlety = needed.fact.subtlety();
                    let obstacle = Obstacle::Resource { fact: needed.fact, answer: needed.line[0] };
                    let contrast = Some(Contrast { better: best.probed.played, obstacle });
                    let finding = Finding::new(Fact::Unanswered, [reply.to]).after(&[reply]);
                    simplest = Some(Reason { contrast, ..Reason::new(finding, Role::Allows, candidate.after.turn()) });
                }
            }
        }
        Ok(simplest)
    }

    /// What at least half of the moves that keep the result bring about. Each line is one such move.
    fn needed_in(&self, position: &Position) -> Result<Vec<Finding>> {
        let Some(probe) = self.explainer.judge.try_probe(position)? else { return Ok(Vec::new()) };
        let held = self.explainer.lasting(position, position.turn())?;
        let keepers = probe.moves.iter().filter(|probed| probed.value.outcome() == probe.value.outcome());
        let mut standings = Vec::new();
        for answer in keepers.map(|probed| probed.played) {
            if answer.converts() {
                return Ok(Vec::new());
            }
            let mut standing = Vec::new();
            for finding in self.explainer.standing(position, answer)? {
                let after = position.play(answer);
                let is_idle = matches!(finding.fact, Fact::Shelter | Fact::Confinement(_) | Fact::Centralised(_));
                if !is_idle
                    && !finding.is_among(&held)
                    && is_doing_of(&finding, &after, answer)
                    && self.matters(&finding, &after)?
                {
                    standing.push(finding.after(&[answer]));
                }
            }
            standings.push(standing);
        }
        let is_shared = |finding: &&Finding| {
            2 * standings.iter().filter(|other| finding.is_among(other)).count() >= standings.len()
        };
        Ok(standings.iter().flatten().filter(is_shared).cloned().collect())
    }

    /// Whether some move brings the same about, without running into a tactic or a cross-check.
    fn is_available(&self, position: &Position, needed: &Finding) -> Result<bool> {
        for answer in position.moves() {
            if needed.is_among(&self.explainer.standing(position, answer)?)
                && !is_met_by_a_check(&position.play(answer))
                && punishment(self.explainer.judge, &position.play(answer))?.is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether the side to move is in check, and can get out of it with a safe check of his own.
fn is_met_by_a_check(position: &Position) -> bool {
    position.in_check() && sight::has_safe_check(position)
}
