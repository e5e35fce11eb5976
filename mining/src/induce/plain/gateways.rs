//! The positions that a new goal should hold: those by which best play enters what is proved.

use std::collections::BTreeMap;

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::{
    examples::{Examples, members},
    vocabulary::{AXES, Reading, Sketch, Spot, Vocabulary},
};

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
        let mut counts: BTreeMap<Gateway, u16> = BTreeMap::new();
        for mut gateway in lines.into_iter().filter(|gateway| !gateway.is_empty()) {
            gateway.sort_unstable();
            gateway.dedup();
            *counts.entry(gateway).or_default() += 1;
        }
        let mut readings = Vec::new();
        let mut owners = Vec::new();
        let mut starts = vec![0];
        for (owner, gateway) in (0..).zip(counts.keys()) {
            for &spot in gateway {
                vocabulary.read(spot, &vocabulary.views, &mut readings);
            }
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
