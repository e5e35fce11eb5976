//! A worked example of choosing a move: what each of a few moves can force, and why one of them wins.

use std::cmp::Reverse;

use super::{games::Sample, walkthrough::Teacher};
use crate::{
    Result,
    mining::{concept::ListEvaluator, lore::Extreme, strategy::Choice},
    solver::{Metric, Move, Position},
};

/// The sample's positions that are weighed as examples.
const WEIGHED: usize = 200;
/// An example lists the answer to each reply, so there must be few.
const MOST_REPLIES: usize = 4;

/// A position in which one move is the method's, and others lose to it in different ways.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dilemma {
    /// With the method to move.
    pub position: Position,
    /// The place of the goal that the method heads for.
    pub goal: usize,
    /// The method's move, and then one of each other standing.
    pub candidates: Vec<Candidate>,
    /// Each reply to the method's move with the move that then reaches the goal, unless it is reached at once.
    pub answers: Vec<[Move; 2]>,
}

/// One move that is weighed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub played: Move,
    /// The best that it can force, if anything.
    pub choice: Option<Choice>,
    /// The features of that goal's measure.
    pub aimed: Vec<i32>,
    /// How it compares with the method's move.
    pub standing: Standing,
    /// Whether it gives the result away.
    pub fails: bool,
}

/// How a move compares with the method's, from the closest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Standing {
    /// It is the method's, or ties with it.
    Best,
    /// It forces as much, in more moves.
    Slower,
    /// It forces the same goal, and is worse by the feature at this place in the measure.
    WorseMeasure(Reverse<usize>),
    /// It forces only a later goal in the list.
    WorseGoal,
    /// It forces no goal.
    Nothing,
}

