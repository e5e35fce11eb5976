//! Where games come from, and the language of their moves.

use std::path::Path;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::input;
use crate::{
    Error, Result,
    commands::Job,
    games::{self, LARGEST_GAME, Letters, Score},
    mining::text::Lines,
    solver,
};

/// The language that moves are written in.
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct Notation {
    /// The language of the men's letters: de, fr, es, it, pt, nl, sv, da, no, pl, cs, hu, ru; or the five, as in KDTLS
    #[arg(long, value_name = "LANGUAGE", default_value_t = Notation::default().letters)]
    pub letters: String,
}

impl Default for Notation {
    fn default() -> Notation {
        Notation { letters: "en".into() }
    }
}

impl Notation {
    /// The language's letters.
    pub fn letters(&self) -> Result<Letters> {
        self.letters.parse()
    }
}

/// The PGN that a request names or holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pgn<'a> {
    /// A file, `-` for standard input, or the name of some shipped studies.
    Named(&'a Path),
    Text(&'a str),
}

impl<'a> Pgn<'a> {
    /// Whichever of the two was given. `key` is the name of the first in a request.
    pub fn either(key: &str, path: &'a Path, text: Option<&'a str>) -> Result<Pgn<'a>> {
        match text {
            None if !path.as_os_str().is_empty() => Ok(Pgn::Named(path)),
            Some(text) if path.as_os_str().is_empty() => Ok(Pgn::Text(text)),
            _ => Err(Error::Input(format!("give just one of `{key}` and `text`"))),
        }
    }

    /// The file that a name stands for, if it does for one.
    pub fn file(path: &Path) -> Option<&Path> {
        (!path.as_os_str().is_empty() && games::shipped(path).is_none()).then_some(path)
    }

    /// What messages call it.
    pub fn name(self) -> &'a Path {
        match self {
            Pgn::Named(path) => path,
            Pgn::Text(_) => Path::new("the text"),
        }
    }

    /// The text of each game, read as it is needed.
    pub fn scores(self, job: &'a Job) -> Result<impl Iterator<Item = Result<Score>>> {
        let text = match self {
            Pgn::Text(text) => Some(text),
            Pgn::Named(path) => games::shipped(path),
        };
        let lines: Box<dyn Iterator<Item = std::io::Result<String>>> = match text {
            Some(text) => Box::new(Lines::new(text.as_bytes(), None).with_longest(LARGEST_GAME)),
            None => Box::new(input::lines(job, self.name(), LARGEST_GAME)?),
        };
        Ok(games::scores_in(lines).map(move |score| Ok(score.map_err(solver::Error::at(self.name()))?)))
    }
}
