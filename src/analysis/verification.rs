//! Whether a stored table agrees with the moves of its positions.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::{
    Result,
    solver::{Colour, Ending, Metric, Scoring, TableId, Tablebase, Value, verify},
};

/// The outcome of checking every entry of one table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The table's identity, as its file states it.
    pub table: String,
    /// Its file.
    #[serde(serialize_with = "super::lossy_path")]
    pub path: PathBuf,
    /// Whether no entry is wrong.
    pub ok: bool,
    /// The legal entries.
    pub checked: u64,
    /// Those that disagree with their successors.
    pub wrong: u64,
    /// The first few of them.
    pub faults: Vec<WrongEntry>,
    /// The table's short name, as in `KRvK (dtc)`.
    #[serde(skip)]
    pub name: String,
}

/// An entry that disagrees with its successors.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WrongEntry {
    /// Its position.
    pub fen: String,
    /// What the table holds.
    #[serde(serialize_with = "debugged")]
    pub stored: Value,
    /// What its moves give.
    #[serde(serialize_with = "debugged")]
    pub expected: Value,
}

fn debugged<S: Serializer>(value: &Value, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{value:?}"))
}

impl Verified {
    /// Checks one table, trusting those that it converts to.
    pub fn new(tables: &Tablebase, id: &TableId) -> Result<Verified> {
        let verdict = verify(tables, id.ending(), id.scoring())?;
        let mut faults = Vec::new();
        for fault in verdict.faults {
            faults.push(WrongEntry { fen: fault.fen, stored: fault.stored, expected: fault.expected });
        }
        Ok(Verified {
            table: id.identity(),
            path: tables.path(id.ending(), id.scoring()),
            ok: verdict.wrong == 0,
            checked: verdict.checked,
            wrong: verdict.wrong,
            faults,
            name: id.to_string(),
        })
    }
}

/// Every table that an ending's rests on, each after those that it needs itself. The ending's own comes last.
pub fn foundations(ending: &Ending, scoring: Scoring) -> Vec<TableId> {
    let mut ids = Vec::new();
    gather(ending, scoring, &mut ids);
    ids
}

fn gather(ending: &Ending, scoring: Scoring, ids: &mut Vec<TableId>) {
    let stored = if ending.is_stored() { ending.clone() } else { ending.swapped() };
    let id = TableId::new(&stored, scoring);
    if ids.contains(&id) {
        return;
    }
    for mover in Colour::BOTH {
        for next in ending.conversions(mover) {
            gather(&next, scoring, ids);
        }
    }
    // Under the 50-move rule, every metric takes its results from the table that counts as the rule does.
    let clocked = Scoring { metric: Metric::Dtz, ..scoring };
    if scoring.rule50 && TableId::new(&stored, clocked) != id {
        gather(ending, clocked, ids);
    }
    ids.push(id);
}
