//! The responses of a request that carries on after a bad position or game.

use serde::Serialize;

use crate::{Error, Result, commands::Response};

/// The answer for one position, game or study.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Item<T> {
    /// The answer to a request for just one. Its text ends without a blank line.
    Only(T),
    /// One answer among several. A blank line follows its text.
    Listed(T),
    /// What stands in the place of an answer.
    Failed(Failure),
}

/// Why one item has no answer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The cause, in one line.
    pub error: String,
    /// The item's line in its file, or its place in its list, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The game's number in its file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<usize>,
    /// 1 for a damaged table, and 2 for bad input.
    #[serde(skip)]
    pub exit_code: u8,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { error: error.to_string(), line: None, game: None, exit_code: error.exit_code() }
    }
}

impl<T> Item<T> {
    /// The answer, or what went wrong.
    pub fn answer(&self) -> std::result::Result<&T, &Failure> {
        match self {
            Item::Only(answer) | Item::Listed(answer) => Ok(answer),
            Item::Failed(failure) => Err(failure),
        }
    }
}

impl<T: Response> Response for Item<T> {
    fn text(&self) -> String {
        match self {
            Item::Only(answer) => answer.text().trim_end().to_owned(),
            Item::Listed(answer) => format!("{}\n", answer.text().trim_end()),
            Item::Failed(Failure { error, line: Some(line), .. }) => format!("line {line}: error: {error}\n"),
            Item::Failed(Failure { error, .. }) => format!("error: {error}"),
        }
    }

    fn markup(&self) -> Result<Option<String>> {
        self.answer().map_or(Ok(None), T::markup)
    }

    fn exit_code(&self) -> u8 {
        self.answer().map_or_else(|failure| failure.exit_code, T::exit_code)
    }
}
