//! What each feature says about depth, over every position.

use endlore_solver::Value;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Column, Samples,
    statistics::{quantile, spearman},
};

/// The positions in which a feature has one value.
#[derive(Clone, Debug, Serialize)]
pub struct Level {
    /// The value; the least, if several share a bin.
    pub value: i64,
    /// The positions with it.
    pub positions: u64,
    /// Those that the side to move wins.
    pub wins: u64,
    /// The mean depth of those wins.
    pub mean_depth: Option<f64>,
    /// The first and third quartiles of their depths.
    pub quartiles: Option<[usize; 2]>,
}

/// How a feature goes with the depth of wins. Classes are weighted by their positions.
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    /// The feature's name.
    pub name: String,
    /// How a formula uses it.
    pub usage: String,
    /// What it says, in words.
    pub meaning: String,
    /// Whether it is a condition.
    pub is_condition: bool,
    /// Spearman's rank correlation with depth, if both vary.
    pub spearman: Option<f64>,
    /// Its values, ascending.
    pub levels: Vec<Level>,
}

impl Samples {
    /// Each column's profile, the strongest correlation first.
    pub fn profiles(&self) -> Vec<Profile> {
        let depth_of_win = |value: &Value| if value.is_win() { value.depth().unwrap_or(0) as u16 } else { 0 };
        let depths: Vec<u16> = self.values.par_iter().map(depth_of_win).collect();
        let deepest = depths.iter().copied().max().unwrap_or(0);
        let mut profiles: Vec<Profile> =
            self.columns.par_iter().map(|column| self.profile(column, &depths, deepest)).collect();
        let strength = |profile: &Profile| profile.spearman.map_or(-1.0, f64::abs);
        profiles.sort_by(|left, right| strength(right).total_cmp(&strength(left)));
        profiles
    }

    /// `depths` has each win's depth, and 0 for any other result.
    fn profile(&self, column: &Column, depths: &[u16], deepest: u16) -> Profile {
        let width = usize::from(deepest) + 1;
        let mut counts = vec![0; column.ranges.len() * width];
        for ((&bin, &depth), &weight) in column.bins.iter().zip(depths).zip(&self.weights) {
            counts[usize::from(bin) * width + usize::from(depth)] += u64::from(weight);
        }
        let wins: Vec<&[u64]> = counts.chunks(width).map(|by_depth| &by_depth[1..]).collect();
        let levels = column.ranges.iter().zip(counts.chunks(width));
        Profile {
            name: column.name.clone(),
            usage: column.usage.clone(),
            meaning: column.meaning.clone(),
            is_condition: column.is_condition,
            spearman: spearman(&wins),
            levels: levels.map(|(&(least, _), by_depth)| Level::new(least, by_depth)).collect(),
        }
    }
}

impl Level {
    /// From a value's positions by depth, with those that are not won at depth 0.
    fn new(value: i64, by_depth: &[u64]) -> Level {
        let wins_by_depth = by_depth.iter().copied().enumerate().skip(1);
        let wins: u64 = by_depth[1..].iter().sum();
        let mut level = Level { value, positions: wins + by_depth[0], wins, mean_depth: None, quartiles: None };
        if wins > 0 {
            let total: f64 = wins_by_depth.clone().map(|(depth, count)| depth as f64 * count as f64).sum();
            level.mean_depth = Some(total / wins as f64);
            level.quartiles = Some([0.25, 0.75].map(|share| quantile(wins_by_depth.clone(), share).unwrap_or(0)));
        }
        level
    }
}
