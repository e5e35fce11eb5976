//! Why a move works: what it does that no failing move does.

use endlore_solver::{Move, Outcome, Piece, Position};

use super::{
    Fact, Finding, Grade, Reason, Role,
    combination::combination,
    draws::{self, Perpetual},
    inquiry::{Candidate, Inquiry, once, simplest_first},
    pursuit::{Aim, Pursuit},
    sight,
    tactics::Tactics,
    tempo,
};
use crate::Result;

impl Inquiry<'_, '_> {
    pub(super) fn merits(&self, candidate: &Candidate) -> Result<Vec<Reason>> {
        let side = self.position.turn();
        let mut reasons = Vec::new();
        let is_mate = candidate.after.is_mate();
        if self.rivals(candidate).next().is_none() && !is_mate {
            return Ok(reasons);
        }
        for finding in self.forced(candidate)? {
            if !self.is_forced_by_a_rival(candidate, finding)? {
                reasons.push(Reason::new(finding.clone(), Role::Makes, side));
            }
        }
        if !is_mate && (reasons.is_empty() || !candidate.probed.played.converts()) {
            for finding in self.standing(candidate)?.iter().filter(|finding| is_praise(&finding.fact)) {
                if self.sets_apart(candidate, finding)? && self.matters(finding, &candidate.after)? {
                    let role = if finding.is_among(self.held()?) { Role::Keeps } else { Role::Makes };
                    let is_kept = role == Role::Keeps && !matches!(finding.fact, Fact::Nearness(..));
                    if is_kept
                        || (role == Role::Makes && is_doing_of(finding, &candidate.after, candidate.probed.played))
                    {
                        reasons.push(Reason::new(finding.clone(), role, side));
                    }
                }
            }
            reasons.extend(self.parry(candidate)?.map(|parry| Reason::new(parry, Role::Makes, side)));
        }
        if candidate.grade == Grade::Best && reasons.iter().all(|reason| reason.fact.is_minor()) {
            let failing: Vec<&Candidate> = self.rivals(candidate).filter(|rival| rival.grade == Grade::Fails).collect();
            reasons.extend(self.own_plan(candidate, &failing)?.map(|plan| Reason::new(plan, Role::Makes, side)));
        }
        simplest_first(&mut reasons);
        Ok(reasons)
    }

    /// The moves that a good one is told from: those that give away the result, or if none does, the inferior ones.
    fn rivals(&self, candidate: &Candidate) -> impl Iterator<Item = &Candidate> {
        let worst = self.candidates.last().map(|last| last.grade);
        self.candidates.iter().filter(move |other| Some(other.grade) == worst && other.grade > candidate.grade)
    }

    /// Whether no rival has the same on the board, nor most of the moves that are worse.
    pub(super) fn sets_apart(&self, candidate: &Candidate, finding: &Finding) -> Result<bool> {
        let worse: Vec<&Candidate> = self.candidates.iter().filter(|other| other.grade > candidate.grade).collect();
        Ok(self.count_having(self.rivals(candidate), finding)? == 0
            && 2 * self.count_having(worse.iter().copied(), finding)? < worse.len())
    }

