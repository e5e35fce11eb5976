//! The learners on arrays of any numbers, for linfa and for scikit-learn.

mod arrays;
mod distinct;
mod fitted;
mod insight;
mod linfa_traits;

pub use arrays::{Arrays, Targets, Values};
use arrays::{TARGET, empty_column};
use distinct::Distinct;
use endlore_solver::require_memory;
use fitted::Details;
pub use fitted::Fitted;
pub use linfa_traits::{Probability, Regression};
use ndarray::ArrayView1;
use rayon::prelude::*;

use super::{
    Family, Labels, Learner, RuleSet,
    model::Model,
    phrasing::Phrased,
    tally::Tally,
    training::{Sizes, Training, Unbinned},
};
use crate::{
    Error, Result,
    dataset::{Column, Notation, real_key},
    lore,
};

impl Learner {
    /// Learns from a column of numbers for each name. `classes` names the targets, if they are not numbers.
    pub fn fit_columns<T: Copy + Into<f64> + Sync>(
        &self,
        names: &[String],
        columns: &[ArrayView1<T>],
        targets: &[i64],
        classes: Option<&[String]>,
        report: &dyn Fn(&str),
    ) -> Result<Fitted> {
        let places: Option<Vec<u16>> =
            classes.and_then(|_| targets.iter().map(|&target| target.try_into().ok()).collect());
        let targets = match places.zip(classes) {
            Some((places, classes)) => Targets::Classes(places, classes.to_vec()),
            None => Targets::Whole(targets.to_vec()),
        };
        let features = columns.par_iter().map(|values| Values::of(values.view())).collect();
        self.fit_arrays(Arrays::new(names.to_vec(), features, targets), report)
    }

    /// Learns from rows that may have weights, missing values and real targets.
    pub fn fit_arrays(&self, mut arrays: Arrays, report: &dyn Fn(&str)) -> Result<Fitted> {
        arrays.check()?;
        if matches!(arrays.targets, Targets::Real(_)) && !self.predicts_numbers() {
            return Err(Error::Input("real numbers are predicted by a regression tree or a sum".into()));
        }
        if self.family == Family::Points {
            return Err(Error::Input(
                "points are counted by `learn`, on an ending or a file, and not on arrays".into(),
            ));
        }
        let bytes_a_value = if self.family == Family::Sum { 8.0 } else { 1.0 };
        require_memory(|| "holding the features".into(), bytes_a_value * (arrays.rows() * arrays.names.len()) as f64)?;
        arrays.weigh_classes(&self.class_weights);
        let weights = arrays.take_weights()?;
        let Arrays { names, features, targets, .. } = arrays;
        let mut labels = targets.labels()?;
        if let Some(weights) = weights {
            labels.weigh(weights);
        }
        let mut fitted = match self.family {
            Family::Sum => self.fit_sum(&names, features, &labels, report)?,
            _ => self.fit_rules(&names, features, &labels, report)?,
        };
        fitted.details.is_real = labels.reals.is_some();
        let total: f64 = fitted.details.importances.iter().sum();
        for importance in fitted.details.importances.iter_mut().filter(|_| total > 0.0) {
            *importance /= total;
        }
        Ok(fitted)
    }

    fn fit_rules(
        &self,
        names: &[String],
        features: Vec<Values>,
        labels: &Labels,
        report: &dyn Fn(&str),
    ) -> Result<Fitted> {
        let bin = |(values, name): (Values, &String)| values.binned(empty_column(name, names), labels);
        let by_feature: Vec<Vec<Column>> = features.into_par_iter().zip(names).map(bin).collect::<Result<_>>()?;
        let sources =
            by_feature.iter().enumerate().flat_map(|(feature, columns)| vec![feature; columns.len()]).collect();
        let mut columns: Vec<Column> = by_feature.into_iter().flatten().collect();

        let sizes = &Sizes::plain(&columns);
        let training = Training { columns: &columns, labels, sizes, unbinned: &Unbinned::new() };
        let model = if self.family == Family::List {
            let distinct = Distinct::new(&columns, labels, self.one_sided.is_some())?;
            self.train(Training { columns: &distinct.columns, labels: &distinct.labels, ..training }, report)?
        } else {
            self.train(training, report)?
        };

        let phrased = Phrased::rules(&model, &columns);
        let tally = Tally::of(&model, &columns, labels);
        let text = match labels.reals {
            Some(_) => statement_of_means(&model, &phrased, &tally),
            None => RuleSet::measure(&model, &phrased, &tally, labels, None).statement(),
        };
        let by_column = match model.is_tree() {
            true => insight::tree_importances(&model, &tally, labels, self.predicts_numbers(), columns.len()),
            false => insight::list_importances(&model, &tally, columns.len()),
        };
        let mut details = Details {
            is_one_sided: self.one_sided.is_some(),
            class_weights: insight::class_weights(&tally),
            importances: vec![0.0; names.len()],
            ..Details::default()
        };
        for (&feature, importance) in std::iter::zip(&sources, by_column) {
            details.importances[feature] += importance;
        }
        keep_only_ranges_in_use(&mut columns, &model);
        let size = phrased.iter().map(|rule| rule.words.len()).sum();
        Ok(Fitted {
            model,
            columns,
            sources,
            places: vec![0; names.len()],
            numbers: labels.keys.clone(),
            details,
            text,
            size,
        })
    }

