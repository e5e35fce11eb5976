//! What a dataset says about itself.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use arrow_schema::{Fields, Schema, SchemaRef};
use serde::{Deserialize, Serialize};

use super::Part;

/// The version of the columns and metadata of one ending's dataset.
pub const FORMAT_VERSION: u32 = 1;
/// That of a dataset that joins several endings or boards, which a reader of the first would take for one.
pub(super) const JOINED_FORMAT_VERSION: u32 = 2;
/// The key of the file's metadata that holds a [`Description`] as JSON.
pub(super) const METADATA_KEY: &str = "endlore";

/// What a dataset says about itself.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Description {
    pub format: u32,
    pub ending: String,
    pub board: String,
    pub metric: String,
    pub unit: String,
    pub rule50: bool,
    /// Whether a row is a move rather than a position.
    #[serde(default)]
    pub moves: bool,
    /// Whether the rows are a sample.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sampled: bool,
    /// Whether they are the positions of a user's file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_file: bool,
    /// How many shards there are, if this is one. It does not say which, so that all have one description.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shards: Option<usize>,
    /// The checksum of the CSV file that it stands beside.
    #[serde(default, skip_serializing)]
    pub crc32: Option<u32>,
    /// A `.lore` file with the ending's headings, any condition that chose the rows, and every definition in use.
    pub lore: String,
    pub features: Vec<Described>,
    /// What each held-out part of a split takes, in words.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub split: BTreeMap<Part, String>,
    /// If it joins several endings or boards, the description of each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Description>,
}

impl Description {
    /// The description in a schema that was made here.
    pub fn of(schema: &Schema) -> Description {
        serde_json::from_str(&schema.metadata()[METADATA_KEY]).expect("our own JSON")
    }

    /// A schema that carries it.
    pub fn schema(&self, fields: impl Into<Fields>) -> SchemaRef {
        let json = serde_json::to_string(self).expect("plain data");
        Arc::new(Schema::new_with_metadata(fields, HashMap::from([(METADATA_KEY.to_owned(), json)])))
    }
}

/// Where a CSV file's description is kept, since the file itself has no place for one. It is written beside the
/// file that a symbolic link leads to, so it is looked for there first.
pub(super) fn description_path(csv: &Path) -> PathBuf {
    if csv.is_symlink()
        && let Ok(target) = csv.canonicalize()
        && target.with_added_extension("json").is_file()
    {
        return target.with_added_extension("json");
    }
    csv.with_added_extension("json")
}

/// What a dataset says about the column of one feature.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Described {
    pub name: String,
    pub meaning: String,
    pub definition: String,
    pub usage: String,
    pub oracle_free: bool,
    /// Whether it may depend on the position's being in the canonical orientation.
    pub oriented: bool,
}
