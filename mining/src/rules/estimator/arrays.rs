//! The data that an estimator learns from, and its columns and labels.

use ndarray::ArrayView1;

use crate::{
    Error, Formula, Result,
    dataset::{Column, Notation, Slices, real_key},
    lore::identifier,
    rules::{ClassWeights, Labels, labels::MOST_CLASSES, target::Verdict, weights::Weights},
};

/// What the targets of an array are called in a model's text.
pub(super) const TARGET: &str = "target";
/// Whole numbers up to this size are exact in floating point.
const EXACT: f64 = (1u64 << 53) as f64;

/// Rows to learn from, by feature.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrays {
    /// Each feature's name.
    pub names: Vec<String>,
    /// Each feature's values.
    pub features: Vec<Values>,
    /// Each row's answer.
    pub targets: Targets,
    /// How much each row counts, unless all count alike. A whole weight is as good as so many rows.
    pub weights: Option<Vec<f64>>,
}

/// One feature's values. Not-a-number is a missing value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Values {
    /// These are the quickest, and become bins where they lie.
    Bytes(Vec<i8>),
    /// Small whole numbers.
    Shorts(Vec<i16>),
    /// Real numbers in single precision.
    Singles(Vec<f32>),
    /// Any numbers.
    Doubles(Vec<f64>),
}

/// The rows' answers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Targets {
    /// Each row's place among some names.
    Classes(Vec<u16>, Vec<String>),
    /// Whole numbers, of which there may be 1,000. Predictions are whole too.
    Whole(Vec<i64>),
    /// Any finite numbers, for a regression tree or a sum.
    Real(Vec<f64>),
}

impl Targets {
    /// Whole numbers if all are such, and there are no more than 1,000; and otherwise real ones.
    pub fn numbers(numbers: Vec<f64>) -> Targets {
        let mut distinct = std::collections::HashSet::new();
        let is_whole = |&number: &f64| {
            distinct.insert(number as i64);
            number.fract() == 0.0 && number.abs() < EXACT && distinct.len() <= MOST_CLASSES
        };
        if numbers.iter().all(is_whole) {
            return Targets::Whole(numbers.into_iter().map(|number| number as i64).collect());
        }
        Targets::Real(numbers)
    }

    fn len(&self) -> usize {
        match self {
            Targets::Classes(classes, _) => classes.len(),
            Targets::Whole(numbers) => numbers.len(),
            Targets::Real(numbers) => numbers.len(),
        }
    }

    fn class(&self, row: usize) -> Option<usize> {
        match self {
            Targets::Classes(classes, _) => Some(classes[row].into()),
            Targets::Whole(numbers) => numbers[row].try_into().ok(),
            Targets::Real(_) => None,
        }
    }

    pub(super) fn labels(self) -> Result<Labels> {
        match self {
            Targets::Classes(classes, names) => {
                let verdict =
                    |key: i64| names.get(key as usize).map_or(Verdict::Number(key), |name| Verdict::parse(name));
                Labels::new(TARGET, classes.len(), |row| Some(classes[row].into()), verdict)
            }
            Targets::Whole(numbers) => Labels::new(TARGET, numbers.len(), |row| Some(numbers[row]), Verdict::Number),
            Targets::Real(numbers) if numbers.iter().all(|number| number.is_finite()) => {
                Labels::of_reals(TARGET, numbers)
            }
            Targets::Real(_) => Err(Error::Input("a target is missing or not finite".into())),
        }
    }
}

impl Arrays {
    /// Rows that all count alike.
    pub fn new(names: Vec<String>, features: Vec<Values>, targets: Targets) -> Arrays {
        Arrays { names, features, targets, weights: None }
    }

    pub(super) fn rows(&self) -> usize {
        self.targets.len()
    }

    pub(super) fn check(&self) -> Result<()> {
        let rows = self.rows();
        let mismatch =
            |count: usize, what: &str| Err(Error::Input(format!("there are {count} {what} and {rows} targets")));
        if let Some(values) = self.features.iter().find(|values| values.len() != rows) {
            return mismatch(values.len(), "rows");
        }
        if self.names.len() != self.features.len() {
            let names = self.names.len();
            let features = self.features.len();
            return Err(Error::Input(format!("there are {names} names and {features} features")));
        }
        match &self.weights {
            Some(weights) if weights.len() != rows => mismatch(weights.len(), "weights"),
            Some(weights) => Weights::check(weights),
            None => Ok(()),
        }
    }

    /// Multiplies each row's weight by its class's.
    pub(super) fn weigh_classes(&mut self, class_weights: &ClassWeights) {
        if *class_weights == ClassWeights::Equal {
            return;
        }
        let rows = self.rows();
        let weights = self.weights.get_or_insert_with(|| vec![1.0; rows]);
        let mut totals = std::collections::BTreeMap::new();
        for (row, weight) in weights.iter().enumerate() {
            *totals.entry(self.targets.class(row)).or_insert(0.0) += weight;
        }
        let mean_total = totals.values().sum::<f64>() / totals.len() as f64;
        for (row, weight) in weights.iter_mut().enumerate().filter(|(_, weight)| **weight > 0.0) {
            let class = self.targets.class(row);
            *weight *= match class_weights {
                ClassWeights::Given(given) => class.and_then(|class| given.get(class)).copied().unwrap_or(1.0),
                _ => mean_total / totals[&class],
            };
        }
    }

