//! An ordered list of rules being worked on, and what it gets wrong.

use std::sync::Arc;

use crate::{
    dataset::Conjunction,
    rules::{
        model::{Case, Model},
        rows::{Rows, Thresholds},
        training::Training,
    },
};

#[derive(Clone)]
pub(super) struct Rule {
    pub tests: Conjunction,
    pub class: usize,
    /// All the rows that it admits, whether or not they reach it.
    pub rows: Arc<Rows>,
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub rules: Vec<Rule>,
    /// The class where no rule holds.
    pub otherwise: usize,
}

impl Draft {
    /// The columns that it uses, once for each use.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        self.rules.iter().flat_map(|rule| rule.tests.columns())
    }

    pub fn model(self) -> Model {
        let rules = self.rules.into_iter().map(|rule| Case { tests: rule.tests, class: rule.class }).collect();
        Model { rules, otherwise: self.otherwise, ..Model::default() }
    }
}

/// How good a draft is. Less is better, and the loss counts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub loss: u128,
    /// Its size, and one more for each rule.
    pub length: usize,
}

impl Score {
    pub const WORST: Score = Score { loss: u128::MAX, length: usize::MAX };
}

/// What the last rules of a list would get wrong if every row reached them.
pub(super) struct Faults {
    wrong: Rows,
    /// Those that they give the protected class, if there is one.
    harmful: Option<Rows>,
}

/// What is asked of a list.
#[derive(Clone, Copy)]
pub(in crate::rules) struct Aim {
    /// The class that must never be given wrongly.
    pub protected: Option<usize>,
    /// The greatest size, if errors are allowed.
    pub limit: Option<usize>,
    /// The least weight that a rule may decide.
    pub lightest: f64,
}

/// Measures drafts on every row. Wrongly naming the protected class outweighs all other errors together.
pub(super) struct Judge<'a> {
    pub training: Training<'a>,
    pub aim: Aim,
    /// The weight of all the rows.
    total: u64,
    pub thresholds: Thresholds<'a>,
    /// The rows of each class.
    pub classes: Vec<Rows>,
    /// The rows of any class.
    pub all: Rows,
}

impl<'a> Judge<'a> {
    pub fn new(training: Training<'a>, aim: Aim) -> Self {
        let labels = training.labels;
        let count = labels.class_count();
        let rows_of = |wanted: usize| Rows::passing(&labels.classes, |class| usize::from(class) == wanted);
        Judge {
            training,
            aim,
            total: labels.total_weight(),
            thresholds: Thresholds::new(training.columns),
            classes: (0..count).map(rows_of).collect(),
            all: Rows::answered(labels),
        }
    }

    pub fn rule(&self, tests: Conjunction, class: usize) -> Rule {
        let rows = self.thresholds.admitted(&self.all, &tests).into();
        Rule { tests, class, rows }
    }

    pub fn size(&self, draft: &Draft) -> usize {
        self.training.sizes.rough(draft.uses())
    }

    pub fn score(&self, draft: &Draft) -> Score {
        let length = self.size(draft) + draft.rules.len();
        Score { loss: self.loss(&self.all, &self.faults(draft)), length }
    }

    /// The weight of the rows that are in both of two sets.
    pub fn weigh(&self, left: &Rows, right: &Rows) -> u64 {
        left.weigh_shared(right, self.training.labels)
    }

    /// The rows that a draft gets wrong.
    pub fn wrong(&self, draft: &Draft) -> Rows {
        self.faults(draft).wrong
    }

    /// The rows that no rule before a place admits.
    pub fn reaching(&self, draft: &Draft, place: usize) -> Rows {
        draft.rules[..place].iter().fold(self.all.clone(), |left, rule| left.without(&rule.rows))
    }

    /// The loss of some last rules on the rows that reach them.
    pub fn loss(&self, reaching: &Rows, faults: &Faults) -> u128 {
        let harm = faults.harmful.as_ref().map_or(0, |harmful| harmful.count_shared(reaching));
        u128::from(self.weigh(&faults.wrong, reaching))
            + u128::from(harm) * u128::from(self.total.max(self.training.labels.classes.len() as u64))
    }

    /// The same with one more rule in front of them.
    pub fn loss_with(&self, reaching: &Rows, rule: &Rule, later: &Faults) -> u128 {
        self.loss(reaching, &self.faults_with(rule, later))
    }

    /// For each rule, the faults of those that come after it.
    pub fn later_faults(&self, draft: &Draft) -> Vec<Faults> {
        let mut all = vec![self.faults_of_otherwise(draft)];
        for rule in draft.rules.iter().skip(1).rev() {
            all.push(self.faults_with(rule, &all[all.len() - 1]));
        }
        all.reverse();
        all
    }

    fn faults(&self, draft: &Draft) -> Faults {
        draft.rules.iter().rfold(self.faults_of_otherwise(draft), |later, rule| self.faults_with(rule, &later))
    }

    fn faults_of_otherwise(&self, draft: &Draft) -> Faults {
        let wrong = self.all.without(&self.classes[draft.otherwise]);
        let harmful = match self.aim.protected {
            Some(protected) if protected == draft.otherwise => Some(wrong.clone()),
            Some(_) => Some(wrong.without(&self.all)),
            None => None,
        };
        Faults { wrong, harmful }
    }

    /// The faults once one more rule stands in front.
    fn faults_with(&self, rule: &Rule, later: &Faults) -> Faults {
        let right = &self.classes[rule.class];
        let with_own_errors = |later: &Rows| {
            Rows::combined([&rule.rows, right, later], |[taken, right, later]| (taken & !right) | (later & !taken))
        };
        let is_protected = Some(rule.class) == self.aim.protected;
        let harmful = |later: &Rows| if is_protected { with_own_errors(later) } else { later.without(&rule.rows) };
        Faults { wrong: with_own_errors(&later.wrong), harmful: later.harmful.as_ref().map(harmful) }
    }
}
