//! Learns an exact list that may have thousands of rules, by covering one class after another.
//!
//! A class's rules must shun only the later classes, since the earlier ones never reach them. That suits answers that
//! lie in an order. A depth is the least that any move gives, so "at most 9" is a union of a few broad conditions, where
//! a tree must carve "exactly 9" out of every one of them.

mod grow;
mod order;
mod stage;

pub(super) use order::class_order;
use rayon::prelude::*;
use stage::Stage;

use super::{
    model::Model,
    rows::{Rows, Thresholds},
    training::Training,
};

/// The nominal seconds for each word of rows that is gone through.
const WORD: f64 = 1.5e-9;
/// About how many times all the rows are gone through for each try, and each leaf of a tree that is exact.
const PASSES: usize = 60;
/// The classes that are covered side by side, and the nominal seconds that each gets from one report to the next.
const AT_ONCE: usize = 8;
const SLICE: f64 = 0.2;

/// How a list is to be found.
#[derive(Clone)]
pub(super) struct Cover {
    /// The columns that it may test.
    pub offered: Vec<usize>,
    /// Those among them that it tests only where they do much better than the rest. Among many features, some one parts
    /// any few rows by chance, and such a rule is shorter but fails on other rows.
    pub doubted: Vec<usize>,
    /// The classes, of which the last is left to `otherwise`.
    pub order: Vec<usize>,
    /// The rules that are grown afresh, and as many that are grown again, for each that is kept.
    pub tries: usize,
}

/// A list, unless the columns or the time did not suffice, and the nominal seconds that it took.
pub(super) struct Covered {
    pub model: Option<Model>,
    pub effort: f64,
}

impl Cover {
    /// About the nominal seconds for each of `tries`, where a tree needs so many leaves.
    pub fn effort_a_try(training: Training, offered: &[usize], leaves: usize) -> f64 {
        let cuts: usize = offered.iter().map(|&column| usize::from(training.columns[column].last_bin())).sum();
        let words = training.labels.classes.len().div_ceil(64);
        let work_a_leaf = cuts * words.min(4 * grow::SAMPLE) + PASSES * words;
        WORD * training.labels.slowness() * leaves as f64 * work_a_leaf as f64
    }

    /// It gives up after some nominal seconds.
    pub fn learn(&self, training: Training, seconds: f64, seed: u64, report: &dyn Fn(&str)) -> Covered {
        let Some((&otherwise, stated)) = self.order.split_last() else { return Covered { model: None, effort: 0.0 } };
        let thresholds = Thresholds::new(training.columns);
        let answered = Rows::answered(training.labels);
        let mut waiting =
            (0..stated.len()).map(|place| Stage::new(self, training, &thresholds, &answered, place, seed));
        let mut stages: Vec<Stage> = Vec::new();
        let mut rules = Vec::new();
        let word = WORD * training.labels.slowness();
        let mut effort = 0.0;
        loop {
            let done = stages.iter().take_while(|stage| stage.is_done()).count();
            rules.extend(stages.drain(..done).flat_map(|stage| stage.rules()));
            stages.extend(waiting.by_ref().take(AT_ONCE - stages.len()));
            if stages.is_empty() {
                return Covered { model: Some(Model { rules, otherwise, ..Model::default() }), effort };
            }
            report(&format!("covering each answer in turn: {} rules so far", rules.len()));
            let work: Option<usize> = stages.par_iter_mut().map(|stage| stage.advance((SLICE / word) as usize)).sum();
            match work {
                Some(work) if effort <= seconds => effort += word * work as f64,
                _ => return Covered { model: None, effort },
            }
        }
    }
}
