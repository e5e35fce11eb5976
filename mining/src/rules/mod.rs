//! Decision rules: learned from every position of an ending, or every row of a file, and written as `.lore`.

mod assess;
mod beam;
mod check;
mod draft;
mod estimator;
mod labels;
mod learned;
mod learner;
mod list;
mod model;
mod nested;
mod pick;
mod rows;
mod sum;
mod task;
mod tree;

use endlore_solver::Colour;
use rayon::prelude::*;
use serde::Serialize;

pub use assess::Assessment;
pub(crate) use beam::{Examples, separate};
pub use check::{Checked, Miss, check};
pub use estimator::{Fitted, Regression};
pub use labels::Labels;
pub use learned::Learned;
pub use learner::{Family, Learner};
use model::Model;
pub(crate) use pick::pick;
pub use task::Task;
use tree::{Growth, Tree};

use crate::{Formula, Result, Scope, dataset::Column, lore};

/// The learned rules that come with the program, by name.
pub const SHIPPED: &[(&str, &str)] = shipped!["rules": "kpk-result", "krk-result", "kqk-result", "krkn-lost-in-1", "krkn-won-in-2", "krkn-result", "krkb-result"];

/// The target that asks of each move whether it is optimal.
pub const OPTIMAL: &str = "optimal";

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
        let leaves = if let Limit::Leaves(leaves) = limit { leaves.max(1) } else { usize::MAX };
        let grow = || {
            Tree::grow(
                columns,
                labels,
                Growth { leaves, depth: usize::MAX, numbers: None, protected: None, lookahead: 0, offered: &[] },
            )
        };
        let model = labels.rows().next().map(|_| grow().pruned(columns, leaves));
        RuleSet::of(&model.unwrap_or_default(), columns, labels, turn)
    }

    /// A model's rules, measured on every row.
    fn of(model: &Model, columns: &[Column], labels: &Labels, turn: Option<Colour>) -> RuleSet {
        // An example from the middle is more typical than the first, which has its men in a corner.
        let (middle, width) = (labels.classes.len() / 2, labels.names.len());
        let empty = || (vec![(0, 0, usize::MAX); model.rules.len() + 1], vec![0u64; width]);
        let nearer = |one: usize, other: usize| std::cmp::min_by_key(one, other, |row| (row.abs_diff(middle), *row));
        let tally = |(mut rules, mut classes): (Vec<(u64, u64, usize)>, Vec<u64>), row: usize| {
            let (rule, class) = (model.rule(|column| columns[column].bins[row]), usize::from(labels.classes[row]));
            let (own, right) = (&mut rules[rule], model.verdict(rule) == class);
            *own = (own.0 + 1, own.1 + u64::from(!right), if right { nearer(own.2, row) } else { own.2 });
            classes[class] += 1;
            (rules, classes)
        };
        let rows = (0..labels.classes.len()).into_par_iter().with_min_len(1 << 16).filter(|&row| labels.has(row));
        let (counts, classes) = rows.fold(empty, tally).reduce(empty, |one, other| {
            let rules = one
                .0
                .iter()
                .zip(other.0)
                .map(|(one, other)| (one.0 + other.0, one.1 + other.1, nearer(one.2, other.2)));
            (rules.collect(), one.1.iter().zip(other.1).map(|(one, other)| one + other).collect())
        });
        let rule = |(place, &(rows, errors, example)): (usize, &(u64, u64, usize))| {
            let tests = model.rules.get(place).map(|rule| &rule.0);
            Rule {
                condition: tests.map(|tests| tests.text(columns)),
                tests: tests.map_or(vec![], |tests| tests.words(columns)),
                verdict: labels.names[model.verdict(place)].clone(),
                rows,
                errors,
                example: if example == usize::MAX { 0 } else { example },
            }
        };
        let rules: Vec<Rule> = counts.iter().enumerate().filter(|_| width > 0).map(rule).collect();
        let (rows, errors) = (rules.iter().map(|rule| rule.rows).sum(), rules.iter().map(|rule| rule.errors).sum());
        let baseline_errors = rows - classes.into_iter().max().unwrap_or(0);
        RuleSet { target: labels.target.clone(), turn, rows, errors, baseline_errors, rules }
    }

    fn conditions(&self) -> Result<Vec<Formula>> {
        self.rules
            .iter()
            .filter_map(|rule| rule.condition.as_ref())
            .map(|text| Formula::parse("a rule", text))
            .collect()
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

    fn subject(&self) -> String {
        lore::label(&self.target) + &self.turn.map_or(String::new(), |turn| format!(" for {}", turn.name()))
    }

    /// With a name to define, and lines to follow each rule.
    fn statement_with(&self, name: Option<&str>, notes: &[String]) -> String {
        let figures = |rows, errors| format!("  # {rows} rows, {errors} wrong\n");
        let name = name.map_or(String::new(), |name| format!(" as {}", lore::identifier(name)));
        let mut text = format!("rules {}{name}{}", self.subject(), figures(self.rows, self.errors));
        for (place, Rule { condition, verdict, rows, errors, .. }) in self.rules.iter().enumerate() {
            let start = condition.as_ref().map_or("otherwise".into(), |condition| format!("when {condition} then"));
            text += &format!("    {start} {}{}", lore::label(verdict), figures(*rows, *errors));
            text.extend(notes.get(place).cloned());
        }
        text
    }
}

/// A `.lore` file that holds rule sets and the definitions that they use.
pub fn write(scope: Option<&Scope>, sets: &[RuleSet], remark: &str) -> Result<String> {
    let conditions = sets.iter().map(RuleSet::conditions).collect::<Result<Vec<_>>>()?.concat();
    let mut parts = vec![lore::comment(remark) + "\n" + &scope.map_or_else(|| lore::heading(None), Scope::heading)];
    parts.extend(scope.map(|scope| scope.definitions_for(&conditions)).filter(|definitions| !definitions.is_empty()));
    parts.extend(sets.iter().map(RuleSet::statement));
    Ok(parts.join("\n"))
}
