//! `endlore survey`

use std::path::PathBuf;

use crate::{
    Error, Result,
    mining::Feature,
    solver::{Board, Ending, TableId, Variant, excerpt},
    survey::{self, FILES, GENERALLY_WON},
    words::{grouped, percent},
};
use clap::Args;
use serde_json::json;

use super::{Setup, output::columns};

/// The most endings in one survey.
const MOST_CASES: usize = 100_000;

/// Run an ending over a range of boards, or a family of men, into a table and a plot
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore survey KQvKR --boards 4..10 -o out/kqkr\n  endlore survey KXvK --leapers 2 --boards 6,8 -o out/doublets"
)]
pub struct Survey {
    /// The ending, White's men first. X stands for each man of the family in turn
    ending: String,
    /// Boards and ranges of boards, as in 4..12 or 8x8..12x8,10x10 [default: the one of --board]
    #[arg(long, value_name = "LIST")]
    boards: Option<String>,
    /// The family: men in Betza notation, as in WF,WN,FD
    #[arg(long, value_name = "LIST", conflicts_with = "leapers")]
    men: Option<String>,
    /// The family: every man made of so many leaps; 2 for doublets, 3 for triplets
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=3))]
    leapers: Option<u8>,
    /// The most files or ranks that such a leap may cross
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=9))]
    longest_leap: u8,
    /// The folder to write into. What it has from an earlier run is not solved again
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Remove each table that the survey builds, once it is counted
    #[arg(long)]
    discard: bool,
}

/// Reads boards and ranges. A range steps the files, the ranks, or both at once.
fn boards(list: &str) -> Result<Vec<Board>> {
    let mut boards = Vec::new();
    for item in Feature::split(list) {
        let (first, last) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
        let (first, last): (Board, Board) = (first.parse()?, last.trim_start_matches('=').parse()?);
        let (files, ranks) = match (last.files().checked_sub(first.files()), last.ranks().checked_sub(first.ranks())) {
            (Some(files), Some(ranks)) if files == ranks || files == 0 || ranks == 0 => (files, ranks),
            _ => {
                return Err(Error::Input(format!(
                    "the range `{}` must grow in files, in ranks, or equally in both",
                    excerpt(item)
                )));
            }
        };
        for step in 0..=files.max(ranks) {
            boards.push(Board::new(first.files() + step.min(files), first.ranks() + step.min(ranks))?);
        }
    }
    Ok(boards)
}

impl Survey {
    fn endings(&self, setup: &Setup) -> Result<Vec<Ending>> {
        let boards = self.boards.as_deref().map_or(Ok(vec![setup.variant.board()]), boards)?;
        let family: Vec<Option<String>> = match (&self.men, self.leapers) {
            (Some(list), _) => Feature::split(list).map(|man| Some(man.into())).collect(),
            (_, Some(leaps)) => survey::leapers(leaps.into(), self.longest_leap.into()).into_iter().map(Some).collect(),
            _ => vec![None],
        };
        if !(1..=MOST_CASES).contains(&(boards.len() * family.len())) {
            return Err(Error::Input(format!(
                "a survey takes 1 to {MOST_CASES} cases, not {}",
                boards.len() * family.len()
            )));
        }
        let mut endings = Vec::new();
        for (man, &board) in family.iter().flat_map(|man| boards.iter().map(move |board| (man, board))) {
            let mut variant = setup.adjusted(Variant::new(board))?;
            man.iter().try_for_each(|man| variant.declare(&format!("X={man}")))?;
            let ending = Ending::parse(&variant.into(), &self.ending)?;
            if man.is_some() && ending.men().iter().all(|piece| piece.letter != 'X') {
                return Err(Error::Input(format!(
                    "a family of men needs an X in the ending, as in KXvK, and {ending} has none"
                )));
            }
            endings.push(ending);
        }
        Ok(endings)
    }

    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (endings, scoring) = (self.endings(setup)?, setup.scoring);
        let results = survey::survey(&setup.tables(), &endings, scoring, &self.output, self.discard)?;
        let mut rows =
            vec![["board", "men", "won", "longest win", "zugzwangs", "generally won"].map(String::from).to_vec()];
        let mut failures = String::new();
        for (ending, result) in endings.iter().zip(&results) {
            match result {
                Ok(finding) if setup.out.json => setup.out.line(json!(finding))?,
                Err(error) if setup.out.json => setup
                    .out
                    .line(json!({"table": TableId::new(ending, scoring).identity(), "error": error.to_string()}))?,
                Ok(finding) => rows.push(vec![
                    finding.board.clone(),
                    if finding.men.is_empty() { ending.to_string() } else { finding.men.clone() },
                    percent(finding.won, finding.legal),
                    grouped(finding.longest_win),
                    grouped(finding.mutual_zugzwangs),
                    if finding.generally_won { "yes" } else { "no" }.into(),
                ]),
                Err(error) => failures += &format!("{}: error: {error}\n", ending.board()),
            }
        }
        if !setup.out.json {
            let (threshold, written) = (100.0 * GENERALLY_WON, FILES.join(", "));
            setup.out.line(format!(
                "{}{failures}\nWhite to move; depths in moves, by {}. Generally won means that he wins at least {threshold}% of the legal positions.\n\
                 Written to {}: {written}",
                columns(&rows, 2..5),
                scoring.metric,
                self.output.display(),
            ))?;
        }
        Ok(results.iter().filter_map(|result| result.as_ref().err()).map(Error::exit_code).min().unwrap_or(0))
    }
}
