//! What is to be predicted, for each row.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use endlore_solver::{Outcome, Value};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    target::{Target, Verdict},
    weights::Weights,
};
use crate::{Error, Result, dataset::NULL};

/// The most distinct answers that a target may have.
pub(super) const MOST_CLASSES: usize = 1000;
/// The most bands that `depth_band` cuts the depths into.
const BANDS: i64 = 4;
/// The class of a row that is left out.
const LEFT_OUT: u16 = u16::MAX;
/// The rows that a thread looks through at a time.
const PART: usize = 1 << 16;
/// A column gives the answers away only if its values come so many times each, on average.
const TELLING_REPEATS: usize = 20;
/// What cache misses add to the time of a task with a million rows or more, as a multiple of the rest.
const CACHE_MISSES: f64 = 2.5;

/// Each row's answer. The rows that have one answer are a class, and learners know a class by its number.
#[derive(Clone)]
pub struct Labels {
    /// What is asked.
    pub target: String,
    /// Each row's class.
    pub(super) classes: Vec<u16>,
    /// Each class's answer.
    verdicts: Vec<Verdict>,
    /// The same as text.
    pub(super) names: Vec<String>,
    /// Each class's key, ascending.
    pub(super) keys: Vec<i64>,
    /// How much each row counts, unless all count alike.
    pub(super) weights: Option<Arc<Weights>>,
    /// Each row's answer, if those are real numbers. All the rows are then of one class.
    pub(super) reals: Option<Arc<[f64]>>,
}

/// Labels parted for a fair test.
pub(super) struct Split {
    pub train: Labels,
    pub test: Labels,
}

impl Labels {
    /// Labels from a key for each row, or none for a row to leave out. Classes are ordered by key.
    pub(super) fn new(
        target: &str,
        rows: usize,
        key: impl Fn(usize) -> Option<i64> + Sync,
        verdict: impl Fn(i64) -> Verdict,
    ) -> Result<Labels> {
        let keys = distinct_keys(rows, &key);
        if keys.len() > MOST_CLASSES {
            return Err(Error::Input(format!(
                "`{target}` has more than {MOST_CLASSES} values, the limit for a target"
            )));
        }
        if rows > u32::MAX as usize {
            return Err(Error::Input(format!("a tree is learned from up to {} rows, not {rows}", u32::MAX)));
        }
        let class = |row| key(row).map_or(LEFT_OUT, |key| keys.partition_point(|&other| other < key) as u16);
        let classes = (0..rows).into_par_iter().map(class).collect();
        let verdicts: Vec<Verdict> = keys.iter().map(|&key| verdict(key)).collect();
        let names = verdicts.iter().map(Verdict::to_string).collect();
        Ok(Labels { target: target.to_owned(), classes, verdicts, names, keys, weights: None, reals: None })
    }

    /// Labels whose answers are any numbers.
    pub(super) fn of_reals(target: &str, reals: Vec<f64>) -> Result<Labels> {
        let labels = Labels::new(target, reals.len(), |_| Some(0), Verdict::Number)?;
        Ok(Labels { reals: Some(reals.into()), ..labels })
    }

    /// Labels with the same answers, for other rows that all count alike.
    pub(super) fn with_classes(&self, classes: Vec<u16>) -> Labels {
        Labels { classes, weights: None, ..self.clone() }
    }

    /// Makes each row count for its weight. One that counts for nothing is left out.
    pub(super) fn weigh(&mut self, weights: Weights) {
        for (class, &units) in self.classes.iter_mut().zip(&weights.units) {
            if units == 0 {
                *class = LEFT_OUT;
            }
        }
        self.weights = Some(Arc::new(weights));
    }

    /// A row's weight, in units.
    #[inline]
    pub(super) fn weight(&self, row: usize) -> u64 {
        self.weights.as_ref().map_or(1, |weights| weights.units[row].into())
    }

    /// The weight of all the rows that have an answer, in units.
    pub(super) fn total_weight(&self) -> u64 {
        self.rows().map(|row| self.weight(row)).sum()
    }

    /// Whether an entry of `classes` is a class, rather than the mark of a row that is left out.
    #[inline]
    pub(super) fn is_answer(class: u16) -> bool {
        class != LEFT_OUT
    }

