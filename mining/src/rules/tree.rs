//! Grows a decision tree from histograms of binned columns, the most informative split first, and prunes it.
//!
//! Counts are whole numbers and ties go to the first column, so the tree is the same at any thread count. Of two large
//! siblings only the smaller is counted; the other's histograms are what is left of their parent's.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use rayon::prelude::*;

use super::{
    Labels,
    model::{Branch, Model},
};
use crate::dataset::{Column, Conjunction};

/// A tree with a limit grows to so many times its leaves before it is pruned.
const OVERGROWTH: usize = 4;
/// Nodes with fewer rows are not worth sharing among threads, nor their histograms worth keeping.
const LARGE: usize = 1 << 10;

/// How a tree is to grow.
#[derive(Clone, Copy)]
pub(super) struct Growth<'a> {
    pub leaves: usize,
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

struct Node {
    /// Its part of the tree's ordering of the rows.
    span: Range<usize>,
    depth: usize,
    verdict: usize,
    /// Its errors; in a regression tree, the sum of their sizes.
    loss: u64,
    /// The column and threshold of its best split.
    split: Option<(usize, u8)>,
    /// The first of its two children.
    children: Option<usize>,
    /// For each column, the rows by bin and then class.
    histograms: Vec<Vec<u32>>,
}

pub(super) struct Tree(Vec<Node>);

fn histograms(columns: &[Column], offered: &[bool], labels: &Labels, rows: &[u32]) -> Vec<Vec<u32>> {
    let classes: Vec<u16> = rows.iter().map(|&row| labels.classes[row as usize]).collect();
    let width = labels.names.len();
    let count = |(place, column): (usize, &Column)| {
        if offered.get(place) == Some(&false) {
            return vec![];
        }
        let (bins, cells) = (&column.bins[..], column.ranges.len() * width);
        // Neighbouring rows tend to be alike, and four histograms keep their updates from waiting on each other.
        let copies = if rows.len() < 16 * cells { 1 } else { 4 };
        let mut histogram = vec![0u32; cells * copies];
        for (place, (&row, &class)) in rows.iter().zip(&classes).enumerate() {
            histogram
                [(usize::from(bins[row as usize]) * width + usize::from(class)) * copies + (place & (copies - 1))] += 1;
        }
        if copies == 1 { histogram } else { histogram.chunks(copies).map(|counts| counts.iter().sum()).collect() }
    };
    columns.par_iter().enumerate().with_min_len(if rows.len() < LARGE { usize::MAX } else { 1 }).map(count).collect()
}

impl Growth<'_> {
    /// The best verdict for some counts by class, and its loss.
    fn verdict(&self, counts: &[u64]) -> (usize, u64) {
        let all: u64 = counts.iter().sum();
        if let Some(numbers) = self.numbers {
            let mut seen = 0;
            let median = counts.iter().position(|count| (seen += count, 2 * seen >= all).1).unwrap_or(0);
            return (
                median,
                counts.iter().zip(numbers).map(|(count, number)| count * number.abs_diff(numbers[median])).sum(),
            );
        }
        let allowed = (0..counts.len()).rev().filter(|&class| Some(class) != self.protected || counts[class] == all);
        let verdict = allowed.max_by_key(|&class| counts[class]).unwrap_or(0);
        (verdict, all - counts[verdict])
    }

    /// The entropy of some counts times their total, or in a regression tree their squared error less a constant.
    /// A tree of limited depth is after accuracy rather than brevity, so it takes Gini's impurity, and then in its last
    /// split the errors themselves.
    fn disorder(&self, counts: impl Iterator<Item = (usize, u64)>, is_last: bool) -> f64 {
        let term = |count: u64| if count < 2 { 0.0 } else { count as f64 * (count as f64).ln() };
        let is_limited = self.depth < usize::MAX / 2;
        let (all, sum) = counts.fold((0, 0.0), |(all, sum): (u64, f64), (class, count)| {
            let sum = match self.numbers {
                Some(numbers) => sum + count as f64 * numbers[class] as f64,
                None if is_last => sum.max(count as f64),
                None if is_limited => sum + (count as f64).powi(2),
                None => sum + term(count),
            };
            (all + count, sum)
        });
        match self.numbers {
            Some(_) => -sum * sum / all as f64,
            None if is_last => -sum,
            None if is_limited => -sum / all as f64,
            None => term(all) - sum,
        }
    }

    /// The gain, column and threshold of the best splits, best first.
    fn best_splits(&self, histograms: &[Vec<u32>], counts: &[u64], depth: usize) -> Vec<(f64, usize, u8)> {
        let present: Vec<usize> = (0..counts.len()).filter(|&class| counts[class] > 0).collect();
        let is_last = depth + 1 == self.depth && self.protected.is_none();
        let (whole, all) =
            (self.disorder(present.iter().map(|&class| (class, counts[class])), is_last), counts.iter().sum::<u64>());
        let (mut best, mut below) = (Vec::<(f64, usize, u8)>::new(), vec![0; counts.len()]);
        for (column, histogram) in histograms.iter().enumerate() {
            let (mut seen, mut last) = (0, None);
            below.fill(0);
            for (bin, own) in histogram.chunks(counts.len()).enumerate() {
                let rows: u64 = present.iter().map(|&class| u64::from(own[class])).sum();
                if rows == 0 {
                    continue;
                } else if let Some(last) = last {
                    let sides = [false, true].map(|above| {
                        self.disorder(
                            present
                                .iter()
                                .map(|&class| (class, if above { counts[class] - below[class] } else { below[class] })),
                            is_last,
                        )
                    });
                    let gain = whole - sides[0] - sides[1];
                    // Halfway across a gap, since a row that was not seen may fall into it.
                    let place = best.iter().take_while(|best| gain <= best.0 + 1e-9).count();
                    if place < self.lookahead.max(1) {
                        best.insert(place, (gain, column, ((last + bin - 1) / 2) as u8));
                        best.truncate(self.lookahead.max(1));
                    }
                }
                present.iter().for_each(|&class| below[class] += u64::from(own[class]));
                (seen, last) = (seen + rows, Some(bin));
                if seen == all {
                    break;
                }
            }
        }
        best
    }
}

