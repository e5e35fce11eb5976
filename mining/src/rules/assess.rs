//! How well a model does, on the rows that it learned from or on rows held out, beside baselines.

use linfa::{
    Dataset,
    traits::{Fit, Predict},
};
use linfa_bayes::GaussianNb;
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Labels, Learner,
    labels::Split,
    model::Model,
    sum::records,
    training::{Sizes, Training},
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

impl Assessment {
    /// How a model does on the rows that it learned from.
    pub(super) fn on_training(learner: &Learner, model: &Model, training: Training) -> Assessment {
        let Training { columns, labels, .. } = training;
        let baseline = Baseline::measure(learner, columns, labels, labels);
        Assessment::new(labels, &Confusion::of(model, columns, labels), baseline)
    }

    /// Learns on all but a share of the rows and measures on that share; with several folds, on each share in turn.
    pub(super) fn held_out(
        learner: &Learner,
        training: Training,
        share: f64,
        folds: usize,
        report: &dyn Fn(&str),
    ) -> Result<Assessment> {
        let Training { columns, labels, .. } = training;
        let mut rows: Vec<u32> = labels.rows().map(|row| row as u32).collect();
        let all = rows.len();
        let start_of = |fold: usize| ((all as f64 * share * fold as f64).round() as usize).min(all);
        if !(share > 0.0 && share < 1.0) || start_of(1) == 0 || start_of(1) == all {
            let fault = format!("a share of {share} of {all} rows leaves none to learn from or none to test on");
            return Err(Error::Input(fault));
        }
        rows.shuffle(&mut ChaCha8Rng::seed_from_u64(learner.seed));

        let mut confusion = Confusion::empty(labels.class_count());
        let mut baselines = Vec::new();
        for fold in 0..folds {
            let Split { train, test } = labels.split(&rows[start_of(fold)..start_of(fold + 1)]);
            let model = learner.train(Training { labels: &train, ..training }, report)?;
            confusion = confusion.merged(Confusion::of(&model, columns, &test));
            baselines.extend(Baseline::measure(learner, columns, &train, &test));
        }
        Ok(Assessment::new(labels, &confusion, Baseline::mean(&baselines)))
    }

    fn new(labels: &Labels, confusion: &Confusion, baseline: Option<Baseline>) -> Assessment {
        let rows = confusion.rows();
        let commonest: u64 = confusion.by_answer().map(|counts| counts.iter().sum()).max().unwrap_or(0);
        Assessment {
            rows,
            errors: confusion.errors(),
            baseline_errors: rows - commonest,
            classes: labels.names.clone(),
            confusion: confusion.by_answer().map(Vec::from).collect(),
            mean_error: labels.numbers().map(|numbers| confusion.mean_error(numbers)),
            linfa: baseline.map(|baseline| (baseline.name, baseline.accuracy)),
        }
    }
}

impl Learner {
    /// Learns on all but a share of the rows, chosen by the seed, and measures on that share.
    pub fn hold_out(&self, columns: &[Column], labels: &Labels, share: f64) -> Result<Assessment> {
        let training = Training { columns, labels, sizes: &Sizes::new(columns, None) };
        Assessment::held_out(self, training, share, 1, &|_| {})
    }
}

/// Rows counted by their class, and then by the class that a model gives them.
pub(super) struct Confusion {
    classes: usize,
    counts: Vec<u64>,
}

impl Confusion {
    pub fn of(model: &Model, columns: &[Column], labels: &Labels) -> Confusion {
        let classes = labels.class_count();
        let empty = || Confusion::empty(classes);
        let count = |mut confusion: Confusion, row: usize| {
            if labels.has(row) {
                let predicted = model.predict(columns, |column| columns[column].bins[row]);
                confusion.counts[labels.class(row) * classes + predicted] += 1;
            }
            confusion
        };
        let rows = (0..labels.classes.len()).into_par_iter().with_min_len(1 << 16);
        rows.fold(empty, count).reduce(empty, Confusion::merged)
    }

    pub fn errors(&self) -> u64 {
        let right: u64 = self.by_answer().enumerate().map(|(class, counts)| counts[class]).sum();
        self.rows() - right
    }

    fn empty(classes: usize) -> Confusion {
        Confusion { classes, counts: vec![0; classes * classes] }
    }

    fn merged(mut self, other: Confusion) -> Confusion {
        for (count, more) in self.counts.iter_mut().zip(other.counts) {
            *count += more;
        }
        self
    }

    fn rows(&self) -> u64 {
        self.counts.iter().sum()
    }

    fn by_answer(&self) -> impl Iterator<Item = &[u64]> {
        self.counts.chunks(self.classes.max(1))
    }

    /// The mean size of the error, given each class's number.
    fn mean_error(&self, numbers: &[i64]) -> f64 {
        let mut total = 0.0;
        for (counts, &truth) in self.by_answer().zip(numbers) {
            for (&rows, predicted) in counts.iter().zip(numbers) {
                total += rows as f64 * predicted.abs_diff(truth) as f64;
            }
        }
        total / self.rows().max(1) as f64
    }
}

/// How one of linfa's own models does on a sample: Gaussian naive Bayes, or for a number least squares.
#[derive(Clone, Copy)]
struct Baseline {
    name: &'static str,
    accuracy: f64,
}

/// Some rows as linfa takes them.
struct Sample {
    records: Array2<f64>,
    classes: Array1<usize>,
}

impl Baseline {
    fn measure(learner: &Learner, columns: &[Column], train: &Labels, test: &Labels) -> Option<Baseline> {
        let known = Sample::of(columns, train);
        let unknown = Sample::of(columns, test);
        let (name, right) = match learner.numbers(train) {
            Some(numbers) => ("least squares", least_squares(known, &unknown, numbers)?),
            None => ("naive Bayes", naive_bayes(known, &unknown)?),
        };
        Some(Baseline { name, accuracy: right as f64 / unknown.classes.len().max(1) as f64 })
    }

    fn mean(folds: &[Baseline]) -> Option<Baseline> {
        let name = folds.first()?.name;
        Some(Baseline { name, accuracy: folds.iter().map(|fold| fold.accuracy).sum::<f64>() / folds.len() as f64 })
    }
}

impl Sample {
    fn of(columns: &[Column], labels: &Labels) -> Sample {
        let rows = labels.spread(BASELINE_ROWS);
        Sample { records: records(columns, &rows), classes: rows.iter().map(|&row| labels.class(row)).collect() }
    }
}

/// How many of the unknown rows get the right number, once it is rounded.
fn least_squares(known: Sample, unknown: &Sample, numbers: &[i64]) -> Option<usize> {
    let targets = known.classes.map(|&class| numbers[class] as f64);
    let model = LinearRegression::new().fit(&Dataset::new(known.records, targets)).ok()?;
    let predictions = model.predict(&unknown.records).into_iter().zip(&unknown.classes);
    Some(predictions.filter(|&(predicted, &class)| predicted.round() as i64 == numbers[class]).count())
}

/// How many of the unknown rows get the right class.
fn naive_bayes(known: Sample, unknown: &Sample) -> Option<usize> {
    // With no variance at all it has nothing to divide by.
    if known.records.columns().into_iter().all(|values| values.iter().all(|&value| value == values[0])) {
        return None;
    }
    let model = GaussianNb::params().var_smoothing(1e-4).fit(&Dataset::new(known.records, known.classes)).ok()?;
    let predictions = model.predict(&unknown.records).into_iter().zip(&unknown.classes);
    Some(predictions.filter(|&(predicted, &class)| predicted == class).count())
}
