//! `replay`

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    analysis::board::Record,
    commands::{
        Command, Files, Job, Respond, Response,
        options::{Failure, Item, Notation, Pgn},
    },
    games::{Letters, notation},
    solver::{Move, Position, excerpt},
};

/// Plays through some moves from a position, or the games of some PGN.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct AskReplay {
    /// Where the moves start.
    pub position: Option<String>,
    /// The moves, in any usual notation.
    pub moves: Vec<String>,
    /// PGN, in place of those.
    pub text: Option<String>,
    /// The language of the moves.
    #[serde(flatten)]
    pub notation: Notation,
}

/// The moves that some words name, one after another.
pub(super) fn read_line(start: &Position, words: &[String], letters: &Letters) -> Result<Vec<Move>> {
    let mut position = start.clone();
    let mut line = Vec::new();
    for word in words {
        let played = notation::read(&position, word, letters)
            .map_err(|misread| Error::Input(format!("the move `{}` {misread}", excerpt(word))))?;
        position = position.play(played);
        line.push(played);
    }
    Ok(line)
}

fn replay_games(job: &Job, text: &str, letters: &Letters, respond: Respond<Item<Record>>) -> Result<()> {
    let mut number = 0;
    for score in Pgn::either("file", Path::new(""), Some(text))?.scores(job)? {
        for game in score?.games(job.variant(), letters) {
            number += 1;
            respond(match game.and_then(|game| Record::of_game(&game)) {
                Ok(record) => Item::Listed(record),
                Err(error) => Item::Failed(Failure { game: Some(number), ..error.into() }),
            })?;
        }
    }
    if number == 0 { Err(Error::Input("the text has no games".into())) } else { Ok(()) }
}

impl Command for AskReplay {
    type Response = Item<Record>;

    fn files(&self) -> Files {
        Files::none()
    }

    fn run(&self, job: &Job, respond: Respond<Item<Record>>) -> Result<()> {
        let letters = self.notation.letters()?;
        match (&self.position, &self.text) {
            (Some(position), None) => {
                let start = Position::from_fen(job.variant(), position)?;
                respond(Item::Only(Record::of_line(&start, &read_line(&start, &self.moves, &letters)?)))
            }
            (None, Some(text)) if self.moves.is_empty() => replay_games(job, text, &letters, respond),
            _ => Err(Error::Input("give either `position` and `moves`, or `text`".into())),
        }
    }
}

impl Response for Record {
    fn text(&self) -> String {
        format!("{}\n{}", self.fen, Vec::from_iter(self.moves.iter().map(|ply| ply.san.as_str())).join(" "))
    }
}
