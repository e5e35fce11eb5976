//! What is to be predicted, for each row.

use std::collections::{BTreeSet, HashMap};

use endlore_solver::{Outcome, Value};
use rayon::prelude::*;

use super::target::{Target, Verdict};
use crate::{Error, Result, dataset::NULL};

/// The most distinct answers that a target may have.
const MOST_CLASSES: usize = 1000;
/// The most bands that `depth_band` cuts the depths into.
const BANDS: i64 = 4;
/// The class of a row that is left out.
const LEFT_OUT: u16 = u16::MAX;
/// A column gives the answers away only if its values come so many times each, on average.
const TELLING_REPEATS: usize = 20;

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
        Ok(Labels { target: target.to_owned(), classes, verdicts, names, keys })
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

    pub(super) fn class(&self, row: usize) -> usize {
        self.classes[row].into()
    }

    /// Whether a row has an answer.
    pub(super) fn has(&self, row: usize) -> bool {
        self.classes[row] != LEFT_OUT
    }

    /// The rows that have an answer.
    pub(super) fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.classes.len()).filter(|&row| self.has(row))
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
        Labels::new(&self.target, self.classes.len(), number, Verdict::Number)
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
    let note = |mut keys: BTreeSet<i64>, key| {
        if keys.len() <= MOST_CLASSES && !keys.contains(&key) {
            keys.insert(key);
        }
        keys
    };
    let parts = (0..rows).into_par_iter().filter_map(key).fold(BTreeSet::new, note);
    Vec::from_iter(parts.reduce(BTreeSet::new, |left, right| &left | &right))
}
