//! A frontier's members in packed form, sorted by the runs of rows that they will be saved in.

use std::{
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

use rayon::prelude::*;

use super::Frontier;
use crate::{Bits, sets::Words, vector::vectorised};

/// Stands for a row that is in no run.
const NO_RUN: u32 = u32::MAX;

/// The words that have been noted in each run, in any order.
#[derive(Debug)]
pub(crate) struct Log {
    run_of_row: Vec<u32>,
    runs: Vec<Mutex<Words>>,
}

impl Log {
    /// An empty log for so many rows. Those outside the runs are left out of it.
    pub fn new(rows: usize, runs: impl Iterator<Item = Range<usize>>) -> Log {
        let mut log = Log { run_of_row: vec![NO_RUN; rows], runs: Vec::new() };
        for (number, run) in (0..).zip(runs) {
            log.run_of_row[run].fill(number);
            log.runs.push(Mutex::default());
        }
        log
    }

    /// What has been noted in a run.
    #[inline(always)]
    pub fn run(&self, run: usize) -> MutexGuard<'_, Words> {
        self.runs[run].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes all of a frontier's members.
    pub fn add(&self, frontier: &Frontier) {
        let rows = (0..self.run_of_row.len()).into_par_iter().with_min_len(4 * frontier.bits.batch_rows());
        rows.filter(|&row| frontier.live[row]).for_each(|row| {
            vectorised(
                #[inline(always)]
                || self.add_row(row, frontier.filled[row], frontier.bits.row(row)),
            )
        });
    }

    /// Notes a row, given which of its words are [filled](crate::sets::filled).
    #[inline(always)]
    pub(super) fn add_row(&self, row: usize, filled: u64, words: &[u64]) {
        if self.run_of_row[row] == NO_RUN {
            return;
        }
        let mut run = self.run(self.run_of_row[row] as usize);
        let first = row * words.len();
        if words.len() <= 64 {
            run.extend_at(first, Bits([filled]), words);
        } else {
            run.extend(first, words);
        }
    }

    /// Notes one word of a row.
    #[inline(always)]
    pub(super) fn add_word(&mut self, row: usize, word: usize, bits: u64) {
        if let Some(run) = self.runs.get_mut(self.run_of_row[row] as usize) {
            run.get_mut().unwrap_or_else(PoisonError::into_inner).push(word, bits);
        }
    }
}
