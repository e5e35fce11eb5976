//! What a user says about a CSV file.

use clap::Args;
use serde::{Deserialize, Serialize};

use crate::{commands::Job, mining::dataset::Dialect};

/// The options that settle what a CSV file leaves in doubt.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct DialectChoice {
    /// Whether a CSV file's first row holds the columns' names [default: told from the file]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub header: Option<bool>,
    /// Whether 1,500 in a CSV file is one and a half [default: told from the file]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub decimal_comma: Option<bool>,
    /// Whether 01/02/2024 in a CSV file is in February [default: told from the file]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub day_first: Option<bool>,
}

impl DialectChoice {
    /// The dialect, with the job's encoding.
    pub fn dialect(&self, job: &Job) -> Dialect {
        let mut dialect = Dialect::default();
        dialect.encoding = job.encoding();
        dialect.header = self.header;
        dialect.decimal_comma = self.decimal_comma;
        dialect.day_first = self.day_first;
        dialect
    }

    /// The options, as they would be typed into a shell.
    pub fn typed(&self) -> String {
        let options = [("header", self.header), ("decimal-comma", self.decimal_comma), ("day-first", self.day_first)];
        options.into_iter().filter_map(|(name, value)| Some(format!(" --{name}={}", value?))).collect()
    }
}
