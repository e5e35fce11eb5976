//! Grows a tree, always splitting the leaf that gains most.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    Fork, Growth, Node, Tree,
    bundles::Bundle,
    histograms::Histograms,
    node_rows::NodeRows,
    split::{Leaf, Scan, Split},
};
use crate::{dataset::Column, rules::Labels};

/// A tree with a limit grows to so many times its leaves before it is pruned.
const OVERGROWTH: usize = 4;
/// The loss of a tree of real numbers that has one leaf. It is great, so that whole losses tell small leaves apart.
const WHOLE_VARIANCE: f64 = 1e30;

/// The nominal seconds that a tree's steps take: counting a cell into a histogram, and going through one afresh;
/// scanning a column for each class in a node; and the rest of making a node.
const COUNTING: f64 = 0.8e-9;
const VISITING: f64 = 2.5e-9;
const SCANNING: f64 = 25e-9;
const MAKING: f64 = 400e-9;

impl Tree {
    pub fn grow(columns: &[Column], labels: &Labels, growth: Growth) -> Tree {
        let mut rows = Vec::with_capacity(labels.classes.len());
        rows.extend(labels.rows().map(|row| row as u32));
        let all = Vec::from_iter(0..columns.len());
        let offered = growth.offered.unwrap_or(&all);
        let columns: Vec<&Column> = offered.iter().map(|&column| &columns[column]).collect();
        let variance =
            labels.reals.as_ref().map_or(0.0, |reals| NodeRows { labels, rows: &rows }.spread(reals).squares);
        let bundles = Bundle::all(&columns, labels);
        let mut tree = Grower::new(&Ground { offered, columns, bundles, labels, variance }, growth, rows).grow();
        tree.effort *= labels.slowness();
        tree
    }
}

/// What a tree grows from.
struct Ground<'a> {
    /// The numbers of the columns on offer, and those columns.
    offered: &'a [usize],
    columns: Vec<&'a Column>,
    bundles: Vec<Bundle<'a>>,
    labels: &'a Labels,
    /// For real numbers, the weighted sum of their squared distances from their mean.
    variance: f64,
}

struct Grower<'a> {
    ground: &'a Ground<'a>,
    growth: Growth<'a>,
    tree: Tree,
    /// The rows, so ordered that each node's stand together.
    order: Vec<u32>,
    /// The leaves that could be split, by node.
    buds: FxHashMap<usize, Bud>,
    /// The same leaves, the one that gains most and then the oldest on top.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
    /// Room for the rows that a split sets aside, and for a small node's sums.
    spare: Vec<u32>,
    cells: Vec<f64>,
}

/// A leaf that could be split.
struct Bud {
    /// Its part of the order of the rows.
    span: Range<usize>,
    depth: usize,
    split: Split,
    histograms: Option<Histograms>,
}

/// What comes of growing a split out.
struct Prospect {
    split: Split,
    loss: u128,
    leaves: usize,
    effort: f64,
}

impl<'a> Grower<'a> {
    fn new(ground: &'a Ground<'a>, growth: Growth<'a>, order: Vec<u32>) -> Self {
        Grower {
            ground,
            growth,
            tree: Tree::default(),
            spare: vec![0; order.len()],
            order,
            buds: FxHashMap::default(),
            queue: BinaryHeap::new(),
            cells: vec![],
        }
    }

    fn grow(mut self) -> Tree {
        let all = 0..self.order.len();
        let histograms = self.count_if_large(all.clone());
        self.add_leaf(all, 0, histograms);
        while self.tree.leaves() < self.growth.leaves.saturating_mul(OVERGROWTH)
            && let Some((_, Reverse(node))) = self.queue.pop()
            && let Some(bud) = self.buds.remove(&node)
        {
            self.fork(node, bud);
        }
        self.tree
    }

    fn count(&mut self, span: Range<usize>) -> Histograms {
        let Ground { columns, bundles, labels, .. } = self.ground;
        self.tree.effort += COUNTING * (span.len() * bundles.len()) as f64;
        Histograms::count(columns, bundles, NodeRows { labels, rows: &self.order[span] })
    }

    fn count_if_large(&mut self, span: Range<usize>) -> Option<Histograms> {
        let slots = NodeRows { labels: self.ground.labels, rows: &[] }.slots();
        Histograms::are_worth_making(&self.ground.columns, span.len(), slots).then(|| self.count(span))
    }

