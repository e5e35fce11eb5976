//! An ordered list of rules being worked on: what it gets wrong, and how it can be shortened.

use std::sync::Arc;

use rand::{Rng, seq::SliceRandom};

use super::{
    Labels,
    model::{Cost, Model, size},
    rows::{Rows, Thresholds, combined, count, rows_where},
};
use crate::dataset::{Column, Conjunction};

#[derive(Clone)]
pub(super) struct Rule {
    pub tests: Conjunction,
    pub class: usize,
    /// All the rows that it admits.
    pub rows: Arc<Rows>,
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub rules: Vec<Rule>,
    pub otherwise: usize,
}

impl Draft {
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        self.rules.iter().flat_map(|rule| rule.tests.ranges.keys().copied())
    }

    pub fn model(&self) -> Model {
        Model {
            rules: self.rules.iter().map(|rule| (rule.tests.clone(), rule.class)).collect(),
            otherwise: self.otherwise,
            ..Model::default()
        }
    }
}

/// Measures drafts on every row. Wrongly naming the protected class outweighs all other errors together.
pub(super) struct Judge<'a> {
    pub columns: &'a [Column],
    pub labels: &'a Labels,
    pub bodies: &'a [Cost],
    pub protected: Option<usize>,
    pub thresholds: Thresholds<'a>,
    /// The rows of each class.
    pub classes: Vec<Rows>,
    all: Rows,
}

/// The rows that some last rules get wrong, and those of them that they give the protected class.
type Faults = [Rows; 2];

impl<'a> Judge<'a> {
    pub fn new(columns: &'a [Column], labels: &'a Labels, bodies: &'a [Cost], protected: Option<usize>) -> Self {
        let classes =
            (0..labels.names.len()).map(|class| rows_where(&labels.classes, |own| usize::from(own) == class)).collect();
        let all = rows_where(&labels.classes, |own| usize::from(own) < labels.names.len());
        Judge { columns, labels, bodies, protected, thresholds: Thresholds::new(columns), classes, all }
    }

    pub fn rule(&self, tests: Conjunction, class: usize) -> Rule {
        Rule { rows: self.thresholds.admitted(&self.all, &tests).into(), tests, class }
    }

    pub fn size(&self, draft: &Draft) -> usize {
        size(draft.uses(), self.bodies)
    }

    /// The rows that no rule before a place admits.
    pub fn reaching(&self, draft: &Draft, place: usize) -> Rows {
        draft.rules[..place]
            .iter()
            .fold(self.all.clone(), |left, rule| combined([&left, &rule.rows], |[left, rows]| left & !rows))
    }

    /// The faults once one more rule stands in front.
    fn behind(&self, rows: &Rows, class: usize, later: &Faults) -> Faults {
        let harmful = if Some(class) == self.protected { u64::MAX } else { 0 };
        let faults = |kind: usize, mask: u64| {
            combined([rows, &self.classes[class], &later[kind]], |[rows, own, later]| {
                rows & !own & mask | !rows & later
            })
        };
        [faults(0, u64::MAX), if self.protected.is_some() { faults(1, harmful) } else { vec![] }]
    }

    /// The faults of the rules from each place on, last first.
    fn faults(&self, draft: &Draft) -> impl Iterator<Item = Faults> {
        let (last, mut rules) = (
            self.behind(&self.all, draft.otherwise, &[(); 2].map(|()| vec![0; self.all.len()])),
            draft.rules.iter().rev(),
        );
        std::iter::successors(Some(last), move |later| {
            rules.next().map(|rule| self.behind(&rule.rows, rule.class, later))
        })
    }

    /// The rows that the rules from a place on get wrong.
    pub fn wrong(&self, draft: &Draft, place: usize) -> Rows {
        self.faults(draft).nth(draft.rules.len() - place).map_or(vec![], |[wrong, _]| wrong)
    }

    fn loss(&self, left: &Rows, [wrong, harmful]: &Faults) -> u64 {
        let within = |rows: &Rows| count([rows, left], |[rows, left]| rows & left);
        within(wrong) + within(harmful) * self.labels.classes.len() as u64
    }

    /// The loss, and the size with one more for each rule.
    pub fn score(&self, draft: &Draft) -> (u64, usize) {
        (
            self.faults(draft).last().map_or(0, |faults| self.loss(&self.all, &faults)),
            self.size(draft) + draft.rules.len(),
        )
    }

