//! One ending over many boards and men.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    solver::{self, AtomicFile, Colour, Ending, FileLock, Scoring, TableId, Tablebase},
};

/// An ending is *generally won* if White to move wins at least this share of the legal positions.
pub const GENERALLY_WON: f64 = 0.9;
/// The files that a survey writes.
pub const FILES: [&str; 3] = ["survey.json", "survey.csv", "survey.svg"];
const VERSION: u32 = 1;

/// The figures for one ending on one board, with White to move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// The table's identity.
    pub table: String,
    /// The board.
    pub board: String,
    /// The declared men that are in the ending, as in `X=WF`.
    pub men: String,
    /// Legal positions.
    pub legal: u64,
    /// Those that White wins.
    pub won: u64,
    /// The one over the other.
    pub share_won: f64,
    /// Whether that reaches [`GENERALLY_WON`].
    pub generally_won: bool,
    /// The longest win, in moves.
    pub longest_win: u32,
    /// Mutual zugzwangs.
    pub mutual_zugzwangs: usize,
    /// Those in which whoever moves loses.
    pub full_point_zugzwangs: usize,
}

impl Finding {
    fn new(tables: &Tablebase, ending: &Ending, scoring: Scoring) -> Result<Finding> {
        let stats = tables.table(ending, scoring)?.stats()?;
        let white = stats.side(Colour::White);
        let share_won = white.win as f64 / white.legal.max(1) as f64;
        Ok(Finding {
            table: TableId::new(ending, scoring).identity(),
            board: ending.board().to_string(),
            men: declared_men(ending),
            legal: white.legal,
            won: white.win,
            share_won,
            generally_won: share_won >= GENERALLY_WON,
            longest_win: white.longest_win.unwrap_or(0),
            mutual_zugzwangs: stats.zugzwangs.len(),
            full_point_zugzwangs: stats.zugzwangs.iter().filter(|zugzwang| zugzwang.is_full_point()).count(),
        })
    }
}

fn declared_men(ending: &Ending) -> String {
    let mut declarations = Vec::new();
    for (letter, man) in ending.variant().declared() {
        if ending.men().iter().any(|piece| piece.letter == letter) {
            declarations.push(format!("{letter}={}", man.betza()));
        }
    }
    declarations.join(" ")
}

/// A survey's outcome. Serialised, it is the list of its cases.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Surveyed {
    /// Each man of the family on each board.
    pub cases: Vec<Case>,
    /// The ending, White's men first.
    #[serde(skip)]
    pub ending: String,
    /// How results and depths are counted.
    #[serde(skip)]
    pub scoring: Scoring,
    /// Where the [`FILES`] are.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// One man on one board.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Case {
    /// It was solved.
    Found(Finding),
    /// It could not be, as when its table would not fit in memory.
    Failed {
        /// The table's identity.
        table: String,
        /// Why not.
        error: String,
        /// The board.
        #[serde(skip)]
        board: String,
        /// The exit code that the error calls for.
        #[serde(skip)]
        exit_code: u8,
    },
}

impl Case {
    /// Takes one result of [`measure`].
    pub fn new(ending: &Ending, scoring: Scoring, result: Result<Finding>) -> Case {
        match result {
            Ok(finding) => Case::Found(finding),
            Err(error) => Case::Failed {
                table: TableId::new(ending, scoring).identity(),
                error: error.to_string(),
                board: ending.board().to_string(),
                exit_code: error.exit_code(),
            },
        }
    }
}

/// The findings so far, kept in a file so that a survey can be stopped and resumed.
#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    findings: Vec<Finding>,
}

impl Record {
    fn read(path: &Path) -> Result<Record> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Record { format: VERSION, findings: vec![] });
            }
            bytes => bytes.map_err(solver::Error::at(path))?,
        };
        let problem = match serde_json::from_slice::<Record>(&bytes) {
            Ok(record) if record.format <= VERSION => return Ok(record),
            Ok(record) => format!("format {} is newer than this program's", record.format),
            Err(cause) => format!("this is not a survey ({cause})"),
        };
        Err(Error::Input(format!("{}: {problem}; move it away to start afresh", path.display())))
    }

    /// Adds a finding to the file as it is now, since another survey may be adding its own, and gives the result.
    fn add(path: &Path, finding: &Finding) -> Result<Record> {
        let _turn = FileLock::beside(path)?;
        let mut record = Record::read(path)?;
        if record.find(&finding.table).is_none() {
            record.findings.push(finding.clone());
        }
        let mut file = AtomicFile::create(path)?;
        file.append(&serde_json::to_vec_pretty(&record).map_err(std::io::Error::from)?)?;
        file.commit()?;
        Ok(record)
    }

    fn find(&self, table: &str) -> Option<&Finding> {
        self.findings.iter().find(|known| known.table == table)
    }
}

/// Tables that are about to be built for one case alone. They are removed however it ends.
struct Scratch(Vec<PathBuf>);

impl Drop for Scratch {
    fn drop(&mut self) {
        for table in &self.0 {
            // A case that failed has not built them all.
            let _ = fs::remove_file(table);
        }
    }
}

/// The figures for each ending, or why it could not be solved. Each is added to the file `record_path`, and those that
/// are there already are not solved again. With `discard`, a table that was built only for this is removed once counted.
pub fn measure(
    tables: &Tablebase,
    endings: &[Ending],
    scoring: Scoring,
    record_path: &Path,
    discard: bool,
) -> Result<Vec<Result<Finding>>> {
    let mut record = Record::read(record_path)?;
    let mut results = Vec::new();
    for ending in endings {
        let identity = TableId::new(ending, scoring).identity();
        if let Some(known) = record.find(&identity) {
            results.push(Ok(known.clone()));
            continue;
        }
        let _scratch = discard.then(|| Scratch(tables.missing(ending, scoring)));
        let result = Finding::new(tables, ending, scoring);
        if let Ok(finding) = &result {
            record = Record::add(record_path, finding)?;
        }
        results.push(result);
    }
    Ok(results)
}

/// Every man made of so many different leaps, none longer than a limit, in Betza notation.
pub fn leapers(leaps: usize, longest: usize) -> Vec<String> {
    let all: Vec<String> = (1..=longest).flat_map(|x| (0..=x).map(move |y| format!("({x},{y})"))).collect();
    combinations(&all, leaps)
}

fn combinations(leaps: &[String], count: usize) -> Vec<String> {
    if count == 0 {
        return vec![String::new()];
    }
    let mut men = Vec::new();
    for (place, first) in leaps.iter().enumerate() {
        for rest in combinations(&leaps[place + 1..], count - 1) {
            men.push(format!("{first}{rest}"));
        }
    }
    men
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn families_have_every_combination_once() {
        assert_eq!(leapers(2, 1), ["(1,0)(1,1)"]);
        assert_eq!([1, 2, 3].map(|leaps| leapers(leaps, 3).len()), [9, 36, 84]);
    }
}
