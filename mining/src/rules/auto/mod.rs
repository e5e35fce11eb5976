//! Chooses a learner and its features, within a budget.
//!
//! A plain tree comes first. It is always an answer, and it shows how hard the task is. What the budget allows is then
//! tried in turn: a tree on the invented features too, a list, and looking ahead. The model with the fewest errors is
//! kept, and among equals the shortest to read. One that is to do well on new rows is first judged on rows set aside.

mod budget;
mod contest;
mod picked;
mod recipe;

pub use budget::Budget;
use contest::Contest;
use endlore_solver::require_memory;
pub use picked::{Picked, Tried};
use recipe::{Made, Recipe};

use super::{
    cover::{Cover, class_order},
    labels::Split,
    learner::{Run, Trained},
    list::ListSearch,
    tally::Tally,
    training::{Origin, Training},
    tree::Tree,
};
use crate::Result;

/// Nothing more is tried unless the budget would pay for so many plain trees.
const TREES_TO_GO_ON: f64 = 12.0;
/// The share of the rows that are set aside, if there are at least so many, and of the budget that then goes on trials.
const ASIDE: f64 = 0.2;
const LEAST_TO_SET_ASIDE: usize = 25;
const TRIAL_SHARE: f64 = 0.5;
/// Pruning takes time with the square of the leaves, and a tree that needs more than this is best left whole.
const MOST_PRUNED_LEAVES: usize = 2000;
/// Answers are noisy if pruning saves this share of the errors. A search for the fewest errors would be led astray.
const NOISY: f64 = 0.05;
/// About the nominal seconds that a first list takes for each leaf of a tree, and for each million rows besides.
const LISTING_A_LEAF: f64 = 0.012;
const LISTING_A_MILLION: f64 = 0.01;
/// The share of the seconds left that a list gets.
const LIST_SHARE: f64 = 0.9;
/// The columns that a cover gets besides the basic ones: those that gain most in a tree.
const COVER_COLUMNS: usize = 24;
const MOST_COVER_TRIES: usize = 3;
/// A cover gets as many tries as leave time for so many covers.
const COVERS: f64 = 2.0;
/// A list with more rules than this is not condensed, since each step goes through them all.
const MOST_CONDENSED: usize = 800;
/// Growing out one more split of every node takes about so many times as long as the tree itself.
const LOOKING_AHEAD: f64 = 8.0;
const FURTHEST_LOOKAHEAD: usize = 32;

/// What growing a tree has shown.
struct Grown {
    offered: Vec<usize>,
    effort: f64,
    /// The leaves of the model, once it is pruned.
    leaves: usize,
    is_exact: bool,
    /// By column, the disorder that its tests remove.
    gains: Vec<f64>,
    /// The classes, as a cover should take them.
    order: Vec<usize>,
}

pub(super) fn choose(run: Run) -> Result<Trained> {
    let Run { training, learner, .. } = run;
    let rows = training.labels.rows().count();
    let budget = learner.budget.for_rows(rows);
    let plain = columns_by_origin(training, |origin| !origin.is_added());
    if !learner.validates || rows < LEAST_TO_SET_ASIDE {
        let mut contest = Contest::new(run, None, budget);
        let first = contest.try_tree(plain, run.growth()?.leaves)?;
        contest.go_on(first)?;
        return Ok(contest.finish(budget));
    }

    let Split { train, test } = training.labels.split_at_random(ASIDE, learner.seed);
    let on_part = Run { training: Training { labels: &train, ..training }, ..run };
    let mut contest = Contest::new(on_part, Some(&test), TRIAL_SHARE * budget);
    let leaves = run.growth()?.leaves;
    let first = contest.try_tree(plain.clone(), leaves)?;
    let gain_by_pruning = if learner.prunes { contest.try_pruning(&plain) } else { None };
    if gain_by_pruning.is_none_or(|gain| gain < NOISY) {
        contest.go_on(first)?;
    }
    let contest = contest.on_all_rows(run, Recipe::Tree { offered: plain, leaves, lookahead: 0 })?;
    Ok(contest.finish(budget))
}

/// The columns of some origins, the most familiar first, since ties go to the first.
fn columns_by_origin(training: Training, is_wanted: impl Fn(Origin) -> bool) -> Vec<usize> {
    let origins = &training.sizes.origins;
    let mut columns: Vec<usize> = (0..origins.len()).filter(|&column| is_wanted(origins[column])).collect();
    columns.sort_by_key(|&column| origins[column]);
    columns
}