    /// Adds a leaf for some rows, and queues it if a split could mend its errors.
    fn add_leaf(&mut self, span: Range<usize>, depth: usize, histograms: Option<Histograms>) {
        let Ground { columns, labels, .. } = self.ground;
        let rows = NodeRows { labels, rows: &self.order[span.clone()] };
        let has_classes = labels.reals.is_none();
        let weights = match &histograms {
            Some(histograms) if has_classes => histograms.by_class(labels.class_count()),
            _ => rows.by_class(),
        };
        let node = self.tree.nodes.len();
        let mut leaf = self.growth.leaf(&weights);
        if let Some(reals) = &labels.reals {
            let spread = rows.spread(reals);
            self.tree.means.push(spread.mean);
            leaf = Leaf { class: node, loss: (spread.squares / self.ground.variance * WHOLE_VARIANCE).ceil() as u128 };
        }
        self.tree.nodes.push(Node { weight: weights.iter().sum(), class: leaf.class, loss: leaf.loss, fork: None });
        self.tree.effort += MAKING + VISITING * span.len() as f64;
        if leaf.loss == 0 || depth >= self.growth.depth {
            return;
        }

        let scan = Scan::new(self.growth, rows, &weights, depth);
        let splits = match &histograms {
            Some(histograms) => scan.of_histograms(histograms),
            None => scan.of_rows(columns, &mut self.cells),
        };
        let visits = if histograms.is_some() { 0 } else { span.len() };
        let classes = weights.iter().filter(|&&weight| weight > 0).count();
        self.tree.effort += columns.len() as f64 * (VISITING * visits as f64 + SCANNING * classes as f64);
        let Some(split) = self.best_of(&splits, span.clone(), depth) else { return };
        // The bits of a number that is not negative order as it does.
        self.queue.push((split.gain.max(0.0).to_bits(), Reverse(node)));
        let histograms = histograms.filter(|histograms| has_classes && histograms.are_worth_keeping(span.len()));
        self.buds.insert(node, Bud { span, depth, split, histograms });
    }

    /// Of several splits, the one that ends with the least loss and then the fewest leaves.
    fn best_of(&mut self, splits: &[Split], span: Range<usize>, depth: usize) -> Option<Split> {
        if splits.len() < 2 {
            return splits.first().copied();
        }
        let rows = &self.order[span];
        let prospects: Vec<Prospect> = splits.par_iter().map(|&split| self.prospect(rows, depth, split)).collect();
        self.tree.effort += prospects.iter().map(|prospect| prospect.effort).sum::<f64>();
        prospects.iter().min_by_key(|prospect| (prospect.loss, prospect.leaves)).map(|prospect| prospect.split)
    }

    /// Grows a tree on each side of a split, without looking further ahead.
    fn prospect(&self, rows: &[u32], depth: usize, split: Split) -> Prospect {
        let bins = &self.ground.columns[split.offer].bins;
        let (below, above) = rows.iter().partition(|&&row| bins[row as usize] <= split.threshold);
        let growth = Growth { lookahead: 0, depth: self.growth.depth - depth - 1, ..self.growth };
        let [below, above] = [below, above].map(|rows| Grower::new(self.ground, growth, rows).grow());
        Prospect {
            split,
            loss: below.loss() + above.loss(),
            leaves: below.leaves() + above.leaves(),
            effort: below.effort + above.effort,
        }
    }

    /// Gives a leaf two children.
    fn fork(&mut self, node: usize, bud: Bud) {
        let Split { offer, threshold, gain } = bud.split;
        let column = self.ground.offered[offer];
        self.tree.nodes[node].fork = Some(Fork { column, threshold, gain, below: self.tree.nodes.len() });
        let middle = self.partition(bud.span.clone(), bud.split);
        let spans = [bud.span.start..middle, middle..bud.span.end];
        let depth = bud.depth + 1;
        let histograms = if depth < self.growth.depth { self.count_both(&spans, bud.histograms) } else { [None, None] };
        for (span, histograms) in spans.into_iter().zip(histograms) {
            self.add_leaf(span, depth, histograms);
        }
    }

    /// Moves the rows at or below a threshold to the front of a span, in their order, and says where the rest start.
    fn partition(&mut self, span: Range<usize>, split: Split) -> usize {
        let bins = &self.ground.columns[split.offer].bins[..];
        let order = &mut self.order[span.clone()];
        let spare = &mut self.spare[..span.len()];
        let mut below = 0;
        for place in 0..order.len() {
            // Writing a row to both sides costs less than a branch that is often mistaken.
            let row = order[place];
            order[below] = row;
            spare[place - below] = row;
            below += usize::from(bins[row as usize] <= split.threshold);
        }
        order[below..].copy_from_slice(&spare[..span.len() - below]);
        span.start + below
    }

    /// Two siblings' histograms. If their parent's were kept, only the smaller is counted, and the other has the rest.
    fn count_both(&mut self, spans: &[Range<usize>; 2], parent: Option<Histograms>) -> [Option<Histograms>; 2] {
        let Some(parent) = parent else { return spans.clone().map(|span| self.count_if_large(span)) };
        let [below, above] = spans.clone();
        if above.len() < below.len() {
            let above = self.count(above);
            [Some(parent.without(&above)), Some(above)]
        } else {
            let below = self.count(below);
            let above = parent.without(&below);
            [Some(below), Some(above)]
        }
    }
}
