//! A model's predictions, counted against the truth.

use rayon::prelude::*;

use super::{model::Model, training::Training};

/// Rows counted by their class, and then by the class that a model gives them.
pub(super) struct Confusion {
    classes: usize,
    counts: Vec<u64>,
    /// By class, the rows for which a sum gives a number that is no row's answer.
    pub strays: Vec<u64>,
    /// The sizes of those rows' errors, together.
    stray_error: u128,
}

impl Confusion {
    pub fn of(model: &Model, training: Training) -> Confusion {
        let Training { columns, labels, .. } = training;
        let classes = labels.class_count();
        let empty = || Confusion::empty(classes);
        let sum = model.sum.as_ref().map(|sum| sum.predictor(training));
        let count = |mut confusion: Confusion, row: usize| {
            let truth = labels.class(row);
            match &sum {
                Some(sum) => confusion.add_number(truth, sum(row), &labels.keys),
                None => confusion.counts[truth * classes + model.class(|column| columns[column].bins[row])] += 1,
            }
            confusion
        };
        let rows = (0..labels.classes.len()).into_par_iter().with_min_len(1 << 16).filter(|&row| labels.has(row));
        rows.fold(empty, count).reduce(empty, Confusion::merged)
    }

    fn add_number(&mut self, truth: usize, predicted: i64, numbers: &[i64]) {
        if let Ok(class) = numbers.binary_search(&predicted) {
            self.counts[truth * self.classes + class] += 1;
        } else {
            self.strays[truth] += 1;
            self.stray_error += u128::from(predicted.abs_diff(numbers[truth]));
        }
    }

    pub fn empty(classes: usize) -> Confusion {
        Confusion { classes, counts: vec![0; classes * classes], strays: vec![0; classes], stray_error: 0 }
    }

    pub fn merged(mut self, other: Confusion) -> Confusion {
        let mine = self.counts.iter_mut().chain(&mut self.strays);
        for (count, more) in mine.zip(other.counts.iter().chain(&other.strays)) {
            *count += more;
        }
        self.stray_error += other.stray_error;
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