    /// Drops rules and tests, and widens tests, wherever that adds no error.
    pub fn minimise(&self, draft: &mut Draft, random: &mut impl Rng) {
        let mut before = usize::MAX;
        while before > self.size(draft) {
            before = self.size(draft);
            let (mut later, mut left): (Vec<Faults>, _) = (self.faults(draft).collect(), self.all.clone());
            later.pop();
            for mut rule in std::mem::take(&mut draft.rules) {
                let later = later.pop().expect("one for each rule");
                let loss = |rule: &Rule| self.loss(&left, &self.behind(&rule.rows, rule.class, &later));
                let (mut least, mut columns) = (loss(&rule), Vec::from_iter(rule.tests.ranges.keys().copied()));
                if self.loss(&left, &later) <= least {
                    continue;
                }
                columns.shuffle(random);
                let mut attempt = |rule: &mut Rule, column: usize, (first, last): (u8, u8)| {
                    let mut tests = rule.tests.clone();
                    tests.ranges.insert(column, (first, last));
                    tests.ranges.retain(|&column, range| *range != (0, (self.columns[column].ranges.len() - 1) as u8));
                    let changed = self.rule(tests, rule.class);
                    Some(loss(&changed))
                        .filter(|&loss| loss <= least)
                        .map(|loss| (least, *rule) = (loss, changed))
                        .is_some()
                };
                let top = |column: usize| (self.columns[column].ranges.len() - 1) as u8;
                columns.retain(|&column| !attempt(&mut rule, column, (0, top(column))));
                for (column, upwards) in columns.into_iter().flat_map(|column| [(column, false), (column, true)]) {
                    while let Some(&(first, last)) = rule.tests.ranges.get(&column)
                        && if upwards { last < top(column) } else { first > 0 }
                        && attempt(&mut rule, column, if upwards { (first, last + 1) } else { (first - 1, last) })
                    {
                    }
                }
                if rule.tests.ranges.is_empty() {
                    draft.otherwise = rule.class;
                    break;
                }
                left = combined([&left, &rule.rows], |[left, rows]| left & !rows);
                draft.rules.push(rule);
            }
        }
    }

    /// Drops the rule or test that adds fewest errors for the size that it saves, if there is any.
    pub fn shrink(&self, draft: &mut Draft) -> bool {
        let (mut later, mut left): (Vec<Faults>, _) = (self.faults(draft).collect(), self.all.clone());
        let (size, mut best) = (self.size(draft), None::<(f64, Draft)>);
        for (place, rule) in draft.rules.iter().enumerate() {
            let now = later.pop().map_or(0, |faults| self.loss(&left, &faults));
            let rest = &later[later.len() - 1];
            for column in rule.tests.ranges.keys().map(Some).filter(|_| rule.tests.ranges.len() > 1).chain([None]) {
                let mut smaller = draft.clone();
                let mut tests = smaller.rules.remove(place).tests;
                let loss = match column.and_then(|column| tests.ranges.remove(column)) {
                    None => self.loss(&left, rest),
                    Some(_) => {
                        smaller.rules.insert(place, self.rule(tests, rule.class));
                        self.loss(&left, &self.behind(&smaller.rules[place].rows, rule.class, rest))
                    }
                };
                let price = (loss as f64 - now as f64) / (size - self.size(&smaller)).max(1) as f64;
                best = best.filter(|best| best.0 <= price).or(Some((price, smaller)));
            }
            left = combined([&left, &rule.rows], |[left, rows]| left & !rows);
        }
        best.map(|best| *draft = best.1).is_some()
    }

    /// The size and errors of a list, and of what is left as it shrinks to nothing.
    pub fn curve(&self, model: &Model) -> Vec<(usize, u64)> {
        let rules = model.rules.iter().map(|(tests, class)| self.rule(tests.clone(), *class)).collect();
        let (mut draft, mut curve) = (Draft { rules, otherwise: model.otherwise }, Vec::new());
        loop {
            curve.insert(0, (self.size(&draft), count([&self.wrong(&draft, 0)], |[word]| word)));
            if !self.shrink(&mut draft) {
                return curve;
            }
        }
    }
}
