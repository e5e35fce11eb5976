//! What each feature says about depth, over every position.

use rayon::prelude::*;
use serde::Serialize;

use super::{Column, Samples};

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
        // A win's depth, or 0 for any other result.
        let depth = |value: &endlore_solver::Value| value.depth().filter(|_| value.is_win()).unwrap_or(0) as u16;
        let depths: Vec<u16> = self.values.par_iter().map(depth).collect();
        let width = depths.iter().max().map_or(1, |&deepest| usize::from(deepest) + 1);
        let profile = |column: &Column| {
            let mut counts = vec![0; column.ranges.len() * width];
            for ((&bin, &depth), &weight) in column.bins.iter().zip(&depths).zip(&self.weights) {
                counts[usize::from(bin) * width + usize::from(depth)] += u64::from(weight);
            }
            let wins: Vec<&[u64]> = counts.chunks(width).map(|counts| &counts[1..]).collect();
            let levels =
                column.ranges.iter().zip(counts.chunks(width)).map(|(range, counts)| level(range.0, counts)).collect();
            let Column { name, usage, meaning, is_condition, .. } = column;
            Profile {
                name: name.clone(),
                usage: usage.clone(),
                meaning: meaning.clone(),
                is_condition: *is_condition,
                spearman: spearman(&wins),
                levels,
            }
        };
        let mut profiles: Vec<Profile> = self.columns.par_iter().map(profile).collect();
        let strength = |profile: &Profile| profile.spearman.map_or(-1.0, f64::abs);
        profiles.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
        profiles
    }
}

fn level(value: i64, counts: &[u64]) -> Level {
    let wins: u64 = counts[1..].iter().sum();
    let quartile = |quarters: u64| {
        let mut seen = 0;
        (1..counts.len()).find(|&depth| (seen += counts[depth], 4 * seen >= quarters * wins).1).unwrap_or(0)
    };
    let total: f64 = counts.iter().enumerate().map(|(depth, &count)| depth as f64 * count as f64).sum();
    let mean_depth = (wins > 0).then(|| total / wins as f64);
    Level {
        value,
        positions: wins + counts[0],
        wins,
        mean_depth,
        quartiles: (wins > 0).then(|| [quartile(1), quartile(3)]),
    }
}

/// The rank correlation between the rows and the columns of a table of counts, with ties at their mean rank.
pub(super) fn spearman(table: &[&[u64]]) -> Option<f64> {
    let rows: Vec<f64> = table.iter().map(|row| row.iter().sum::<u64>() as f64).collect();
    let columns: Vec<f64> =
        (0..table.first()?.len()).map(|column| table.iter().map(|row| row[column]).sum::<u64>() as f64).collect();
    let ranks = |counts: &[f64]| {
        let mut before = -counts.iter().sum::<f64>() / 2.0;
        let centred: Vec<f64> = counts.iter().map(|count| (before += count, before - count / 2.0).1).collect();
        let variance: f64 = centred.iter().zip(counts).map(|(rank, count)| rank * rank * count).sum();
        (centred, variance)
    };
    let ((row_ranks, row_variance), (column_ranks, column_variance)) = (ranks(&rows), ranks(&columns));
    let along = |row: &[u64]| row.iter().zip(&column_ranks).map(|(&count, rank)| count as f64 * rank).sum::<f64>();
    let covariance: f64 = table.iter().zip(row_ranks).map(|(row, rank)| rank * along(row)).sum();
    (row_variance * column_variance > 0.0).then(|| covariance / (row_variance * column_variance).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_correlation_handles_ties() {
        assert_eq!(spearman(&[&[0, 2], &[2, 0]]), Some(-1.0));
        assert_eq!(spearman(&[&[3, 4]]), None);
        // The pairs (0,0) (0,1) (1,1) (1,2), whose ranks are (1.5,1) (1.5,2.5) (3.5,2.5) (3.5,4).
        assert!((spearman(&[&[1, 1, 0], &[0, 1, 1]]).unwrap() - 0.5f64.sqrt()).abs() < 1e-12);
    }
}
