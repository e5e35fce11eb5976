//! A learned tree as the report shows it: its accuracy, and a card for each rule.

use serde::Serialize;

use crate::{
    analysis::findings::LearnedTree,
    mining::rules::Assessment,
    render::{
        diagram,
        words::{grouped, percent, question},
    },
};

#[derive(Serialize)]
pub(super) struct TreeView<'a> {
    title: String,
    size: usize,
    #[serde(flatten)]
    accuracy: Accuracy,
    held_out: Option<HeldOut<'a>>,
    rules: Vec<Card<'a>>,
}

#[derive(Serialize)]
struct Accuracy {
    rows: String,
    errors: String,
    right: String,
    /// The share that the commonest answer gets right.
    baseline: String,
}

#[derive(Serialize)]
struct HeldOut<'a> {
    #[serde(flatten)]
    accuracy: Accuracy,
    linfa: Option<String>,
    classes: &'a [String],
    /// For each class, how often each class was said.
    confusion: Vec<Vec<String>>,
}

#[derive(Serialize)]
struct Card<'a> {
    tests: &'a [String],
    has_condition: bool,
    verdict: &'a str,
    rows: String,
    right: String,
    svg: String,
}

impl TreeView<'_> {
    pub fn new(tree: &LearnedTree) -> TreeView<'_> {
        let set = &tree.set;
        let cards = set.rules.iter().zip(&tree.examples).map(|(rule, example)| Card {
            tests: &rule.tests,
            has_condition: rule.condition.is_some(),
            verdict: &rule.verdict,
            rows: grouped(rule.rows),
            right: percent(rule.rows - rule.errors, rule.rows),
            svg: diagram::svg(example, None),
        });
        TreeView {
            title: question(set),
            size: tree.size,
            accuracy: Accuracy::new(set.rows, set.errors, set.baseline_errors),
            held_out: tree.held_out.as_ref().map(HeldOut::new),
            rules: cards.collect(),
        }
    }
}

impl Accuracy {
    fn new(rows: u64, errors: u64, baseline_errors: u64) -> Accuracy {
        Accuracy {
            rows: grouped(rows),
            errors: grouped(errors),
            right: percent(rows - errors, rows),
            baseline: percent(rows - baseline_errors, rows),
        }
    }
}

impl HeldOut<'_> {
    fn new(test: &Assessment) -> HeldOut<'_> {
        HeldOut {
            accuracy: Accuracy::new(test.rows, test.errors, test.baseline_errors),
            linfa: test.linfa.map(|(name, right)| format!("linfa's {name} on {:.1}% of a sample", 100.0 * right)),
            classes: &test.classes,
            confusion: test.confusion.iter().map(|counts| counts.iter().map(grouped).collect()).collect(),
        }
    }
}
