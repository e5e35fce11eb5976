//! The choice of a learner and its limits.

use std::str::FromStr;

use endlore_solver::{excerpt, require_memory};

use super::{
    Labels,
    auto::{self, Budget, Picked},
    list::{Aim, ListSearch},
    model::Model,
    points,
    sum::Sum,
    training::Training,
    tree::{Growth, Tree, choose_columns},
};
use crate::{Error, Result};

/// The terms of a sum for which no size is asked. In a sum about an ending, each one's weight counts too.
const SUM_SIZE: usize = 6;
/// The size of a count of points for which none is asked.
const POINTS_SIZE: usize = 30;
/// The most smaller sums that a curve shows.
const CURVE_SUMS: usize = 12;
/// About the memory that each test of a tree's rules takes: as bins, as a formula, and as text in several forms.
const BYTES_A_TEST: f64 = 750.0;
/// The leaves of the smaller trees that a curve shows.
const CURVE_LEAVES: [usize; 9] = [1, 2, 4, 8, 16, 32, 64, 128, 256];

/// A family of models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// A decision tree, as rules that exclude one another.
    #[default]
    Tree,
    /// An ordered list of rules with exceptions.
    List,
    /// A tree that predicts a number.
    Regression,
    /// A small weighted sum that predicts a number.
    Sum,
    /// A tree or a list, on the features that suit it: whichever does best within the learner's budget.
    Auto,
    /// For each verdict but the commonest, a count of points and the total that gives it.
    Points,
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Family> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Ok(Family::Auto),
            "tree" => Ok(Family::Tree),
            "list" => Ok(Family::List),
            "regression" => Ok(Family::Regression),
            "points" => Ok(Family::Points),
            "sum" => Ok(Family::Sum),
            _ => Err(Error::Input(format!(
                "the learner is auto, tree, list, points, regression or sum, not `{}`",
                excerpt(text)
            ))),
        }
    }
}

/// A learner. With no limit it goes on until no row is wrong. What it learns follows from the seed alone.
///
/// It implements linfa's `Fit`, so linfa's metrics and cross-validation apply:
///
/// ```
/// use endlore_mining::rules::{Family, Learner};
/// use linfa::prelude::*;
///
/// let records = ndarray::Array2::from_shape_fn((200, 2), |(row, column)| (row / (1 + 9 * column) % 10) as f64);
/// let targets = records.rows().into_iter().map(|row| usize::from(row[0] > 4.0 && row[1] < 3.0)).collect();
/// let data = Dataset::new(records, ndarray::Array1::from_vec(targets));
/// let model = Learner::new(Family::List).fit(&data)?;
/// assert_eq!(model.predict(&data).confusion_matrix(&data)?.accuracy(), 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Learner {
    /// What it learns.
    pub family: Family,
    /// The most leaves in a tree.
    pub leaves: Option<usize>,
    /// The most tests on the way to a leaf.
    pub depth: Option<usize>,
    /// The greatest size.
    pub size: Option<usize>,
    /// A verdict that must never be given wrongly.
    pub one_sided: Option<String>,
    /// For a smaller tree: so many splits of each node are grown out, and the best is kept. It takes that much longer,
    /// times the depth.
    pub lookahead: usize,
    /// For a tree with two verdicts: write it as one nested condition, and search for the features that make it smallest.
    pub nested: bool,
    /// The changes that are tried on a list, on a count of points, or on a nested tree's features.
    pub steps: u64,
    /// The seed of those.
    pub seed: u64,
    /// The least share of all the weight that a leaf or a rule may decide.
    pub least_share: f64,
    /// On an array, how much the rows of each class count, on top of their own weights.
    pub class_weights: ClassWeights,
    /// The work that [`Family::Auto`] may do.
    pub budget: Budget,
    /// Whether [`Family::Auto`] is after the model that does best on rows that it has not seen, and not the shortest.
    pub validates: bool,
    /// Whether it may then prune a tree that has no limit, and so not be exact.
    pub prunes: bool,
}

/// How much the rows of each class count.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ClassWeights {
    /// No class is favoured.
    #[default]
    Equal,
    /// Each class weighs as much as any other, however few its rows.
    Balanced,
    /// By class, from 0. Any beyond the end has 1.
    Given(Vec<f64>),
}

/// A model, and what is known of smaller ones.
pub(super) struct Trained {
    pub model: Model,
    pub curve: Curve,
    /// What was chosen, if that was left to the learner.
    pub picked: Option<Picked>,
}

/// Size against errors, smallest first.
pub(super) enum Curve {
    /// Each size and its errors, ending with the model's own.
    Measured(Vec<(usize, u64)>),
    /// Smaller models, still to be measured.
    Models(Vec<Model>),
}

