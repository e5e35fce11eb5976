//! The positions that a new goal should hold: those by which best play enters what is proved.

use std::collections::BTreeMap;

use rand::{Rng, distr::weighted::WeightedIndex};
use rand_chacha::ChaCha8Rng;

use super::{
    examples::{Examples, members},
    vocabulary::{AXES, Reading, Sketch, Spot, Vocabulary},
};

/// The examples that are kept of one gateway, when there is a sketch to be near.
const NEAREST: usize = 6;

/// Positions of which a goal need hold just one, to catch some lines of play.
pub(super) type Gateway = Vec<Spot>;

/// The gateways that a goal should hold, in every view.
pub(super) struct Gateways {
    pub examples: Examples,
    /// For each example, its gateway. A gateway's examples lie together.
    owners: Vec<u32>,
    /// For each gateway, its first example; and last, their number.
    starts: Vec<usize>,
    /// For each gateway, the lines that pass through it.
    weights: Vec<u16>,
}

impl Gateways {
    /// Takes a gateway for each line, of which there are at most 65,535.
    pub fn new(vocabulary: &Vocabulary, lines: impl IntoIterator<Item = Gateway>) -> Gateways {
        Gateways::near(vocabulary, lines.into_iter().map(|gateway| (gateway, 1)), None)
    }

    /// Takes gateways with the number of lines that each stands for. Given a sketch, it keeps only the few examples of
    /// each that come nearest to fitting that.
    pub fn near(
        vocabulary: &Vocabulary,
        lines: impl IntoIterator<Item = (Gateway, u16)>,
        sketch: Option<&Sketch>,
    ) -> Gateways {
        let mut counts: BTreeMap<Gateway, u16> = BTreeMap::new();
        for (mut gateway, weight) in lines.into_iter().filter(|(gateway, _)| !gateway.is_empty()) {
            gateway.sort_unstable();
            gateway.dedup();
            *counts.entry(gateway).or_default() += weight;
        }
        let mut readings = Vec::new();
        let mut owners = Vec::new();
        let mut starts = vec![0];
        for (owner, gateway) in (0..).zip(counts.keys()) {
            let mut own = Vec::new();
            for &spot in gateway {
                vocabulary.read(spot, &vocabulary.views, &mut own);
            }
            if let Some(sketch) = sketch {
                own.sort_by_cached_key(|reading| sketch.misses(reading));
                own.truncate(NEAREST);
            }
            readings.append(&mut own);
            owners.resize(readings.len(), owner);
            starts.push(readings.len());
        }
        Gateways {
            examples: Examples::new(vocabulary, readings, 0),
            owners,
            starts,
            weights: counts.into_values().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    /// The lines that a sketch catches.
    #[inline(always)]
    pub fn caught(&self, sketch: &Sketch) -> u32 {
        let mut last = u32::MAX;
        let mut lines = 0;
        for example in members(&self.examples.fitting(sketch)) {
            let owner = self.owners[example];
            if owner != std::mem::replace(&mut last, owner) {
                lines += u32::from(self.weights[owner as usize]);
            }
        }
        lines
    }

    /// The readings of a random gateway; the busier of two, so that busy ones come up more often.
    pub fn random_readings(&self, random: &mut ChaCha8Rng) -> &[Reading] {
        let pair = [(); 2].map(|()| random.random_range(0..self.weights.len()));
        let owner = if self.weights[pair[0]] >= self.weights[pair[1]] { pair[0] } else { pair[1] };
        &self.examples.readings[self.starts[owner]..self.starts[owner + 1]]
    }

    /// The readings of a random gateway that a sketch does not catch, if there is one. Busy ones come up more often.
    #[inline(always)]
    pub fn missed_readings(&self, sketch: &Sketch, random: &mut ChaCha8Rng) -> Option<&[Reading]> {
        let mut missed = self.weights.clone();
        for example in members(&self.examples.fitting(sketch)) {
            missed[self.owners[example] as usize] = 0;
        }
        let owner = random.sample(WeightedIndex::new(missed.into_iter().map(u32::from)).ok()?);
        Some(&self.examples.readings[self.starts[owner]..self.starts[owner + 1]])
    }

    /// For each gateway that has examples in a bitset, their least reading on each axis, and its weight.
    #[inline(always)]
    pub fn nearest(&self, bits: &[u64], nearest: &mut Vec<(Reading, u16)>) {
        nearest.clear();
        let mut last = u32::MAX;
        for example in members(bits) {
            let owner = self.owners[example];
            let reading = &self.examples.readings[example];
            match nearest.last_mut() {
                Some((least, _)) if owner == last => lower(least, reading),
                _ => nearest.push((*reading, self.weights[owner as usize])),
            }
            last = owner;
        }
    }
}

/// Takes the lesser number on each axis.
#[inline(always)]
pub(super) fn lower(least: &mut Reading, reading: &Reading) {
    for axis in 0..AXES {
        least[axis] = least[axis].min(reading[axis]);
    }
}
