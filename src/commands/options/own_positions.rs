//! Finds the positions of one ending in a user's file of games or of positions.

use std::{
    io::{self, ErrorKind},
    path::Path,
};

use rayon::prelude::*;

use super::{Notation, input, positions::is_remark};
use crate::{
    Error, Result,
    analysis::{exported::Unreadable, occurrences},
    commands::Job,
    games::{self, LARGEST_GAME, Score},
    mining::dataset::Occurrence,
    solver::{self, Ending, Position},
};

/// The games that are read together.
const BATCH: usize = 2048;

/// What a file has of one ending.
#[derive(Default)]
pub(crate) struct OwnPositions {
    /// In the file's order.
    pub found: Vec<Occurrence>,
    /// The games or lines that are left out. The user has been told of each.
    pub unreadable: Vec<Unreadable>,
}

impl OwnPositions {
    /// Reads PGN, or else a position on each line.
    pub fn read(job: &Job, path: &Path, notation: &Notation, ending: &Ending) -> Result<OwnPositions> {
        let mut lines = input::lines(job, path, LARGEST_GAME)?;
        let mut opening = Vec::new();
        for line in lines.by_ref() {
            let says_something = !line.as_ref().is_ok_and(|line| is_remark(line));
            opening.push(line);
            if says_something {
                break;
            }
        }
        let first = opening.last().and_then(|line| line.as_deref().ok()).unwrap_or_default();
        if first.trim_matches('\0').contains('\0') {
            return Err(Error::Input(format!("{} is not text; if it is, give its --encoding", path.display())));
        }
        let is_pgn = is_named_pgn(path) || starts_game(first);
        let lines = opening.into_iter().chain(lines);
        if !is_pgn {
            return OwnPositions::on_lines(job, path, lines, ending);
        }
        let scores = games::scores_in(lines).map(|score| Ok(score.map_err(solver::Error::at(path))?));
        OwnPositions::in_games(job, scores, notation, ending)
    }

    /// Reads the main lines of some games.
    pub fn in_games(
        job: &Job,
        scores: impl Iterator<Item = Result<Score>>,
        notation: &Notation,
        ending: &Ending,
    ) -> Result<OwnPositions> {
        let letters = notation.letters()?;
        let mut own = OwnPositions::default();
        let mut scores = scores.peekable();
        let mut number = 0;
        while scores.peek().is_some() {
            job.report(&format!("reading: game {}", number + 1));
            let batch = scores.by_ref().take(BATCH).collect::<Result<Vec<_>>>()?;
            let games: Vec<_> = batch.par_iter().map(|score| score.games(ending.variant(), &letters)).collect();
            for (score, games) in batch.iter().zip(games) {
                for game in games {
                    number += 1;
                    match game {
                        Ok(game) => own.found.extend(occurrences::in_game(&game, number, score.line, ending)),
                        Err(error) => own.leave_out(job, Some(number), score.line, error.to_string()),
                    }
                }
            }
        }
        Ok(own)
    }

    fn on_lines(
        job: &Job,
        path: &Path,
        lines: impl Iterator<Item = io::Result<String>>,
        ending: &Ending,
    ) -> Result<OwnPositions> {
        let mut own = OwnPositions::default();
        for (number, line) in (1..).zip(lines) {
            let position = match line {
                Ok(line) if is_remark(&line) => continue,
                Ok(line) => Position::from_fen(ending.variant(), &line).map_err(|error| error.to_string()),
                Err(error) if error.kind() == ErrorKind::InvalidData => Err(error.to_string()),
                Err(error) => return Err(solver::Error::at(path)(error).into()),
            };
            match position.map(|position| Occurrence::new(position, number)) {
                Ok(occurrence) if occurrence.recoloured(ending).is_some() => own.found.push(occurrence),
                Ok(_) => {}
                Err(error) => own.leave_out(job, None, number, error),
            }
        }
        Ok(own)
    }

    fn leave_out(&mut self, job: &Job, game: Option<usize>, line: usize, error: String) {
        let place = game.map_or(format!("line {line}"), |game| format!("game {game}"));
        job.notice(&format!("error: {place} is left out: {error}"));
        self.unreadable.push(Unreadable { game, line, error });
    }
}

/// Whether a file is called as in `games.pgn` or `games.pgn.gz`.
fn is_named_pgn(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').skip(1).any(|extension| extension.eq_ignore_ascii_case("pgn"))
}

/// Whether a line starts with a tag, a comment or a move's number.
fn starts_game(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['[', '{']) || line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('.')
}
