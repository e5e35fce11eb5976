//! `endlore tables`

use crate::{
    Error, Result,
    solver::{self, Board, Cached, size},
    words::counted,
};
use clap::{Args, Subcommand};
use serde_json::json;

use super::{Setup, output::columns};

/// List or remove cached tables
#[derive(Args)]
#[command(after_help = "Examples:\n  endlore tables\n  endlore tables remove KBBvKN")]
pub struct Tables {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the tables and checkpoints (the default)
    List,
    /// Remove tables and checkpoints
    Remove {
        /// Endings, whose tables go in every metric and, without --board, on every board; or file names from the list
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        names: Vec<String>,
        /// Remove them all
        #[arg(long)]
        all: bool,
    },
}

fn file_name(table: &Cached) -> String {
    table.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Tables {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let tables = setup.tables();
        let (mut cached, folder) = (tables.list()?, tables.folder().display());
        let removing = matches!(self.action, Some(Action::Remove { .. }));
        if let Some(Action::Remove { names, all }) = self.action {
            if let Some(board) = setup.board()? {
                // A name has its board after its ending, unless that is the standard one.
                let board_of = |table: &Cached| {
                    file_name(table)
                        .split('-')
                        .nth(1)
                        .filter(|part| part.contains('x'))
                        .and_then(|part| part.parse().ok())
                };
                cached.retain(|table| board_of(table).unwrap_or(Board::STANDARD) == board);
            }
            let mut chosen = vec![all; cached.len()];
            for name in names {
                let endings = setup.ending(&name).map(|ending| [ending.to_string(), ending.swapped().to_string()]);
                let named = |table: &Cached| {
                    file_name(table) == name
                        || table.ending == name
                        || endings.iter().flatten().any(|ending| *ending == table.ending)
                };
                if !cached.iter().any(named) {
                    return Err(Error::Input(format!(
                        "{folder} has no table for `{}`; nothing was removed",
                        solver::excerpt(&name)
                    )));
                }
                chosen.iter_mut().zip(&cached).for_each(|(chosen, table)| *chosen |= named(table));
            }
            cached = cached.into_iter().zip(chosen).filter_map(|(table, chosen)| chosen.then_some(table)).collect();
            cached
                .iter()
                .try_for_each(|table| std::fs::remove_file(&table.path).map_err(solver::Error::at(&table.path)))?;
        }
        let holds = |table: &Cached| match &table.identity {
            None => "part of an unfinished solve".to_owned(),
            Some(Ok(identity)) => solver::excerpt(identity),
            Some(Err(solver::Error::Damaged { problem, .. })) => problem.clone(),
            Some(Err(error)) => error.to_string(),
        };
        let each = |table: &Cached| json!({"file": file_name(table), "ending": table.ending, "bytes": table.bytes, "holds": holds(table)});
        let json = json!({"folder": folder.to_string(), if removing { "removed" } else { "tables" }: Vec::from_iter(cached.iter().map(each))});
        setup.out.result(&json, || {
            let rows: Vec<_> =
                cached.iter().map(|table| vec![file_name(table), size(table.bytes as f64), holds(table)]).collect();
            let total = size(cached.iter().map(|table| table.bytes).sum::<u64>() as f64);
            let place = if removing { "removed from" } else { "in" };
            format!("{}{}, {total}, {place} {folder}", columns(&rows, 1..2), counted(cached.len(), "file"))
        })?;
        Ok(0)
    }
}
