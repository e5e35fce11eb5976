//! Makes a draft smaller: first at no cost in errors, and then at the least.

use rand::{Rng, seq::SliceRandom};

use super::draft::{Draft, Faults, Judge, Rule};
use crate::rules::rows::Rows;

impl Judge<'_> {
    /// Drops rules and tests, and widens tests, wherever that adds no error.
    pub fn minimise(&self, draft: &mut Draft, random: &mut impl Rng) {
        loop {
            let size = self.size(draft);
            self.minimise_each_rule(draft, random);
            if self.size(draft) >= size {
                return;
            }
        }
    }

    fn minimise_each_rule(&self, draft: &mut Draft, random: &mut impl Rng) {
        let later_faults = self.later_faults(draft);
        let mut reaching = self.all.clone();
        for (rule, later) in std::mem::take(&mut draft.rules).into_iter().zip(&later_faults) {
            let loss = self.loss_with(&reaching, &rule, later);
            if self.loss(&reaching, later) <= loss {
                continue;
            }
            let rule = Widening { judge: self, reaching: &reaching, later, rule, loss }.widest(random);
            if rule.tests.ranges.is_empty() {
                draft.otherwise = rule.class;
                return;
            }
            reaching = reaching.without(&rule.rows);
            draft.rules.push(rule);
        }
    }

    /// Drops the rules that decide less than the least weight. If too little is left over, the last rule takes that too.
    pub fn drop_light_rules(&self, draft: &mut Draft) {
        if self.aim.lightest == 0.0 {
            return;
        }
        let is_light = |rows: &Rows, reaching: &Rows| (self.weigh(rows, reaching) as f64) < self.aim.lightest;
        let mut reaching = self.all.clone();
        for rule in std::mem::take(&mut draft.rules) {
            if is_light(&rule.rows, &reaching) {
                continue;
            }
            reaching = reaching.without(&rule.rows);
            if is_light(&reaching, &reaching) {
                draft.otherwise = rule.class;
                return;
            }
            draft.rules.push(rule);
        }
    }

    /// The draft without the rule or test that adds fewest errors for the size that it saves, if it has any.
    pub fn shrunk(&self, draft: &Draft) -> Option<Draft> {
        let size = self.size(draft);
        let mut cheapest = None;
        let mut least_price = f64::INFINITY;
        let mut reaching = self.all.clone();
        for (place, (rule, later)) in draft.rules.iter().zip(&self.later_faults(draft)).enumerate() {
            let loss_now = self.loss_with(&reaching, rule, later);
            let mut consider = |smaller: Draft, loss: u128| {
                let price = (loss as f64 - loss_now as f64) / (size - self.size(&smaller)).max(1) as f64;
                if price < least_price {
                    least_price = price;
                    cheapest = Some(smaller);
                }
            };
            if rule.tests.ranges.len() > 1 {
                for column in rule.tests.columns() {
                    let mut smaller = draft.clone();
                    smaller.rules[place] = self.rule(rule.tests.without(column), rule.class);
                    let loss = self.loss_with(&reaching, &smaller.rules[place], later);
                    consider(smaller, loss);
                }
            }
            let mut smaller = draft.clone();
            smaller.rules.remove(place);
            consider(smaller, self.loss(&reaching, later));
            reaching = reaching.without(&rule.rows);
        }
        cheapest
    }
}

/// A rule being made more general, in its place in a list.
struct Widening<'a> {
    judge: &'a Judge<'a>,
    reaching: &'a Rows,
    later: &'a Faults,
    rule: Rule,
    /// The loss from its place on, which must not grow.
    loss: u128,
}

impl Widening<'_> {
    /// Drops what tests it can, in a random order, and then moves the bounds of the others outwards.
    fn widest(mut self, random: &mut impl Rng) -> Rule {
        let columns = self.judge.training.columns;
        let mut tested: Vec<usize> = self.rule.tests.columns().collect();
        tested.shuffle(random);
        tested.retain(|&column| !self.try_range(column, 0, columns[column].last_bin()));
        for column in tested {
            while let Some(&(first, last)) = self.rule.tests.ranges.get(&column) {
                if first == 0 || !self.try_range(column, first - 1, last) {
                    break;
                }
            }
            while let Some(&(first, last)) = self.rule.tests.ranges.get(&column) {
                if last == columns[column].last_bin() || !self.try_range(column, first, last + 1) {
                    break;
                }
            }
        }
        self.rule
    }

    /// Lets a column have other bins if that adds no error, and says whether it did.
    fn try_range(&mut self, column: usize, first: u8, last: u8) -> bool {
        let columns = self.judge.training.columns;
        let mut tests = self.rule.tests.clone();
        tests.ranges.insert(column, (first, last));
        tests.ranges.retain(|&column, range| *range != (0, columns[column].last_bin()));
        let wider = self.judge.rule(tests, self.rule.class);
        let loss = self.judge.loss_with(self.reaching, &wider, self.later);
        if loss > self.loss {
            return false;
        }
        self.rule = wider;
        self.loss = loss;
        true
    }
}
