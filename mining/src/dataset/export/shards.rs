//! Writes a dataset as Parquet files: some shards for each part of its split, named as Hugging Face's `datasets` expects.

use std::path::Path;

use endlore_solver::AtomicFile;

use super::{
    Collection, Counts,
    counts::Tally,
    write::{Collected, Rows},
};
use crate::{
    Error, Result,
    dataset::{Part, Selection, description::Description},
};

/// Shards that have been written, and that appear once they are committed.
#[non_exhaustive]
pub struct Shards {
    /// The files, part after part.
    pub files: Vec<AtomicFile>,
    /// Each one's part and name.
    pub names: Vec<(Part, String)>,
    /// The rows of each part that has any.
    pub counts: Vec<(Part, Counts)>,
}

impl Shards {
    /// The most for one part. Every file stays open until all are whole, and systems limit the open files.
    pub const MOST: usize = 256;

    /// Whether a file's name is of the kind that a shard has.
    pub fn is_name(name: &str) -> bool {
        let is_number = |text: &str| text.len() == 5 && text.bytes().all(|byte| byte.is_ascii_digit());
        let words: Vec<&str> = name.strip_suffix(".parquet").unwrap_or_default().split('-').collect();
        let [part, shard, "of", shards] = words[..] else { return false };
        Part::ALL.iter().any(|known| known.name() == part) && is_number(shard) && is_number(shards)
    }
}

impl Collection<'_> {
    /// Writes so many shards of each part into a folder, or fewer if a part has too few positions. Each shard has an
    /// equal run of each ending's rows.
    pub fn write_shards(&self, folder: &Path, shards: usize) -> Result<Shards> {
        let parts = Part::ALL.map(|part| (part, self.selections_of(part)));
        let files_for =
            |selections: &[Selection]| selections.iter().map(Selection::count).max().unwrap_or(0).min(shards);
        let all_files: usize = parts.iter().map(|(_, selections)| files_for(selections)).sum();
        let description =
            Description { shards: Some(all_files).filter(|&files| files > 1), ..Description::of(self.schema()) };
        let schema = description.schema(self.schema().fields().clone());

        let tally = Tally::default();
        let mut files = Vec::new();
        let mut names = Vec::new();
        for (part, whole) in parts {
            let shards = files_for(&whole);
            for shard in 0..shards {
                let mut selections = whole.clone();
                for selection in &mut selections {
                    selection.shard(shard + 1, shards);
                }
                let name = format!("{}-{shard:05}-of-{shards:05}.parquet", part.name());
                let mut file = AtomicFile::create(&folder.join(&name))?;
                let rows =
                    Collected { collection: self, selections: &selections, schema: &schema, tally: Some(&tally) };
                // Where rows are moves, a shard of mates has none, and `datasets` cannot open an empty file.
                if Rows::Collected(rows).write_parquet(&mut file)? > 0 {
                    files.push(file);
                    names.push((part, name));
                }
            }
        }
        if files.is_empty() {
            return Err(Error::Input("there are no rows to write".into()));
        }
        Ok(Shards { files, names, counts: tally.finish() })
    }

    /// Each ending's positions in one part. With no split, all are for training.
    fn selections_of(&self, part: Part) -> Vec<Selection> {
        let mut selections = self.selections.clone();
        for (export, selection) in self.exports.iter().zip(&mut selections) {
            match &export.split {
                Some(split) => selection.keep_part(export.context, split, part),
                None if part == Part::Train => {}
                None => selection.sample(0, 0),
            }
        }
        selections
    }
}
