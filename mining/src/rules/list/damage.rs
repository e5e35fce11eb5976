//! The random changes that let a list leave a dead end. Each may add errors, which are mended afterwards.

use rand::{Rng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::{attempt::Attempt, draft::Draft};

/// The most rules that one change drops.
const MOST_DROPPED: usize = 3;
/// The rules that are drawn as partners for a merger, of which the most alike is taken.
const PARTNERS: usize = 3;

impl Attempt<'_> {
    /// Makes one change to a draft. An empty draft gets its first rules.
    pub(super) fn damage(&self, draft: &mut Draft, random: &mut ChaCha8Rng) {
        let places = 0..draft.rules.len().max(1);
        let place = random.random_range(places.clone());
        let other_place = random.random_range(places);
        match random.random_range(0..12) {
            _ if draft.rules.is_empty() => self.cover(draft, random),
            0 => {
                draft.rules.truncate(place.max(other_place));
                self.cover(draft, random);
            }
            1..=4 => drop_rules(draft, random),
            5..=7 => self.drop_a_test(draft, place, random),
            8..=9 => self.merge(draft, place, random),
            10 => self.drop_a_definition(draft, random),
            _ => {
                let moved = draft.rules.remove(place);
                draft.rules.insert(other_place, moved);
            }
        }
    }

    /// Makes a rule more general, and moves it down the list.
    fn drop_a_test(&self, draft: &mut Draft, place: usize, random: &mut ChaCha8Rng) {
        let mut rule = draft.rules.remove(place);
        if let Some(column) = rule.tests.columns().choose(random) {
            rule.tests = rule.tests.without(column);
        }
        let later_place = random.random_range(place..draft.rules.len() + 1);
        draft.rules.insert(later_place, self.judge.rule(rule.tests, rule.class));
    }

    /// Replaces a rule and another of its class by one that admits the rows of both.
    fn merge(&self, draft: &mut Draft, place: usize, random: &mut ChaCha8Rng) {
        let rules = &draft.rules;
        let rule = &rules[place];
        let of_its_class = (0..rules.len()).filter(|&other| other != place && rules[other].class == rule.class);
        let shared_columns =
            |&other: &usize| rules[other].tests.columns().filter(|&column| rule.tests.uses(column)).count();
        let partners = of_its_class.choose_multiple(random, PARTNERS);
        let Some(partner) = partners.into_iter().max_by_key(shared_columns) else { return };

        let merged = self.judge.rule(rule.tests.hull(&rules[partner].tests), rule.class);
        draft.rules[place.max(partner)] = merged;
        draft.rules.remove(place.min(partner));
    }

    /// Drops every rule that uses one definition, whose body is then saved.
    fn drop_a_definition(&self, draft: &mut Draft, random: &mut ChaCha8Rng) {
        let costs = &self.judge.training.sizes.costs;
        if let Some(column) = draft.uses().filter(|&column| costs[column].once > 0).choose(random) {
            draft.rules.retain(|rule| !rule.tests.uses(column));
        }
    }
}

fn drop_rules(draft: &mut Draft, random: &mut ChaCha8Rng) {
    for _ in 0..random.random_range(1..=draft.rules.len().min(MOST_DROPPED)) {
        draft.rules.remove(random.random_range(0..draft.rules.len()));
    }
}
