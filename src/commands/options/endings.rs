//! Some endings, each on some boards.

use crate::{
    Error, Result,
    commands::Job,
    mining::Feature,
    solver::{Board, Ending, excerpt},
};

/// The most endings and boards in one dataset, all of which are open at once.
const MOST_MEMBERS: usize = 1000;

/// Each of some endings on each of some boards, with a job that plays on that board.
pub struct Endings(pub(super) Vec<Member>);

pub(super) struct Member {
    pub job: Job,
    pub ending: Ending,
}

impl Endings {
    /// Reads names with commas between them, and boards as `--boards` takes them. With none, the board is the job's.
    pub fn parse(job: &Job, names: &str, boards: Option<&str>) -> Result<Endings> {
        let boards: Vec<Option<Board>> = match boards {
            Some(list) => parse_boards(list)?.into_iter().map(Some).collect(),
            None => vec![None],
        };
        let count = names.split(',').count() * boards.len();
        if !(1..=MOST_MEMBERS).contains(&count) {
            return Err(Error::Input(format!("a dataset takes 1 to {MOST_MEMBERS} endings and boards, not {count}")));
        }
        let mut members: Vec<Member> = Vec::new();
        for name in names.split(',') {
            for &board in &boards {
                let job = job.on_board(board)?;
                let ending = job.ending(name)?;
                if members.iter().any(|earlier| earlier.ending == ending) {
                    return Err(Error::Input(format!("{ending} on {} is listed twice", ending.board())));
                }
                members.push(Member { job, ending });
            }
        }
        Ok(Endings(members))
    }

    /// The first ending on each board, and then the next.
    pub fn iter(&self) -> impl Iterator<Item = &Ending> {
        self.0.iter().map(|member| &member.ending)
    }
}

/// Reads boards and ranges. A range steps the files, the ranks, or both at once.
pub(crate) fn parse_boards(list: &str) -> Result<Vec<Board>> {
    let mut boards = Vec::new();
    for item in Feature::split(list) {
        let (first, last) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
        let first: Board = first.parse()?;
        let last: Board = last.trim_start_matches('=').parse()?;
        let shrinks = last.files() < first.files() || last.ranks() < first.ranks();
        let more_files = last.files().abs_diff(first.files());
        let more_ranks = last.ranks().abs_diff(first.ranks());
        if shrinks || (more_files != more_ranks && more_files > 0 && more_ranks > 0) {
            let range = excerpt(item);
            return Err(Error::Input(format!("the range `{range}` must grow in files, in ranks, or equally in both")));
        }
        for step in 0..=more_files.max(more_ranks) {
            boards.push(Board::new(first.files() + step.min(more_files), first.ranks() + step.min(more_ranks))?);
        }
    }
    Ok(boards)
}
