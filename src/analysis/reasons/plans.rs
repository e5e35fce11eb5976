//! What one side can force in a few moves after one move, and not after another.

use endlore_solver::{Colour, Position};

use super::{
    Fact, Finding, Line, Opposition, Reason, Role,
    inquiry::{Candidate, Inquiry},
    pursuit::{Aim, Pursuit},
    sight,
};
use crate::Result;

/// A side's aim, and the moves allowed for it.
#[derive(Clone, PartialEq, Eq)]
struct Plan {
    side: Colour,
    aim: Aim,
    moves: u32,
}

/// How a plan fares after a move.
#[derive(Clone)]
enum Prospect {
    Succeeds(Finding),
    Fails,
    Unknown,
}

/// A plan that has been searched for.
pub(super) struct Searched {
    plan: Plan,
    prospect: Prospect,
}

impl Inquiry<'_, '_> {
    /// What a failing move lets the other side force, which he could not after any better one.
    pub(super) fn allowed_later(&self, candidate: &Candidate) -> Result<Option<Reason>> {
        let side = candidate.after.turn();
        let better: Vec<&Candidate> = self.better_than(candidate).collect();
        let found = self.plan_that_tells(side, candidate, &better)?;
        // What can be done at once is judged with the replies.
        let found = found.filter(|found| found.line.len() > 1 || Aim::of(&found.fact).is_some());
        Ok(found.map(|found| Reason::new(found, Role::AllowsLater, side)))
    }

    /// What a good move prepares, which the mover could not force after any of some failing ones.
    pub(super) fn own_plan(&self, good: &Candidate, failing: &[&Candidate]) -> Result<Option<Finding>> {
        if failing.is_empty() || good.probed.played.converts() {
            return Ok(None);
        }
        let found = self.plan_that_tells(self.position.turn(), good, failing)?;
        Ok(found.map(|found| Finding { fact: Fact::Plan(Box::new(found.fact)), ..found }))
    }

    fn plan_that_tells(&self, side: Colour, candidate: &Candidate, others: &[&Candidate]) -> Result<Option<Finding>> {
        let already = self.explainer.lasting(&candidate.after, side)?;
        for Plan { aim, moves: most, .. } in self.plans(&candidate.after, side)? {
            if is_held(&aim, &already) {
                continue;
            }
            for moves in 1..=most {
                let plan = Plan { side, aim: aim.clone(), moves };
                match self.prospect(candidate, &plan)? {
                    Prospect::Fails => {}
                    Prospect::Succeeds(found) if self.fails_after_all(others, &plan)? => return Ok(Some(found)),
                    _ => break,
                }
            }
        }
        Ok(None)
    }

    fn fails_after_all(&self, candidates: &[&Candidate], plan: &Plan) -> Result<bool> {
        for candidate in candidates {
            let is_done = match plan.side == self.position.turn() {
                true => is_held(&plan.aim, self.standing(candidate)?) || candidate.probed.played.converts(),
                false => is_held(&plan.aim, &self.explainer.lasting(&candidate.after, plan.side)?),
            };
            if is_done || !matches!(self.prospect(candidate, plan)?, Prospect::Fails) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn prospect(&self, candidate: &Candidate, plan: &Plan) -> Result<Prospect> {
        if let Some(searched) = candidate.plans.borrow().iter().find(|searched| searched.plan == *plan) {
            return Ok(searched.prospect.clone());
        }
        let is_own = plan.side == self.position.turn();
        let value = if is_own { candidate.probed.value } else { candidate.probed.value.before(false) };
        let mut pursuit = Pursuit::new(self.explainer, &plan.aim, value);
        let found = match is_own {
            true => pursuit.against_every_reply(&candidate.after, plan.moves)?,
            false => pursuit.from(&candidate.after, plan.moves)?,
        };
        let prospect = match found {
            Some(found) => Prospect::Succeeds(found),
            None if pursuit.is_cut_short() => Prospect::Unknown,
            None => Prospect::Fails,
        };
        candidate.plans.borrow_mut().push(Searched { plan: plan.clone(), prospect: prospect.clone() });
        Ok(prospect)
    }

    /// What a side might play for after a move, the most telling first.
    fn plans(&self, after: &Position, side: Colour) -> Result<Vec<Plan>> {
        let is_pawn_ending = sight::is_pawn_ending(after);
        let is_stronger = sight::material(after, side) > sight::material(after, !side);
        let plan = |fact, moves| Plan { side, aim: Aim::Fact(fact), moves };
        let own_pawns = sight::passed_pawns(after).filter(|pawn| pawn.piece.colour == side);
        let furthest = own_pawns.map(|pawn| after.variant().own_rank(side, pawn.square)).max();
        let mut plans = Vec::new();
        if after.men().len() == 3 && furthest.is_some() {
            plans.push(plan(Fact::KeySquare, 5));
        }
        if sight::pawns(after).any(|pawn| pawn.piece.colour != side) {
            plans.push(Plan { side, aim: Aim::Pawn, moves: if is_pawn_ending { 6 } else { 4 } });
            plans.push(plan(Fact::Blockade, if is_pawn_ending { 5 } else { 3 }));
        }
        if is_pawn_ending {
            plans.push(plan(Fact::Zugzwang { decisive: true, replies: Vec::new() }, 4));
        }
        plans.extend(self.explainer.patterns.aims(after, side)?.into_iter().map(|pattern| plan(pattern, 2)));
        if sight::pawns(after).next().is_none() {
            plans.push(if is_stronger {
                plan(Fact::Opposition(Opposition::Direct), 2)
            } else {
                plan(Fact::LeavesEdge, 3)
            });
        }
        if let Some(rank) = furthest {
            if !sight::is_queen_ending(after) && sight::has_pieces(after, side) {
                plans.extend((1..=2).map(|gap| plan(Fact::CutOff { line: Line::File(0), gap }, 2)));
            }
            let ahead = (rank + 1..after.board().ranks() - 1).take(2);
            plans.extend(ahead.map(|rank| plan(Fact::PawnAdvance(rank), 4)));
        }
        let is_in_check = if side == after.turn() { after.in_check() } else { self.position.in_check() };
        if is_stronger && is_in_check {
            plans.push(plan(Fact::Shelter, 6));
        }
        Ok(plans)
    }
}

fn is_held(aim: &Aim, found: &[Finding]) -> bool {
    matches!(aim, Aim::Fact(fact) if found.iter().any(|finding| fact.is_matched_by(&finding.fact)))
}
