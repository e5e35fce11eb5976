//! Decision rules: learned from every position of an ending, or every row of a file, and written as `.lore`.

mod task;
mod tree;

use endlore_solver::{Colour, Ending};
use serde::Serialize;

pub use task::{Labels, Task};

use crate::{
    Formula, Result, Scope,
    dataset::{Column, Conjunction},
    lore,
};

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

/// A decision tree, as rules that exclude one another.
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
        let mut leaves = tree::leaves(columns, labels, limit);
        leaves.sort_by_key(|leaf| (leaf.verdict, std::cmp::Reverse(leaf.rows)));
        let standing = |verdict: usize| {
            let own = leaves.iter().filter(|leaf| leaf.verdict == verdict);
            (own.clone().count(), own.map(|leaf| leaf.rows).sum::<u64>())
        };
        let usual = (0..labels.names.len()).max_by_key(|&verdict| standing(verdict));
        let (rest, stated): (Vec<_>, Vec<_>) = leaves.iter().partition(|leaf| Some(leaf.verdict) == usual);
        let rule = |leaves: &[&tree::Leaf], condition: Option<&Conjunction>| Rule {
            condition: condition.map(|condition| condition.text(columns)),
            tests: condition.map_or(vec![], |condition| condition.words(columns)),
            verdict: labels.names[leaves[0].verdict].clone(),
            rows: leaves.iter().map(|leaf| leaf.rows).sum(),
            errors: leaves.iter().map(|leaf| leaf.errors).sum(),
            example: leaves[0].example,
        };
        let mut rules: Vec<Rule> = stated.iter().map(|leaf| rule(&[leaf], Some(&leaf.condition))).collect();
        rules.extend((!rest.is_empty()).then(|| rule(&rest, None)));
        let (rows, errors) = (rules.iter().map(|rule| rule.rows).sum(), rules.iter().map(|rule| rule.errors).sum());
        let commonest = tree::tally(labels, labels.rows()).into_iter().max().unwrap_or(0);
        RuleSet { target: labels.target.clone(), turn, rows, errors, baseline_errors: rows - commonest, rules }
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
        let turn = self.turn.map_or(String::new(), |turn| format!(" for {}", turn.name()));
        let figures = |rows, errors| format!("  # {rows} rows, {errors} wrong\n");
        let mut text = format!("rules {}{turn}{}", lore::label(&self.target), figures(self.rows, self.errors));
        for Rule { condition, verdict, rows, errors, .. } in &self.rules {
            let start = condition.as_ref().map_or("otherwise".into(), |condition| format!("when {condition} then"));
            text += &format!("    {start} {}{}", lore::label(verdict), figures(*rows, *errors));
        }
        text
    }
}

/// A `.lore` file that holds rule sets and the definitions that they use.
pub fn write(scope: Option<&Scope>, sets: &[RuleSet], remark: &str) -> Result<String> {
    let conditions = sets.iter().map(RuleSet::conditions).collect::<Result<Vec<_>>>()?.concat();
    let ending: Option<&Ending> = scope.map(Scope::ending);
    let mut parts = vec![lore::comment(remark) + "\n" + &lore::heading(ending)];
    parts.extend(scope.map(|scope| scope.definitions_for(&conditions)).filter(|definitions| !definitions.is_empty()));
    parts.extend(sets.iter().map(RuleSet::statement));
    Ok(parts.join("\n"))
}
