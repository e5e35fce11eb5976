//! What a user says about a CSV file.

use clap::Args;
use serde::{Deserialize, Serialize};

use super::typed;
use crate::{Error, Result, commands::Job, mining::dataset::Dialect};

/// The options that settle what a CSV file leaves in doubt.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct DialectChoice {
    /// What parts a CSV file's cells: one character, or `tab` [default: told from the file]
    #[arg(long, value_name = "CHAR")]
    pub separator: Option<String>,
    /// Whether a CSV file's first row holds the columns' names [default: told from the file]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub header: Option<bool>,
    /// Whether 1,500 in a CSV file is one and a half [default: told from the file]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub decimal_comma: Option<bool>,
    /// Whether 01/02/2024 in a CSV file is in February [default: told from the file]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub day_first: Option<bool>,
    /// A column of a CSV file that holds dates, even if they are written as 45322 or 20240131
    #[arg(long, value_name = "COLUMN")]
    pub dates: Vec<String>,
}

impl DialectChoice {
    /// The dialect, with the job's encoding.
    pub fn dialect(&self, job: &Job) -> Result<Dialect> {
        let mut dialect = Dialect::default();
        dialect.separator = match self.separator.as_deref().map(str::as_bytes) {
            None => None,
            Some(b"tab" | b"\\t") => Some(b'\t'),
            Some(&[separator]) if !b"\"\r\n".contains(&separator) => Some(separator),
            Some(_) => return Err(Error::Input("--separator takes one ASCII character, such as ';', or `tab`".into())),
        };
        dialect.encoding = job.encoding();
        dialect.header = self.header;
        dialect.decimal_comma = self.decimal_comma;
        dialect.day_first = self.day_first;
        dialect.dates.clone_from(&self.dates);
        Ok(dialect)
    }

    /// The options, as they would be typed into a shell.
    pub fn typed(&self) -> String {
        let options = [("header", self.header), ("decimal-comma", self.decimal_comma), ("day-first", self.day_first)];
        let answers = options.into_iter().filter_map(|(name, value)| Some(format!(" --{name}={}", value?)));
        let dates = self.dates.iter().map(|column| typed("dates", Some(column)));
        typed("separator", self.separator.as_ref()) + &answers.chain(dates).collect::<String>()
    }
}
