//! One position, a file of them, or a list.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Failure, Item, input};
use crate::{
    Error, Result,
    commands::{Job, Respond},
    mining::text,
    solver::{self, Position, Tablebase, Variant},
};

/// How many positions of a list are answered between reports of progress.
const REPORT_EVERY: usize = 256;

/// The positions that a request asks about. Just one of the fields is given.
///
/// ```
/// use endlore::commands::options::Positions;
///
/// let positions: Positions = serde_json::from_str(r#"{"position": "7k/8/8/8/8/8/8/R6K w"}"#)?;
/// assert_eq!(positions.single(&Default::default()).unwrap()?.men().len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(about = None, long_about = None)]
#[serde(default)]
pub struct Positions {
    /// The position, as FEN, EPD, a lichess link or a list of men
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    #[serde(deserialize_with = "words")]
    pub position: Vec<String>,
    /// A file with a position on each line, or - for standard input
    #[arg(long, value_name = "F")]
    pub file: Option<PathBuf>,
    /// Several positions, for callers that have no files.
    #[arg(skip)]
    #[serde(rename = "positions")]
    pub list: Option<Vec<String>>,
}

/// Reads a position that a shell would split into words. JSON gives it as one text.
pub(crate) fn words<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a position is a text")]
    enum Given {
        Whole(String),
        Split(Vec<String>),
    }
    Ok(match Given::deserialize(deserializer)? {
        Given::Whole(text) => vec![text],
        Given::Split(words) => words,
    })
}

impl Positions {
    /// Just one position.
    pub fn one(text: impl Into<String>) -> Positions {
        Positions { position: vec![text.into()], ..Positions::default() }
    }

    /// Whether it has neither a file nor a list.
    pub fn is_single(&self) -> bool {
        self.file.is_none() && self.list.is_none()
    }

    /// The position, if the request has just one.
    pub fn single(&self, variant: &Arc<Variant>) -> Option<Result<Position>> {
        self.is_single().then(|| Ok(Position::from_fen(variant, &self.position.join(" "))?))
    }

    /// The tables to ask. Large ones are built unasked only for a single position.
    pub fn tables<'a>(&self, job: &'a Job) -> &'a Tablebase {
        if self.is_single() { job.tables() } else { job.small_tables() }
    }

    /// Responds with each position's answer. In a file or a list, a failure takes the answer's place and the rest go on.
    pub fn answer<T>(
        &self,
        job: &Job,
        variant: &Arc<Variant>,
        mut answer: impl FnMut(&Position) -> Result<T>,
        respond: Respond<Item<T>>,
    ) -> Result<()> {
        let mut answer_text = |text: &str| answer(&Position::from_fen(variant, text)?);
        match (&self.position[..], &self.file, &self.list) {
            ([name], None, None) if job.has_files() && Path::new(name).is_file() => {
                Err(Error::Input(format!("`{name}` is a file; --file reads the positions in one")))
            }
            ([_, ..], None, None) => respond(Item::Only(answer_text(&self.position.join(" "))?)),
            ([], Some(path), None) => answer_file(job, path, answer_text, respond),
            ([], None, Some(list)) => answer_list(job, list, answer_text, respond),
            _ => Err(Error::Input("give just one of `position`, `positions` and `file`".into())),
        }
    }
}

fn listed<T>(line: usize, answer: Result<T>) -> Item<T> {
    match answer {
        Ok(answer) => Item::Listed(answer),
        Err(error) => Item::Failed(Failure { line: Some(line), ..error.into() }),
    }
}

fn answer_list<T>(
    job: &Job,
    list: &[String],
    mut answer: impl FnMut(&str) -> Result<T>,
    respond: Respond<Item<T>>,
) -> Result<()> {
    for (place, text) in (1usize..).zip(list) {
        if place.is_multiple_of(REPORT_EVERY) {
            job.report(&format!("answering: {place} of {}", list.len()));
        }
        respond(listed(place, answer(text)))?;
    }
    Ok(())
}

/// Whether a line is blank or a comment.
pub(super) fn is_remark(line: &str) -> bool {
    let text = line.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
    text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//")
}

fn answer_file<T>(
    job: &Job,
    path: &Path,
    mut answer: impl FnMut(&str) -> Result<T>,
    respond: Respond<Item<T>>,
) -> Result<()> {
    let mut is_empty = true;
    for (number, line) in (1..).zip(input::lines(job, path, text::LONGEST_LINE)?) {
        let answered = match line {
            // Some programs end a line with NUL, but one within the first line means that this is no text.
            Ok(line) if is_empty && line.trim_matches('\0').contains('\0') => {
                return Err(Error::Input(format!("{} is not text; if it is, give its --encoding", path.display())));
            }
            Ok(line) if is_remark(&line) => continue,
            Ok(line) => answer(&line),
            Err(error) if error.kind() == ErrorKind::InvalidData => Err(Error::Input(error.to_string())),
            Err(error) => return Err(solver::Error::at(path)(error).into()),
        };
        respond(listed(number, answered))?;
        is_empty = false;
        if input::is_standard(path) {
            job.waiting();
        }
    }
    if is_empty {
        job.notice(&format!("note: {} has no positions", path.display()));
    }
    Ok(())
}