impl Tree {
    pub fn grow(columns: &[Column], labels: &Labels, growth: Growth) -> Tree {
        let mut order = Vec::with_capacity(labels.classes.len());
        order.extend(labels.rows().map(|row| row as u32));
        Tree::grow_on(columns, labels, growth, order)
    }

    fn grow_on(columns: &[Column], labels: &Labels, growth: Growth, mut order: Vec<u32>) -> Tree {
        let (mut nodes, mut open, mut above) = (Vec::<Node>::new(), BinaryHeap::new(), Vec::new());
        let mut fresh = vec![(0..order.len(), 0, histograms(columns, growth.offered, labels, &order))];
        loop {
            for (span, depth, mut histograms) in fresh.drain(..) {
                let mut counts = vec![0; labels.names.len()];
                match histograms.iter().find(|own| !own.is_empty()) {
                    Some(any) => any
                        .iter()
                        .enumerate()
                        .for_each(|(cell, &rows)| counts[cell % labels.names.len()] += u64::from(rows)),
                    None => order[span.clone()]
                        .iter()
                        .for_each(|&row| counts[usize::from(labels.classes[row as usize])] += 1),
                }
                let (verdict, loss) = growth.verdict(&counts);
                let splits = if loss > 0 && depth < growth.depth {
                    growth.best_splits(&histograms, &counts, depth)
                } else {
                    vec![]
                };
                let outcome = |&(_, column, threshold): &(f64, usize, u8)| {
                    let (below, above): (Vec<u32>, Vec<u32>) =
                        order[span.clone()].iter().partition(|&&row| columns[column].bins[row as usize] <= threshold);
                    let rest = Growth { lookahead: 0, depth: growth.depth - depth - 1, ..growth };
                    let nodes =
                        [below, above].into_iter().flat_map(|rows| Tree::grow_on(columns, labels, rest, rows).0);
                    nodes
                        .filter(|node| node.children.is_none())
                        .fold((0, 0), |all, leaf| (all.0 + leaf.loss, all.1 + 1))
                };
                let best = if splits.len() > 1 {
                    splits.par_iter().min_by_key(|split| outcome(split))
                } else {
                    splits.first()
                }
                .copied();
                // The bits of a number that is not negative order as it does.
                open.extend(best.map(|(gain, ..)| (gain.max(0.0).to_bits(), Reverse(nodes.len()))));
                if best.is_none() || span.len() < LARGE.max(histograms.iter().map(Vec::len).sum::<usize>()) {
                    histograms = vec![];
                }
                nodes.push(Node {
                    span,
                    depth,
                    verdict,
                    loss,
                    split: best.map(|best| (best.1, best.2)),
                    children: None,
                    histograms,
                });
            }
            let room = nodes.len() / 2 + 1 < growth.leaves.saturating_mul(OVERGROWTH);
            let Some((_, Reverse(parent))) = open.pop().filter(|_| room) else { return Tree(nodes) };
            nodes[parent].children = Some(nodes.len());
            let Node { span, depth, split: Some((column, threshold)), histograms: whole, .. } = &mut nodes[parent]
            else {
                unreachable!("open nodes can be split")
            };
            let (bins, mut middle) = (&columns[*column].bins, span.start);
            above.clear();
            for place in span.clone() {
                let row = order[place];
                if bins[row as usize] <= *threshold {
                    order[middle] = row;
                    middle += 1;
                } else {
                    above.push(row);
                }
            }
            order[middle..span.end].copy_from_slice(&above);
            let spans = [span.start..middle, middle..span.end];
            let count = |side: usize| histograms(columns, growth.offered, labels, &order[spans[side].clone()]);
            let (smaller, mut both) = (usize::from(spans[1].len() < spans[0].len()), [vec![], vec![]]);
            let mut whole = std::mem::take(whole);
            if *depth + 1 < growth.depth {
                both[smaller] = count(smaller);
                whole.iter_mut().flatten().zip(both[smaller].iter().flatten()).for_each(|(rest, part)| *rest -= part);
                both[1 - smaller] = if whole.is_empty() { count(1 - smaller) } else { whole };
            }
            fresh = spans.into_iter().zip(both).map(|(span, histograms)| (span, *depth + 1, histograms)).collect();
        }
    }

