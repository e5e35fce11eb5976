//! The record of what a learner chose for itself.

use serde::Serialize;

/// What a learner chose for itself.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Picked {
    /// The model that was kept.
    #[serde(flatten)]
    pub kept: Tried,
    /// The features that its rules test.
    pub used: usize,
    /// The leaves that did best on rows set aside, if a tree with more did worse.
    pub validated_leaves: Option<usize>,
    /// The nominal seconds that it was allowed.
    pub budget: f64,
    /// Those that it took. The first tree is grown however long it takes.
    pub spent: f64,
    /// Every model that was tried, in order.
    pub tried: Vec<Tried>,
}

/// One model that was tried.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tried {
    /// `tree` or `list`.
    pub learner: &'static str,
    /// The features that it could choose from.
    pub features: usize,
    /// Those among them that are invented, or concepts.
    pub invented: usize,
    /// For a tree, the splits of each node that were grown out.
    pub lookahead: usize,
    /// For a list, the changes that were tried.
    pub steps: u64,
    /// Its rules.
    pub rules: usize,
    /// The rows that it learned from on which it is wrong.
    pub errors: u64,
    /// The rows set aside on which it is wrong, if models were judged by those.
    pub errors_aside: Option<u64>,
}
