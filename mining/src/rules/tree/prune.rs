//! Cuts a tree back to the best that has so many leaves, and turns its leaves into rules.

use std::cmp::Reverse;

use super::{Fork, Node, Tree};
use crate::{
    dataset::{Column, Conjunction, real_key},
    rules::model::{Branch, Case, Model},
};

/// One way to prune a subtree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pruning {
    leaves: usize,
    loss: u128,
    /// Unless it is a single leaf, the place of each child's pruning among that child's own.
    children: [usize; 2],
}

impl Tree {
    /// The best subtree within a number of leaves. The leaves that give the most frequent verdict become the last rule.
    pub fn pruned(&self, columns: &[Column], most: usize) -> Model {
        let nodes = &self.nodes;
        let mut leaves = self.best_leaves(most);
        leaves.sort_by_key(|&leaf| (nodes[leaf].class, Reverse(nodes[leaf].weight)));
        let otherwise = self.commonest_class(&leaves);
        let (stated, unstated): (Vec<usize>, Vec<usize>) =
            leaves.iter().partition(|&&leaf| nodes[leaf].class != otherwise);

        let last_rule = Branch::Rule(stated.len());
        let mut branches: Vec<Branch> = nodes.iter().map(|node| node.fork.map_or(last_rule, Fork::branch)).collect();
        for (place, &leaf) in stated.iter().enumerate() {
            branches[leaf] = Branch::Rule(place);
        }
        for &leaf in &unstated {
            branches[leaf] = last_rule;
        }
        let rules = self.rules(&branches, stated.len(), columns);
        let means = self.means.iter().map(|&mean| real_key(mean)).collect();
        Model { rules, otherwise, branches, means, ..Model::default() }
    }

    /// The class with most leaves, and then most weight, among leaves that are sorted by class.
    fn commonest_class(&self, leaves: &[usize]) -> usize {
        let nodes = &self.nodes;
        let by_class = leaves.chunk_by(|&left, &right| nodes[left].class == nodes[right].class);
        let weight = |leaves: &[usize]| leaves.iter().map(|&leaf| nodes[leaf].weight).sum::<u64>();
        by_class.max_by_key(|leaves| (leaves.len(), weight(leaves))).map_or(0, |leaves| nodes[leaves[0]].class)
    }

    /// For each stated leaf, the tests on the way to it.
    fn rules(&self, branches: &[Branch], stated: usize, columns: &[Column]) -> Vec<Case> {
        let mut rules = vec![Case::default(); stated];
        let mut waiting = vec![(0, Conjunction::default())];
        while let Some((node, tests)) = waiting.pop() {
            match branches[node] {
                Branch::Rule(place) if place < stated => rules[place] = Case { tests, class: self.nodes[node].class },
                Branch::Rule(_) => {}
                Branch::Split { column, threshold, below } => {
                    waiting.push((below, tests.and(columns, column, threshold, false)));
                    waiting.push((below + 1, tests.and(columns, column, threshold, true)));
                }
            }
        }
        rules
    }

    /// The leaves of the subtree with the fewest errors, and then the fewest leaves, within a limit.
    fn best_leaves(&self, most: usize) -> Vec<usize> {
        // Children come after their parents, so going backwards finds theirs first.
        let mut prunings: Vec<Vec<Pruning>> = vec![vec![]; self.nodes.len()];
        for (place, node) in self.nodes.iter().enumerate().rev() {
            let mut unbeaten = unbeaten_prunings(node, &prunings, most);
            if most >= self.leaves() {
                // With room for every leaf, only the pruning with the fewest errors can be chosen.
                unbeaten.drain(..unbeaten.len() - 1);
            }
            prunings[place] = unbeaten;
        }

        let mut leaves = Vec::new();
        let mut waiting = vec![(0, prunings[0].len() - 1)];
        while let Some((node, chosen)) = waiting.pop() {
            let pruning = prunings[node][chosen];
            match self.nodes[node].fork {
                Some(Fork { below, .. }) if pruning.leaves > 1 => {
                    waiting.push((below + 1, pruning.children[1]));
                    waiting.push((below, pruning.children[0]));
                }
                _ => leaves.push(node),
            }
        }
        leaves
    }
}

/// The prunings of a node's subtree that no other beats on both leaves and errors, the smallest first.
fn unbeaten_prunings(node: &Node, prunings: &[Vec<Pruning>], most: usize) -> Vec<Pruning> {
    let mut all = vec![Pruning { leaves: 1, loss: node.loss, children: [0, 0] }];
    if let Some(fork) = node.fork {
        for (below_place, below) in prunings[fork.below].iter().enumerate() {
            for (above_place, above) in prunings[fork.below + 1].iter().enumerate() {
                all.push(Pruning {
                    leaves: below.leaves + above.leaves,
                    loss: below.loss + above.loss,
                    children: [below_place, above_place],
                });
            }
        }
    }
    all.sort_unstable();

    let mut unbeaten: Vec<Pruning> = Vec::new();
    for pruning in all {
        if pruning.leaves <= most && unbeaten.last().is_none_or(|smaller| pruning.loss < smaller.loss) {
            unbeaten.push(pruning);
        }
    }
    unbeaten
}

impl Fork {
    fn branch(self) -> Branch {
        Branch::Split { column: self.column, threshold: self.threshold, below: self.below }
    }
}
