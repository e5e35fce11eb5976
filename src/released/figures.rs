//! The figures of proofs, probes and tables, as JSON and as text.

use endlore_mining::{induce::Search, strategy::Proof};
use endlore_solver::{Ending, Position, Probe, Scoring, Stats, Tablebase};
use serde_json::Value;

pub use crate::render::proof::{against_search, cost, text, verdict};
use crate::{
    analysis::search::{GoalForm, StrategySearch},
    analysis::{census::Census, probe::Probed},
    render,
};

/// What `prove --json` prints.
pub fn json(proof: &Proof) -> Value {
    serde_json::to_value(render::proof::figures(proof)).expect("figures are plain data")
}

/// The comments at the head of an induced strategy's file.
pub fn remarks(proof: &Proof, search: &Search, steps: u64) -> Vec<String> {
    render::proof::remarks(proof, &StrategySearch::new(search.clone(), GoalForm::Formulas), steps, "")
}

/// What `probe --json` prints.
pub fn probe(position: &Position, probe: &Probe, scoring: Scoring, by_syzygy: bool) -> Value {
    serde_json::to_value(Probed::new(position, probe, scoring, by_syzygy)).expect("figures are plain data")
}

/// A table's counts, and what `stats --json` prints of them.
pub fn stats(tables: &Tablebase, ending: &Ending, scoring: Scoring) -> crate::Result<(Stats, Value)> {
    let stats = tables.table(ending, scoring)?.stats()?;
    let census = Census::from_stats(&stats, tables, ending, scoring)?;
    Ok((stats, serde_json::to_value(census).expect("figures are plain data")))
}
