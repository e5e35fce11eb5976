//! The whole pipeline: solve, export, learn, induce, prove and report.

use std::path::{Path, PathBuf};

pub use crate::commands::mine::FILES;
use crate::{
    Result,
    analysis::{
        findings::LearnedTree,
        search::{GoalForm, StrategySearch},
    },
    commands::{
        Reply,
        mine::{Extent, Mined},
    },
    mining::{
        Context, Feature,
        dataset::Profile,
        induce::{Induction, Search},
        rules::RuleSet,
        strategy::Proof,
    },
    solver::{Position, Stats},
};

/// A rule set, its size, and a position for each rule.
pub struct Learned {
    /// The rules.
    pub set: RuleSet,
    /// Their size.
    pub size: usize,
    /// For each rule, a position on which it is right.
    pub examples: Vec<Position>,
}

/// All that mining an ending finds.
pub struct Findings {
    /// The table's figures.
    pub stats: Stats,
    /// The rows exported.
    pub rows: usize,
    /// The exported columns.
    pub columns: Vec<String>,
    /// What each feature says about the depth of White's wins.
    pub profiles: Vec<Profile>,
    /// Rules for the result with each side to move, and for the depth of White's wins.
    pub learned: Vec<Learned>,
    /// The search for a strategy.
    pub induction: Induction,
    /// The proof of its best.
    pub proof: Proof,
    /// The files written.
    pub files: Vec<PathBuf>,
    /// What `summary.json` holds.
    pub summary: serde_json::Value,
}

/// Mines an ending for White's wins. The files appear together at the end, or not at all.
pub fn mine(context: &Context, features: &[Feature], search: &Search, folder: &Path) -> Result<Findings> {
    let extent = Extent::whole(StrategySearch::new(search.clone(), GoalForm::Formulas));
    let mined = Mined::new(context, features, &extent, folder)?;
    let summary = mined.json()?;
    let method = mined.findings.method.expect("a search was asked for");
    let learned = |LearnedTree { set, size, examples, .. }| Learned { set, size, examples };
    Ok(Findings {
        summary,
        stats: mined.findings.stats,
        rows: mined.summary.dataset.rows,
        columns: mined.summary.dataset.columns,
        profiles: mined.findings.profiles,
        learned: mined.findings.trees.into_iter().map(learned).collect(),
        induction: method.induction,
        proof: method.lesson.proof,
        files: mined.files.into_iter().map(|file| file.path).collect(),
    })
}