    /// `win`, `draw` or `loss`.
    pub fn result(values: &[Value]) -> Result<Labels> {
        const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Draw, Outcome::Loss];
        let sign = |row: usize| Some(i64::from(values[row].is_loss()) - i64::from(values[row].is_win()));
        Labels::new(Target::Result.name(), values.len(), sign, |sign| Verdict::Outcome(OUTCOMES[(sign + 1) as usize]))
    }

    /// The depth, or `draw`.
    pub fn depth(values: &[Value]) -> Result<Labels> {
        let depth = |row: usize| Some(values[row].depth().map_or(NULL, i64::from));
        let verdict = |depth| if depth == NULL { Verdict::DRAW } else { Verdict::Number(depth) };
        Labels::new(Target::Depth.name(), values.len(), depth, verdict)
    }

    /// The quarter of the range of depths that the depth lies in. Drawn positions are left out.
    pub fn depth_band(values: &[Value]) -> Result<Labels> {
        let depths = values.par_iter().filter_map(|value| value.depth().map(i64::from));
        let shallowest = depths.clone().min().unwrap_or(0);
        let deepest = depths.max().unwrap_or(0);
        let width = ((deepest + BANDS - 1) / BANDS).max(1);
        let band_by_depth: Vec<i64> = (0..=deepest).map(|depth| (depth - 1).max(0) / width).collect();

        let band = |row: usize| Some(band_by_depth[values[row].depth()? as usize]);
        let verdict = |band: i64| {
            let first = if band == 0 { shallowest } else { band * width + 1 };
            let last = ((band + 1) * width).min(deepest);
            if first == last { Verdict::Number(first) } else { Verdict::Band { first, last } }
        };
        Labels::new(Target::DepthBand.name(), values.len(), band, verdict)
    }

    pub(super) fn class_count(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub(super) fn class(&self, row: usize) -> usize {
        self.classes[row].into()
    }

    /// Whether a row has an answer.
    pub(super) fn has(&self, row: usize) -> bool {
        Labels::is_answer(self.classes[row])
    }

    /// The rows that have an answer.
    pub(super) fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.classes.len()).filter(|&row| self.has(row))
    }

    /// How many times longer it takes to look up a row than in a small task, whose columns stay in the cache.
    pub(super) fn slowness(&self) -> f64 {
        1.0 + CACHE_MISSES * (self.classes.len() as f64 / 1e6).min(1.0)
    }

    /// Whether no row has an answer.
    pub(super) fn is_empty(&self) -> bool {
        self.rows().next().is_none()
    }

    /// About so many rows that have an answer, evenly spread. The stride is odd, so that it does not keep to one file.
    pub(super) fn spread(&self, most: usize) -> Vec<usize> {
        self.rows().step_by((self.rows().count() / most) | 1).collect()
    }

    /// Each class's number, if every answer is one.
    pub(super) fn numbers(&self) -> Option<&[i64]> {
        let are_numbers = self.keys.iter().zip(&self.verdicts).all(|(&key, verdict)| *verdict == Verdict::Number(key));
        are_numbers.then_some(&self.keys)
    }

    /// Whether the classes' own order means something: there are several numbers or bands, and at most one other answer.
    pub(super) fn are_graded(&self) -> bool {
        let is_grade = |verdict: &&Verdict| matches!(verdict, Verdict::Number(_) | Verdict::Band { .. });
        let grades = self.verdicts.iter().filter(is_grade).count();
        grades > 2 && grades + 1 >= self.class_count()
    }

    /// Without the rows that have no number, such as the drawn ones among depths.
    pub(super) fn numbers_only(&self) -> Result<Labels> {
        let is_fraction = |name: &&String| name.parse().is_ok_and(|number: f64| number.fract().abs() > 0.0);
        if let Some(fraction) = self.names.iter().find(is_fraction) {
            return Err(Error::Input(format!(
                "`{}` has the value {fraction}, and a regression tree or a sum predicts whole numbers; scale the column",
                self.target
            )));
        }
        let number = |row: usize| self.verdicts.get(self.class(row))?.number();
        let numbered = Labels::new(&self.target, self.classes.len(), number, Verdict::Number)?;
        Ok(Labels { weights: self.weights.clone(), ..numbered })
    }

    /// Holds some rows out for testing, and leaves the rest for training.
    pub(super) fn split(&self, held_out: &[u32]) -> Split {
        let mut train = self.clone();
        let mut test = self.clone();
        test.classes.fill(LEFT_OUT);
        for &row in held_out {
            std::mem::swap(&mut train.classes[row as usize], &mut test.classes[row as usize]);
        }
        Split { train, test }
    }

    /// Holds out a share of the rows, chosen by a seed.
    pub(super) fn split_at_random(&self, share: f64, seed: u64) -> Split {
        let rows = self.shuffled_rows(seed);
        self.split(&rows[..(rows.len() as f64 * share).round() as usize])
    }

    /// The rows that have an answer, in an order that follows from a seed.
    pub(super) fn shuffled_rows(&self, seed: u64) -> Vec<u32> {
        let mut rows: Vec<u32> = self.rows().map(|row| row as u32).collect();
        rows.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        rows
    }

    /// Whether a column alone tells every answer, though each of its values comes many times.
    pub(super) fn follows_from(&self, cells: &[i64]) -> bool {
        let mut class_by_cell = HashMap::new();
        for row in self.rows() {
            if *class_by_cell.entry(cells[row]).or_insert(self.classes[row]) != self.classes[row] {
                return false;
            }
        }
        self.class_count() > 1 && TELLING_REPEATS * class_by_cell.len() <= self.rows().count()
    }
}

/// The keys that some rows have, ascending. Once there are too many, it stops noting more.
fn distinct_keys(rows: usize, key: &(impl Fn(usize) -> Option<i64> + Sync)) -> Vec<i64> {
    let note = |mut keys: Vec<i64>, key| {
        if keys.len() <= MOST_CLASSES
            && let Err(place) = keys.binary_search(&key)
        {
            keys.insert(place, key);
        }
        keys
    };
    let of_part = |start: usize| (start..rows.min(start + PART)).filter_map(key).fold(Vec::new(), note);
    let keys: BTreeSet<i64> = (0..rows).into_par_iter().step_by(PART).flat_map_iter(of_part).collect();
    Vec::from_iter(keys)
}
