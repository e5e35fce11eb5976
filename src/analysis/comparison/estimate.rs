//! Means, with intervals from resampling whole groups of observations.
//!
//! The moves of one game are alike: they have one player, and each position follows from the last. Treating them as
//! independent would make an interval far too narrow, so a game is drawn whole or not at all.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

const RESAMPLES: usize = 1000;
/// The resamples that fall outside a 95% interval, on each side.
const TAIL: usize = RESAMPLES / 40;
/// With fewer groups, resampling says next to nothing.
const FEWEST_GROUPS: usize = 5;

/// A mean, and how far it can be trusted.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean of all the observations.
    pub mean: f64,
    /// The middle 95% of its values when the groups are resampled. There is none with fewer than five groups.
    pub interval: Option<[f64; 2]>,
}

/// The observations of one group.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub sum: f64,
    pub weight: f64,
}

impl Estimate {
    /// Of some values, each after the number of its game. There is none if there are no values.
    pub(super) fn by_game(values: impl IntoIterator<Item = (usize, f64)>) -> Option<Estimate> {
        let mut games: BTreeMap<usize, Group> = BTreeMap::new();
        for (game, value) in values {
            let group = games.entry(game).or_default();
            group.sum += value;
            group.weight += 1.0;
        }
        Estimate::of(&Vec::from_iter(games.into_values()))
    }

    /// The groups' sums over their weights.
    pub(super) fn of(groups: &[Group]) -> Option<Estimate> {
        let interval = (groups.len() >= FEWEST_GROUPS).then(|| resampled(groups));
        (!groups.is_empty()).then(|| Estimate { mean: ratio(groups.iter().copied()), interval })
    }

    /// Of a whole population, which leaves nothing to chance.
    pub(super) fn exact(groups: &[Group]) -> Option<Estimate> {
        (!groups.is_empty()).then(|| Estimate { mean: ratio(groups.iter().copied()), interval: None })
    }
}

fn ratio(groups: impl Iterator<Item = Group>) -> f64 {
    let mut total = Group::default();
    for group in groups {
        total.sum += group.sum;
        total.weight += group.weight;
    }
    total.sum / total.weight
}

fn resampled(groups: &[Group]) -> [f64; 2] {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let resample = |_| ratio((0..groups.len()).map(|_| groups[random.random_range(0..groups.len())]));
    let mut means: Vec<f64> = (0..RESAMPLES).map(resample).collect();
    means.sort_unstable_by(f64::total_cmp);
    [means[TAIL], means[RESAMPLES - 1 - TAIL]]
}
