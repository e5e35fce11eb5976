//! What a fitted tree or list says besides its answers: how sure it is of each, and which columns matter.

use crate::{
    dataset::Notation,
    rules::{
        Labels,
        model::{Branch, Model},
        tally::{Outlet, Tally},
    },
};

/// For each outlet, the weight of each class that came there.
pub(super) fn class_weights(tally: &Tally) -> Vec<Vec<(usize, u64)>> {
    let weights = |outlet: &Outlet| outlet.groups.iter().map(|group| (group.class, group.weight)).collect();
    tally.outlets.iter().map(weights).collect()
}

/// For a list: each rule's weight, shared evenly among its tests.
pub(super) fn list_importances(model: &Model, tally: &Tally, columns: usize) -> Vec<f64> {
    let mut importances = vec![0.0; columns];
    for (rule, outlet) in model.rules.iter().zip(&tally.outlets) {
        for column in rule.tests.columns() {
            importances[column] += outlet.weight() as f64 / rule.tests.ranges.len() as f64;
        }
    }
    importances
}

/// For a tree: the variance that each column's tests remove. Of classes, that is Gini's impurity.
pub(super) fn tree_importances(
    model: &Model,
    tally: &Tally,
    labels: &Labels,
    of_numbers: bool,
    columns: usize,
) -> Vec<f64> {
    let mut importances = vec![0.0; columns];
    let mut masses: Vec<Mass> = Vec::new();
    masses.resize_with(model.branches.len(), Mass::default);
    // Children come after their parents, so going backwards finds theirs first.
    for (place, branch) in model.branches.iter().enumerate().rev() {
        masses[place] = match *branch {
            Branch::Split { column, below, .. } => {
                let [below, above] = [below, below + 1].map(|child| std::mem::take(&mut masses[child]));
                importances[column] += below.variance_between(&above);
                below.joined(above)
            }
            Branch::Rule(_) => Mass::of_leaf(model, place, &tally.outlets[place], labels, of_numbers),
        };
    }
    importances
}

/// The weight of some rows, and the weighted sums of their number or of their classes.
#[derive(Default)]
struct Mass {
    weight: f64,
    sums: Vec<f64>,
}

impl Mass {
    fn of_leaf(model: &Model, place: usize, outlet: &Outlet, labels: &Labels, of_numbers: bool) -> Mass {
        let weight = outlet.weight() as f64;
        if let Some(&mean) = model.means.get(place) {
            return Mass { weight, sums: vec![weight * Notation::Real.number(mean)] };
        }
        let mut sums = vec![0.0; if of_numbers { 1 } else { labels.class_count() }];
        for group in &outlet.groups {
            match of_numbers {
                true => sums[0] += group.weight as f64 * labels.keys[group.class] as f64,
                false => sums[group.class] += group.weight as f64,
            }
        }
        Mass { weight, sums }
    }

    fn variance_between(&self, other: &Mass) -> f64 {
        if self.weight == 0.0 || other.weight == 0.0 {
            return 0.0;
        }
        let gaps = self.sums.iter().zip(&other.sums).map(|(left, right)| left / self.weight - right / other.weight);
        self.weight * other.weight / (self.weight + other.weight) * gaps.map(|gap| gap * gap).sum::<f64>()
    }

    fn joined(mut self, other: Mass) -> Mass {
        self.weight += other.weight;
        for (sum, more) in self.sums.iter_mut().zip(other.sums) {
            *sum += more;
        }
        self
    }
}