    /// Drops the rows that count for nothing, so that they move no threshold, and gives the others' weights unless
    /// those are all alike.
    pub(super) fn take_weights(&mut self) -> Result<Option<Weights>> {
        let Some(mut weights) = self.weights.take() else { return Ok(None) };
        Weights::check(&weights)?;
        if weights.contains(&0.0) {
            let counts: Vec<bool> = weights.iter().map(|&weight| weight > 0.0).collect();
            for values in &mut self.features {
                match values {
                    Values::Bytes(values) => keep(values, &counts),
                    Values::Shorts(values) => keep(values, &counts),
                    Values::Singles(values) => keep(values, &counts),
                    Values::Doubles(values) => keep(values, &counts),
                }
            }
            match &mut self.targets {
                Targets::Classes(classes, _) => keep(classes, &counts),
                Targets::Whole(numbers) => keep(numbers, &counts),
                Targets::Real(numbers) => keep(numbers, &counts),
            }
            keep(&mut weights, &counts);
        }
        weights.iter().any(|&weight| weight != weights[0]).then(|| Weights::new(&weights)).transpose()
    }
}

fn keep<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    items.retain(|_| is_kept.next() == Some(&true));
}

/// A feature's column with no rows. It is of real numbers even if its values are whole, since those to come may not be.
///
/// The model's text uses the nearest thing to its name, unless that is another's too.
pub(super) fn empty_column(name: &str, names: &[String]) -> Column {
    let plain = identifier(name);
    let is_shared = plain != name && names.iter().any(|other| other != name && identifier(other) == plain);
    let usage = if is_shared { Formula::call("column", [Formula::quotation(name)]) } else { Formula::name(&plain) };
    Column::of_data(name, &usage, Notation::Real)
}

impl Values {
    /// A copy of some numbers, as bytes if they fit.
    pub fn of<T: Copy + Into<f64>>(values: ArrayView1<T>) -> Values {
        let numbers = values.iter().map(|&value| value.into());
        match as_bytes(numbers.clone()) {
            Some(bytes) => Values::Bytes(bytes),
            None => Values::Doubles(numbers.collect()),
        }
    }

    fn len(&self) -> usize {
        match self {
            Values::Bytes(values) => values.len(),
            Values::Shorts(values) => values.len(),
            Values::Singles(values) => values.len(),
            Values::Doubles(values) => values.len(),
        }
    }

    /// The value in a row.
    #[inline]
    pub fn at(&self, row: usize) -> f64 {
        match self {
            Values::Bytes(values) => values[row].into(),
            Values::Shorts(values) => values[row].into(),
            Values::Singles(values) => values[row].into(),
            Values::Doubles(values) => values[row],
        }
    }

    /// The values, unless one is infinite.
    pub(super) fn finite(&self, name: &str) -> Result<Vec<f64>> {
        let numbers: Vec<f64> = (0..self.len()).map(|row| self.at(row)).collect();
        if numbers.iter().any(|number| number.is_infinite()) {
            return Err(Error::Input(format!("`{name}` has a value that is infinite")));
        }
        Ok(numbers)
    }

    /// The feature's columns, given one with no rows.
    pub(super) fn binned(self, empty: Column, labels: &Labels) -> Result<Vec<Column>> {
        // Most arrays hold a few small whole numbers, which need no sorting.
        let bytes = match self {
            Values::Bytes(bytes) => return Ok(vec![column_of_bytes(empty, bytes)]),
            Values::Shorts(ref values) => as_bytes(values.iter().map(|&value| value.into())),
            Values::Singles(ref values) => as_bytes(values.iter().map(|&value| value.into())),
            Values::Doubles(ref values) => as_bytes(values.iter().copied()),
        };
        if let Some(bytes) = bytes {
            return Ok(vec![column_of_bytes(empty, bytes)]);
        }
        let keys: Vec<i64> = self.finite(&empty.name)?.into_iter().map(real_key).collect();
        Ok(Slices::new(&empty, &keys, |row| Some(labels.class(row))).columns)
    }
}

fn as_bytes(numbers: impl Iterator<Item = f64> + Clone) -> Option<Vec<i8>> {
    let fit = numbers.clone().all(|number| f64::from(number as i8) == number);
    fit.then(|| numbers.map(|number| number as i8).collect())
}

/// A bin for each value from the least to the greatest, in the memory that the values had. A bin may be empty, so that
/// no value has to be looked up.
fn column_of_bytes(mut column: Column, values: Vec<i8>) -> Column {
    let least = values.iter().copied().fold(i8::MAX, i8::min);
    let greatest = values.iter().copied().fold(least, i8::max);
    column.ranges = (least..=greatest).map(|value| real_key(value.into())).map(|key| (key, key)).collect();
    column.bins = values.into_iter().map(|value| value.wrapping_sub(least) as u8).collect();
    column
}
