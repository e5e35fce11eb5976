//! A model's rules as people see them: in `.lore` and in words, each with how it fares.

use endlore_solver::Colour;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Labels,
    model::Model,
    tree::{Growth, Tree},
};
use crate::{Formula, Result, Scope, dataset::Column, lore};

/// How large a tree may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Until no leaf has an error that the features could mend.
    Exact,
    /// To so many leaves.
    Leaves(usize),
}

/// One rule, with how it fares.
#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    /// When it applies, in `.lore`; none for the last, which takes all that is left.
    pub condition: Option<String>,
    /// Each of its tests in words.
    pub tests: Vec<String>,
    /// What it says.
    pub verdict: String,
    /// The rows that it applies to.
    pub rows: u64,
    /// Those on which it is wrong.
    pub errors: u64,
    /// The number of a row on which it is right.
    #[serde(skip)]
    pub example: usize,
}

impl Rule {
    /// In plain English.
    pub fn words(&self) -> String {
        match self.condition {
            Some(_) => format!("The answer is {} if {}.", self.verdict, self.tests.join("; and ")),
            None => format!("Otherwise it is {}.", self.verdict),
        }
    }
}

/// An ordered list of rules. Those of a decision tree exclude one another.
#[derive(Clone, Debug, Serialize)]
pub struct RuleSet {
    /// What it predicts.
    pub target: String,
    /// The side to move that it speaks of, if only one.
    pub turn: Option<Colour>,
    /// The rows that it was learned from, which are all those that it is measured on.
    pub rows: u64,
    /// Those on which it is wrong.
    pub errors: u64,
    /// The errors of always giving the commonest answer.
    pub baseline_errors: u64,
    /// The rules, ending with the one that has no condition.
    pub rules: Vec<Rule>,
}

impl RuleSet {
    /// Learns a tree. The leaves that give the most frequent verdict become the last rule.
    pub fn learn(columns: &[Column], labels: &Labels, turn: Option<Colour>, limit: Limit) -> RuleSet {
        let leaves = match limit {
            Limit::Exact => usize::MAX,
            Limit::Leaves(leaves) => leaves.max(1),
        };
        let model = if labels.is_empty() {
            Model::default()
        } else {
            Tree::grow(columns, labels, Growth::to(leaves)).pruned(columns, leaves)
        };
        RuleSet::measure(&model, &model.conditions(columns), columns, labels, turn)
    }

    /// A model's rules, given their conditions, measured on every row.
    pub(super) fn measure(
        model: &Model,
        conditions: &[Formula],
        columns: &[Column],
        labels: &Labels,
        turn: Option<Colour>,
    ) -> RuleSet {
        let tally = Tally::of(model, columns, labels);
        let mut rules = Vec::new();
        for (place, record) in tally.rules.iter().enumerate() {
            // With no rows there is no verdict, even for the last rule.
            let Some(verdict) = labels.names.get(model.class_of_rule(place)) else { break };
            rules.push(Rule {
                condition: conditions.get(place).map(Formula::to_string),
                tests: model.rules.get(place).map_or(vec![], |rule| rule.tests.words(columns)),
                verdict: verdict.clone(),
                rows: record.rows,
                errors: record.errors,
                example: record.example.unwrap_or(0),
            });
        }
        let rows = rules.iter().map(|rule| rule.rows).sum();
        let errors = rules.iter().map(|rule| rule.errors).sum();
        let baseline_errors = rows - tally.rows_by_class.into_iter().max().unwrap_or(0);
        RuleSet { target: labels.target.clone(), turn, rows, errors, baseline_errors, rules }
    }

    /// The conditions, read from the rules' text, since callers may make or change a set by hand.
    pub(super) fn conditions(&self) -> Result<Vec<Formula>> {
        let texts = self.rules.iter().filter_map(|rule| rule.condition.as_ref());
        texts.map(|text| Formula::parse("a rule", text)).collect()
    }

    /// The size, with the definitions that a scope gives; with none, each test counts one.
    pub fn size(&self, scope: Option<&Scope>) -> Result<usize> {
        Ok(match scope {
            Some(scope) => scope.size(&self.conditions()?),
            None => self.rules.iter().map(|rule| rule.tests.len()).sum(),
        })
    }

    /// The `rules` statement, with each rule's figures in a comment.
    pub fn statement(&self) -> String {
        self.statement_with(None, &[])
    }

    /// The same with a name to define, and lines to follow each rule.
    pub(super) fn statement_with(&self, name: Option<&str>, notes: &[String]) -> String {
        let figures = |rows, errors| format!("  # {rows} rows, {errors} wrong\n");
        let mut text = format!("rules {}", lore::subject(&self.target, self.turn));
        if let Some(name) = name {
            text += &format!(" as {}", lore::identifier(name));
        }
        text += &figures(self.rows, self.errors);
        for (place, rule) in self.rules.iter().enumerate() {
            let verdict = lore::label(&rule.verdict);
            text += &match &rule.condition {
                Some(condition) => format!("    when {condition} then {verdict}"),
                None => format!("    otherwise {verdict}"),
            };
            text += &figures(rule.rows, rule.errors);
            text += notes.get(place).map_or("", String::as_str);
        }
        text
    }
}

/// How one rule fares on some rows.
#[derive(Clone, Copy, Default)]
struct Record {
    rows: u64,
    errors: u64,
    /// Of the rows that it gets right, the nearest to the middle. That is more typical than the first, which has its
    /// men in a corner.
    example: Option<usize>,
}

impl Record {
    fn offer_example(&mut self, row: usize, middle: usize) {
        let remoteness = |row: usize| (row.abs_diff(middle), row);
        if self.example.is_none_or(|example| remoteness(row) < remoteness(example)) {
            self.example = Some(row);
        }
    }
}

/// How all of a model's rules fare on some rows.
#[derive(Clone)]
struct Tally {
    rules: Vec<Record>,
    rows_by_class: Vec<u64>,
}

impl Tally {
    fn of(model: &Model, columns: &[Column], labels: &Labels) -> Tally {
        let middle = labels.classes.len() / 2;
        let empty = || Tally {
            rules: vec![Record::default(); model.rules.len() + 1],
            rows_by_class: vec![0; labels.class_count()],
        };
        let count = |mut tally: Tally, row: usize| {
            let place = model.deciding_rule(|column| columns[column].bins[row]);
            let record = &mut tally.rules[place];
            record.rows += 1;
            if model.class_of_rule(place) == labels.class(row) {
                record.offer_example(row, middle);
            } else {
                record.errors += 1;
            }
            tally.rows_by_class[labels.class(row)] += 1;
            tally
        };
        let rows = (0..labels.classes.len()).into_par_iter().with_min_len(1 << 16).filter(|&row| labels.has(row));
        rows.fold(empty, count).reduce(empty, |left, right| left.merged(&right, middle))
    }

    fn merged(mut self, other: &Tally, middle: usize) -> Tally {
        for (record, more) in self.rules.iter_mut().zip(&other.rules) {
            record.rows += more.rows;
            record.errors += more.errors;
            if let Some(row) = more.example {
                record.offer_example(row, middle);
            }
        }
        for (rows, more) in self.rows_by_class.iter_mut().zip(&other.rows_by_class) {
            *rows += more;
        }
        self
    }
}
