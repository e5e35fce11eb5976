//! Decision trees. One is grown from histograms of binned columns, the most informative split first, and then pruned.
//!
//! Weights are whole numbers and ties go to the first column on offer, so a tree is the same at any thread count.

mod bundles;
mod grow;
mod histograms;
mod nested;
mod node_rows;
mod prune;
mod split;

use std::collections::BTreeSet;

pub(super) use nested::choose_columns;

/// How a tree is to grow.
#[derive(Clone, Copy)]
pub(super) struct Growth<'a> {
    /// The leaves that it will be pruned to.
    pub leaves: usize,
    /// The most tests on the way to a leaf.
    pub depth: usize,
    /// For a regression tree, each class's number.
    pub numbers: Option<&'a [i64]>,
    /// A class that a leaf may name only if all its rows have it.
    pub protected: Option<usize>,
    /// Of so many of the most informative splits, each is grown out, and the one with fewest leaves is kept.
    pub lookahead: usize,
    /// The columns that may be tested, if not all. Ties go to the first.
    pub offered: Option<&'a [usize]>,
    /// The least weight of a leaf.
    pub lightest: f64,
}

impl Growth<'_> {
    /// A plain tree, limited only by its leaves.
    pub fn to(leaves: usize) -> Self {
        Growth { leaves, depth: usize::MAX, numbers: None, protected: None, lookahead: 0, offered: None, lightest: 0.0 }
    }
}

/// A grown tree. The root is the first node, and children come after their parent.
#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// For real numbers, each node's mean. A node is then a class of its own.
    means: Vec<f64>,
    /// The nominal seconds that it took to grow.
    pub effort: f64,
}

struct Node {
    /// The weight of the rows that come to it.
    weight: u64,
    /// The class that it would give as a leaf.
    class: usize,
    /// Its errors as a leaf; in a regression tree, the sum of their sizes.
    loss: u128,
    /// How it parts its rows, unless it is a leaf.
    fork: Option<Fork>,
}

#[derive(Clone, Copy)]
struct Fork {
    column: usize,
    threshold: u8,
    /// The disorder that it removes.
    gain: f64,
    /// The child for the rows at or below the threshold. The other child comes next.
    below: usize,
}

impl Tree {
    /// The errors of the whole tree.
    pub fn loss(&self) -> u128 {
        self.nodes.iter().filter(|node| node.fork.is_none()).map(|leaf| leaf.loss).sum()
    }

    /// The tests in all its leaves' rules: for each leaf, the columns that are tested on the way to it.
    pub fn tests(&self) -> usize {
        let mut tests = 0;
        let mut waiting = vec![(0, BTreeSet::new())];
        while let Some((node, mut columns)) = waiting.pop() {
            let Some(Fork { column, below, .. }) = self.nodes[node].fork else {
                tests += columns.len();
                continue;
            };
            columns.insert(column);
            waiting.extend([(below, columns.clone()), (below + 1, columns)]);
        }
        tests
    }

    /// For each of so many columns, the disorder that its tests remove.
    pub fn gains(&self, columns: usize) -> Vec<f64> {
        let mut gains = vec![0.0; columns];
        for fork in self.nodes.iter().filter_map(|node| node.fork) {
            gains[fork.column] += fork.gain;
        }
        gains
    }

    pub fn leaves(&self) -> usize {
        self.nodes.len() / 2 + 1
    }
}
