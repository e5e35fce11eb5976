//! Decision trees. One is grown from histograms of binned columns, the most informative split first, and then pruned.
//!
//! Counts are whole numbers and ties go to the first column, so a tree is the same at any thread count.

mod grow;
mod histograms;
mod nested;
mod prune;
mod split;

use std::collections::BTreeSet;

pub(super) use nested::choose_columns;
use split::Split;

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
    /// Whether each column may be tested. Any beyond its end may.
    pub offered: &'a [bool],
}

impl Growth<'_> {
    /// A plain tree, limited only by its leaves.
    pub fn to(leaves: usize) -> Self {
        Growth { leaves, depth: usize::MAX, numbers: None, protected: None, lookahead: 0, offered: &[] }
    }
}

/// A grown tree. The root is the first node, and children come after their parent.
pub(super) struct Tree {
    nodes: Vec<Node>,
}

struct Node {
    /// How many rows come to it.
    rows: usize,
    /// The class that it would give as a leaf.
    class: usize,
    /// Its errors as a leaf; in a regression tree, the sum of their sizes.
    loss: u64,
    /// How it parts its rows, unless it is a leaf.
    fork: Option<Fork>,
}

#[derive(Clone, Copy)]
struct Fork {
    split: Split,
    /// The child for the rows at or below the threshold. The other child comes next.
    below: usize,
}

impl Tree {
    /// The errors of the whole tree.
    pub fn loss(&self) -> u64 {
        self.nodes.iter().filter(|node| node.fork.is_none()).map(|leaf| leaf.loss).sum()
    }

    /// The tests in all its leaves' rules: for each leaf, the columns that are tested on the way to it.
    pub fn tests(&self) -> usize {
        let mut tests = 0;
        let mut waiting = vec![(0, BTreeSet::new())];
        while let Some((node, mut columns)) = waiting.pop() {
            let Some(Fork { split, below }) = self.nodes[node].fork else {
                tests += columns.len();
                continue;
            };
            columns.insert(split.column);
            waiting.extend([(below, columns.clone()), (below + 1, columns)]);
        }
        tests
    }

    pub fn leaves(&self) -> usize {
        self.nodes.len() / 2 + 1
    }
}
