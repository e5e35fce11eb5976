//! Grows a decision tree from histograms of binned columns, the most informative split first, and prunes it.
//!
//! Counts are whole numbers and ties go to the first column, so the tree is the same at any thread count.

use std::{collections::BinaryHeap, ops::Range};

use rayon::prelude::*;

use super::{Labels, Limit};
use crate::dataset::{Column, Conjunction};

/// A tree with a limit grows to so many times its leaves before it is pruned.
const OVERGROWTH: usize = 4;
/// Nodes with fewer rows are not worth sharing among threads.
const PARALLEL_ROWS: usize = 1 << 13;

pub(super) struct Leaf {
    pub condition: Conjunction,
    pub verdict: usize,
    pub rows: u64,
    pub errors: u64,
    pub example: usize,
}

struct Node {
    /// Its part of the tree's ordering of the rows.
    span: Range<usize>,
    condition: Conjunction,
    counts: Vec<u64>,
    /// The column and threshold of its best split.
    split: Option<(usize, u8)>,
    /// The first of its two children.
    children: Option<usize>,
}

impl Node {
    fn verdict(&self) -> usize {
        (0..self.counts.len()).rev().max_by_key(|&class| self.counts[class]).unwrap_or(0)
    }

    fn errors(&self) -> u64 {
        self.span.len() as u64 - self.counts[self.verdict()]
    }
}

/// The rows of each class.
pub(super) fn tally(labels: &Labels, rows: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut counts = vec![0; labels.names.len()];
    rows.for_each(|row| counts[usize::from(labels.classes[row])] += 1);
    counts
}

pub(super) fn leaves(columns: &[Column], labels: &Labels, limit: Limit) -> Vec<Leaf> {
    let mut order: Vec<u32> = labels.rows().map(|row| row as u32).collect();
    if order.is_empty() {
        return vec![];
    }
    let most = if let Limit::Leaves(leaves) = limit { leaves.max(1) } else { usize::MAX };
    let (mut nodes, mut open) = (Vec::<Node>::new(), BinaryHeap::new());
    let mut fresh = vec![(0..order.len(), Conjunction::default())];
    loop {
        for (span, condition) in fresh.drain(..) {
            let rows = &order[span.clone()];
            let counts = tally(labels, rows.iter().map(|&row| row as usize));
            let best = best_split(columns, labels, rows, &counts);
            // The bits of a number that is not negative order as it does.
            open.extend(best.map(|(gain, ..)| (gain.max(0.0).to_bits(), std::cmp::Reverse(nodes.len()))));
            nodes.push(Node { span, condition, counts, split: best.map(|best| (best.1, best.2)), children: None });
        }
        let Some((_, std::cmp::Reverse(parent))) =
            open.pop().filter(|_| nodes.len() / 2 + 1 < most.saturating_mul(OVERGROWTH))
        else {
            break;
        };
        nodes[parent].children = Some(nodes.len());
        let Node { span, condition, split: Some((column, threshold)), .. } = &nodes[parent] else { break };
        let (below, above): (Vec<u32>, Vec<u32>) =
            order[span.clone()].iter().partition(|&&row| columns[*column].bins[row as usize] <= *threshold);
        let middle = span.start + below.len();
        order[span.start..middle].copy_from_slice(&below);
        order[middle..span.end].copy_from_slice(&above);
        let side = |above| condition.and(columns, *column, *threshold, above);
        fresh = vec![(span.start..middle, side(false)), (middle..span.end, side(true))];
    }
    let leaf = |node: &Node| {
        let (verdict, rows) = (node.verdict(), &order[node.span.clone()]);
        // One from the middle is more typical than the first, which has its men in a corner.
        let mut from_middle = rows[rows.len() / 2..].iter().chain(rows).map(|&row| row as usize);
        let example = from_middle.find(|&row| usize::from(labels.classes[row]) == verdict).unwrap_or(0);
        Leaf { condition: node.condition.clone(), verdict, rows: rows.len() as u64, errors: node.errors(), example }
    };
    pruned(&nodes, most).into_iter().map(|node| leaf(&nodes[node])).collect()
}

/// The information gained, column and threshold of the best split, if the rows differ in class and can be split.
fn best_split(columns: &[Column], labels: &Labels, rows: &[u32], counts: &[u64]) -> Option<(f64, usize, u8)> {
    let present: Vec<usize> = (0..counts.len()).filter(|&class| counts[class] > 0).collect();
    if present.len() < 2 {
        return None;
    }
    let mut renumbered = vec![0; counts.len()];
    present.iter().enumerate().for_each(|(place, &class)| renumbered[class] = place as u16);
    let classes: Vec<u16> = rows.iter().map(|&row| renumbered[usize::from(labels.classes[row as usize])]).collect();
    let totals: Vec<u64> = present.iter().map(|&class| counts[class]).collect();
    let whole = disorder(totals.iter().copied());
    let split = |(index, column): (usize, &Column)| {
        // Neighbouring rows tend to be alike, and four histograms keep their updates from waiting on each other.
        let copies = if rows.len() < PARALLEL_ROWS { 1 } else { 4 };
        let mut histogram = vec![0u32; column.ranges.len() * totals.len() * copies];
        for (place, (&row, &class)) in rows.iter().zip(&classes).enumerate() {
            histogram[(usize::from(column.bins[row as usize]) * totals.len() + usize::from(class)) * copies
                + (place & (copies - 1))] += 1;
        }
        let (mut below, mut best) = (vec![0u64; totals.len()], None::<(f64, usize, u8)>);
        for (threshold, bin) in
            histogram.chunks(totals.len() * copies).enumerate().filter(|(_, bin)| bin.iter().any(|&count| count > 0))
        {
            below
                .iter_mut()
                .zip(bin.chunks(copies))
                .for_each(|(below, counts)| *below += u64::from(counts.iter().sum::<u32>()));
            let gain = whole
                - disorder(below.iter().copied())
                - disorder(totals.iter().zip(&below).map(|(total, below)| total - below));
            if below != totals && best.is_none_or(|best| gain > best.0) {
                best = Some((gain, index, threshold as u8));
            }
        }
        best
    };
    let per_task = if rows.len() < PARALLEL_ROWS { usize::MAX } else { 1 };
    let splits: Vec<_> = columns.par_iter().enumerate().with_min_len(per_task).filter_map(split).collect();
    splits.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// The entropy of some counts, times their total.
fn disorder(counts: impl Iterator<Item = u64> + Clone) -> f64 {
    let term = |count: u64| if count < 2 { 0.0 } else { count as f64 * (count as f64).ln() };
    term(counts.clone().sum()) - counts.map(term).sum::<f64>()
}

/// The leaves of the subtree with the fewest errors, and then the fewest leaves, within a limit.
fn pruned(nodes: &[Node], most: usize) -> Vec<usize> {
    // For each node, the ways to prune it that nothing betters: leaves, errors, and each child's way.
    let mut ways: Vec<Vec<(usize, u64, [usize; 2])>> = vec![vec![]; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let mut all = vec![(1, node.errors(), [0, 0])];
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
        ways[index] = if most < nodes.len() { all } else { all.split_off(all.len() - 1) };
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
