//! What is said of learned rules, as JSON and as text.

use serde_json::Value;

pub use crate::{
    analysis::learning::inventions,
    render::learning::{summary, tables},
};
use crate::{
    analysis::learning::{CheckedRules, ModelFigures},
    mining::rules::{Assessment, Checked, Learned},
};

/// What `learn --json` prints.
pub fn json(learned: &Learned, held_out: Option<&Assessment>) -> Value {
    serde_json::to_value(ModelFigures::new(learned, held_out)).expect("figures are JSON")
}

/// What `check --json` prints for one statement.
pub fn checked_json(checked: &Checked) -> Value {
    serde_json::to_value(CheckedRules::new(checked)).expect("figures are JSON")
}
