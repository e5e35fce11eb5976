//! One way to make a model, which can be followed on some of the rows and then again on all.

use super::Tried;
use crate::{
    Result,
    rules::{
        condense::{Allowance, columns_to_offer, condense},
        cover::Cover,
        learner::Run,
        list::{Aim, ListSearch},
        model::Model,
        training::Origin,
        tree::{Growth, Tree},
    },
};

#[derive(Clone)]
pub(super) enum Recipe {
    Tree {
        offered: Vec<usize>,
        leaves: usize,
        lookahead: usize,
    },
    /// A list that is shortened for some nominal seconds, within any limit on its size.
    List {
        seconds: f64,
        limit: Option<usize>,
    },
    /// A list that covers one class after another, unless that takes over some nominal seconds.
    Cover {
        cover: Cover,
        seconds: f64,
    },
    /// Such a list, which is then condensed on some columns for some nominal seconds.
    Condensed {
        cover: Cover,
        offered: Vec<usize>,
        seconds: f64,
    },
}

pub(super) struct Made {
    pub model: Model,
    /// The tree that it was pruned from.
    pub tree: Option<Tree>,
    /// The changes that were tried on a list.
    pub steps: u64,
}

impl Made {
    /// An exact list once it is condensed, unless it has too many columns for that.
    pub fn condensed(run: Run, list: &Model, offered: &[usize], seconds: f64, spent: &mut f64) -> Option<Made> {
        let Run { training, learner, report, .. } = run;
        let offered = columns_to_offer(training, list, offered)?;
        let allowance = Allowance { seconds, steps: learner.steps };
        let condensed = condense(training, list, &offered, allowance, learner.seed, report);
        *spent += condensed.effort;
        Some(Made { model: condensed.model, tree: None, steps: condensed.steps })
    }
}

impl Recipe {
    /// Makes a model if it can, and adds the nominal seconds that it takes to `spent`.
    pub fn follow(&self, run: Run, spent: &mut f64) -> Result<Option<Made>> {
        let Run { training, learner, report, .. } = run;
        Ok(match self {
            &Recipe::Tree { ref offered, leaves, lookahead } => {
                report(&format!("learning a tree on {} features", offered.len()));
                let growth = Growth { offered: Some(offered), leaves, lookahead, ..run.growth()? };
                let tree = Tree::grow(training.columns, training.labels, growth);
                *spent += tree.effort;
                Some(Made { model: run.prune(&tree, leaves)?, tree: Some(tree), steps: 0 })
            }
            &Recipe::List { seconds, limit } => {
                let search = ListSearch::new(training, Aim { limit, ..run.aim() });
                let searched = search.learn_within(seconds, learner.steps, learner.seed, report);
                *spent += searched.effort;
                Some(Made { model: searched.model, tree: None, steps: searched.steps })
            }
            Recipe::Cover { cover, seconds } => {
                let covered = cover.learn(training, *seconds, learner.seed, report);
                *spent += covered.effort;
                covered.model.map(|model| Made { model, tree: None, steps: 0 })
            }
            &Recipe::Condensed { ref cover, ref offered, seconds } => {
                let covered = cover.learn(training, seconds, learner.seed, report);
                *spent += covered.effort;
                covered.model.and_then(|list| Made::condensed(run, &list, offered, seconds - covered.effort, spent))
            }
        })
    }

    /// The record of a model that it has made, given where each column comes from.
    pub fn record(&self, made: &Made, origins: &[Origin], errors: u64) -> Tried {
        let all = Vec::from_iter(0..origins.len());
        let (learner, offered, lookahead) = match self {
            Recipe::Tree { offered, lookahead, .. } => ("tree", offered, *lookahead),
            Recipe::List { .. } => ("list", &all, 0),
            Recipe::Cover { cover, .. } => ("list", &cover.offered, 0),
            Recipe::Condensed { offered, .. } => ("list", offered, 0),
        };
        Tried {
            learner,
            features: offered.len(),
            invented: offered.iter().filter(|&&column| origins[column].is_added()).count(),
            lookahead,
            steps: made.steps,
            rules: made.model.rules.len() + 1,
            errors,
            errors_aside: None,
        }
    }
}
