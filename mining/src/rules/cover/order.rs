//! The order in which a list takes the classes.

use crate::rules::{
    Labels,
    model::{Branch, Model},
};

/// Numbers ascend, after any draws. Other answers may lie in an order too, which shows in the classes that a tree finds
/// side by side: the rarest comes first, and then always the one that borders most on those before it.
pub(in crate::rules) fn class_order(labels: &Labels, tree: &Model) -> Vec<usize> {
    let mut rows = vec![0u64; labels.class_count()];
    for row in labels.rows() {
        rows[labels.class(row)] += 1;
    }
    let mut waiting: Vec<usize> = (0..rows.len()).filter(|&class| rows[class] > 0).collect();
    if labels.are_graded() {
        return waiting;
    }
    waiting.sort_by_key(|&class| std::cmp::Reverse(rows[class]));

    let borders = borders(tree, rows.len());
    let totals: Vec<f64> = borders.iter().map(|border| border.iter().sum::<f64>().max(1.0)).collect();
    let mut shares = vec![0.0; rows.len()];
    let mut order = Vec::new();
    while let Some(next) = waiting.iter().copied().max_by(|&left, &right| f64::total_cmp(&shares[left], &shares[right]))
    {
        waiting.retain(|&class| class != next);
        for &class in &waiting {
            shares[class] += borders[class][next] / totals[class];
        }
        order.push(next);
    }
    order
}

/// For each two classes, how often they are the two leaves of one test.
fn borders(tree: &Model, classes: usize) -> Vec<Vec<f64>> {
    let mut borders = vec![vec![0.0; classes]; classes];
    for branch in &tree.branches {
        if let &Branch::Split { below, .. } = branch
            && let [Branch::Rule(left), Branch::Rule(right)] = tree.branches[below..below + 2]
        {
            let [left, right] = [left, right].map(|rule| tree.class_of_rule(rule));
            borders[left][right] += 1.0;
            borders[right][left] += 1.0;
        }
    }
    borders
}