    /// A sum needs no bins. A missing value counts as the mean of the others.
    fn fit_sum(
        &self,
        names: &[String],
        features: Vec<Values>,
        labels: &Labels,
        report: &dyn Fn(&str),
    ) -> Result<Fitted> {
        let fill = |(values, name): (Values, &String)| Ok(Filled::new(values.finite(name)?, labels));
        let mut filled: Vec<Filled> = features.into_par_iter().zip(names).map(fill).collect::<Result<_>>()?;
        let unbinned = &filled.iter_mut().map(|feature| std::mem::take(&mut feature.values)).enumerate().collect();
        let columns: Vec<Column> = names.iter().map(|name| empty_column(name, names)).collect();
        let model =
            self.train(Training { columns: &columns, labels, sizes: &Sizes::plain(&columns), unbinned }, report)?;

        let mut text = String::new();
        let mut importances = vec![0.0; names.len()];
        if let Some(sum) = &model.sum {
            text = format!("estimate {TARGET} = {}\n", sum.text(&columns));
            for (feature, weight) in sum.terms() {
                let Filled { mean, deviation, has_gaps, .. } = filled[feature];
                importances[feature] = weight.abs() * deviation;
                if has_gaps {
                    text += &(lore::comment(&format!("A missing {} counts as {mean:?}.", names[feature])) + "\n");
                }
            }
        }
        let fills = filled.iter().map(|feature| real_key(feature.mean)).collect();
        Ok(Fitted {
            size: model.uses().count(),
            model,
            columns,
            sources: (0..names.len()).collect(),
            places: vec![0; names.len()],
            numbers: labels.keys.clone(),
            details: Details { fills, importances, ..Details::default() },
            text,
        })
    }
}

/// A feature whose gaps have been filled with its mean.
struct Filled {
    values: Vec<f64>,
    mean: f64,
    deviation: f64,
    has_gaps: bool,
}

impl Filled {
    fn new(mut values: Vec<f64>, labels: &Labels) -> Filled {
        let known = || values.iter().enumerate().filter(|(_, value)| !value.is_nan());
        let total = known().map(|(row, _)| labels.weight(row)).sum::<u64>().max(1) as f64;
        let shares = || known().map(|(row, value)| (labels.weight(row) as f64 / total, value));
        let mean: f64 = shares().map(|(share, value)| share * value).sum();
        let deviation = shares().map(|(share, value)| share.sqrt() * (value - mean)).fold(0.0, f64::hypot);
        let has_gaps = known().count() < values.len();
        for value in values.iter_mut().filter(|value| value.is_nan()) {
            *value = mean;
        }
        Filled { values, mean, deviation, has_gaps }
    }
}

/// The rules of a tree of real numbers, each with the rows that it learned from.
fn statement_of_means(model: &Model, phrased: &[Phrased], tally: &Tally) -> String {
    let line = |start: String, node: usize| {
        let mean = lore::label(&Notation::Real.text(model.means[node]));
        format!("    {start} {mean}  # {} rows\n", tally.outlets[node].rows())
    };
    let stated =
        model.rules.iter().zip(phrased).map(|(rule, tests)| line(format!("when {} then", tests.condition), rule.class));
    format!("rules {TARGET}\n{}{}", String::from_iter(stated), line("otherwise".into(), model.otherwise))
}

/// A fitted model keeps no rows, and no ranges that it does not test.
fn keep_only_ranges_in_use(columns: &mut [Column], model: &Model) {
    let mut is_used = vec![false; columns.len()];
    for column in model.uses().chain(model.splits()) {
        is_used[column] = true;
    }
    for (column, is_used) in columns.iter_mut().zip(is_used) {
        column.bins = vec![];
        if !is_used {
            column.ranges = vec![];
        }
    }
}