/// One call to learn, whose request has been checked.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub learner: &'a Learner,
    pub training: Training<'a>,
    /// The class that must never be given wrongly.
    pub protected: Option<usize>,
    pub wants_curve: bool,
    pub report: &'a dyn Fn(&str),
}

impl Learner {
    /// One with no limits, which tries 200 changes on a list.
    pub fn new(family: Family) -> Learner {
        Learner { family, steps: 200, ..Learner::default() }
    }

    /// Learns a model.
    pub(super) fn train(&self, training: Training, report: &dyn Fn(&str)) -> Result<Model> {
        Ok(self.run(training, false, report)?.model)
    }

    /// Learns a model, and some smaller ones to show what its size buys.
    pub(super) fn train_with_curve(&self, training: Training, report: &dyn Fn(&str)) -> Result<Trained> {
        self.run(training, true, report)
    }

    pub(super) fn predicts_numbers(&self) -> bool {
        matches!(self.family, Family::Regression | Family::Sum)
    }

    /// Each class's number, if it predicts numbers and the answers are such.
    pub(super) fn numbers<'a>(&self, labels: &'a Labels) -> Option<&'a [i64]> {
        if self.predicts_numbers() { labels.numbers() } else { None }
    }

    /// A model's size as this learner writes it.
    pub(super) fn size_of(&self, model: &Model, training: Training) -> usize {
        if let Some(sum) = &model.sum {
            return sum.size(training);
        }
        if model.counts_points() {
            return model.size_of_scorecards(training);
        }
        let uses = if self.nested { model.splits() } else { model.uses().collect() };
        training.sizes.exact(&uses)
    }

    fn run(&self, training: Training, wants_curve: bool, report: &dyn Fn(&str)) -> Result<Trained> {
        let protected = self.protected_class(training.labels)?;
        self.check_suits(training.labels)?;
        let run = Run { learner: self, training, protected, wants_curve, report };
        match (self.family, self.numbers(training.labels)) {
            (Family::Auto, _) => auto::choose(run),
            (Family::List, _) => run.list(),
            (Family::Points, _) => run.points(),
            (Family::Sum, Some(numbers)) => run.sum(numbers),
            _ => run.tree(),
        }
    }

    fn protected_class(&self, labels: &Labels) -> Result<Option<usize>> {
        let Some(verdict) = &self.one_sided else { return Ok(None) };
        match labels.names.iter().position(|name| name == verdict) {
            Some(class) => Ok(Some(class)),
            None => Err(Error::Input(format!(
                "no row's {} is `{verdict}`; the verdicts are {}",
                labels.target,
                excerpt(&labels.names.join(", "))
            ))),
        }
    }

    fn check_suits(&self, labels: &Labels) -> Result<()> {
        let is_tree = matches!(self.family, Family::Tree | Family::Regression | Family::Auto);
        let fault = if labels.is_empty() {
            "there are no rows to learn from"
        } else if self.predicts_numbers() && (labels.numbers().is_none() || self.one_sided.is_some()) {
            "a regression tree or a sum predicts a whole number, such as depth, and is not one-sided"
        } else if self.nested && (self.family != Family::Tree || labels.class_count() > 2) {
            "only a tree with two verdicts can be nested"
        } else if self.family == Family::Points && self.one_sided.is_some() {
            "a count of points is not one-sided; a tree or a list can be"
        } else if self.family == Family::Points && (self.leaves.is_some() || self.depth.is_some()) {
            "leaves and depth limit a tree; a count of points is limited by its size"
        } else if !is_tree && (self.leaves.is_some() || self.depth.is_some()) {
            "leaves and depth limit a tree; a list or a sum is limited by its size"
        } else if !(0.0..=0.5).contains(&self.least_share) {
            "the least share of the weight in a leaf or a rule is from 0 to 0.5"
        } else if self.family == Family::List && self.one_sided.is_some() && self.least_share > 0.0 {
            "a one-sided list needs rules of any weight, so it takes no least share"
        } else {
            return Ok(());
        };
        Err(Error::Input(fault.into()))
    }
}

impl<'a> Run<'a> {
    /// The least weight of a leaf or a rule.
    fn lightest(&self) -> f64 {
        match self.learner.least_share {
            0.0 => 0.0,
            share => share * self.training.labels.total_weight() as f64,
        }
    }

    /// What a list is to do.
    pub fn aim(&self) -> Aim {
        Aim { protected: self.protected, limit: self.learner.size, lightest: self.lightest() }
    }

