//! A sample of the rows that favours those which a fit is unsure of or gets wrong. The others say little of how it
//! should change.

use endlore_solver::vector::vectorised;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    quadratic::Quadratic,
    search::{Fit, Pull, Question},
    term::Term,
};

/// The rows on which new terms are proposed, and those on which they are judged.
pub(super) const NARROW: usize = 12_000;
pub(super) const WIDE: usize = 40_000;
/// A row that is far on the right side has almost no curvature, so that the term which put it there would seem free
/// to drop. This floor prevents that.
const LEAST_CURVATURE: f32 = 0.002;
/// The rows whose products are summed at a time, so that they stay in the cache.
const BLOCK: usize = 1024;
/// Sums are kept in so many parts whatever the processor's vectors, so that they are the same on any.
const LANES: usize = 32;

/// About the memory that a window on so many columns takes, with the values of its terms.
pub(super) fn bytes(columns: usize) -> f64 {
    (2 * WIDE * (columns + 1000)) as f64
}

pub(super) struct Window {
    /// By column.
    pub bins: Vec<Vec<u8>>,
    /// How fast each row's loss falls as its margin rises, scaled up for the rows that it stands for.
    pub slopes: Vec<f32>,
    /// How fast that slope falls, likewise.
    pub curvatures: Vec<f32>,
}

impl Window {
    /// One of about so many rows at most.
    pub fn draw(question: &Question, fit: &Fit, size: usize, random: &mut ChaCha8Rng) -> Window {
        let pull = |row: usize| Pull::of(question.answers[row], fit.chances[row]);
        let slope = |row: usize| question.weights[row] * pull(row).slope;
        let curvature = |row: usize| question.weights[row] * pull(row).curvature.max(LEAST_CURVATURE);
        let interests: Vec<f32> = (0..fit.chances.len()).map(|row| slope(row).abs().max(curvature(row))).collect();
        let total: f64 = interests.iter().map(|&interest| f64::from(interest)).sum();
        let rate = if interests.len() <= size { f32::MAX } else { (size as f64 / total) as f32 };

        let mut rows = Vec::new();
        let mut slopes = Vec::new();
        let mut curvatures = Vec::new();
        for (row, interest) in interests.into_iter().enumerate() {
            let chance = (interest * rate).min(1.0);
            if random.random::<f32>() < chance {
                rows.push(row);
                slopes.push(slope(row) / chance);
                curvatures.push(curvature(row) / chance);
            }
        }
        let columns = question.training.columns.par_iter();
        let bins = columns.map(|column| rows.iter().map(|&row| column.bins[row]).collect()).collect();
        Window { bins, slopes, curvatures }
    }

    pub fn amounts(&self, term: &Term) -> Vec<u8> {
        term.amounts(self.slopes.len(), |column| &self.bins[column])
    }

    /// The loss near some weights of some terms. Any term beyond the last weight has none yet.
    pub fn model(&self, terms: &[Term], weights: &[f64]) -> Quadratic {
        let amounts: Vec<Vec<u8>> = terms.iter().map(|term| self.amounts(term)).collect();
        let starts: Vec<usize> = (0..self.slopes.len()).step_by(BLOCK).collect();
        let blocks: Vec<Vec<Vec<f32>>> = starts.par_iter().map(|&start| self.products(&amounts, start)).collect();

        let mut curvatures = vec![vec![0.0; terms.len()]; terms.len()];
        let mut slopes = vec![0.0; terms.len()];
        for block in blocks {
            for (term, products) in block.into_iter().enumerate() {
                slopes[term] += f64::from(products[term + 1]);
                for other in 0..=term {
                    curvatures[term][other] += f64::from(products[other]);
                    curvatures[other][term] = curvatures[term][other];
                }
            }
        }
        Quadratic::around(weights, &slopes, curvatures)
    }

    /// For each term, over one block: its curvature with each term up to itself, and then its slope.
    fn products(&self, amounts: &[Vec<u8>], start: usize) -> Vec<Vec<f32>> {
        let rows = start..self.slopes.len().min(start + BLOCK);
        let padded = |mut values: Vec<f32>| {
            values.resize(values.len().next_multiple_of(LANES), 0.0);
            values
        };
        let slopes = padded(self.slopes[rows.clone()].to_vec());
        let curvatures = padded(self.curvatures[rows.clone()].to_vec());
        let values: Vec<Vec<f32>> = amounts
            .iter()
            .map(|term| padded(term[rows.clone()].iter().map(|&amount| amount.into()).collect()))
            .collect();
        vectorised(
            #[inline(always)]
            || {
                let mut all = Vec::new();
                for (term, own) in values.iter().enumerate() {
                    let curved: Vec<f32> = own.iter().zip(&curvatures).map(|(value, curve)| value * curve).collect();
                    let mut products = Vec::with_capacity(term + 2);
                    for other in &values[..=term] {
                        products.push(dot(&curved, other));
                    }
                    products.push(dot(own, &slopes));
                    all.push(products);
                }
                all
            },
        )
    }
}

#[inline(always)]
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (left, right) in left.chunks_exact(LANES).zip(right.chunks_exact(LANES)) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum()
}
