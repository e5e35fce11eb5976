//! Learns an ordered list of rules, in which earlier rules are the exceptions to later ones.
//!
//! A first list covers the rows a rule at a time. It is then damaged and mended again and again: some rules are
//! dropped, merged, moved or made too general; new rules are put in front of the errors; and everything is minimised.
//! The change is kept unless the list has grown. Each new rule is found by beam search on a window of examples, and
//! checked on every row until it admits no wrong one.

mod candidate;
mod damage;
mod draft;
mod extend;
mod rows;
mod shorten;

use draft::{Draft, Judge, Score};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{model::Model, training::Training};

/// The changes that are tried side by side. It does not follow the threads, so that results do not either.
const PROPOSALS: u64 = 2;
/// One rule of one test that makes no error, which ends the search.
const UNBEATABLE: Score = Score { loss: 0, length: 2 };

pub(super) struct ListSearch<'a> {
    judge: Judge<'a>,
    /// The greatest size, if errors are allowed.
    limit: Option<usize>,
}

#[derive(Clone)]
struct Scored {
    draft: Draft,
    score: Score,
}

impl<'a> ListSearch<'a> {
    pub fn new(training: Training<'a>, protected: Option<usize>, limit: Option<usize>) -> Self {
        ListSearch { judge: Judge::new(training, protected), limit }
    }

    /// The best list that so many changes find.
    pub fn learn(&self, steps: u64, seed: u64, report: &dyn Fn(&str)) -> Model {
        let nothing = Draft::default();
        let mut current = Draft::default();
        let mut best = Scored { draft: Draft::default(), score: Score::WORST };
        for round in 0..steps.div_ceil(PROPOSALS).max(1) {
            let step = round * PROPOSALS;
            // The first few rounds each start afresh, and the search goes on from the best of them.
            let is_opening = round <= steps / 50;
            let proposal = self.best_proposal(if is_opening { &nothing } else { &current }, seed, step);

            // A list a little longer than the best is a way out of a dead end, less so towards the end.
            let slack = ((steps - step).saturating_mul(3) / steps.max(1)) as usize;
            if proposal.score <= best.score {
                current = proposal.draft.clone();
                best = proposal;
            } else if !is_opening && proposal.score <= (Score { length: best.score.length + slack, ..best.score }) {
                current = proposal.draft;
            }

            let Score { loss, length } = best.score;
            report(&format!("learning a list: step {step}, {loss} wrong, size and rules {length}"));
            if best.score <= UNBEATABLE {
                break;
            }
        }
        best.draft.model()
    }

    /// The size and errors of what is left as a list shrinks to nothing, and lastly its own.
    pub fn curve(&self, model: &Model) -> Vec<(usize, u64)> {
        let judge = &self.judge;
        let rules = model.rules.iter().map(|rule| judge.rule(rule.tests.clone(), rule.class)).collect();
        let whole = Draft { rules, otherwise: model.otherwise };
        let drafts = std::iter::successors(Some(whole), |draft| judge.shrunk(draft));
        let mut curve: Vec<_> = drafts.map(|draft| (judge.size(&draft), judge.wrong(&draft).len())).collect();
        curve.reverse();
        curve
    }

    /// The best of the changes that are tried side by side. Each step has its own stream of random numbers.
    fn best_proposal(&self, draft: &Draft, seed: u64, first_step: u64) -> Scored {
        let propose = |step: u64| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(step);
            let draft = self.changed(draft.clone(), &mut random);
            Scored { score: self.judge.score(&draft), draft }
        };
        let proposals: Vec<Scored> = (first_step..first_step + PROPOSALS).into_par_iter().map(propose).collect();
        proposals.into_iter().min_by_key(|proposal| proposal.score).expect("there is at least one proposal")
    }

    fn changed(&self, mut draft: Draft, random: &mut ChaCha8Rng) -> Draft {
        self.damage(&mut draft, random);
        self.mend(&mut draft, random);
        self.judge.minimise(&mut draft, random);
        while self.limit.is_some_and(|limit| self.judge.size(&draft) > limit)
            && let Some(smaller) = self.judge.shrunk(&draft)
        {
            draft = smaller;
        }
        draft
    }
}