impl Teacher<'_> {
    /// Up to so many examples, each from another game. They head for their goal in two moves, which is the longest
    /// that can be shown in full; or in one, where the opponent always has many replies.
    pub(super) fn dilemmas(&self, sample: &Sample, count: usize) -> Result<Vec<Dilemma>> {
        let dilemmas = self.dilemmas_of(sample, count, self.method.horizon.min(2))?;
        if dilemmas.is_empty() { self.dilemmas_of(sample, count, 1) } else { Ok(dilemmas) }
    }

    fn dilemmas_of(&self, sample: &Sample, count: usize, moves: u32) -> Result<Vec<Dilemma>> {
        let busy = self.method.busy_goals();
        let mut found = Vec::new();
        for game in &sample.games {
            let mut turns = game.turns.iter().filter(|turn| {
                let is_busy = turn.choice.goal().is_some_and(|goal| busy.contains(&goal));
                is_busy && turn.choice.moves == moves && (moves == 1 || turn.after.moves().len() <= MOST_REPLIES)
            });
            if let Some(turn) = turns.next().filter(|_| found.len() < WEIGHED) {
                found.extend(self.dilemma(&turn.position)?);
            }
        }
        found.sort_by_key(|dilemma| Reverse((dilemma.candidates.len(), dilemma.answers.len())));
        let mut dilemmas: Vec<Dilemma> = Vec::new();
        for dilemma in found {
            let is_new = dilemmas.iter().all(|earlier| earlier.candidates[0].aimed != dilemma.candidates[0].aimed);
            if dilemmas.len() < count && is_new {
                dilemmas.extend(self.as_drawn(&dilemma)?);
            }
        }
        Ok(dilemmas)
    }

    /// The candidates in a position, unless the best is tied or has no rival.
    fn dilemma(&self, position: &Position) -> Result<Option<Dilemma>> {
        let prospects = self.agent.prospects(position)?;
        let Some(&best) = prospects.first() else { return Ok(None) };
        let Some(goal) = best.goal() else { return Ok(None) };
        let best_aimed = self.scales.aimed(best)?;
        let probe = self.agent.context().tables().probe(position, Metric::Dtc.into())?;
        let mut candidates = Vec::new();
        for played in position.moves().into_iter().filter(|played| !played.converts()) {
            let choice = prospects.iter().copied().find(|choice| choice.played == played);
            let aimed = choice.map_or(Ok(Vec::new()), |choice| self.scales.aimed(choice))?;
            let differing = aimed.iter().zip(&best_aimed).position(|(own, best)| own != best);
            let standing = match (choice, differing) {
                (None, _) => Standing::Nothing,
                (Some(choice), _) if choice.goal() != Some(goal) => Standing::WorseGoal,
                (Some(_), Some(place)) => Standing::WorseMeasure(Reverse(place)),
                (Some(choice), None) if choice.moves > best.moves => Standing::Slower,
                (Some(_), None) => Standing::Best,
            };
            let fails =
                probe.moves.iter().any(|own| own.played == played && own.value.outcome() != probe.value.outcome());
            candidates.push(Candidate { played, choice, aimed, standing, fails });
        }
        let is_tied = candidates.iter().filter(|candidate| candidate.standing == Standing::Best).count() > 1;
        // The quickest of the worse moves show best that speed comes last.
        candidates.sort_by_key(|candidate| {
            (candidate.standing, candidate.choice.map(|choice| choice.moves), !candidate.fails)
        });
        candidates.dedup_by_key(|candidate| candidate.standing);
        let is_contested = !is_tied && candidates.len() > 1;
        Ok(is_contested.then(|| Dilemma { position: position.clone(), goal, candidates, answers: Vec::new() }))
    }

    /// The example with its answers, turned so that the first of them ends in the goal's picture as that is drawn.
    fn as_drawn(&self, dilemma: &Dilemma) -> Result<Option<Dilemma>> {
        let context = self.agent.context();
        let stage = &self.method.stages[dilemma.goal];
        let condition = context.for_few_positions(!self.method.side, [(&stage.goal.goal().condition, None)])?;
        let Some(answers) = self.answers(dilemma, &condition)? else { return Ok(None) };
        let after = dilemma.position.play(dilemma.candidates[0].played);
        let end = answers.first().map_or(after.clone(), |&[reply, answer]| after.play(reply).play(answer));
        let Some(fit) = stage.picture.fits(context.space(), &end).into_iter().next() else { return Ok(None) };
        let Some(turned) = self.dilemma(&dilemma.position.image(fit.symmetry).with_counters(0, 1))? else {
            return Ok(None);
        };
        Ok(self.answers(&turned, &condition)?.map(|answers| Dilemma { answers, ..turned }))
    }

    /// There are none unless every reply can be met by reaching this very goal, with as good a measure as is claimed.
    fn answers(&self, dilemma: &Dilemma, condition: &ListEvaluator) -> Result<Option<Vec<[Move; 2]>>> {
        let best = &dilemma.candidates[0];
        if best.choice.is_some_and(|choice| choice.moves == 1) {
            return Ok(Some(Vec::new()));
        }
        let measure = &self.method.stages[dilemma.goal].goal.measure;
        let cost = |values: &[i32]| -> Vec<i32> {
            let signed = measure.iter().zip(values);
            signed.map(|(priority, &value)| if priority.extreme == Extreme::Least { value } else { -value }).collect()
        };
        let after = dilemma.position.play(best.played);
        let mut answers = Vec::new();
        for reply in after.moves() {
            if reply.converts() {
                return Ok(None);
            }
            let position = after.play(reply);
            let mut reaching = Vec::new();
            for answer in position.moves().into_iter().filter(|answer| !answer.converts()) {
                let end = position.play(answer);
                if condition.positions(std::slice::from_ref(&end))?[0][0] != 0 {
                    reaching.push((cost(&self.scales.read(dilemma.goal, &end)?), answer));
                }
            }
            match reaching.into_iter().min() {
                Some((least, answer)) if least <= cost(&best.aimed) => answers.push([reply, answer]),
                _ => return Ok(None),
            }
        }
        Ok(Some(answers))
    }
}
