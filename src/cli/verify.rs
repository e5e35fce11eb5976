//! `endlore verify`

use crate::{
    Result,
    solver::{Colour, Ending, Fault, Metric, Scoring, TableId, verify},
    words::grouped,
};
use clap::Args;
use serde_json::json;

use super::Setup;

/// Check every position of a table against its successors, with a move generator of its own
#[derive(Args)]
#[command(after_help = "Example:\n  endlore verify KQvKR --all")]
pub struct Verify {
    /// The ending, White's men first
    ending: String,
    /// Also check every table that this one rests on, rather than trusting them
    #[arg(long)]
    all: bool,
}

/// Lists a table after all those that it rests on, each once.
fn gather(ending: &Ending, scoring: Scoring, ids: &mut Vec<TableId>) {
    let id = TableId::new(&if ending.is_stored() { ending.clone() } else { ending.swapped() }, scoring);
    if !ids.contains(&id) {
        Colour::BOTH.iter().flat_map(|&mover| ending.conversions(mover)).for_each(|next| gather(&next, scoring, ids));
        let clocked = Scoring { metric: Metric::Dtz, ..scoring };
        if scoring.rule50 && TableId::new(id.ending(), clocked) != id {
            gather(ending, clocked, ids);
        }
        ids.push(id);
    }
}

impl Verify {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        self.check(setup).or_else(|error| {
            if setup.out.json && error.exit_code() == 1 {
                setup.out.line(json!({"ok": false, "error": error.to_string()}))?;
            }
            Err(error)
        })
    }

    fn check(&self, setup: &Setup) -> Result<u8> {
        let (ending, tables, mut ids) = (setup.ending(&self.ending)?, setup.tables(), Vec::new());
        tables.table(&ending, setup.scoring)?;
        gather(&ending, setup.scoring, &mut ids);
        let mut code = 0;
        for id in &ids[if self.all { 0 } else { ids.len() - 1 }..] {
            let (verdict, path) = (verify(&tables, id.ending(), id.scoring())?, tables.path(id.ending(), id.scoring()));
            let fault = |fault: &Fault| json!({"fen": fault.fen, "stored": format!("{:?}", fault.stored), "expected": format!("{:?}", fault.expected)});
            let json = json!({
                "table": id.identity(), "path": path.to_string_lossy(), "ok": verdict.wrong == 0,
                "checked": verdict.checked, "wrong": verdict.wrong, "faults": Vec::from_iter(verdict.faults.iter().map(fault)),
            });
            setup.out.result(&json, || {
                let faults = verdict.faults.iter().map(|fault| {
                    format!("  {}: stored {:?}, but its moves give {:?}\n", fault.fen, fault.stored, fault.expected)
                });
                match verdict.wrong {
                    0 => format!(
                        "{id} is right: all {} legal entries agree with their successors",
                        grouped(verdict.checked)
                    ),
                    wrong => format!(
                        "{id} is wrong in {} entries of {}\n{}",
                        grouped(wrong),
                        path.display(),
                        String::from_iter(faults)
                    ),
                }
            })?;
            code |= u8::from(verdict.wrong > 0);
        }
        Ok(code)
    }
}
