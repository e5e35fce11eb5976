//! The choice of a learner, and the limits on what it learns.

use clap::Args;
use serde::{Deserialize, Serialize};

use super::typed;
use crate::{
    Error, Result,
    mining::rules::{Budget, Family, Learner},
};

const USUAL_LEAVES: usize = 20;
const USUAL_LIST_SIZE: usize = 30;
const USUAL_STEPS: u64 = 200;

/// What to learn with, whether from an ending, a file or an array.
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct LearnerChoice {
    /// auto (whichever does best within the budget), tree, list (ordered rules with exceptions), points (a count for each verdict), regression (a tree for a number) or sum
    #[arg(long, value_name = "KIND", default_value_t = LearnerChoice::default().learner)]
    pub learner: String,
    /// The nominal seconds of one processor that auto may spend [default: up to 60 with --exact, --max-size, --invent,
    /// --holdout or --folds, and otherwise up to 1]
    #[arg(long, value_name = "SECONDS")]
    pub budget: Option<f64>,
    /// Go on until no row is wrong. This adds the men's files and ranks to the default features
    #[arg(long, conflicts_with_all = ["leaves", "max_size", "max_depth"])]
    pub exact: bool,
    /// Apply only the limits that are given, and no default ones. Unlike `exact`, this adds no features.
    #[arg(skip)]
    pub unlimited: bool,
    /// The most leaves in a tree [default: 20, if nothing else limits it]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub leaves: Option<u64>,
    /// The most tests on the way to a leaf
    #[arg(long, value_name = "N")]
    pub max_depth: Option<usize>,
    /// Grow out so many splits of each of a tree's nodes, and keep the one with fewest leaves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(0..=255))]
    pub lookahead: Option<u64>,
    /// Write a tree with two verdicts as one nested condition, on the features that make it smallest
    #[arg(long)]
    pub nested: bool,
    /// The greatest size [default: 30 for a list or points, and six terms for a sum]
    #[arg(long, value_name = "N")]
    pub max_size: Option<usize>,
    /// Never give this verdict wrongly [default: win, or else loss or true]
    #[arg(long, value_name = "VERDICT", num_args = 0..=1, default_missing_value = "")]
    pub one_sided: Option<String>,
    /// The changes that are tried on a list, on points, or on a nested tree's features [default: 200, or as the budget allows]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// The seed of those, of a sample, and of the rows held out
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

impl Default for LearnerChoice {
    fn default() -> LearnerChoice {
        LearnerChoice {
            learner: "auto".into(),
            budget: None,
            exact: false,
            unlimited: false,
            leaves: None,
            max_depth: None,
            lookahead: None,
            nested: false,
            max_size: None,
            one_sided: None,
            steps: None,
            seed: 0,
        }
    }
}

impl LearnerChoice {
    /// Checks the options, and gives the kind of model that they ask for. One that only a tree has asks for a tree.
    pub fn family(&self) -> Result<Family> {
        if self.exact && self.has_limit() {
            return Err(Error::Input("`exact` takes no limit on leaves, depth or size".into()));
        }
        if self.budget.is_some_and(|seconds| !(seconds.is_finite() && seconds >= 0.0)) {
            return Err(Error::Input("the budget is a number of seconds, 0 or more".into()));
        }
        if self.exact && self.learner.parse::<Family>()? == Family::Points {
            return Err(Error::Input("a count of points is limited by its size; a tree or a list can be exact".into()));
        }
        let shapes_a_tree = self.leaves.is_some() || self.max_depth.is_some() || self.looks_ahead() || self.nested;
        Ok(match self.learner.parse()? {
            Family::Auto if shapes_a_tree => Family::Tree,
            family => family,
        })
    }

    /// Whether it is to go on until no row is wrong.
    pub fn has_no_limit(&self) -> bool {
        self.exact || (self.unlimited && !self.has_limit())
    }

    /// The work that `auto` may do. A request with no aim, such as being exact, gets a quick look.
    pub fn budget(&self, has_other_aim: bool) -> Budget {
        match self.budget {
            Some(seconds) => Budget::seconds(seconds),
            None if has_other_aim || self.has_no_limit() || self.max_size.is_some() => Budget::THOROUGH,
            None => Budget::QUICK,
        }
    }

    /// The learner, for a target with these verdicts.
    pub fn learner(&self, verdicts: &[String]) -> Result<Learner> {
        let mut learner = Learner::new(self.family()?);
        learner.leaves = self.leaves.map(|leaves| leaves as usize);
        learner.depth = self.max_depth;
        learner.size = self.max_size;
        if !self.exact && !self.unlimited && !self.has_limit() {
            match learner.family {
                Family::Tree | Family::Regression | Family::Auto => learner.leaves = Some(USUAL_LEAVES),
                Family::List => learner.size = Some(USUAL_LIST_SIZE),
                _ => {}
            }
        }
        learner.one_sided = match self.one_sided.as_deref() {
            Some("") => Some(usual_protected(verdicts).into()),
            verdict => verdict.map(String::from),
        };
        learner.lookahead = self.lookahead.unwrap_or(0) as usize;
        learner.nested = self.nested;
        learner.steps = self.steps.unwrap_or(if learner.family == Family::Auto { u64::MAX } else { USUAL_STEPS });
        learner.budget = self.budget(false);
        learner.seed = self.seed;
        Ok(learner)
    }

    /// The options that were given, and that the learner has no use for.
    pub fn unused(&self, draws_rows: bool) -> Result<Vec<&'static str>> {
        let family = self.family()?;
        let mut unused = Vec::new();
        if matches!(family, Family::List | Family::Points | Family::Sum) && self.looks_ahead() {
            unused.push("--lookahead");
        }
        if family != Family::Auto && self.budget.is_some() {
            unused.push("--budget");
        }
        let searches = matches!(family, Family::List | Family::Points | Family::Auto) || self.nested;
        if !searches && self.steps.is_some_and(|steps| steps != USUAL_STEPS) {
            unused.push("--steps");
        }
        if !searches && !draws_rows && self.seed != 0 {
            unused.push("--seed");
        }
        Ok(unused)
    }

    fn looks_ahead(&self) -> bool {
        self.lookahead.is_some_and(|splits| splits > 0)
    }

    fn has_limit(&self) -> bool {
        self.leaves.is_some() || self.max_size.is_some() || self.max_depth.is_some()
    }

    /// The learner and its limits, as they would be typed into a shell.
    pub fn typed_limits(&self) -> String {
        let options = [
            typed("learner", Some(&self.learner).filter(|learner| !learner.eq_ignore_ascii_case("auto"))),
            typed("exact", self.exact.then_some("")),
            typed("leaves", self.leaves),
            typed("max-depth", self.max_depth),
            typed("lookahead", self.lookahead),
            typed("nested", self.nested.then_some("")),
            typed("max-size", self.max_size),
            typed("one-sided", self.one_sided.as_ref()),
        ];
        options.concat()
    }

    /// The steps and the seed in the same way, for a learner that searches at random.
    pub fn typed_search(&self) -> String {
        let seed = typed("seed", Some(self.seed));
        match self.family() {
            Ok(Family::Auto) => typed("budget", self.budget) + &typed("steps", self.steps) + &seed,
            Ok(family) if matches!(family, Family::List | Family::Points) || self.nested => {
                typed("steps", self.steps.or(Some(USUAL_STEPS))) + &seed
            }
            _ => String::new(),
        }
    }
}

/// The verdict that `--one-sided` means if it names none.
fn usual_protected(verdicts: &[String]) -> &'static str {
    let is_given = |usual: &&str| verdicts.iter().any(|verdict| verdict == usual);
    ["win", "loss", "true"].into_iter().find(is_given).unwrap_or("win")
}