impl Contest<'_> {
    /// Tries what the budget allows after the first tree.
    fn go_on(&mut self, mut grown: Grown) -> Result<()> {
        if self.budget < TREES_TO_GO_ON * grown.effort || grown.leaves < 2 {
            return Ok(());
        }
        let leaves = self.run.growth()?.leaves;
        let all = columns_by_origin(self.run.training, |_| true);
        let widening = all.len() as f64 / grown.offered.len() as f64;
        if widening > 1.0 && widening * grown.effort <= self.left() / 4.0 {
            grown = self.try_tree(all, leaves)?;
        }
        if require_memory(|| "learning a list".into(), ListSearch::bytes(self.run.training)).is_ok() {
            if grown.is_exact && leaves == usize::MAX {
                self.try_exact_lists(&grown)?;
            } else {
                self.try_list(grown.leaves)?;
            }
        }
        let lookahead = ((self.left() / (LOOKING_AHEAD * grown.effort)) as usize).min(FURTHEST_LOOKAHEAD);
        if self.best().tree.is_some() && grown.leaves > 2 && lookahead > 1 {
            self.try_out(Recipe::Tree { offered: grown.offered, leaves, lookahead })?;
        }
        Ok(())
    }

    fn try_tree(&mut self, offered: Vec<usize>, leaves: usize) -> Result<Grown> {
        let Training { columns, labels, .. } = self.run.training;
        let recipe = Recipe::Tree { offered: offered.clone(), leaves, lookahead: 0 };
        let made = recipe.follow(self.run, &mut self.spent)?.expect("a tree is always made");
        let tree = made.tree.as_ref().expect("a tree is kept with its model");
        let grown = Grown {
            offered,
            effort: tree.effort,
            leaves: made.model.splits().len() + 1,
            is_exact: tree.loss() == 0,
            gains: tree.gains(columns.len()),
            order: if leaves == usize::MAX { class_order(labels, &made.model) } else { vec![] },
        };
        self.enter(recipe, made);
        Ok(grown)
    }

    /// Enters the part of the first tree that does best on the rows set aside, if the whole does worse, and gives the
    /// share of the errors that this saves.
    fn try_pruning(&mut self, offered: &[usize]) -> Option<f64> {
        (self.run.report)("choosing a size");
        let columns = self.run.training.columns;
        let aside = self.aside?;
        let tree: &Tree = self.best().tree.as_ref()?;
        let loss = |leaves: usize| {
            let model = tree.pruned(columns, leaves);
            Tally::of(&model, columns, aside).loss(&model)
        };
        let sizes = std::iter::successors(Some(1), |&leaves| Some(leaves + 1 + leaves / 2));
        let fewer = sizes.take_while(|&leaves| leaves < tree.leaves().min(MOST_PRUNED_LEAVES));
        let (least_loss, leaves) = fewer.map(|leaves| (loss(leaves), leaves)).min()?;
        let whole_loss = loss(usize::MAX);
        if least_loss >= whole_loss {
            return None;
        }
        let made = Made { model: tree.pruned(columns, leaves), tree: None, steps: 0 };
        self.enter(Recipe::Tree { offered: offered.to_vec(), leaves, lookahead: 0 }, made);
        Some(1.0 - least_loss as f64 / whole_loss as f64)
    }

    /// Tries a cover, and condenses it. For new rows, one that trusts only the basic columns is tried first.
    fn try_exact_lists(&mut self, grown: &Grown) -> Result<()> {
        let training = self.run.training;
        let mut basic = columns_by_origin(training, |origin| origin == Origin::Coordinate);
        if basic.is_empty() {
            basic = columns_by_origin(training, |origin| origin == Origin::Given);
        }
        let mut by_gain = grown.offered.clone();
        by_gain.sort_by(|&left, &right| grown.gains[right].total_cmp(&grown.gains[left]));
        let is_other = |column: &&usize| !basic.contains(column) && grown.gains[**column] > 0.0;
        let others: Vec<usize> = by_gain.iter().filter(is_other).take(COVER_COLUMNS).copied().collect();
        let offered = [basic, others.clone()].concat();

        let affordable = self.left() / (COVERS * Cover::effort_a_try(training, &offered, grown.leaves));
        let tries = (affordable as usize).min(MOST_COVER_TRIES);
        if tries == 0 {
            return Ok(());
        }
        let cover = Cover { offered, doubted: vec![], order: grown.order.clone(), tries };
        if self.aside.is_some() && !others.is_empty() {
            let tries = (affordable as usize).min(2 * MOST_COVER_TRIES);
            self.try_out(Recipe::Cover {
                cover: Cover { doubted: others, tries, ..cover.clone() },
                seconds: self.left(),
            })?;
        }
        let recipe = Recipe::Cover { cover: cover.clone(), seconds: self.left() };
        let seconds = self.left();
        let Some(covered) = recipe.follow(self.run, &mut self.spent)? else { return Ok(()) };
        let list = covered.model.clone();
        self.enter(recipe, covered);
        if list.rules.len() <= MOST_CONDENSED
            && let Some(made) = Made::condensed(self.run, &list, &by_gain, self.left(), &mut self.spent)
        {
            self.enter(Recipe::Condensed { cover, offered: by_gain, seconds }, made);
        }
        Ok(())
    }

    /// Tries a list, if there is time for one that does the work of so many leaves.
    fn try_list(&mut self, leaves: usize) -> Result<()> {
        let Run { training, learner, .. } = self.run;
        let millions = training.labels.classes.len() as f64 / 1e6;
        let first_list = leaves as f64 * (LISTING_A_LEAF + LISTING_A_MILLION * millions);
        if 2.0 * first_list > self.left() || learner.depth.is_some() {
            return Ok(());
        }
        // Where leaves are limited, it may have as many tests as the best tree's rules.
        let tree_size = learner.leaves.map(|_| self.best().model.uses().count());
        self.try_out(Recipe::List { seconds: LIST_SHARE * self.left(), limit: learner.size.or(tree_size) })
    }
}