    fn is_forced_by_a_rival(&self, candidate: &Candidate, finding: &Finding) -> Result<bool> {
        for rival in self.rivals(candidate) {
            // A tactic gets the result, so a move that gives the result away cannot have the same one.
            let may_share = rival.grade == Grade::Inferior || matches!(finding.fact, Fact::Zugzwang { .. });
            if may_share && finding.is_among(self.forced(rival)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What a move that wins or draws brings about against any defence.
    pub(super) fn forced<'c>(&self, candidate: &'c Candidate) -> Result<&'c Vec<Finding>> {
        once(&candidate.forced, || {
            let judge = self.explainer.judge;
            let Candidate { probed, after, .. } = candidate;
            let Some(result) = probed.value.outcome().filter(|&result| result > Outcome::Loss) else {
                return Ok(vec![]);
            };
            let mut found = Vec::from_iter(tempo::zugzwang(judge, after)?);
            if candidate.grade == Grade::Fails {
                return Ok(found);
            }
            found.extend(self.under_promotion(candidate));
            if let Some(mut tactic) = (Tactics { judge, result }).quickest(self.position, &[*probed])? {
                tactic.line.remove(0);
                found.push(tactic);
            } else if let Some(mut long) = combination(judge, self.position, probed)? {
                long.line.remove(0);
                found.push(long);
            } else if result == Outcome::Draw {
                found.extend(Perpetual::new(judge).find(after)?);
                found.extend(draws::fortress(judge, after)?);
            }
            if let Some(place) = found.iter().position(|finding| Aim::of(&finding.fact).is_some())
                && self.a_failing_move_gains_too(&found[place])?
            {
                found.remove(place);
            }
            if candidate.grade == Grade::Best {
                found.extend(tempo::loses_a_move(judge, self.position, probed)?);
            }
            found.sort_by_key(|finding| finding.fact.subtlety());
            Ok(found)
        })
    }

    /// In a race the right move and the wrong one may both win the pawn, or both promote.
    fn a_failing_move_gains_too(&self, gain: &Finding) -> Result<bool> {
        let Some(aim) = Aim::of(&gain.fact) else { return Ok(false) };
        let further_moves = gain.line.len() as u32 / 2;
        for failing in self.candidates.iter().filter(|other| other.grade == Grade::Fails) {
            let victim = failing.probed.played.capture.and_then(|square| self.position.piece_at(square));
            let mut pursuit = Pursuit::new(self.explainer, &aim, failing.probed.value);
            if (aim == Aim::Pawn && victim.is_some_and(Piece::is_pawn))
                || (sight::is_pawn_ending(self.position)
                    && further_moves > 0
                    && pursuit.against_every_reply(&failing.after, further_moves)?.is_some())
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn under_promotion(&self, candidate: &Candidate) -> Option<Finding> {
        let played = candidate.probed.played;
        let usual = Move { promotion: self.position.variant().promotions().first().copied(), ..played };
        let fails = self.candidates.iter().any(|other| other.probed.played == usual && other.grade == Grade::Fails);
        let man = candidate.after.piece_at(played.to)?;
        (played.promotion.is_some() && fails).then(|| Finding::new(Fact::UnderPromotion(man), [played.to]))
    }

    /// The other side has a threat, which this move meets and no rival does.
    fn parry(&self, candidate: &Candidate) -> Result<Option<Finding>> {
        let judge = self.explainer.judge;
        let Some(threat) = tempo::threat(judge, self.position)? else { return Ok(None) };
        let Fact::Threat { by, san, .. } = threat.fact else { return Ok(None) };
        let result = if self.probe.value.is_win() { Outcome::Draw } else { Outcome::Win };
        let still_works = |other: &Candidate| -> Result<bool> {
            Ok(other.after.moves().contains(&by) && Tactics { judge, result }.payoff(&other.after, by)?.is_some())
        };
        for rival in self.rivals(candidate) {
            if !still_works(rival)? {
                return Ok(None);
            }
        }
        let squares = [by.to, sight::king(self.position, self.position.turn())];
        Ok((!still_works(candidate)?).then(|| Finding::new(Fact::Parry { san }, squares)))
    }
}

/// Whether the man that a fact is about has just moved. A pawn's step may leave its king well placed, but does not bring him there.
pub(super) fn is_doing_of(finding: &Finding, after: &Position, played: Move) -> bool {
    match finding.fact {
        Fact::Threat { by, ref aim, .. } if matches!(**aim, Fact::Hanging(_)) => by.from == played.to,
        Fact::Escort(_) | Fact::ShortSide | Fact::KeySquare | Fact::Blockade => {
            played.to == sight::king(after, !after.turn())
        }
        Fact::CutOff { .. }
        | Fact::BehindPawn(_)
        | Fact::CheckingDistance(..)
        | Fact::GuardsPath(_)
        | Fact::PieceBlockade(_)
        | Fact::Centralised(_) => finding.squares[0] == played.to,
        _ => true,
    }
}

/// A check is no achievement in itself.
fn is_praise(fact: &Fact) -> bool {
    !matches!(fact, Fact::Checks(_))
}
