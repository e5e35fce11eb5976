//! The positions of one ending that become rows, wherever they come from.

use endlore_solver::{Bits, Node};
use rayon::prelude::*;

use super::{
    Levels, Occurrences, Part, Population, Split,
    scan::{Batch, Scan},
};
use crate::{Context, Feature, Formula, Result};

/// The positions that become rows.
#[derive(Clone)]
#[non_exhaustive]
pub enum Selection {
    /// Some of the ending's symmetry classes.
    Classes(Population),
    /// Those of a user's file.
    Listed(Occurrences),
}

impl Selection {
    /// How many there are.
    pub fn count(&self) -> usize {
        match self {
            Selection::Classes(population) => population.classes(),
            Selection::Listed(occurrences) => occurrences.count(),
        }
    }

    /// Keeps so many, chosen uniformly, or all if there are no more.
    pub fn sample(&mut self, count: usize, seed: u64) {
        match self {
            Selection::Classes(population) => population.sample(count, seed),
            Selection::Listed(occurrences) => occurrences.sample(count, seed),
        }
    }

    /// Keeps one of several runs of equal length. They are numbered from 1, and 0 stands for the last.
    pub fn shard(&mut self, shard: usize, shards: usize) {
        match self {
            Selection::Classes(population) => population.shard(shard, shards),
            Selection::Listed(occurrences) => occurrences.shard(shard, shards),
        }
    }

    /// Keeps those in one part of a split.
    pub fn keep_part(&mut self, context: &Context, split: &Split, part: Part) {
        let is_kept = |node| part_of(context, split, node) == part;
        match self {
            Selection::Classes(population) => population.retain(context, is_kept),
            Selection::Listed(occurrences) => occurrences.retain(is_kept),
        }
    }

    /// Whether any is in one part of a split.
    pub fn has_part(&self, context: &Context, split: &Split, part: Part) -> bool {
        let is_in_part = |node| part_of(context, split, node) == part;
        match self {
            Selection::Classes(population) => population.sides.iter().any(|&(turn, ref set)| {
                (0..context.space().diagram_rows())
                    .into_par_iter()
                    .any(|row| context.nodes(set, row, turn).any(is_in_part))
            }),
            Selection::Listed(occurrences) => occurrences.nodes().any(is_in_part),
        }
    }

    /// Counts how many have each value of a number.
    pub fn measure(&self, context: &Context, number: &Formula, levels: &mut Levels) -> Result<()> {
        match self {
            Selection::Classes(population) => {
                let features = [Feature::of(number.clone())];
                Scan::new(context, population, &features, "splitting").run(Ok, |batch: Batch| {
                    levels.add(&batch.features[0]);
                    Ok(())
                })
            }
            Selection::Listed(occurrences) => {
                levels.add(&occurrences.values(context, number)?);
                Ok(())
            }
        }
    }
}

/// The part that a canonical position is in.
pub(super) fn part_of(context: &Context, split: &Split, node: Node) -> Part {
    let space = context.space();
    split.part(space, node.turn, &space.diagram(node.cell, node.lane))
}

impl Population {
    /// Keeps the classes that pass a test.
    pub(super) fn retain(&mut self, context: &Context, is_kept: impl Fn(Node) -> bool + Sync) {
        let words = context.space().board().words();
        for &mut (turn, ref mut set) in &mut self.sides {
            set.par_iter_mut().enumerate().for_each(|(place, word)| {
                for bit in Bits([*word]).squares() {
                    if !is_kept(Node { ending: 0, cell: place / words, lane: place % words * 64 + bit, turn }) {
                        *word &= !(1 << bit);
                    }
                }
            });
        }
    }
}
