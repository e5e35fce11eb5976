//! Judges the models that are tried, keeps the best, and counts the work.

use std::collections::BTreeSet;

use super::{
    Picked, Tried,
    recipe::{Made, Recipe},
};
use crate::{
    Result,
    rules::{
        Labels,
        learner::{Curve, Run, Trained},
        list::ListSearch,
        model::Model,
        tally::Tally,
        training::Training,
    },
};

/// What a rule adds to the length of a model for a reader, where a plain test adds 1.
const READING_A_RULE: usize = 8;
/// The most rules in a list whose curve is drawn, since that takes time with the square of its tests.
const LONGEST_CURVE: usize = 150;

pub(super) struct Contest<'a> {
    pub run: Run<'a>,
    /// The rows that models do not learn from, and are judged by.
    pub aside: Option<&'a Labels>,
    /// The nominal seconds that the contest may take, and has taken.
    pub budget: f64,
    pub spent: f64,
    /// What a test of each column costs a reader.
    prices: Vec<usize>,
    best: Option<Entrant>,
    tried: Vec<Tried>,
}

struct Entrant {
    recipe: Recipe,
    made: Made,
    merit: Merit,
    tried: Tried,
}

/// Less is better, and the fields count in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// Whether it gives a verdict wrongly that it must not: the protected one, or any if it is to be exact.
    is_unsound: bool,
    loss_aside: u64,
    loss: u64,
    length: usize,
}

impl<'a> Contest<'a> {
    pub fn new(run: Run<'a>, aside: Option<&'a Labels>, budget: f64) -> Self {
        Contest { run, aside, budget, spent: 0.0, prices: run.training.reading_prices(), best: None, tried: vec![] }
    }

    pub fn left(&self) -> f64 {
        (self.budget - self.spent).max(0.0)
    }

    /// The best model so far. There is one once the first tree has been entered.
    pub fn best(&self) -> &Made {
        &self.best.as_ref().expect("a tree is entered first").made
    }

    /// Follows a recipe, and enters what comes of it.
    pub fn try_out(&mut self, recipe: Recipe) -> Result<()> {
        if let Some(made) = recipe.follow(self.run, &mut self.spent)? {
            self.enter(recipe, made);
        }
        Ok(())
    }

    /// Keeps a model if it is better than all before it.
    pub fn enter(&mut self, recipe: Recipe, made: Made) {
        let entrant = self.judged(recipe, made);
        self.tried.push(entrant.tried.clone());
        if self.best.as_ref().is_none_or(|best| entrant.merit < best.merit) {
            self.best = Some(entrant);
        }
    }

    fn judged(&self, recipe: Recipe, made: Made) -> Entrant {
        let Run { training: Training { columns, labels, sizes, .. }, learner, protected, .. } = self.run;
        let model = &made.model;
        let tally = Tally::of(model, columns, labels);
        let aside = self.aside.map(|aside| Tally::of(model, columns, aside));
        let errors = tally.errors(model);
        let must_be_exact = !learner.prunes && learner.leaves.is_none() && learner.size.is_none();
        let is_harmful = tally.groups(model).any(|(said, group)| said != group.class && Some(said) == protected);
        let merit = Merit {
            is_unsound: is_harmful || (must_be_exact && errors > 0),
            loss_aside: aside.as_ref().map_or(0, |aside| aside.loss(model)),
            loss: tally.loss(model),
            length: model.uses().map(|column| self.prices[column]).sum::<usize>() + READING_A_RULE * model.rules.len(),
        };
        let errors_aside = aside.map(|aside| aside.errors(model));
        let tried = Tried { errors_aside, ..recipe.record(&made, &sizes.origins, errors) };
        Entrant { recipe, made, merit, tried }
    }

    /// Goes on to all the rows, where only the best recipe is followed; and a plain one, if that then falls short.
    pub fn on_all_rows(mut self, run: Run<'a>, plain: Recipe) -> Result<Self> {
        self.run = run;
        self.aside = None;
        let best = self.best.take().map(|best| best.recipe);
        for recipe in best.into_iter().chain([plain]) {
            if self.best.as_ref().is_none_or(|best| best.merit.is_unsound && best.made.tree.is_none()) {
                self.try_out(recipe)?;
            }
        }
        Ok(self)
    }

    pub fn finish(self, budget: f64) -> Trained {
        let Contest { run, spent, tried, best, .. } = self;
        let Entrant { recipe, made: Made { model, tree, .. }, tried: kept, .. } =
            best.expect("a tree is entered first");
        let validated_leaves = match recipe {
            Recipe::Tree { leaves, .. } if run.learner.prunes && leaves < usize::MAX => Some(leaves),
            _ => None,
        };
        let curve = match (recipe, tree) {
            (Recipe::Tree { leaves, .. }, Some(tree)) => run.curve(&tree, leaves),
            _ if !run.wants_curve => Curve::Measured(vec![]),
            _ if model.rules.len() > LONGEST_CURVE => Curve::Models(beginnings(&model)),
            _ => Curve::Measured(ListSearch::new(run.training, run.aim()).curve(&model)),
        };
        let used = BTreeSet::from_iter(model.uses()).len();
        Trained { model, curve, picked: Some(Picked { kept, used, validated_leaves, budget, spent, tried }) }
    }
}

/// A list's first rules: none, a quarter, a half and three quarters.
fn beginnings(list: &Model) -> Vec<Model> {
    let beginning = |quarters: usize| Model {
        rules: list.rules[..list.rules.len() * quarters / 4].to_vec(),
        otherwise: list.otherwise,
        ..Model::default()
    };
    (0..4).map(beginning).collect()
}
