//! What is to be learned from what: the rows, the features and the labels.

use std::collections::BTreeSet;

use endlore_solver::{Colour, Value};
use rayon::prelude::*;

use super::{Limit, RuleSet};
use crate::{
    Context, Error, Feature, Formula, Result, Scope,
    dataset::{Column, Dataset, NULL, Population, Samples},
};

/// The most distinct answers that a target may have.
const MOST_CLASSES: usize = 1000;
/// The most bands that `depth_band` cuts the depths into.
const BANDS: i64 = 4;
/// The class of a row that is left out.
const LEFT_OUT: u16 = u16::MAX;

/// Each row's answer.
pub struct Labels {
    /// What is asked.
    pub target: String,
    /// The possible answers.
    pub(super) names: Vec<String>,
    pub(super) classes: Vec<u16>,
}

impl Labels {
    /// Labels from a key for each row, or none for a row to leave out. Classes are ordered by key.
    fn new(
        target: &str,
        rows: usize,
        key: impl Fn(usize) -> Option<i64> + Sync,
        name: impl Fn(i64) -> String,
    ) -> Result<Labels> {
        let note = |mut keys: BTreeSet<i64>, key| {
            if keys.len() <= MOST_CLASSES {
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
        Ok(Labels {
            target: target.into(),
            names: keys.iter().map(|&key| name(key)).collect(),
            classes: (0..rows).into_par_iter().map(class).collect(),
        })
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

    /// The rows that have an answer.
    pub(super) fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.classes.len()).filter(|&row| self.classes[row] != LEFT_OUT)
    }
}

/// Columns and labels, ready to learn from.
pub struct Task {
    columns: Vec<Column>,
    labels: Labels,
    turn: Option<Colour>,
    /// The names that the rules may use, if they are about an ending.
    pub scope: Option<Scope>,
    /// What was left out, and why.
    pub notices: Vec<String>,
}

fn leak(name: &str, target: &str) -> String {
    format!("left out `{name}`, which gives `{target}` away")
}

impl Task {
    /// Every class of an ending for which a condition holds. The target is `result`, `depth`,
    /// `depth_band`, or any number or condition.
    pub fn on_ending(
        context: &Context,
        target: &str,
        turn: Option<Colour>,
        condition: Option<&Formula>,
        mut features: Vec<Feature>,
    ) -> Result<Task> {
        let (scope, mut notices) = (context.scope(), Vec::new());
        let of_oracle = match target {
            "result" => Some(Labels::result as fn(&[Value]) -> Result<Labels>),
            "depth" => Some(Labels::depth as _),
            "depth_band" => Some(Labels::depth_band as _),
            _ => None,
        };
        let concept = of_oracle.is_none().then(|| scope.feature("--target", target)).transpose()?;
        let oracle_free = |feature: &Feature| scope.is_oracle_free(feature);
        let asks_oracle = !concept.as_ref().map_or(Ok(false), oracle_free)?;
        for feature in std::mem::take(&mut features) {
            let same = concept.as_ref().is_some_and(|concept| concept.usage.text() == feature.usage.text());
            if same || (asks_oracle && !oracle_free(&feature)?) {
                notices.push(leak(&feature.name, target));
            } else {
                features.push(feature);
            }
        }
        if turn.is_none() {
            features.push(Feature {
                meaning: "White has the move".into(),
                ..Feature::expression("a feature", "white_to_move")?
            });
        }
        features.extend(concept.clone());
        let Samples { mut columns, values, .. } =
            Samples::gather(context, Population::new(context, turn, condition)?, &features)?;
        let labels = match concept.and_then(|_| columns.pop()) {
            Some(answers) if answers.ranges.iter().any(|range| range.0 != range.1) => {
                return Err(Error::Input(format!(
                    "`{target}` has more than 256 values, the limit for a concept as a target"
                )));
            }
            Some(Column { bins, ranges, is_condition, .. }) => {
                let name = |value: i64| if is_condition { (value != 0).to_string() } else { value.to_string() };
                Labels::new(target, bins.len(), |row| Some(ranges[usize::from(bins[row])].0), name)?
            }
            None => of_oracle.unwrap_or(Labels::result)(&values)?,
        };
        Ok(Task { columns, labels, turn, scope: Some(scope.clone()), notices })
    }

    /// The rows of a file. With no features named, every column that can be one is.
    pub fn on_dataset(
        dataset: &Dataset,
        target: &str,
        turn: Option<Colour>,
        features: Option<&[&str]>,
    ) -> Result<Task> {
        let names: Vec<&str> = features.map_or_else(|| dataset.names().collect(), <[&str]>::to_vec);
        endlore_solver::require_memory(
            || "holding the dataset".into(),
            dataset.rows() as f64 * (names.len() + 40) as f64,
        )?;
        let Some(answers) = dataset.cells(target)? else {
            return Err(Error::Input(format!(
                "the column `{target}` holds neither whole numbers, conditions nor text"
            )));
        };
        let turns = turn.map(|_| dataset.cells("turn")).transpose()?.flatten();
        let wanted = turns
            .as_ref()
            .and_then(|cells| cells.words.as_ref()?.iter().position(|word| Some(&**word) == turn.map(Colour::name)));
        let chosen = |row: usize| {
            turn.is_none() || turns.as_ref().is_some_and(|cells| Some(cells.numbers[row] as usize) == wanted)
        };
        let name = |key: i64| match &answers.words {
            _ if key == NULL => if target == "depth" { "draw" } else { "null" }.into(),
            Some(words) => words[key as usize].clone(),
            None => key.to_string(),
        };
        let labels = Labels::new(target, answers.numbers.len(), |row| chosen(row).then(|| answers.numbers[row]), name)?;
        let is_oracle = |name: &str| ["result", "depth", "cursed"].contains(&name) || dataset.reads_oracle(name);
        let (mut columns, mut notices) = (Vec::new(), Vec::new());
        for name in names
            .into_iter()
            .filter(|&name| name != target && (features.is_some() || !["weight", "fen"].contains(&name)))
        {
            if is_oracle(target) && is_oracle(name) {
                notices.push(leak(name, target));
                continue;
            }
            let found = dataset.cells(name)?.map_or(vec![], |cells| dataset.features(name, &cells));
            if found.is_empty() {
                notices.push(format!("left out `{name}`: a feature holds whole numbers or conditions, with no gaps"));
            }
            columns.extend(found);
        }
        let scope = match dataset.lore.as_ref().and_then(|lore| Some((lore, lore.ending.as_ref()?))) {
            Some((lore, ending)) => Some(Scope::new(ending)?.with(lore)?),
            None => None,
        };
        Ok(Task { columns, labels, turn, scope, notices })
    }

    /// Learns rules.
    pub fn learn(&self, limit: Limit) -> Result<RuleSet> {
        if self.labels.names.is_empty() {
            return Err(Error::Input("there are no rows to learn from".into()));
        }
        Ok(RuleSet::learn(&self.columns, &self.labels, self.turn, limit))
    }
}
