//! A model's predictions, counted against the truth.

use rayon::prelude::*;

use super::{
    Labels,
    model::Model,
    sum::Sum,
    tally::{Group, Tally},
    training::Training,
};

/// Rows counted by their class, and then by the class that a model gives them.
pub(super) struct Confusion {
    classes: usize,
    counts: Vec<u64>,
    /// By class, the rows for which a sum gives a number that is no row's answer.
    pub strays: Vec<u64>,
    /// The sizes of those rows' errors, together.
    stray_error: u128,
    /// By class, the weight of the rows.
    weights: Vec<u64>,
    /// The weight of those that are wrong, and for numbers the weighted sizes of their errors.
    pub loss: u64,
    weighted_error: u128,
}

impl Confusion {
    pub fn of(model: &Model, training: Training) -> Confusion {
        match &model.sum {
            Some(sum) => Confusion::of_sum(sum, training),
            None => Confusion::of_tally(model, &Tally::of(model, training.columns, training.labels), training.labels),
        }
    }

    /// Of rules, given where they send the rows.
    pub fn of_tally(model: &Model, tally: &Tally, labels: &Labels) -> Confusion {
        let mut confusion = Confusion::empty(labels.class_count());
        for (said, group) in tally.groups(model) {
            confusion.add(group, labels.keys[said], &labels.keys);
        }
        confusion
    }

    fn of_sum(sum: &Sum, training: Training) -> Confusion {
        let labels = training.labels;
        let empty = || Confusion::empty(labels.class_count());
        let predict = sum.predictor(training);
        let count = |mut confusion: Confusion, row: usize| {
            confusion.add(
                Group { class: labels.class(row), rows: 1, weight: labels.weight(row) },
                predict(row),
                &labels.keys,
            );
            confusion
        };
        let rows = (0..labels.classes.len()).into_par_iter().with_min_len(1 << 16).filter(|&row| labels.has(row));
        rows.fold(empty, count).reduce(empty, Confusion::merged)
    }

    /// Adds some rows for which a key is predicted, given each class's key.
    fn add(&mut self, Group { class, rows, weight }: Group, predicted: i64, keys: &[i64]) {
        let error = u128::from(predicted.abs_diff(keys[class]));
        if let Ok(said) = keys.binary_search(&predicted) {
            self.counts[class * self.classes + said] += rows;
        } else {
            self.strays[class] += rows;
            self.stray_error += error * u128::from(rows);
        }
        self.weights[class] += weight;
        if error > 0 {
            self.loss += weight;
            self.weighted_error += error * u128::from(weight);
        }
    }

    pub fn empty(classes: usize) -> Confusion {
        Confusion {
            classes,
            counts: vec![0; classes * classes],
            strays: vec![0; classes],
            stray_error: 0,
            weights: vec![0; classes],
            loss: 0,
            weighted_error: 0,
        }
    }

    pub fn merged(mut self, other: Confusion) -> Confusion {
        let mine = self.counts.iter_mut().chain(&mut self.strays).chain(&mut self.weights);
        for (count, more) in mine.zip(other.counts.iter().chain(&other.strays).chain(&other.weights)) {
            *count += more;
        }
        self.stray_error += other.stray_error;
        self.loss += other.loss;
        self.weighted_error += other.weighted_error;
        self
    }

    pub fn rows(&self) -> u64 {
        self.counts.iter().chain(&self.strays).sum()
    }

    pub fn errors(&self) -> u64 {
        let right: u64 = self.by_answer().enumerate().map(|(class, counts)| counts[class]).sum();
        self.rows() - right
    }

    /// The rows that have the commonest answer.
    pub fn commonest(&self) -> u64 {
        let rows = |(counts, strays): (&[u64], &u64)| counts.iter().sum::<u64>() + strays;
        self.by_answer().zip(&self.strays).map(rows).max().unwrap_or(0)
    }

    /// The weight of all the rows.
    pub fn weight(&self) -> u64 {
        self.weights.iter().sum()
    }

    /// The weight of the rows that have the heaviest answer.
    pub fn heaviest(&self) -> u64 {
        self.weights.iter().copied().max().unwrap_or(0)
    }

    /// For numbers, the weighted mean size of the error.
    pub fn weighted_mean_error(&self) -> f64 {
        self.weighted_error as f64 / self.weight().max(1) as f64
    }

    pub fn by_answer(&self) -> impl Iterator<Item = &[u64]> {
        self.counts.chunks(self.classes.max(1))
    }

    /// The mean size of the error, given each class's number.
    pub fn mean_error(&self, numbers: &[i64]) -> f64 {
        let mut total = self.stray_error as f64;
        for (counts, &truth) in self.by_answer().zip(numbers) {
            for (&rows, predicted) in counts.iter().zip(numbers) {
                total += rows as f64 * predicted.abs_diff(truth) as f64;
            }
        }
        total / self.rows().max(1) as f64
    }
}
