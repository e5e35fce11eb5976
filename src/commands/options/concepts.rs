//! The user's own definitions.

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::typed;
use crate::{
    Result,
    commands::Job,
    mining::{Context, Document, Scope},
    solver::Ending,
};

/// Definitions in the `.lore` language, from files or as text.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Concepts {
    /// A .lore file of your own definitions; its features join the default ones
    #[arg(long = "concepts", value_name = "FILE")]
    #[serde(rename = "concepts")]
    pub files: Vec<PathBuf>,
    /// The text of such files, for callers that have no files. It is read after them.
    #[arg(skip)]
    #[serde(rename = "concept_texts")]
    pub texts: Vec<String>,
}

impl Concepts {
    /// Parses the files and then the texts.
    pub fn documents(&self, job: &Job) -> Result<Vec<Document>> {
        let mut documents = Vec::new();
        for path in &self.files {
            documents.push(job.read_lore(path)?);
        }
        for text in &self.texts {
            documents.push(Document::parse("the concepts", text)?);
        }
        Ok(documents)
    }

    /// An ending's shipped concepts, with these added.
    pub fn scope(&self, job: &Job, ending: &Ending) -> Result<Scope> {
        let documents = self.documents(job)?;
        Ok(documents.iter().try_fold(Scope::new(ending)?, Scope::with)?)
    }

    /// What formulas are evaluated in: that scope, with the job's tables and scoring.
    pub fn context<'a>(&self, job: &'a Job, ending: &Ending) -> Result<Context<'a>> {
        Ok(Context::new(job.tables(), self.scope(job, ending)?, job.scoring())?)
    }

    /// The files, as they would be typed into a shell.
    pub fn typed(&self) -> String {
        self.files.iter().map(|file| typed("concepts", Some(file.display()))).collect()
    }
}
