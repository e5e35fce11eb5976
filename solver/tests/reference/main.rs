//! Cross-checks against other programs' tables and published figures, which are not in the repository.
//!
//! ```text
//! cargo test --release -p endlore-solver --features reference --test reference -- FOLDER [--all] [--only TEXT] [--tables DIR]
//! ```
//!
//! It prints a line for each check, and fails if any differs. `--all` adds the long checks, and `--only`
//! picks those whose name holds a text. The largest run only if that text names their ending, as in
//! `--only KRNvKNN` or `--only "KBNvK 20x20"`. Tables go to a temporary folder unless `--tables` keeps them.

mod cursed;
mod edge_cases;
mod figures;
mod mates;
mod syzygy;

use std::{
    collections::HashMap,
    fmt::Debug,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Instant,
};

use endlore_solver::{Metric, Scoring, Tablebase};

const USAGE: &str = "the arguments are FOLDER [--all] [--only TEXT] [--tables DIR]";
const DTM: Scoring = Scoring { metric: Metric::Dtm, rule50: false };
const DTZ: Scoring = Scoring { metric: Metric::Dtz, rule50: false };
const DTZ50: Scoring = Scoring { metric: Metric::Dtz, rule50: true };

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// When a check runs.
enum Length {
    /// Always.
    Short,
    /// With `--all`, or when picked.
    Long,
    /// When the text that picks it holds these words.
    Named(String),
}

/// Says what agreed, or fails with what did not.
type Comparison = Box<dyn Fn(&Tablebase) -> Result<String>>;

struct Check {
    name: String,
    length: Length,
    compare: Comparison,
}

impl Check {
    fn new(name: String, length: Length, compare: impl Fn(&Tablebase) -> Result<String> + 'static) -> Check {
        Check { name, length, compare: Box::new(compare) }
    }
}

/// Fails unless our figure is the reference's.
fn agree<T: PartialEq + Debug>(what: &str, ours: T, reference: T) -> Result<()> {
    if ours == reference {
        Ok(())
    } else {
        Err(format!("{what}: {ours:?}, and the reference has {reference:?}").into())
    }
}

/// A line of a file of figures, by its columns' names.
#[derive(Clone)]
struct Row(HashMap<String, String>);

impl Row {
    fn read_all(path: &Path, separator: char) -> Result<Vec<Row>> {
        let text = fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        let mut lines = text.lines().map(|line| line.split(separator).map(str::to_owned));
        let names = lines.next().ok_or_else(|| format!("{} is empty", path.display()))?;
        Ok(lines.map(|cells| Row(names.clone().zip(cells).collect())).collect())
    }

    fn text(&self, column: &str) -> Result<&str> {
        Ok(self.0.get(column).ok_or_else(|| format!("a row has no column {column}"))?)
    }

    /// A number, or none if the cell is empty.
    fn optional(&self, column: &str) -> Result<Option<u64>> {
        Ok(Some(self.text(column)?).filter(|text| !text.is_empty()).map(str::parse).transpose()?)
    }

    fn number(&self, column: &str) -> Result<u64> {
        Ok(self.text(column)?.parse()?)
    }
}

#[derive(Default)]
struct Options {
    folder: Option<PathBuf>,
    tables: Option<PathBuf>,
    only: Option<String>,
    all: bool,
}

impl Options {
    fn read() -> Result<Options> {
        let (mut options, mut arguments) = (Options::default(), std::env::args().skip(1));
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--all" => options.all = true,
                "--only" => options.only = Some(arguments.next().ok_or(USAGE)?),
                "--tables" => options.tables = Some(path(&arguments.next().ok_or(USAGE)?)),
                _ if options.folder.is_none() && !argument.starts_with('-') => options.folder = Some(path(&argument)),
                _ => return Err(USAGE.into()),
            }
        }
        Ok(options)
    }

    fn picks(&self, check: &Check) -> bool {
        match (&self.only, &check.length) {
            (Some(text), Length::Named(words)) => check.name.contains(text) && text.contains(words),
            (Some(text), _) => check.name.contains(text),
            (None, Length::Short) => true,
            (None, Length::Long) => self.all,
            (None, Length::Named(_)) => false,
        }
    }
}

/// Cargo runs tests in the package's folder, so a relative path is taken from the shell's.
fn path(argument: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PWD").unwrap_or_default()).join(argument)
}

/// Runs the checks, and counts those that fail.
fn run() -> Result<usize> {
    let options = Options::read()?;
    let folder = options.folder.as_ref().ok_or(USAGE)?;
    let mut checks = edge_cases::checks(&folder.join("edge-cases.tsv"))?;
    checks.extend(syzygy::checks(&folder.join("syzygy"), options.all)?);
    checks.extend(figures::checks(&folder.join("published-figures.csv"))?);
    checks.extend(mates::checks(&folder.join("longest-mates-by-board.tsv"))?);
    let listed = checks.len();
    checks.retain(|check| options.picks(check));
    if checks.is_empty() {
        return Err("no check has such a name".into());
    }

    let temporary = tempfile::tempdir()?;
    let mut failed = 0;
    for check in &checks {
        let start = Instant::now();
        let result = (check.compare)(&Tablebase::new(options.tables.as_deref().unwrap_or(temporary.path())));
        failed += usize::from(result.is_err());
        let (mark, note) = result.map_or_else(|difference| ("FAILED", difference.to_string()), |note| ("ok", note));
        println!("{mark:6} {}: {note} ({:.1} s)", check.name, start.elapsed().as_secs_f64());
    }
    println!("{} passed, {failed} failed, {} not run", checks.len() - failed, listed - checks.len());
    Ok(failed)
}

fn main() -> ExitCode {
    match run() {
        Ok(failed) => ExitCode::from(u8::from(failed > 0)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
