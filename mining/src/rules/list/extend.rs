//! Adds rules to a draft: at its end to cover what is left, or in front of its errors to mend them.

use rand::{Rng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    attempt::Attempt,
    candidate::Wanted,
    draft::{Draft, Rule},
};
use crate::rules::rows::Rows;

/// The classes for which a rule is sought, each time that one is appended.
const CLASSES_TRIED: usize = 4;
/// The errors for which a rule is sought, each time that one is inserted.
const ERRORS_TRIED: usize = 2;
/// Mending stops once it has come to nothing so many times.
const MOST_FAILURES: usize = 4;
/// How far mending may pass the limit on size, since the list is minimised afterwards.
const OVERSHOOT: usize = 2;
/// How often an exception goes directly before the rule that errs, rather than anywhere above it.
const ADJACENT: f64 = 0.7;

/// A possible change, and what it gains for its size.
struct Offer<T> {
    change: T,
    worth: f64,
}

fn best<T>(offers: Vec<Offer<T>>) -> Option<T> {
    offers.into_iter().max_by(|left, right| left.worth.total_cmp(&right.worth)).map(|offer| offer.change)
}

impl Attempt<'_> {
    /// Appends the rule that takes most of some class for its size, until one class is left or the list is half full.
    pub(super) fn cover(&self, draft: &mut Draft, random: &mut ChaCha8Rng) {
        let judge = &self.judge;
        loop {
            let left = judge.reaching(draft, draft.rules.len());
            let counts: Vec<u64> = judge.classes.iter().map(|rows| judge.weigh(rows, &left)).collect();
            let present: Vec<usize> = (0..counts.len()).filter(|&class| counts[class] > 0).collect();
            let allowed = (0..counts.len()).filter(|&class| Some(class) != judge.aim.protected || present == [class]);
            draft.otherwise = allowed.max_by_key(|&class| counts[class]).unwrap_or(0);
            self.spend_on_sets(draft.rules.len() + counts.len());
            let wrong = counts.iter().sum::<u64>() - counts[draft.otherwise];
            let is_half_full = judge.aim.limit.is_some_and(|limit| 2 * judge.size(draft) >= limit);
            if present.len() < 2 || is_half_full || (wrong as f64) < judge.aim.lightest / 2.0 || !self.has_time() {
                return;
            }

            let mut offers = Vec::new();
            for &class in present.choose_multiple(random, CLASSES_TRIED) {
                offers.extend(self.last_rule(draft, &left, class, random));
            }
            match best(offers) {
                Some(rule) => draft.rules.push(rule),
                None => return,
            }
        }
    }

    /// A rule for one class of the rows that are left.
    fn last_rule(&self, draft: &Draft, left: &Rows, class: usize, random: &mut ChaCha8Rng) -> Option<Offer<Rule>> {
        let of_class = &self.judge.classes[class];
        let wanted = Wanted { class, good: left.and(of_class), bad: left.without(of_class) };
        let candidate = self.candidate(draft, &wanted, random)?;
        let share = self.judge.weigh(&wanted.good, &candidate.rule.rows) as f64
            / self.judge.weigh(&wanted.good, &wanted.good) as f64;
        Some(Offer { worth: share / (candidate.size + 1) as f64, change: candidate.rule })
    }

    /// Puts rules in front of errors, until there are none that can be mended or the list is full.
    pub(super) fn mend(&self, draft: &mut Draft, random: &mut ChaCha8Rng) {
        let judge = &self.judge;
        let mut failures = 0;
        let has_room =
            |draft: &Draft| judge.aim.limit.is_none_or(|limit| judge.size(draft) <= limit.saturating_add(OVERSHOOT));
        while failures < MOST_FAILURES && has_room(draft) && self.has_time() {
            self.spend_on_sets(10 * (1 + draft.rules.len()));
            let loss = judge.score(draft).loss;
            if loss == 0 {
                return;
            }
            let wrong = judge.wrong(draft);
            let mut offers = Vec::new();
            for row in wrong.sample(ERRORS_TRIED, random) {
                offers.extend(self.exception(draft, loss, &wrong, row as usize, random));
            }
            match best(offers) {
                Some(mended) => *draft = mended,
                None => failures += 1,
            }
        }
    }

    /// The draft with a new rule for errors like that on one row, if this lessens its loss.
    fn exception(
        &self,
        draft: &Draft,
        loss: u128,
        wrong: &Rows,
        row: usize,
        random: &mut ChaCha8Rng,
    ) -> Option<Offer<Draft>> {
        let judge = &self.judge;
        let erring = draft.rules.iter().take_while(|rule| !rule.rows.contains(row)).count();
        let place = if random.random_bool(ADJACENT) { erring } else { random.random_range(0..=erring) };
        let reaching = judge.reaching(draft, place);

        let class = judge.training.labels.class(row);
        let of_class = &judge.classes[class];
        let wanted = Wanted { class, good: reaching.and(of_class).and(wrong), bad: reaching.without(of_class) };
        let candidate = self.candidate(draft, &wanted, random)?;

        let mut mended = draft.clone();
        mended.rules.insert(place, candidate.rule);
        let gain = loss.saturating_sub(judge.score(&mended).loss);
        let is_heavy = judge.weigh(&mended.rules[place].rows, &reaching) as f64 >= judge.aim.lightest;
        (gain > 0 && is_heavy).then(|| Offer { change: mended, worth: gain as f64 / (candidate.size + 1) as f64 })
    }
}
