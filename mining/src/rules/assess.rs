//! How well a model does, on the rows that it learned from or on rows held out, beside baselines.

use endlore_solver::require_memory;
use linfa::{
    Dataset,
    traits::{Fit, Predict},
};
use linfa_bayes::GaussianNb;
use linfa_linear::LinearRegression;
use ndarray::{Array1, Array2};
use serde::Serialize;

use super::{
    Labels, Learner,
    confusion::Confusion,
    labels::Split,
    training::{Sizes, Training, Unbinned},
};
use crate::{Error, Result, dataset::Column};

/// The rows, evenly spread, that linfa's model is fitted on, and as many that it is measured on.
const BASELINE_ROWS: usize = 20_000;
/// With more columns than this it is not fitted, since it would cost more than our own model.
const BASELINE_COLUMNS: usize = 1000;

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
    /// By their answer, the rows for which a sum predicts a number that no row has. Empty if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other: Vec<u64>,
    /// For a number, the mean size of the error.
    pub mean_error: Option<f64>,
    /// One of linfa's own models, and the share of a sample of the same rows that it gets right.
    pub linfa: Option<(&'static str, f64)>,
    /// The same figures with each row counted by its weight, if rows have weights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weighted: Option<Weighted>,
}

/// Predictions against the truth, with each row counted by its weight.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Weighted {
    /// The weight of the rows measured.
    pub weight: f64,
    /// That of those predicted wrongly.
    pub errors: f64,
    /// That of the errors of always giving the heaviest answer.
    pub baseline_errors: f64,
    /// For a number, the mean size of the error.
    pub mean_error: Option<f64>,
}

impl Assessment {
    /// How a model does on the rows that it learned from.
    pub(super) fn on_training(learner: &Learner, confusion: &Confusion, training: Training) -> Assessment {
        let Training { columns, labels, .. } = training;
        let baseline = Baseline::measure(learner, columns, labels, labels);
        Assessment::new(labels, confusion, baseline)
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
        let rows = labels.shuffled_rows(learner.seed);
        let all = rows.len();
        let start_of = |fold: usize| ((all as f64 * share * fold as f64).round() as usize).min(all);
        if !(share > 0.0 && share < 1.0) || start_of(1) == 0 || start_of(1) == all {
            let fault = format!("a share of {share} of {all} rows leaves none to learn from or none to test on");
            return Err(Error::Input(fault));
        }

        let mut confusion = Confusion::empty(labels.class_count());
        let mut baselines = Vec::new();
        for fold in 0..folds {
            let Split { train, test } = labels.split(&rows[start_of(fold)..start_of(fold + 1)]);
            let model = learner.train(Training { labels: &train, ..training }, report)?;
            confusion = confusion.merged(Confusion::of(&model, Training { labels: &test, ..training }));
            baselines.extend(Baseline::measure(learner, columns, &train, &test));
        }
        Ok(Assessment::new(labels, &confusion, Baseline::mean(&baselines)))
    }

    fn new(labels: &Labels, confusion: &Confusion, baseline: Option<Baseline>) -> Assessment {
        let rows = confusion.rows();
        let has_strays = confusion.strays.iter().any(|&rows| rows > 0);
        Assessment {
            rows,
            errors: confusion.errors(),
            baseline_errors: rows - confusion.commonest(),
            classes: labels.names.clone(),
            confusion: confusion.by_answer().map(Vec::from).collect(),
            other: if has_strays { confusion.strays.clone() } else { vec![] },
            mean_error: labels.numbers().map(|numbers| confusion.mean_error(numbers)),
            linfa: baseline.map(|baseline| (baseline.name, baseline.accuracy)),
            weighted: labels.weights.as_ref().map(|weights| Weighted {
                weight: confusion.weight() as f64 * weights.unit,
                errors: confusion.loss as f64 * weights.unit,
                baseline_errors: (confusion.weight() - confusion.heaviest()) as f64 * weights.unit,
                mean_error: labels.numbers().map(|_| confusion.weighted_mean_error()),
            }),
        }
    }
}

impl Learner {
    /// Learns on all but a share of the rows, chosen by the seed, and measures on that share.
    pub fn hold_out(&self, columns: &[Column], labels: &Labels, share: f64) -> Result<Assessment> {
        let training = Training { columns, labels, sizes: &Sizes::plain(columns), unbinned: &Unbinned::new() };
        Assessment::held_out(self, training, share, 1, &|_| {})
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
        if columns.is_empty() || columns.len() > BASELINE_COLUMNS {
            return None;
        }
        // Two samples, and the copies that linfa makes.
        let cells = train.rows().take(BASELINE_ROWS).count() * columns.len();
        require_memory(|| "fitting a baseline".into(), 32.0 * cells as f64).ok()?;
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
        let numbers: Vec<Vec<f64>> = columns.iter().map(Column::numbers).collect();
        let value = |(row, column): (usize, usize)| numbers[column][usize::from(columns[column].bins[rows[row]])];
        let records = Array2::from_shape_fn((rows.len(), columns.len()), value);
        Sample { records, classes: rows.iter().map(|&row| labels.class(row)).collect() }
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
    // It divides by variances, so there must be some, and the squares must neither vanish nor overflow.
    let is_moderate = |value: &f64| *value == 0.0 || (1e-50..1e50).contains(&value.abs());
    let is_constant = known.records.columns().into_iter().all(|values| values.iter().all(|&value| value == values[0]));
    if is_constant || !known.records.iter().chain(&unknown.records).all(is_moderate) {
        return None;
    }
    let model = GaussianNb::params().var_smoothing(1e-4).fit(&Dataset::new(known.records, known.classes)).ok()?;
    let predictions = model.predict(&unknown.records).into_iter().zip(&unknown.classes);
    Some(predictions.filter(|&(predicted, &class)| predicted == class).count())
}
