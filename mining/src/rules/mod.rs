//! Decision rules: learned from every position of an ending, or every row of a file, and written as `.lore`.
//!
//! A [`Task`] holds the rows, their features and their [`Labels`]. A [`Learner`] fits a tree, a list or a sum to
//! them, which gives a [`Learned`] model and its file. [`check`] tries such a file against the oracle.

mod assess;
mod auto;
mod beam;
mod bound;
mod check;
mod condense;
mod confusion;
mod cover;
mod estimator;
mod file;
mod implied;
mod labels;
mod learned;
mod learner;
mod list;
mod model;
mod phrasing;
mod pick;
mod points;
mod rows;
mod rule_set;
mod sparse;
mod sum;
mod tally;
mod target;
mod task;
mod training;
mod tree;
mod weights;

pub use assess::{Assessment, Weighted};
pub use auto::{Budget, Picked, Tried};
pub(crate) use beam::{Examples, separate};
pub use check::{Checked, Miss, check};
pub use estimator::{Arrays, Fitted, Probability, Regression, Targets, Values};
pub use file::{write, write_for};
pub use labels::Labels;
pub use learned::Learned;
pub use learner::{ClassWeights, Family, Learner};
pub(crate) use pick::pick;
pub use rule_set::{Limit, Rule, RuleSet};
pub use target::OPTIMAL;
pub use task::{Extras, Task};

/// The learned rules that come with the program, by name.
pub const SHIPPED: &[(&str, &str)] = shipped![
    "rules": "kpk-result", "krk-result", "kqk-result", "krkn-lost-in-1", "krkn-won-in-2", "krkn-result", "krkb-result",
    "krpkr-result"
];
