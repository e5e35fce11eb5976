//! Turns a fit's real weights into a few whole numbers of points.

use rand_chacha::ChaCha8Rng;

use super::{
    card::{Line, Scorecard},
    quadratic::Quadratic,
    search::{Fit, Question},
};

/// What a line may be worth. A small card has only the first few.
const LADDER: [i32; 9] = [0, 1, 2, 3, 5, 8, 12, 20, 100];
/// A weight of about so many points decides alone, and is given the last rung so that nothing outweighs it.
const DECISIVE: i32 = 36;
/// A card has a multiplier for so much of its size.
const SIZE_A_MULTIPLIER: usize = 7;
/// The numbers of points for one unit of weight that are tried: the least, the ratio of each to the last, and how many.
const LEAST_SCALE: f64 = 0.15;
const SCALE_RATIO: f64 = 1.07;
const SCALES: i32 = 64;

/// The part of a card's size that is kept for its multipliers.
pub(super) fn multipliers_for(size: usize) -> usize {
    (size / SIZE_A_MULTIPLIER).min(LADDER.len() - 2)
}

/// Whole points for each term, with the best total to ask for.
struct Trial {
    points: Vec<i32>,
    totals: Vec<i32>,
    needed: i32,
    /// The weight of the rows that it rightly takes, less those that it wrongly takes.
    gain: f64,
}

/// The card with so many multipliers that makes fewest errors, unless it does no good.
pub(super) fn rounded(
    question: &Question,
    fit: &Fit,
    multipliers: usize,
    random: &mut ChaCha8Rng,
) -> Option<Scorecard> {
    let rungs = &LADDER[..multipliers + 2];
    let ladder: Vec<i32> = rungs[1..].iter().rev().map(|points| -points).chain(rungs.iter().copied()).collect();
    let amounts: Vec<Vec<u8>> = fit.terms.iter().map(|term| question.amounts(term)).collect();
    let model = question.model_of(fit, random);

    let at_scale = |step: i32| {
        let points = nearest_points(model.clone(), LEAST_SCALE * SCALE_RATIO.powi(step), &ladder);
        let mut totals = vec![0; question.answers.len()];
        for (amounts, &points) in amounts.iter().zip(&points) {
            add(&mut totals, amounts, points);
        }
        Trial::new(question, points, totals)
    };
    let best = (0..SCALES).map(at_scale).max_by(|left, right| left.gain.total_cmp(&right.gain))?;
    let Trial { points, needed, gain, .. } = polished(best, question, &amounts, &ladder);
    let is_useful = gain > 0.0 && points.iter().any(|&points| points != 0);
    let lines = points.into_iter().zip(fit.terms.iter().cloned()).map(|(points, term)| Line { points, term });
    is_useful.then(|| Scorecard::new(lines.collect(), needed))
}

/// Rounds one term at a time, the tightest first, so that looser ones can make up for it. The constant gets nothing.
fn nearest_points(mut model: Quadratic, scale: f64, ladder: &[i32]) -> Vec<i32> {
    let mut points = vec![0; model.terms(true).count()];
    let tightest = |model: &Quadratic| {
        let firmness = |term: usize| model.worth(term).max(1.0 / model.looseness(term) / scale.powi(2));
        model.terms(true).skip(1).max_by(|&left, &right| firmness(left).total_cmp(&firmness(right)))
    };
    while let Some(term) = tightest(&model) {
        let weight_of = |rung: i32| f64::from(rung.clamp(-DECISIVE, DECISIVE)) / scale;
        let miss = |rung: i32| (weight_of(rung) - model.weight(term)).abs();
        points[term] = ladder.iter().copied().min_by(|&left, &right| miss(left).total_cmp(&miss(right))).unwrap_or(0);
        model.fix(term, weight_of(points[term]));
    }
    points
}

/// Moves one term a rung up or down for as long as that mends errors.
fn polished(mut best: Trial, question: &Question, amounts: &[Vec<u8>], ladder: &[i32]) -> Trial {
    loop {
        let earlier_gain = best.gain;
        for (term, amounts) in amounts.iter().enumerate().skip(1) {
            let rung = ladder.partition_point(|&points| points < best.points[term]);
            for &worth in [rung.wrapping_sub(1), rung + 1].into_iter().filter_map(|rung| ladder.get(rung)) {
                let mut points = best.points.clone();
                let mut totals = best.totals.clone();
                add(&mut totals, amounts, worth - points[term]);
                points[term] = worth;
                let trial = Trial::new(question, points, totals);
                if trial.gain > best.gain {
                    best = trial;
                }
            }
        }
        if best.gain <= earlier_gain {
            return best;
        }
    }
}

fn add(totals: &mut [i32], amounts: &[u8], points: i32) {
    for (total, &amount) in totals.iter_mut().zip(amounts) {
        *total += points * i32::from(amount);
    }
}

impl Trial {
    fn new(question: &Question, points: Vec<i32>, totals: Vec<i32>) -> Trial {
        let least = totals.iter().copied().min().unwrap_or(0);
        let most = totals.iter().copied().max().unwrap_or(0);
        let mut gains = vec![0.0; (most - least) as usize + 1];
        for ((total, &answer), &weight) in totals.iter().zip(&question.answers).zip(&question.weights) {
            gains[(total - least) as usize] += f64::from(if answer { weight } else { -weight });
        }
        let mut trial = Trial { points, totals, needed: most + 1, gain: 0.0 };
        let mut gain = 0.0;
        for needed in (least..=most).rev() {
            gain += gains[(needed - least) as usize];
            if gain > trial.gain {
                trial.needed = needed;
                trial.gain = gain;
            }
        }
        trial
    }
}
