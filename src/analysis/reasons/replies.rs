//! What the other side's reply achieves after a bad move, and why it would not after a better one.

use endlore_solver::{Move, ProbedMove};

use super::{
    Contrast, Fact, Finding, Grade, Obstacle, Reason, Role,
    inquiry::{Candidate, Inquiry, once},
    merits::is_doing_of,
    sight,
    tactics::punishment,
};
use crate::Result;

/// A reply, and what stands in its way.
pub(super) struct Tried {
    reply: Move,
    obstacle: Option<Obstacle>,
}

impl Inquiry<'_, '_> {
    /// What a refutation brings about, which no playable reply to a better move could.
    pub(super) fn allowed_on_board(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Vec<Reason>> {
        let other_side = candidate.after.turn();
        let already = self.explainer.lasting(&candidate.after, other_side)?;
        let mut standings = Vec::new();
        for reply in refutations {
            standings.push(self.explainer.standing(&candidate.after, reply.played)?);
        }
        let mut reasons: Vec<Reason> = Vec::new();
        for (reply, standing) in refutations.iter().zip(&standings) {
            for finding in standing {
                // If most refutations do without a minor fact, it is not what refutes the move.
                let sharing = standings.iter().filter(|other| finding.is_among(other)).count();
                if (!finding.fact.is_minor() || 2 * sharing >= standings.len())
                    && !finding.is_among(&already)
                    && is_doing_of(finding, &candidate.after.play(reply.played), reply.played)
                    && reasons.iter().all(|reason| !reason.fact.overlaps(&finding.fact))
                    && self.matters(finding, &candidate.after.play(reply.played))?
                    && !self.is_open_after_better(candidate, finding)?
                {
                    reasons.push(Reason::new(finding.clone().after(&[reply.played]), Role::Allows, other_side));
                }
            }
        }
        Ok(reasons)
    }

    fn is_open_after_better(&self, candidate: &Candidate, wanted: &Finding) -> Result<bool> {
        for better in self.better_than(candidate) {
            let open = once(&better.open, || {
                let mut open = Vec::new();
                for reply in better.after.moves() {
                    let standing = self.explainer.standing(&better.after, reply)?;
                    open.extend(standing.into_iter().map(|finding| finding.after(&[reply])));
                    // Shelter is noticed only where there were checks to escape, but it is no less there otherwise.
                    let next = better.after.play(reply);
                    if !next.in_check() && !sight::has_safe_check(&next) {
                        open.push(Finding::new(Fact::Shelter, [reply.to]).after(&[reply]));
                    }
                }
                Ok(open)
            })?;
            for finding in open.iter().filter(|finding| wanted.fact.is_matched_by(&finding.fact)) {
                let reply = finding.line[0];
                if self.matters(finding, &better.after.play(reply))?
                    && (candidate.grade != Grade::Fails || self.obstacle(better, reply)?.is_none())
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// A refutation that goes to a square which every better move denies it, if most refutations are like that.
    pub(super) fn entry(&self, candidate: &Candidate, refutations: &[ProbedMove]) -> Result<Option<Reason>> {
        let mut denied = Vec::new();
        for reply in refutations.iter().map(|reply| reply.played).filter(|reply| !reply.converts()) {
            if self.is_denied_by_all(candidate, reply)? {
                denied.push(reply);
            }
        }
        let Some(&reply) = denied.first().filter(|_| 2 * denied.len() >= refutations.len()) else { return Ok(None) };
        let finding =
            candidate.after.piece_at(reply.from).map(|man| Finding::new(Fact::Entry(man, reply.to), [reply.to]));
        Ok(finding.map(|finding| Reason::new(finding.after(&[reply]), Role::Allows, candidate.after.turn())))
    }

    fn is_denied_by_all(&self, candidate: &Candidate, reply: Move) -> Result<bool> {
        for better in self.better_than(candidate) {
            if better.probed.played.converts() || self.obstacle(better, reply)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Why a reply to a move would not work after a best one.
    pub(super) fn contrast(&self, candidate: &Candidate, reply: Move) -> Result<Option<Contrast>> {
        for best in self.best_moves().filter(|best| candidate.grade == Grade::Fails && !best.probed.played.converts()) {
            if let Some(obstacle) = self.obstacle(best, reply)? {
                return Ok(Some(Contrast { better: best.probed.played, obstacle }));
            }
        }
        Ok(None)
    }

    fn obstacle(&self, better: &Candidate, reply: Move) -> Result<Option<Obstacle>> {
        if let Some(tried) = better.obstacles.borrow().iter().find(|tried| tried.reply == reply) {
            return Ok(tried.obstacle.clone());
        }
        let obstacle = self.find_obstacle(better, reply)?;
        better.obstacles.borrow_mut().push(Tried { reply, obstacle: obstacle.clone() });
        Ok(obstacle)
    }

    fn find_obstacle(&self, better: &Candidate, reply: Move) -> Result<Option<Obstacle>> {
        let after = &better.after;
        if !after.moves().contains(&reply) {
            let is_kings = reply.from == sight::king(after, after.turn());
            let is_attacked = sight::attackers(after, reply.to, !after.turn()).next().is_some();
            return Ok((is_kings && is_attacked).then_some(Obstacle::Guarded));
        }
        // After a move that starts a tactic, every reply runs into one.
        if better.probed.value.is_win() && better.probed.depth <= Some(2) {
            return Ok(None);
        }
        let tactic = punishment(self.explainer.judge, &after.play(reply))?;
        Ok(tactic.map(|tactic| match tactic.fact {
            Fact::Hanging(_) if tactic.line[0].to == reply.to => Obstacle::Guarded,
            fact => Obstacle::Tactic { fact, answer: tactic.line[0] },
        }))
    }
}
