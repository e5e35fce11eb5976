//! A dataset that has been written.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Serialize;

use crate::{
    mining::dataset::{Collection, ColumnNote, Counts, Part},
    solver::Scoring,
};

/// Where a dataset is, and its shape.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// Its file or folder.
    #[serde(serialize_with = "super::lossy_path")]
    pub path: PathBuf,
    /// The number of its rows.
    pub rows: usize,
    /// The names of its columns or arrays.
    pub columns: Vec<String>,
    /// The parts of its split, if it has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<ExportedPart>,
    /// The games or lines of the user's own file that have no rows, because they cannot be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<Unreadable>,
}

/// A game, or a line of a file of positions, that cannot be read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unreadable {
    /// The game's number in its file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<usize>,
    /// The line that it starts on.
    pub line: usize,
    /// The cause.
    pub error: String,
}

/// The rows of one part of a split.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExportedPart {
    /// Which it is.
    pub name: Part,
    /// What it takes, in words, if it is held out.
    pub takes: Option<String>,
    /// How many there are.
    #[serde(flatten)]
    pub counts: Counts,
}

impl ExportedPart {
    /// Each part that was counted, given what the held-out ones take.
    pub fn all(takings: &BTreeMap<Part, String>, counts: &[(Part, Counts)]) -> Vec<ExportedPart> {
        counts.iter().map(|&(name, counts)| ExportedPart { name, takes: takings.get(&name).cloned(), counts }).collect()
    }
}

/// What the card beside some shards says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Card {
    /// The endings' names.
    pub endings: Vec<String>,
    /// The boards that each is on.
    pub boards: Vec<String>,
    /// What the results and depths are.
    pub scoring: Scoring,
    /// The rows of each part.
    pub parts: Vec<ExportedPart>,
    /// Each shard's part, and its path from the card.
    pub files: Vec<(Part, String)>,
    /// What each column holds.
    pub columns: Vec<ColumnNote>,
    /// For each ending and board, a `.lore` file with every definition in use.
    pub definitions: Vec<String>,
    /// How to make it again.
    pub remake: Remake,
}

/// A command that makes a dataset again, with what it needs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Remake {
    /// As it would be typed into a shell.
    pub command: String,
    /// The names and texts of `.lore` files that it reads, and that were given as text.
    pub texts: Vec<(String, String)>,
    /// The names of the models that it has to leave out.
    pub models: Vec<String>,
}

impl Card {
    /// The card for some shards that have been written.
    pub fn new(
        collection: &Collection,
        scoring: Scoring,
        counts: &[(Part, Counts)],
        files: Vec<(Part, String)>,
        remake: Remake,
    ) -> Card {
        let mut endings: Vec<String> = collection.endings().map(ToString::to_string).collect();
        endings.dedup();
        let of_first = collection.endings().take_while(|ending| ending.to_string() == endings[0]);
        Card {
            boards: of_first.map(|ending| ending.board().to_string()).collect(),
            endings,
            scoring,
            parts: ExportedPart::all(&collection.stated_split(), counts),
            files,
            columns: collection.notes(),
            definitions: collection.definitions(),
            remake,
        }
    }
}
