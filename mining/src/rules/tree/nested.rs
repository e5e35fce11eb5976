//! A tree as one nested condition, in which a test counts once however many leaves lie below it.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{Growth, Tree};
use crate::{
    Formula,
    dataset::{Column, Conjunction},
    rules::{
        model::{Branch, Model},
        training::{Cost, Training},
    },
};

/// The most columns that each trial newly offers.
const NEWCOMERS: usize = 12;
/// The most columns in use that each trial takes away.
const DISMISSALS: i32 = 3;

impl Model {
    /// The column of each of a tree's tests.
    pub(in crate::rules) fn splits(&self) -> Vec<usize> {
        let mut columns = Vec::new();
        let mut waiting = vec![0];
        while let Some(place) = waiting.pop() {
            if let Some(&Branch::Split { column, below, .. }) = self.branches.get(place) {
                columns.push(column);
                waiting.extend([below, below + 1]);
            }
        }
        columns
    }

    /// The most tests on the way to one of a tree's leaves.
    pub(in crate::rules) fn depth(&self) -> usize {
        let mut deepest = 0;
        let mut waiting = vec![(0, 0)];
        while let Some((place, depth)) = waiting.pop() {
            deepest = deepest.max(depth);
            if let Some(&Branch::Split { below, .. }) = self.branches.get(place) {
                waiting.extend([(below, depth + 1), (below + 1, depth + 1)]);
            }
        }
        deepest
    }

    /// The condition that a tree does not give its `otherwise`, laid out in brackets to follow a `when`.
    pub(in crate::rules) fn nested_text(&self, columns: &[Column]) -> String {
        format!("({}{})", new_line(2), outline(&self.nested_condition(columns, 0), 2))
    }

    /// The condition that one branch does not give the `otherwise`.
    fn nested_condition(&self, columns: &[Column], place: usize) -> Formula {
        let (column, threshold, below) = match self.branches[place] {
            Branch::Rule(rule) => return Formula::truth(self.class_of_rule(rule) != self.otherwise),
            Branch::Split { column, threshold, below } => (column, threshold, below),
        };
        // The side that ends at once comes first, so that a run of such tests reads as a list.
        let above_first = matches!(self.branches[below], Branch::Split { .. });
        let test = Conjunction::default().and(columns, column, threshold, above_first);
        let side = |above: bool| self.nested_condition(columns, below + usize::from(above));
        Formula::choice(test.formula(columns), side(above_first), side(!above_first))
    }
}

/// Lays choices out with each `else` on a line of its own, under its `if`.
fn outline(formula: &Formula, indent: usize) -> String {
    let Some([test, value, other]) = formula.as_choice() else { return formula.to_string() };
    let gap = if value.as_choice().is_some() { new_line(indent + 1) } else { " ".to_owned() };
    format!("if {test} then{gap}{}{}else {}", outline(&value, indent + 1), new_line(indent), outline(&other, indent))
}

fn new_line(indent: usize) -> String {
    format!("\n{}", "    ".repeat(indent))
}

/// A tree that was grown on some of the columns.
struct Trial {
    offered: Vec<usize>,
    /// The column of each of its tests.
    used: Vec<usize>,
    errors: u128,
    size: usize,
}

/// The columns on which a tree has the fewest errors and then the least size, as far as so many trials find them.
pub(in crate::rules) fn choose_columns(
    training: Training,
    growth: Growth,
    steps: u64,
    seed: u64,
    report: &dyn Fn(&str),
) -> Vec<usize> {
    let Training { columns, labels, sizes, .. } = training;
    let try_on = |offered: Vec<usize>| {
        let tree = Tree::grow(columns, labels, Growth { offered: Some(&offered), ..growth });
        let used = tree.pruned(columns, growth.leaves).splits();
        Trial { errors: tree.loss(), size: sizes.exact(&used), offered, used }
    };
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut best = try_on((0..columns.len()).collect());
    for step in 0..steps {
        report(&format!("choosing a tree's features: step {step}, {} wrong, size {}", best.errors, best.size));
        let trial = try_on(next_offer(&best.used, &sizes.costs, &mut random));
        if (trial.errors, trial.size) <= (best.errors, best.size) {
            best = trial;
        }
    }
    best.offered
}

/// The columns in use and some others, less a few. Those that are used least and cost most go most often.
fn next_offer(used: &[usize], costs: &[Cost], random: &mut ChaCha8Rng) -> Vec<usize> {
    let mut offered: Vec<bool> = (0..costs.len()).map(|column| used.contains(&column)).collect();
    for _ in 0..random.random_range(0..=NEWCOMERS) {
        offered[random.random_range(0..costs.len())] = true;
    }
    let burden = |column: &usize| {
        let uses = used.iter().filter(|&other| other == column).count();
        (1 + costs[*column].once) as f64 / uses.pow(2) as f64
    };
    for _ in 0..random.random_range(1..=DISMISSALS) {
        if let Ok(&column) = used.choose_weighted(random, burden) {
            offered[column] = false;
        }
    }
    (0..costs.len()).filter(|&column| offered[column]).collect()
}
