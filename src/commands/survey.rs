//! `survey`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{parse_boards, within},
};
use crate::{
    Error, Result,
    analysis::survey::{Case, FILES, Finding, Surveyed, leapers, measure},
    mining::Feature,
    render,
    solver::{self, AtomicFile, Board, Ending, Scoring, Tablebase, Variant},
};

/// The most endings in one survey.
const MOST_CASES: usize = 100_000;

/// Run an ending over a range of boards, or a family of men, into a table and a plot
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore survey KQvKR --boards 4..10 -o out/kqkr\n  endlore survey KXvK --leapers 2 --boards 6,8 -o out/doublets"
)]
#[serde(default)]
pub struct Survey {
    /// The ending, White's men first. X stands for each man of the family in turn
    pub ending: String,
    /// Boards and ranges of boards, as in 4..12 or 8x8..12x8,10x10 [default: the one of --board]
    #[arg(long, value_name = "LIST")]
    pub boards: Option<String>,
    /// The family: men in Betza notation, as in WF,WN,FD
    #[arg(long, value_name = "LIST", conflicts_with = "leapers")]
    pub men: Option<String>,
    /// The family: every man made of so many leaps; 2 for doublets, 3 for triplets
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=3))]
    pub leapers: Option<u8>,
    /// The most files or ranks that such a leap may cross
    #[arg(long, value_name = "N", default_value_t = Survey::default().longest_leap)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=9))]
    pub longest_leap: u8,
    /// The folder to write into. What it has from an earlier run is not solved again
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Remove each table that the survey builds, once it is counted
    #[arg(long)]
    pub discard: bool,
}

impl Default for Survey {
    fn default() -> Survey {
        Survey {
            ending: String::new(),
            boards: None,
            men: None,
            leapers: None,
            longest_leap: 3,
            output: PathBuf::new(),
            discard: false,
        }
    }
}

impl Command for Survey {
    type Response = Surveyed;

    fn files(&self) -> Files {
        Files::none().writing(FILES.map(|name| self.output.join(name)))
    }

    fn run(&self, job: &Job, respond: Respond<Surveyed>) -> Result<()> {
        if self.output.as_os_str().is_empty() {
            return Err(Error::Input("a survey needs `output`, the folder to write into".into()));
        }
        let endings = self.endings(job)?;
        let scoring = job.scoring();
        let results = survey(&job.stored_tables(), &endings, scoring, &self.output, self.discard)?;
        let cases = endings.iter().zip(results).map(|(ending, result)| Case::new(ending, scoring, result)).collect();
        respond(Surveyed { cases, ending: endings[0].to_string(), scoring, folder: self.output.clone() })
    }
}

impl Survey {
    /// Each man of the family on each board. There is at least one.
    fn endings(&self, job: &Job) -> Result<Vec<Ending>> {
        let boards = match &self.boards {
            Some(list) => parse_boards(list)?,
            None => vec![job.variant().board()],
        };
        let family = self.family()?;
        let cases = boards.len() * family.len();
        if !(1..=MOST_CASES).contains(&cases) {
            return Err(Error::Input(format!("a survey takes 1 to {MOST_CASES} cases, not {cases}")));
        }
        let mut endings = Vec::new();
        for man in &family {
            for &board in &boards {
                endings.push(self.case(job, board, man.as_deref())?);
            }
        }
        Ok(endings)
    }

    /// What X stands for in each case. With no family there is one case, in which it is left alone.
    fn family(&self) -> Result<Vec<Option<String>>> {
        within("leapers", self.leapers, 1..=3)?;
        within("longest_leap", Some(self.longest_leap), 1..=9)?;
        match (&self.men, self.leapers) {
            (Some(_), Some(_)) => Err(Error::Input("a family is given by `men` or by `leapers`, not both".into())),
            (Some(list), None) => Ok(Feature::split(list).map(|man| Some(man.into())).collect()),
            (None, Some(leaps)) => Ok(leapers(leaps.into(), self.longest_leap.into()).into_iter().map(Some).collect()),
            (None, None) => Ok(vec![None]),
        }
    }

    fn case(&self, job: &Job, board: Board, man: Option<&str>) -> Result<Ending> {
        let mut variant = job.settings().adjusted(Variant::new(board))?;
        if let Some(man) = man {
            variant.declare(&format!("X={man}"))?;
        }
        let ending = Ending::parse(&variant.into(), &self.ending)?;
        if man.is_some() && ending.men().iter().all(|piece| piece.letter != 'X') {
            return Err(Error::Input(format!(
                "a family of men needs an X in the ending, as in KXvK, and {ending} has none"
            )));
        }
        Ok(ending)
    }
}

/// Writes a survey's files into a folder, and gives the figures for each ending, or why it could not be solved. Those
/// that the folder already has are not solved again. With `discard`, a table that was built only for this is removed.
pub fn survey(
    tables: &Tablebase,
    endings: &[Ending],
    scoring: Scoring,
    folder: &Path,
    discard: bool,
) -> Result<Vec<Result<Finding>>> {
    std::fs::create_dir_all(folder).map_err(solver::Error::at(folder))?;
    let [record_path, csv_path, svg_path] = FILES.map(|name| folder.join(name));
    // Opened first, so that a folder which cannot be written fails before the long work.
    let mut csv = AtomicFile::create(&csv_path)?;
    let mut svg = AtomicFile::create(&svg_path)?;
    let results = measure(tables, endings, scoring, &record_path, discard)?;
    let findings: Vec<&Finding> = results.iter().flatten().collect();
    let name = endings.first().map_or(String::new(), ToString::to_string);
    csv.append(render::survey::csv(&name, scoring, &findings).as_bytes())?;
    svg.append(render::survey::svg(&name, scoring, &findings)?.as_bytes())?;
    AtomicFile::commit_together([csv, svg])?;
    Ok(results)
}

impl Response for Surveyed {
    fn text(&self) -> String {
        render::survey::text(self)
    }

    fn json_text(&self) -> Result<String> {
        let lines: serde_json::Result<Vec<String>> = self.cases.iter().map(serde_json::to_string).collect();
        Ok(lines.map_err(std::io::Error::from)?.join("\n"))
    }

    fn markup(&self) -> Result<Option<String>> {
        let mut findings = Vec::new();
        for case in &self.cases {
            if let Case::Found(finding) = case {
                findings.push(finding);
            }
        }
        render::survey::svg(&self.ending, self.scoring, &findings).map(Some)
    }

    fn exit_code(&self) -> u8 {
        let codes = self.cases.iter().filter_map(|case| match case {
            Case::Found(_) => None,
            Case::Failed { exit_code, .. } => Some(*exit_code),
        });
        codes.min().unwrap_or(0)
    }
}
