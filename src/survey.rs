//! Runs one ending over many boards and men, and can be stopped and resumed.

use std::{collections::BTreeSet, fs, io::ErrorKind, path::Path};

use endlore_solver::{AtomicFile, Colour, Ending, Error as SolverError, Scoring, TableId, Tablebase};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, plot};

/// An ending is *generally won* if White to move wins at least this share of the legal positions.
pub const GENERALLY_WON: f64 = 0.9;
/// The files that [`survey`] writes.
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

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    findings: Vec<Finding>,
}

/// Every man made of so many different leaps, none longer than a limit, in Betza notation.
pub fn leapers(leaps: usize, longest: usize) -> Vec<String> {
    let all: Vec<String> = (1..=longest).flat_map(|x| (0..=x).map(move |y| format!("({x},{y})"))).collect();
    let mut men = vec![(String::new(), 0)];
    for _ in 0..leaps {
        men = men
            .iter()
            .flat_map(|(man, next)| {
                all.iter().enumerate().skip(*next).map(move |(place, leap)| (format!("{man}{leap}"), place + 1))
            })
            .collect();
    }
    men.into_iter().map(|man| man.0).collect()
}

/// The figures for each ending, or why it could not be solved. Those that `folder` already has are not
/// solved again. With `discard`, a table that was built only for this is removed once counted.
pub fn survey(
    tables: &Tablebase,
    endings: &[Ending],
    scoring: Scoring,
    folder: &Path,
    discard: bool,
) -> Result<Vec<Result<Finding>>> {
    fs::create_dir_all(folder).map_err(SolverError::at(folder))?;
    let [json, csv, svg] = FILES.map(|name| folder.join(name));
    let (mut csv, mut svg) = (AtomicFile::create(&csv)?, AtomicFile::create(&svg)?);
    let mut record = read(&json)?;
    let mut results = Vec::new();
    for ending in endings {
        let identity = TableId::new(ending, scoring).identity();
        if let Some(known) = record.findings.iter().find(|known| known.table == identity) {
            results.push(Ok(known.clone()));
            continue;
        }
        let was_cached = tables.path(ending, scoring).exists();
        let found = measure(tables, ending, scoring, identity);
        if let Ok(finding) = &found {
            record.findings.push(finding.clone());
            let mut file = AtomicFile::create(&json)?;
            file.append(&serde_json::to_vec_pretty(&record).map_err(std::io::Error::from)?)?;
            file.commit()?;
            if discard && !was_cached {
                let path = tables.path(ending, scoring);
                fs::remove_file(&path).map_err(SolverError::at(&path))?;
            }
        }
        results.push(found);
    }
    let findings: Vec<&Finding> = results.iter().flatten().collect();
    let name = endings.first().map_or(String::new(), ToString::to_string);
    csv.append(table(&name, scoring, &findings).as_bytes())?;
    svg.append(picture(&name, scoring, &findings)?.as_bytes())?;
    csv.commit()?;
    svg.commit()?;
    Ok(results)
}

fn read(path: &Path) -> Result<Record> {
    let unreadable = |cause: String| Error::Input(format!("{}: {cause}; move it away to start afresh", path.display()));
    match fs::read(path).map(|bytes| serde_json::from_slice::<Record>(&bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Record { format: VERSION, findings: vec![] }),
        Err(error) => Err(SolverError::at(path)(error).into()),
        Ok(Err(cause)) => Err(unreadable(format!("this is not a survey ({cause})"))),
        Ok(Ok(record)) if record.format > VERSION => {
            Err(unreadable(format!("format {} is newer than this program's", record.format)))
        }
        Ok(Ok(record)) => Ok(record),
    }
}

fn measure(tables: &Tablebase, ending: &Ending, scoring: Scoring, table: String) -> Result<Finding> {
    let stats = tables.table(ending, scoring)?.stats()?;
    let white = stats.side(Colour::White);
    let declared =
        ending.variant().declared().filter(|(letter, _)| ending.men().iter().any(|piece| piece.letter == *letter));
    let share_won = white.win as f64 / white.legal.max(1) as f64;
    Ok(Finding {
        table,
        board: ending.board().to_string(),
        men: Vec::from_iter(declared.map(|(letter, man)| format!("{letter}={}", man.betza()))).join(" "),
        legal: white.legal,
        won: white.win,
        share_won,
        generally_won: share_won >= GENERALLY_WON,
        longest_win: white.longest_win.unwrap_or(0),
        mutual_zugzwangs: stats.zugzwangs.len(),
        full_point_zugzwangs: stats.zugzwangs.iter().filter(|zugzwang| zugzwang.is_full_point()).count(),
    })
}

fn table(ending: &str, Scoring { metric, rule50 }: Scoring, findings: &[&Finding]) -> String {
    let row = |finding: &&Finding| {
        let Finding {
            board,
            men,
            legal,
            won,
            share_won,
            generally_won,
            longest_win,
            mutual_zugzwangs,
            full_point_zugzwangs,
            ..
        } = finding;
        format!(
            "{ending},{board},\"{men}\",{metric},{rule50},{legal},{won},{share_won:.6},{generally_won},{longest_win},{mutual_zugzwangs},{full_point_zugzwangs}\n"
        )
    };
    let heading = "ending,board,men,metric,rule50,legal,won,share_won,generally_won,longest_win,mutual_zugzwangs,full_point_zugzwangs\n";
    heading.to_owned() + &String::from_iter(findings.iter().map(row))
}

/// A line for each man across the boards; or with one board, one line across the men.
fn picture(ending: &str, scoring: Scoring, findings: &[&Finding]) -> Result<String> {
    let one_board = findings.iter().all(|finding| finding.board == findings[0].board) && findings.len() > 1;
    let keys = |finding: &Finding| {
        let men = if finding.men.is_empty() { ending.to_owned() } else { finding.men.clone() };
        if one_board { [men, finding.board.clone()] } else { [finding.board.clone(), men] }
    };
    let [labels, names] = [0, 1].map(|axis| {
        let mut seen = BTreeSet::new();
        Vec::from_iter(
            findings.iter().map(|finding| keys(finding)[axis].clone()).filter(|key| seen.insert(key.clone())),
        )
    });
    let lines = |height: fn(&Finding) -> f64| {
        let mut lines: Vec<plot::Line> = names.iter().map(|name| (name.clone(), vec![None; labels.len()])).collect();
        for finding in findings {
            let [label, name] = keys(finding);
            let place = |all: &[String], key| all.iter().position(|own| *own == key).unwrap_or(0);
            lines[place(&names, name)].1[place(&labels, label)] = Some(height(finding));
        }
        lines
    };
    let panels = [
        ("% won", lines(|finding| 100.0 * finding.share_won)),
        ("longest win", lines(|finding| finding.longest_win.into())),
        ("mutual zugzwangs", lines(|finding| finding.mutual_zugzwangs as f64)),
    ];
    plot::panels(&format!("{ending}, White to move; depths in moves, by {}", scoring.metric), &labels, &panels)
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
