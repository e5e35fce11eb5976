//! One change to a list, from the damage to the last shortening, with a count of the work that it takes.

use std::cell::Cell;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::draft::{Draft, Judge, Score};

/// The nominal seconds of one operation on a set of rows, for each row in the task.
const SET_OPERATION: f64 = 0.6e-9 / 64.0;
/// About how many such operations it takes to widen one test, or to price its loss.
const OPERATIONS_A_TEST: usize = 60;

pub(super) struct Attempt<'a> {
    pub judge: &'a Judge<'a>,
    /// The nominal seconds that it may take, and has taken.
    allowance: f64,
    effort: Cell<f64>,
}

/// A draft, and the nominal seconds that it took.
#[derive(Clone)]
pub(super) struct Scored {
    pub draft: Draft,
    pub score: Score,
    pub effort: f64,
}

impl Default for Scored {
    fn default() -> Scored {
        Scored { draft: Draft::default(), score: Score::WORST, effort: 0.0 }
    }
}

impl<'a> Attempt<'a> {
    pub fn new(judge: &'a Judge<'a>, allowance: f64) -> Self {
        Attempt { judge, allowance, effort: Cell::new(0.0) }
    }

    /// Each step has its own stream of random numbers.
    pub fn change(self, mut draft: Draft, seed: u64, step: u64) -> Scored {
        let judge = self.judge;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(step);
        self.damage(&mut draft, &mut random);
        self.mend(&mut draft, &mut random);
        self.spend_on_sets(OPERATIONS_A_TEST * (1 + draft.uses().count()));
        judge.minimise(&mut draft, &mut random);
        while judge.aim.limit.is_some_and(|limit| judge.size(&draft) > limit)
            && let Some(smaller) = judge.shrunk(&draft)
        {
            self.spend_on_sets(OPERATIONS_A_TEST / 4 * draft.uses().count());
            draft = smaller;
        }
        judge.drop_light_rules(&mut draft);
        Scored { score: judge.score(&draft), draft, effort: self.effort.get() }
    }

    pub fn spend(&self, seconds: f64) {
        self.effort.set(self.effort.get() + seconds);
    }

    /// Counts so many operations on sets of rows.
    pub fn spend_on_sets(&self, operations: usize) {
        self.spend(operations as f64 * (100e-9 + SET_OPERATION * self.judge.training.labels.classes.len() as f64));
    }

    pub fn has_time(&self) -> bool {
        self.effort.get() < self.allowance
    }
}
