//! A tree as one nested condition, in which a test counts once however many leaves lie below it.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    learner::Data,
    model::{Branch, Model},
};
use crate::dataset::{Column, Conjunction};

/// The unused columns that each trial may newly choose from.
const NEWCOMERS: usize = 12;

impl Model {
    /// The column of each of a tree's tests.
    pub(super) fn splits(&self) -> Vec<usize> {
        let (mut columns, mut waiting) = (Vec::new(), vec![0]);
        while let Some(place) = waiting.pop() {
            if let Some(&Branch::Split { column, below, .. }) = self.branches.get(place) {
                columns.push(column);
                waiting.extend([below, below + 1]);
            }
        }
        columns
    }

    /// In `.lore`, the condition that a branch of a tree does not give its `otherwise`.
    pub(super) fn condition(&self, columns: &[Column], place: usize, depth: usize) -> String {
        let (column, threshold, below) = match self.branches[place] {
            Branch::Rule(rule) => return (self.verdict(rule) != self.otherwise).to_string(),
            Branch::Split { column, threshold, below } => (column, threshold, below),
        };
        let test = |above| Conjunction::default().and(columns, column, threshold, above).text(columns);
        let is_leaf = |place: usize| matches!(self.branches[place], Branch::Rule(_));
        // The side that ends at once comes first, so that a run of such tests reads as a list.
        let first = usize::from(!is_leaf(below));
        let (test, indent) = (test(first == 1), "    ".repeat(depth + 1));
        let [then, rest] =
            [(first, depth + 1), (1 - first, depth)].map(|(side, depth)| self.condition(columns, below + side, depth));
        let rest = if rest.starts_with('\n') { rest.trim_start() } else { &rest };
        let space = if then.starts_with('\n') { "" } else { " " };
        format!("\n{indent}if {test} then{space}{then}\n{indent}else {rest}")
    }
}

/// The columns on which `grow` gives the fewest errors and then the least size, as far as so many trials find them.
/// Each trial takes away a few of those in use, the least used most often, and offers some others.
pub(super) fn choose(
    Data { bodies, size, .. }: Data,
    (steps, seed): (u64, u64),
    grow: impl Fn(&[bool]) -> (u64, Model),
    report: &dyn Fn(&str),
) -> Vec<bool> {
    let (mut random, mut offered) = (ChaCha8Rng::seed_from_u64(seed), vec![true; bodies.len()]);
    let trial = |offered: &[bool]| {
        let (errors, model) = grow(offered);
        ((errors, size(&model.splits())), model.splits())
    };
    let (mut best, mut used) = trial(&offered);
    for step in 0..steps {
        report(&format!("choosing a tree's features: step {step}, {} wrong, size {}", best.0, best.1));
        let mut changed = Vec::from_iter((0..bodies.len()).map(|column| used.contains(&column)));
        for _ in 0..random.random_range(0..=NEWCOMERS) {
            changed[random.random_range(0..bodies.len())] = true;
        }
        let burden = |column: &usize| {
            (1 + bodies[*column].once) as f64 / used.iter().filter(|own| *own == column).count().pow(2) as f64
        };
        for _ in 0..random.random_range(1..=3) {
            used.choose_weighted(&mut random, burden).into_iter().for_each(|&column| changed[column] = false);
        }
        let (score, columns) = trial(&changed);
        if score <= best {
            (best, used, offered) = (score, columns, changed);
        }
    }
    offered
}
