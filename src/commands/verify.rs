//! `verify`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Command, Files, Job, Respond, Response};
use crate::{
    Result,
    analysis::verification::{Verified, foundations},
    render,
};

/// Check every position of a table against its successors, with a move generator of its own
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore verify KQvKR --all")]
#[serde(default)]
pub struct Verify {
    /// The ending, White's men first
    pub ending: String,
    /// Also check every table that this one rests on, rather than trusting them
    #[arg(long)]
    pub all: bool,
}

/// What is known of one table.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Verification {
    /// Its entries were checked.
    Checked(Verified),
    /// Its file cannot be read. This is the last response, and the command then fails with the same error.
    Damaged {
        /// Always false, so that a script can read one key in either case.
        ok: bool,
        /// What is wrong with the file.
        error: String,
    },
}

impl Command for Verify {
    type Response = Verification;

    const IS_CHECK: bool = true;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Verification>) -> Result<()> {
        let result = self.check(job, respond);
        if let Err(error) = &result
            && error.exit_code() == 1
        {
            respond(Verification::Damaged { ok: false, error: error.to_string() })?;
        }
        result
    }
}

impl Verify {
    fn check(&self, job: &Job, respond: Respond<Verification>) -> Result<()> {
        let ending = job.ending(&self.ending)?;
        let tables = job.stored_tables();
        tables.table(&ending, job.scoring())?;
        let ids = foundations(&ending, job.scoring());
        let trusted = if self.all { 0 } else { ids.len() - 1 };
        for id in &ids[trusted..] {
            respond(Verification::Checked(Verified::new(&tables, id)?))?;
        }
        Ok(())
    }
}

impl Response for Verification {
    fn text(&self) -> String {
        match self {
            Verification::Checked(verified) => render::tables::verified(verified),
            Verification::Damaged { .. } => String::new(),
        }
    }

    fn exit_code(&self) -> u8 {
        match self {
            Verification::Checked(verified) if verified.ok => 0,
            _ => 1,
        }
    }
}
