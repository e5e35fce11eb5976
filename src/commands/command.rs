//! What every request and response can do.

use serde::{Serialize, de::DeserializeOwned};

use super::{Files, Job};
use crate::Result;

/// Takes each response as soon as it is ready.
pub type Respond<'a, R> = &'a mut dyn FnMut(R) -> Result<()>;

/// A request. Most have one response; one that reads a file of positions or games has a response for each.
pub trait Command: Serialize + DeserializeOwned {
    /// What it answers with.
    type Response: Response;

    /// Whether any of several responses may be a failed check. It then goes on to the end even if no one reads them.
    const IS_CHECK: bool = false;

    /// Every file that it reads or writes. A job checks these before any work starts.
    fn files(&self) -> Files;

    /// Does the work. Callers go through [`Job::run`].
    fn run(&self, job: &Job, respond: Respond<Self::Response>) -> Result<()>;

    /// Which of two responses' exit codes stands for both. Usually a failed check matters more than bad input.
    fn graver(one: u8, other: u8) -> u8 {
        if one == 1 || other == 1 { 1 } else { one.max(other) }
    }
}

/// An answer. Serialised, it is what `--json` prints.
pub trait Response: Serialize {
    /// What the shell prints without `--json`, less the last line break. If it is empty, nothing is printed.
    fn text(&self) -> String;

    /// What the shell prints with `--json`, less the last line break. A list may give a line to each of its items.
    fn json_text(&self) -> Result<String> {
        Ok(serde_json::to_string(self).map_err(std::io::Error::from)?)
    }

    /// Whether the shell prints a line break even if there is no text.
    fn ends_line(&self) -> bool {
        false
    }

    /// An HTML or SVG view, for a notebook or a page, if it has one.
    fn markup(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// 0 for success, 1 for a failed check and 2 for bad input.
    fn exit_code(&self) -> u8 {
        0
    }
}
