//! How well a model does, on the rows that it learned from or on rows held out, beside baselines.

use linfa::{
    Dataset,
    traits::{Fit, Predict},
};
use linfa_bayes::GaussianNb;
use linfa_linear::LinearRegression;
use ndarray::Array1;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Labels, Learner,
    learner::Data,
    model::{Cost, Model},
    sum::records,
};
use crate::{Error, Result, dataset::Column};

/// The rows, evenly spread, that linfa's model is fitted on, and as many that it is measured on.
const BASELINE_ROWS: usize = 20_000;

/// Predictions against the truth.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The rows measured.
    pub rows: u64,
    /// Those predicted wrongly.
    pub errors: u64,
    /// The errors of always giving the commonest answer.
    pub baseline_errors: u64,
    /// The possible answers.
    pub classes: Vec<String>,
    /// The rows by their answer, and then by the prediction.
    pub confusion: Vec<Vec<u64>>,
    /// For a number, the mean size of the error.
    pub mean_error: Option<f64>,
    /// One of linfa's own models, and the share of a sample of the same rows that it gets right.
    pub linfa: Option<(&'static str, f64)>,
}

/// The rows by their class, and then by the model's.
pub(super) fn confusion(model: &Model, columns: &[Column], labels: &Labels) -> Vec<u64> {
    let width = labels.names.len();
    let tally = |mut counts: Vec<u64>, (row, &class): (usize, &u16)| {
        if usize::from(class) < width {
            counts[usize::from(class) * width + model.class(columns, |column| columns[column].bins[row])] += 1;
        }
        counts
    };
    let parts = labels.classes.par_iter().enumerate().with_min_len(1 << 16).fold(|| vec![0; width * width], tally);
    parts
        .reduce(|| vec![0; width * width], |one, other| one.iter().zip(other).map(|(one, other)| one + other).collect())
}

impl Assessment {
    pub(super) fn new(labels: &Labels, counts: &[u64]) -> Assessment {
        let confusion: Vec<Vec<u64>> = counts.chunks(labels.names.len().max(1)).map(Vec::from).collect();
        let rows = counts.iter().sum::<u64>();
        let missed = |numbers: &Vec<i64>| {
            let cells = confusion.iter().zip(numbers).flat_map(|(own, truth)| {
                own.iter().zip(numbers).map(move |(&rows, said)| rows as f64 * said.abs_diff(*truth) as f64)
            });
            cells.sum::<f64>() / rows.max(1) as f64
        };
        Assessment {
            rows,
            errors: rows - confusion.iter().enumerate().map(|(class, own)| own[class]).sum::<u64>(),
            baseline_errors: rows - confusion.iter().map(|own| own.iter().sum()).max().unwrap_or(0),
            classes: labels.names.clone(),
            mean_error: labels.numbers.as_ref().map(missed),
            confusion,
            linfa: None,
        }
    }
}

/// Gaussian naive Bayes, or for a number least squares.
pub(super) fn baseline(
    learner: &Learner,
    columns: &[Column],
    train: &Labels,
    test: &Labels,
) -> Option<(&'static str, f64)> {
    let (fitted, measured) = (train.spread(BASELINE_ROWS), test.spread(BASELINE_ROWS));
    let (known, unknown) = (records(columns, &fitted), records(columns, &measured));
    let classes: Array1<usize> = fitted.iter().map(|&row| train.classes[row].into()).collect();
    let truths = measured.iter().map(|&row| usize::from(test.classes[row]));
    let (name, right) = match train.numbers.as_ref().filter(|_| learner.predicts_numbers()) {
        Some(numbers) => {
            let model =
                LinearRegression::new().fit(&Dataset::new(known, classes.map(|&class| numbers[class] as f64))).ok()?;
            (
                "least squares",
                model
                    .predict(&unknown)
                    .into_iter()
                    .zip(truths)
                    .filter(|&(said, truth)| said.round() as i64 == numbers[truth])
                    .count(),
            )
        }
        // With no variance at all it has nothing to divide by.
        None if known.columns().into_iter().all(|own| own.iter().all(|&value| value == own[0])) => return None,
        None => {
            let model = GaussianNb::params().var_smoothing(1e-4).fit(&Dataset::new(known, classes)).ok()?;
            (
                "naive Bayes",
                model.predict(&unknown).into_iter().zip(truths).filter(|(said, truth)| said == truth).count(),
            )
        }
    };
    Some((name, right as f64 / measured.len().max(1) as f64))
}

impl Learner {
    /// Learns on all but a share of the rows, chosen by the seed, and measures on that share.
    pub fn hold_out(&self, columns: &[Column], labels: &Labels, share: f64) -> Result<Assessment> {
        held_out(
            self,
            Data { columns, bodies: &vec![Cost::PLAIN; columns.len()], labels, size: &<[_]>::len },
            share,
            1,
            &|_| {},
        )
    }
}

/// Learns on all but a share of the rows and measures on that share; with several folds, on each share in turn.
pub(super) fn held_out(
    learner: &Learner,
    data: Data,
    share: f64,
    folds: usize,
    report: &dyn Fn(&str),
) -> Result<Assessment> {
    let mut rows: Vec<u32> = data.labels.rows().map(|row| row as u32).collect();
    let edge = |fold: usize, all: usize| ((all as f64 * share * fold as f64).round() as usize).min(all);
    if !(share > 0.0 && share < 1.0) || edge(1, rows.len()) == 0 || edge(1, rows.len()) == rows.len() {
        return Err(Error::Input(format!(
            "a share of {share} of {} rows leaves none to learn from or none to test on",
            rows.len()
        )));
    }
    rows.shuffle(&mut ChaCha8Rng::seed_from_u64(learner.seed));
    let (mut counts, mut linfa) = (vec![0; data.labels.names.len().pow(2)], Vec::new());
    for fold in 0..folds {
        let (train, test) = data.labels.split(&rows[edge(fold, rows.len())..edge(fold + 1, rows.len())]);
        let (model, _) = learner.models(Data { labels: &train, ..data }, false, report)?;
        counts.iter_mut().zip(confusion(&model, data.columns, &test)).for_each(|(all, own)| *all += own);
        linfa.extend(baseline(learner, data.columns, &train, &test));
    }
    let linfa = linfa.first().map(|first| (first.0, linfa.iter().map(|fold| fold.1).sum::<f64>() / linfa.len() as f64));
    Ok(Assessment { linfa, ..Assessment::new(data.labels, &counts) })
}
