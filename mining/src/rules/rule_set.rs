//! A model's rules as people see them: in `.lore` and in words, each with how it fares.

use endlore_solver::Colour;
use serde::Serialize;

use super::{
    Labels,
    model::Model,
    phrasing::Phrased,
    tally::Tally,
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
        let tally = Tally::of(&model, columns, labels);
        RuleSet::measure(&model, &Phrased::rules(&model, columns), &tally, labels, turn)
    }

    /// A model's rules, given how they are put and where they send the rows.
    pub(super) fn measure(
        model: &Model,
        phrased: &[Phrased],
        tally: &Tally,
        labels: &Labels,
        turn: Option<Colour>,
    ) -> RuleSet {
        let mut rules = Vec::new();
        for place in 0..=model.rules.len() {
            // With no rows there is no verdict, even for the last rule.
            let Some(verdict) = labels.names.get(model.class_of_rule(place)) else { break };
            rules.push(Rule {
                condition: phrased.get(place).map(|rule| rule.condition.to_string()),
                tests: phrased.get(place).map_or(vec![], |rule| rule.words.clone()),
                verdict: verdict.clone(),
                rows: 0,
                errors: 0,
                example: 0,
            });
        }
        let mut rows_by_class = vec![0; labels.class_count()];
        let mut examples = vec![None; model.rules.len() + 1];
        for (place, outlet) in tally.outlets.iter().enumerate() {
            let rule = model.rule_of_outlet(place);
            examples[rule] = tally.more_typical(examples[rule], outlet.example);
            for group in &outlet.groups {
                rows_by_class[group.class] += group.rows;
                rules[rule].rows += group.rows;
                if group.class != model.class_of_rule(rule) {
                    rules[rule].errors += group.rows;
                }
            }
        }
        for (rule, example) in rules.iter_mut().zip(examples) {
            rule.example = example.unwrap_or(0);
        }
        let rows = rules.iter().map(|rule| rule.rows).sum();
        let errors = rules.iter().map(|rule| rule.errors).sum();
        let baseline_errors = rows - rows_by_class.into_iter().max().unwrap_or(0);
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
        self.statement_with(&self.target, None, &[])
    }

    /// The same with its target as the file puts it, a name to define, and lines to follow each rule.
    pub(super) fn statement_with(&self, target: &str, name: Option<&str>, notes: &[String]) -> String {
        let figures = |rows, errors| format!("  # {rows} rows, {errors} wrong\n");
        let mut text = format!("rules {}", lore::subject(target, self.turn));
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
