//! What is to be predicted, for each row.

use std::collections::BTreeSet;

use endlore_solver::Value;
use rayon::prelude::*;

use crate::{Error, Result, dataset::NULL};

/// The most distinct answers that a target may have.
const MOST_CLASSES: usize = 1000;
/// The most bands that `depth_band` cuts the depths into.
const BANDS: i64 = 4;
/// The class of a row that is left out.
const LEFT_OUT: u16 = u16::MAX;

/// Each row's answer.
#[derive(Clone)]
pub struct Labels {
    /// What is asked.
    pub target: String,
    /// The possible answers.
    pub(super) names: Vec<String>,
    pub(super) classes: Vec<u16>,
    /// Each answer's key, ascending.
    pub(super) keys: Vec<i64>,
    /// The keys again, if they are what the answers say.
    pub(super) numbers: Option<Vec<i64>>,
}

impl Labels {
    /// Labels from a key for each row, or none for a row to leave out. Classes are ordered by key.
    pub(super) fn new(
        target: &str,
        rows: usize,
        key: impl Fn(usize) -> Option<i64> + Sync,
        name: impl Fn(i64) -> String,
    ) -> Result<Labels> {
        let note = |mut keys: BTreeSet<i64>, key| {
            if keys.len() <= MOST_CLASSES && !keys.contains(&key) {
                keys.insert(key);
            }
            keys
        };
        let parts = (0..rows).into_par_iter().filter_map(&key).fold(BTreeSet::new, note);
        let keys = Vec::from_iter(parts.reduce(BTreeSet::new, |one, other| &one | &other));
        if keys.len() > MOST_CLASSES {
            return Err(Error::Input(format!(
                "`{target}` has more than {MOST_CLASSES} values, the limit for a target"
            )));
        } else if rows > u32::MAX as usize {
            return Err(Error::Input(format!("a tree is learned from up to {} rows, not {rows}", u32::MAX)));
        }
        let class = |row| key(row).map_or(LEFT_OUT, |key| keys.partition_point(|&other| other < key) as u16);
        let classes = (0..rows).into_par_iter().map(class).collect();
        let names: Vec<String> = keys.iter().map(|&key| name(key)).collect();
        let numbers = keys.iter().zip(&names).all(|(key, name)| key.to_string() == *name).then(|| keys.clone());
        Ok(Labels { target: target.into(), names, classes, keys, numbers })
    }

    /// `win`, `draw` or `loss`.
    pub fn result(values: &[Value]) -> Result<Labels> {
        let sign = |row: usize| Some(i64::from(values[row].is_loss()) - i64::from(values[row].is_win()));
        Labels::new("result", values.len(), sign, |sign| ["win", "draw", "loss"][(sign + 1) as usize].into())
    }

    /// The depth, or `draw`.
    pub fn depth(values: &[Value]) -> Result<Labels> {
        let name = |depth: i64| if depth == NULL { "draw".into() } else { depth.to_string() };
        Labels::new("depth", values.len(), |row| Some(values[row].depth().map_or(NULL, i64::from)), name)
    }

    /// The quarter of the range of depths that the depth lies in. Drawn positions are left out.
    pub fn depth_band(values: &[Value]) -> Result<Labels> {
        let depths = values.par_iter().filter_map(|value| value.depth().map(i64::from));
        let (shallowest, deepest) = (depths.clone().min().unwrap_or(0), depths.max().unwrap_or(0));
        let width = ((deepest + BANDS - 1) / BANDS).max(1);
        let name = |band: i64| match (
            if band == 0 { shallowest } else { band * width + 1 },
            ((band + 1) * width).min(deepest),
        ) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first} to {last}"),
        };
        let bands: Vec<i64> = (0..=deepest).map(|depth| (depth - 1).max(0) / width).collect();
        Labels::new("depth_band", values.len(), |row| Some(bands[values[row].depth()? as usize]), name)
    }

    /// Without the rows that have no number, such as the drawn ones among depths.
    pub(super) fn numbers_only(&self) -> Result<Labels> {
        let key = |row: usize| self.names.get(usize::from(self.classes[row])).and_then(|name| name.parse().ok());
        Labels::new(&self.target, self.classes.len(), key, |key| key.to_string())
    }

    /// All but some rows, and those rows.
    pub(super) fn split(&self, rows: &[u32]) -> (Labels, Labels) {
        let (mut rest, mut chosen) =
            (self.clone(), Labels { classes: vec![LEFT_OUT; self.classes.len()], ..self.clone() });
        rows.iter().for_each(|&row| std::mem::swap(&mut rest.classes[row as usize], &mut chosen.classes[row as usize]));
        (rest, chosen)
    }

    /// About so many rows that have an answer, evenly spread; the stride is odd, as boards are not.
    pub(super) fn spread(&self, most: usize) -> Vec<usize> {
        self.rows().step_by((self.rows().count() / most) | 1).collect()
    }

    pub(super) fn has(&self, row: usize) -> bool {
        self.classes[row] != LEFT_OUT
    }

    /// Whether a column alone tells every answer, though each of its values comes many times.
    pub(super) fn follows_from(&self, cells: &[i64]) -> bool {
        let mut answers = std::collections::HashMap::new();
        let tells = self.rows().all(|row| *answers.entry(cells[row]).or_insert(self.classes[row]) == self.classes[row]);
        tells && self.names.len() > 1 && 20 * answers.len() <= self.rows().count()
    }

    /// The rows that have an answer.
    pub(super) fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.classes.len()).filter(|&row| self.classes[row] != LEFT_OUT)
    }
}