    fn list(&self) -> Result<Trained> {
        require_memory(|| "learning a list".into(), ListSearch::bytes(self.training))?;
        let search = ListSearch::new(self.training, self.aim());
        let model = search.learn(self.learner.steps, self.learner.seed, self.report);
        let curve = if self.wants_curve { search.curve(&model) } else { vec![] };
        Ok(Trained { model, curve: Curve::Measured(curve), picked: None })
    }

    fn points(&self) -> Result<Trained> {
        require_memory(|| "counting points".into(), points::bytes(self.training))?;
        let Learner { size, steps, seed, .. } = *self.learner;
        let model = points::learn(self.training, size.unwrap_or(POINTS_SIZE), steps, seed, self.report);
        Ok(Trained { model, curve: Curve::Models(vec![]), picked: None })
    }

    fn sum(&self, numbers: &[i64]) -> Result<Trained> {
        let size = self.learner.size.unwrap_or(if self.training.sizes.has_scope() { 2 * SUM_SIZE } else { SUM_SIZE });
        let fit = |size| Sum::fit(self.training, numbers, size).map(|sum| Model { sum: Some(sum), ..Model::default() });
        let model = fit(size)?;
        let size_of = |model: &Model| self.learner.size_of(model, self.training);
        let own_size = size_of(&model);
        let sizes = (1..own_size).step_by(own_size / CURVE_SUMS + 1).filter(|_| self.wants_curve);
        let mut smaller: Vec<Model> = sizes.filter_map(|size| fit(size).ok()).collect();
        smaller.dedup_by_key(|model| size_of(model));
        Ok(Trained { model, curve: Curve::Models(smaller), picked: None })
    }

    /// How a tree is to grow within the learner's limits, on every column and without looking ahead.
    pub fn growth(&self) -> Result<Growth<'a>> {
        let Run { learner, training, protected, .. } = *self;
        // A parent's histograms and its two children's.
        let bins: usize = training.columns.iter().map(|column| column.ranges.len()).sum();
        let histogram_bytes = 24.0 * (bins * training.labels.class_count()) as f64;
        require_memory(|| "learning a tree".into(), training.bytes() + histogram_bytes)?;

        // A tree has one more leaf than it has tests.
        let leaves_within_size = learner.size.map_or(usize::MAX, |size| size.saturating_add(1));
        let leaves = learner.leaves.unwrap_or(usize::MAX).min(leaves_within_size).max(1);
        Ok(Growth {
            depth: learner.depth.unwrap_or(usize::MAX),
            numbers: learner.numbers(training.labels),
            protected,
            lightest: self.lightest(),
            ..Growth::to(leaves)
        })
    }

    fn tree(&self) -> Result<Trained> {
        (self.report)("learning a tree");
        let Run { learner, training, .. } = *self;
        let growth = self.growth()?;
        let mut offered = None;
        if learner.nested && !training.columns.is_empty() {
            offered = Some(choose_columns(training, growth, learner.steps, learner.seed, self.report));
        }
        let growth = Growth { lookahead: learner.lookahead, offered: offered.as_deref(), ..growth };
        let tree = Tree::grow(training.columns, training.labels, growth);
        Ok(Trained { model: self.prune(&tree, growth.leaves)?, curve: self.curve(&tree, growth.leaves), picked: None })
    }

    /// The best part of a tree within so many leaves, and within the learner's size.
    pub fn prune(&self, tree: &Tree, leaves: usize) -> Result<Model> {
        let most = leaves.min(tree.leaves());
        let tests = tree.tests() as f64 * most as f64 / tree.leaves() as f64;
        let bytes = self.training.bytes() + BYTES_A_TEST * tests.min(self.learner.size.unwrap_or(usize::MAX) as f64);
        require_memory(|| format!("writing out a tree of {most} leaves"), bytes)?;
        Ok((1..=most).rev().find_map(|leaves| self.pruned_to_fit(tree, leaves)).unwrap_or_default())
    }

    /// Some parts of a tree that have fewer than so many leaves, if a curve is wanted.
    pub fn curve(&self, tree: &Tree, leaves: usize) -> Curve {
        let fewer = CURVE_LEAVES.into_iter().filter(|&fewer| self.wants_curve && fewer < leaves.min(tree.leaves()));
        Curve::Models(fewer.filter_map(|leaves| self.pruned_to_fit(tree, leaves)).collect())
    }

    fn pruned_to_fit(&self, tree: &Tree, leaves: usize) -> Option<Model> {
        let model = tree.pruned(self.training.columns, leaves);
        self.learner.size.is_none_or(|size| self.learner.size_of(&model, self.training) <= size).then_some(model)
    }
}
