//! `tables`

use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};

use super::{Command, Files, Job, Respond, Response};
use crate::{
    Error, Result,
    analysis::cache::{CachedFile, Inventory, Listing},
    render, solver,
};

/// List or remove cached tables
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore tables\n  endlore tables remove KBBvKN")]
#[serde(default)]
pub struct Tables {
    /// What to do. In JSON it is `"list"`, or as in `{"remove": {"names": ["KRvK"]}}`.
    #[command(subcommand)]
    pub action: Option<Action>,
}

/// What can be done with the folder of tables.
#[derive(Clone, Debug, Deserialize, Serialize, Subcommand)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum Action {
    /// List the tables and checkpoints (the default)
    List,
    /// Remove tables and checkpoints
    Remove {
        /// Endings, whose tables go in every metric and, without --board, on every board; or file names from the list
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        #[serde(default)]
        names: Vec<String>,
        /// Remove them all
        #[arg(long)]
        #[serde(default)]
        all: bool,
    },
}

impl Command for Tables {
    type Response = Inventory;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Inventory>) -> Result<()> {
        let files = match &self.action {
            None | Some(Action::List) => Listing::Tables(CachedFile::all(job.tables())?),
            Some(Action::Remove { names, all }) => Listing::Removed(remove(job, names, *all)?),
        };
        respond(Inventory { folder: job.tables().folder().into(), files })
    }
}

/// Removes nothing unless every name has a file.
fn remove(job: &Job, names: &[String], all: bool) -> Result<Vec<CachedFile>> {
    if all != names.is_empty() {
        return Err(Error::Input("removing tables takes either `names` or `all`".into()));
    }
    let mut files = CachedFile::all(job.tables())?;
    if let Some(board) = job.settings().board()? {
        files.retain(|file| file.board() == board);
    }
    for name in names {
        if !files.iter().any(|file| is_named(job, file, name)) {
            let folder = job.tables().folder().display();
            let name = solver::excerpt(name);
            return Err(Error::Input(format!("{folder} has no table for `{name}`; nothing was removed")));
        }
    }
    files.retain(|file| all || names.iter().any(|name| is_named(job, file, name)));
    for file in &files {
        std::fs::remove_file(&file.path).map_err(solver::Error::at(&file.path))?;
    }
    Ok(files)
}

/// Whether a name is a file's own, or its ending's in any spelling and with either side first.
fn is_named(job: &Job, file: &CachedFile, name: &str) -> bool {
    if file.file == name || file.ending == name {
        return true;
    }
    job.ending(name).is_ok_and(|ending| [ending.to_string(), ending.swapped().to_string()].contains(&file.ending))
}

impl Response for Inventory {
    fn text(&self) -> String {
        render::tables::inventory(self)
    }
}