    /// The best subtree within a number of leaves. The leaves that give the most frequent verdict become the last rule.
    pub fn pruned(&self, columns: &[Column], most: usize) -> Model {
        let nodes = &self.0;
        let mut leaves = pruned(nodes, most);
        leaves.sort_by_key(|&leaf| (nodes[leaf].verdict, Reverse(nodes[leaf].span.len())));
        let standing =
            |alike: &&[usize]| (alike.len(), alike.iter().map(|&leaf| nodes[leaf].span.len()).sum::<usize>());
        let otherwise = leaves
            .chunk_by(|&one, &other| nodes[one].verdict == nodes[other].verdict)
            .max_by_key(standing)
            .map_or(0, |alike| nodes[alike[0]].verdict);
        let stated = leaves.iter().filter(|&&leaf| nodes[leaf].verdict != otherwise).count();
        let mut branches: Vec<Branch> = nodes
            .iter()
            .map(|node| {
                node.split.zip(node.children).map_or(Branch::Rule(stated), |((column, threshold), below)| {
                    Branch::Split { column, threshold, below }
                })
            })
            .collect();
        let (mut rules, mut next) = (vec![Default::default(); stated], 0..);
        for &leaf in &leaves {
            branches[leaf] =
                Branch::Rule(if nodes[leaf].verdict == otherwise { stated } else { next.next().unwrap_or(0) });
        }
        let mut waiting = vec![(0, Conjunction::default())];
        while let Some((node, condition)) = waiting.pop() {
            match branches[node] {
                Branch::Rule(rule) if rule < stated => rules[rule] = (condition, nodes[node].verdict),
                Branch::Rule(_) => {}
                Branch::Split { column, threshold, below } => {
                    waiting.extend(
                        [false, true].map(|above| {
                            (below + usize::from(above), condition.and(columns, column, threshold, above))
                        }),
                    );
                }
            }
        }
        Model { rules, otherwise, branches, sum: None }
    }

    /// The errors of the whole tree.
    pub fn loss(&self) -> u64 {
        self.0.iter().filter(|node| node.children.is_none()).map(|leaf| leaf.loss).sum()
    }

    pub fn leaves(&self) -> usize {
        self.0.len() / 2 + 1
    }
}

/// The leaves of the subtree with the fewest errors, and then the fewest leaves, within a limit.
fn pruned(nodes: &[Node], most: usize) -> Vec<usize> {
    // For each node, the ways to prune it that nothing betters: leaves, errors, and each child's way.
    let mut ways: Vec<Vec<(usize, u64, [usize; 2])>> = vec![vec![]; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let mut all = vec![(1, node.loss, [0, 0])];
        if let Some(child) = node.children {
            for (left, one) in ways[child].iter().enumerate() {
                all.extend(
                    ways[child + 1]
                        .iter()
                        .enumerate()
                        .map(|(right, other)| (one.0 + other.0, one.1 + other.1, [left, right])),
                );
            }
        }
        all.sort_unstable();
        let mut fewest = u64::MAX;
        all.retain(|way| way.0 <= most && way.1 < fewest && (fewest = way.1, true).1);
        // With no limit on the leaves, only the way with the fewest errors can be chosen.
        ways[index] = if most <= nodes.len() / 2 { all } else { all.split_off(all.len() - 1) };
    }
    let (mut leaves, mut waiting) = (Vec::new(), vec![(0, ways[0].len() - 1)]);
    while let Some((node, way)) = waiting.pop() {
        match (nodes[node].children, ways[node][way]) {
            (Some(child), (2.., _, [left, right])) => waiting.extend([(child + 1, right), (child, left)]),
            _ => leaves.push(node),
        }
    }
    leaves
}
