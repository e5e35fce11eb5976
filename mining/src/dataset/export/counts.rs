//! Counts a dataset's rows as they are written.

use std::sync::{Mutex, PoisonError};

use arrow_array::{RecordBatch, cast::AsArray, types::Int16Type};
use endlore_solver::Outcome;
use serde::Serialize;

use crate::dataset::Part;

/// The rows of one part of a split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// All of them.
    pub rows: usize,
    /// The sum of their weights.
    pub weight: u64,
    /// Those that the side to move wins.
    pub wins: usize,
    /// Those that are drawn.
    pub draws: usize,
    /// Those that it loses.
    pub losses: usize,
}

impl Counts {
    fn add(&mut self, outcome: Outcome, weight: u64) {
        self.rows += 1;
        self.weight += weight;
        match outcome {
            Outcome::Win => self.wins += 1,
            Outcome::Draw => self.draws += 1,
            Outcome::Loss => self.losses += 1,
        }
    }
}

/// The counts so far, by part. Rows with no split are all for training.
#[derive(Default)]
pub(in crate::dataset) struct Tally(Mutex<[Counts; 3]>);

impl Tally {
    pub fn add(&self, batch: &RecordBatch) {
        let parts = batch.column_by_name("split").map(|parts| parts.as_string::<i32>());
        let results = batch["result"].as_string::<i32>();
        let weights = batch["weight"].as_primitive::<Int16Type>().values();
        let mut by_part = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (row, &weight) in weights.iter().enumerate() {
            let part = parts.and_then(|parts| Part::ALL.iter().position(|part| part.name() == parts.value(row)));
            let outcome = match results.value(row) {
                "win" => Outcome::Win,
                "draw" => Outcome::Draw,
                _ => Outcome::Loss,
            };
            by_part[part.unwrap_or(0)].add(outcome, weight as u64);
        }
    }

    /// Adds rows of planes, given the bytes of their arrays `split`, `result` and `weight`.
    pub fn add_arrays(&self, parts: &[u8], results: &[u8], weights: &[u8]) {
        let mut by_part = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (row, &weight) in weights.iter().enumerate() {
            let outcome = match results[row] {
                1 => Outcome::Win,
                0 => Outcome::Draw,
                _ => Outcome::Loss,
            };
            by_part[usize::from(parts[row])].add(outcome, weight.into());
        }
    }

    /// The parts that have rows.
    pub fn finish(self) -> Vec<(Part, Counts)> {
        let by_part = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        Part::ALL.into_iter().zip(by_part).filter(|(_, counts)| counts.rows > 0).collect()
    }
}
