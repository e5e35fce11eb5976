//! Grows a tree, always splitting the leaf that gains most.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    ops::Range,
};

use rayon::prelude::*;

use super::{Fork, Growth, Node, Tree, histograms::Histograms, split::Split};
use crate::{dataset::Column, rules::Labels};

/// A tree with a limit grows to so many times its leaves before it is pruned.
const OVERGROWTH: usize = 4;

impl Tree {
    pub fn grow(columns: &[Column], labels: &Labels, growth: Growth) -> Tree {
        let mut rows = Vec::with_capacity(labels.classes.len());
        rows.extend(labels.rows().map(|row| row as u32));
        Grower::new(columns, labels, growth, rows).grow()
    }
}

struct Grower<'a> {
    columns: &'a [Column],
    labels: &'a Labels,
    growth: Growth<'a>,
    tree: Tree,
    /// The rows, so ordered that each node's stand together.
    order: Vec<u32>,
    /// The leaves that could be split, by node.
    buds: HashMap<usize, Bud>,
    /// The same leaves, the one that gains most and then the oldest on top.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
    /// Room for the rows that a split sets aside.
    spare: Vec<u32>,
}

/// A leaf that could be split.
struct Bud {
    /// Its part of the order of the rows.
    span: Range<usize>,
    depth: usize,
    split: Split,
    histograms: Option<Histograms>,
}

/// What comes of growing a split out. Less is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Prospect {
    loss: u64,
    leaves: usize,
}

impl<'a> Grower<'a> {
    fn new(columns: &'a [Column], labels: &'a Labels, growth: Growth<'a>, order: Vec<u32>) -> Self {
        let tree = Tree { nodes: vec![] };
        Grower { columns, labels, growth, tree, order, buds: HashMap::new(), queue: BinaryHeap::new(), spare: vec![] }
    }

    fn grow(mut self) -> Tree {
        let all = 0..self.order.len();
        self.add_leaf(all.clone(), 0, self.count(all));
        while self.tree.leaves() < self.growth.leaves.saturating_mul(OVERGROWTH)
            && let Some((_, Reverse(node))) = self.queue.pop()
            && let Some(bud) = self.buds.remove(&node)
        {
            self.fork(node, bud);
        }
        self.tree
    }

    fn count(&self, span: Range<usize>) -> Histograms {
        Histograms::count(self.columns, self.growth.offered, self.labels, &self.order[span])
    }

    /// Adds a leaf for some rows, and queues it if a split could mend its errors.
    fn add_leaf(&mut self, span: Range<usize>, depth: usize, histograms: Histograms) {
        let rows = &self.order[span.clone()];
        let counts = histograms.rows_by_class(self.labels.class_count()).unwrap_or_else(|| self.rows_by_class(rows));
        let leaf = self.growth.leaf(&counts);
        let node = self.tree.nodes.len();
        self.tree.nodes.push(Node { rows: rows.len(), class: leaf.class, loss: leaf.loss, fork: None });
        if leaf.loss == 0 || depth >= self.growth.depth {
            return;
        }

        let splits = self.growth.best_splits(&histograms, &counts, depth);
        let best = match &splits[..] {
            [_, _, ..] => splits.par_iter().min_by_key(|split| self.prospect(rows, depth, split)),
            _ => splits.first(),
        };
        let Some(&split) = best else { return };
        // The bits of a number that is not negative order as it does.
        self.queue.push((split.gain.max(0.0).to_bits(), Reverse(node)));
        let histograms = histograms.are_worth_keeping(span.len()).then_some(histograms);
        self.buds.insert(node, Bud { span, depth, split, histograms });
    }

    fn rows_by_class(&self, rows: &[u32]) -> Vec<u64> {
        let mut counts = vec![0; self.labels.class_count()];
        for &row in rows {
            counts[self.labels.class(row as usize)] += 1;
        }
        counts
    }

    /// Grows a tree on each side of a split, without looking further ahead.
    fn prospect(&self, rows: &[u32], depth: usize, split: &Split) -> Prospect {
        let bins = &self.columns[split.column].bins;
        let (below, above) = rows.iter().partition(|&&row| bins[row as usize] <= split.threshold);
        let growth = Growth { lookahead: 0, depth: self.growth.depth - depth - 1, ..self.growth };
        let [below, above] = [below, above].map(|rows| Grower::new(self.columns, self.labels, growth, rows).grow());
        Prospect { loss: below.loss() + above.loss(), leaves: below.leaves() + above.leaves() }
    }

    /// Gives a leaf two children.
    fn fork(&mut self, node: usize, bud: Bud) {
        self.tree.nodes[node].fork = Some(Fork { split: bud.split, below: self.tree.nodes.len() });
        let middle = self.partition(bud.span.clone(), bud.split);
        let spans = [bud.span.start..middle, middle..bud.span.end];
        let depth = bud.depth + 1;
        let histograms =
            if depth < self.growth.depth { self.count_both(&spans, bud.histograms) } else { <_>::default() };
        for (span, histograms) in spans.into_iter().zip(histograms) {
            self.add_leaf(span, depth, histograms);
        }
    }

    /// Moves the rows at or below a threshold to the front of a span, in their order, and says where the rest start.
    fn partition(&mut self, span: Range<usize>, split: Split) -> usize {
        let bins = &self.columns[split.column].bins[..];
        let order = &mut self.order[..];
        let mut middle = span.start;
        self.spare.clear();
        for place in span.clone() {
            let row = order[place];
            if bins[row as usize] <= split.threshold {
                order[middle] = row;
                middle += 1;
            } else {
                self.spare.push(row);
            }
        }
        order[middle..span.end].copy_from_slice(&self.spare);
        middle
    }

    /// Two siblings' histograms. If their parent's were kept, only the smaller is counted, and the other has the rest.
    fn count_both(&self, [below, above]: &[Range<usize>; 2], parent: Option<Histograms>) -> [Histograms; 2] {
        let Some(parent) = parent else { return [self.count(below.clone()), self.count(above.clone())] };
        if above.len() < below.len() {
            let above = self.count(above.clone());
            [parent.without(&above), above]
        } else {
            let below = self.count(below.clone());
            let above = parent.without(&below);
            [below, above]
        }
    }
}
