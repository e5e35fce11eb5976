//! Learns an ordered list of rules, in which earlier rules are the exceptions to later ones.
//!
//! A first list covers the rows a rule at a time. It is then damaged and mended again and again: some rules are
//! dropped, merged, moved or made too general; new rules are put in front of the errors; and everything is minimised.
//! The change is kept unless the list has grown. Each new rule is found by beam search on a window of examples, and
//! checked on every row until it admits no wrong one.

mod attempt;
mod candidate;
mod damage;
mod draft;
mod extend;
mod familiar;
mod shorten;

use attempt::{Attempt, Scored};
pub(super) use draft::Aim;
use draft::{Draft, Judge, Score};
use rayon::prelude::*;

use super::{model::Model, training::Training};

/// The changes that are tried side by side. It does not follow the threads, so that results do not either.
const PROPOSALS: u64 = 2;
/// One rule of one test that makes no error, which ends the search.
const UNBEATABLE: Score = Score { loss: 0, length: 2 };
/// A search within a budget ends once so many changes, times the square of the list's rules, have come to nothing.
const PATIENCE: u64 = 3;
/// How much longer than the best a list may be at the start of such a search, and still be gone on from.
const SLACK: f64 = 3.0;

pub(super) struct ListSearch<'a> {
    judge: Judge<'a>,
}

/// What came of a search within a budget.
pub(super) struct Searched {
    pub model: Model,
    pub steps: u64,
    /// The nominal seconds that it took.
    pub effort: f64,
}

impl<'a> ListSearch<'a> {
    pub fn new(training: Training<'a>, aim: Aim) -> Self {
        ListSearch { judge: Judge::new(training, aim) }
    }

    /// About the memory that a search takes.
    pub fn bytes(training: Training) -> f64 {
        let thresholds: usize = training.columns.iter().map(|column| column.ranges.len()).sum();
        training.labels.classes.len() as f64 * (training.columns.len() + thresholds / 8 + 100) as f64
    }

    /// The best list that so many changes find.
    pub fn learn(&self, steps: u64, seed: u64, report: &dyn Fn(&str)) -> Model {
        let mut walk = Walk::default();
        for round in 0..steps.div_ceil(PROPOSALS).max(1) {
            // The first few rounds each start afresh, and the search goes on from the best of them.
            let is_opening = round <= steps / 50;
            let slack = ((steps - walk.steps).saturating_mul(3) / steps.max(1)) as usize;
            self.advance(&mut walk, Round { is_opening, slack, seed, allowance: f64::INFINITY }, report);
            if walk.best.score <= UNBEATABLE {
                break;
            }
        }
        walk.best.draft.model()
    }

    /// The best list that some nominal seconds find, in at most so many changes. It has errors that it could have
    /// mended if they did not suffice for a first list.
    pub fn learn_within(&self, seconds: f64, most_steps: u64, seed: u64, report: &dyn Fn(&str)) -> Searched {
        let mut walk = Walk::default();
        loop {
            let left = 1.0 - walk.effort / seconds;
            let slack = (left * SLACK) as usize;
            let allowance = (seconds - walk.effort) / PROPOSALS as f64;
            self.advance(&mut walk, Round { is_opening: left == 1.0, slack, seed, allowance }, report);
            let rules = walk.best.draft.rules.len() as u64;
            let is_stuck = walk.steps - walk.last_gain > PATIENCE * rules * rules;
            if is_stuck || walk.effort >= seconds || walk.steps >= most_steps {
                break;
            }
        }
        let model = self.judge.more_familiar(walk.best.draft).model();
        Searched { model, steps: walk.steps, effort: walk.effort }
    }

    /// The size and loss of what is left as a list shrinks to nothing, and lastly its own.
    pub fn curve(&self, model: &Model) -> Vec<(usize, u64)> {
        let judge = &self.judge;
        let rules = model.rules.iter().map(|rule| judge.rule(rule.tests.clone(), rule.class)).collect();
        let whole = Draft { rules, otherwise: model.otherwise };
        let drafts = std::iter::successors(Some(whole), |draft| judge.shrunk(draft));
        let mut curve: Vec<_> = drafts.map(|draft| (judge.size(&draft), judge.wrong(&draft).len())).collect();
        curve.reverse();
        curve
    }

    /// Tries some changes side by side, and goes on from the best if it is good enough.
    fn advance(&self, walk: &mut Walk, round: Round, report: &dyn Fn(&str)) {
        let start = if round.is_opening { Draft::default() } else { walk.current.clone() };
        let propose = |step: u64| Attempt::new(&self.judge, round.allowance).change(start.clone(), round.seed, step);
        let proposals: Vec<Scored> = (walk.steps..walk.steps + PROPOSALS).into_par_iter().map(propose).collect();
        walk.effort += proposals.iter().map(|proposal| proposal.effort).sum::<f64>();
        let proposal = proposals.into_iter().min_by_key(|proposal| proposal.score).expect("there is a proposal");

        let best = walk.best.score;
        if proposal.score < best {
            walk.last_gain = walk.steps;
        }
        if proposal.score <= best {
            walk.current = proposal.draft.clone();
            walk.best = proposal;
        } else if !round.is_opening && proposal.score <= (Score { length: best.length + round.slack, ..best }) {
            walk.current = proposal.draft;
        }
        let Scored { draft, .. } = &walk.best;
        let wrong = self.judge.wrong(draft).len();
        let rules = draft.rules.len() + 1;
        report(&format!(
            "learning a list: step {}, {wrong} wrong, {rules} rules, size {}",
            walk.steps,
            self.judge.size(draft)
        ));
        walk.steps += PROPOSALS;
    }
}

/// Where a search stands.
#[derive(Default)]
struct Walk {
    current: Draft,
    best: Scored,
    steps: u64,
    /// The step at which the best last became better.
    last_gain: u64,
    effort: f64,
}

/// How one round of changes goes.
#[derive(Clone, Copy)]
struct Round {
    /// Whether it starts from nothing.
    is_opening: bool,
    /// A list that is so much longer than the best is still a way out of a dead end.
    slack: usize,
    seed: u64,
    /// The nominal seconds that each change may take.
    allowance: f64,
}
