//! The choice of a learner and its limits.

use super::{
    Labels,
    list::Lister,
    model::{Cost, Model},
    nested, sum,
    tree::{Growth, Tree},
};
use crate::{Error, Result, dataset::Column};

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
}

impl std::str::FromStr for Family {
    type Err = Error;
    fn from_str(text: &str) -> Result<Family> {
        let all =
            [("tree", Family::Tree), ("list", Family::List), ("regression", Family::Regression), ("sum", Family::Sum)];
        let found = all.into_iter().find(|family| family.0.eq_ignore_ascii_case(text)).map(|family| family.1);
        found.ok_or_else(|| {
            Error::Input(format!(
                "the learner is tree, list, regression or sum, not `{}`",
                endlore_solver::excerpt(text)
            ))
        })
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
    /// The changes that are tried on a list, or on a nested tree's features.
    pub steps: u64,
    /// The seed of those.
    pub seed: u64,
}

/// Columns, the size of each one's definition, and labels.
#[derive(Clone, Copy)]
pub(super) struct Data<'a> {
    pub columns: &'a [Column],
    pub bodies: &'a [Cost],
    pub labels: &'a Labels,
    /// The size of so many uses of columns, in which a definition that several of them share counts once.
    pub size: &'a dyn Fn(&[usize]) -> usize,
}

impl Learner {
    /// One with no limits, which tries 200 changes on a list.
    pub fn new(family: Family) -> Learner {
        Learner { family, steps: 200, ..Learner::default() }
    }

    pub(super) fn predicts_numbers(&self) -> bool {
        matches!(self.family, Family::Regression | Family::Sum)
    }

    pub(super) fn size_of(&self, model: &Model, data: Data) -> usize {
        (data.size)(&if self.nested { model.splits() } else { model.uses().collect() })
    }

    /// The model, and with `curve` some smaller ones too, smallest first.
    pub(super) fn models(&self, data: Data, curve: bool, report: &dyn Fn(&str)) -> Result<(Model, Curve)> {
        let Data { columns, bodies, labels, .. } = data;
        let unknown = |verdict| {
            Error::Input(format!(
                "no row's {} is `{verdict}`; the verdicts are {}",
                labels.target,
                endlore_solver::excerpt(&labels.names.join(", "))
            ))
        };
        let protected = self
            .one_sided
            .as_ref()
            .map(|verdict| labels.names.iter().position(|name| name == verdict).ok_or_else(|| unknown(verdict)))
            .transpose()?;
        let numbers = labels.numbers.as_deref().filter(|_| self.predicts_numbers());
        if labels.rows().next().is_none() {
            return Err(Error::Input("there are no rows to learn from".into()));
        } else if self.predicts_numbers() && (numbers.is_none() || protected.is_some()) {
            return Err(Error::Input(
                "a regression tree or a sum predicts a whole number, such as depth, and is not one-sided".into(),
            ));
        } else if self.nested && (self.family != Family::Tree || labels.names.len() > 2) {
            return Err(Error::Input("only a tree with two verdicts can be nested".into()));
        } else if matches!(self.family, Family::List | Family::Sum) && self.leaves.or(self.depth).is_some() {
            return Err(Error::Input("leaves and depth limit a tree; a list or a sum is limited by its size".into()));
        }
        if self.family == Family::List {
            let tests: usize = columns.iter().map(|column| column.ranges.len()).sum();
            let bytes = labels.classes.len() as f64 * (columns.len() + tests / 8 + 100) as f64;
            endlore_solver::require_memory(|| "learning a list".into(), bytes)?;
            let lister = Lister::new(columns, labels, bodies, protected, self.size);
            let model = lister.learn(self.steps, self.seed, &|step, errors, size| {
                report(&format!("learning a list: step {step}, {errors} wrong, size and rules {size}"))
            });
            let curve = Curve::Measured(if curve { lister.judge.curve(&model) } else { vec![] });
            return Ok((model, curve));
        } else if let (Family::Sum, Some(numbers)) = (self.family, numbers) {
            let (limit, fit) = (self.size.unwrap_or(6), |limit| sum::fit(columns, labels, bodies, numbers, limit));
            return Ok((
                fit(limit)?,
                Curve::Models((1..limit).filter(|_| curve).filter_map(|limit| fit(limit).ok()).collect()),
            ));
        }
        report("learning a tree");
        let leaves = self.leaves.unwrap_or(usize::MAX).min(self.size.map_or(usize::MAX, |size| size + 1)).max(1);
        let depth = self.depth.unwrap_or(usize::MAX);
        let growth = Growth { leaves, depth, numbers, protected, lookahead: 0, offered: &[] };
        let trial = |offered: &[bool]| {
            let tree = Tree::grow(columns, labels, Growth { offered, ..growth });
            (tree.loss(), tree.pruned(columns, leaves))
        };
        let offered = if self.nested { nested::choose(data, (self.steps, self.seed), trial, report) } else { vec![] };
        let tree = Tree::grow(columns, labels, Growth { lookahead: self.lookahead, offered: &offered, ..growth });
        let fits = |model: &Model| self.size.is_none_or(|limit| self.size_of(model, data) <= limit);
        let model = (1..=leaves.min(tree.leaves()))
            .rev()
            .map(|leaves| tree.pruned(columns, leaves))
            .find(fits)
            .unwrap_or_default();
        let smaller = (0..9).map(|power| 1 << power).take_while(|&own| curve && own < leaves.min(tree.leaves()));
        Ok((model, Curve::Models(smaller.map(|leaves| tree.pruned(columns, leaves)).filter(fits).collect())))
    }
}

/// Size against errors.
pub(super) enum Curve {
    Measured(Vec<(usize, u64)>),
    /// Smaller models, still to be measured.
    Models(Vec<Model>),
}
