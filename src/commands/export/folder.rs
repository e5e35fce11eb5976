//! The datasets that are folders: shards with a card, and a task for Popper. A folder's files appear together at the
//! end, or not at all.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    Error, Result,
    analysis::exported::{Card, Remake},
    commands::files::MadeFolders,
    mining::dataset::{Collection, Counts, Part, Shards},
    render,
    solver::{self, AtomicFile, Scoring},
};

pub(super) const CARD: &str = "README.md";
/// The folder of shards, beside the card.
const DATA: &str = "data";
pub(super) const PROLOG_FILES: [&str; 5] = ["exs.pl", "exs_validation.pl", "exs_test.pl", "bk.pl", "bias.pl"];
/// How each of those starts, so that a later export knows it for its own.
const PROLOG_MARK: &str = "% Written by Endlore.\n";

/// A folder that has been made, and found to hold nothing that would be lost.
pub(super) struct Folder<'a> {
    /// What an earlier export wrote there.
    earlier: Vec<PathBuf>,
    path: &'a Path,
    _made: MadeFolders,
}

fn is_marked(path: &Path, mark: &str) -> bool {
    fs::read_to_string(path).is_ok_and(|text| text.contains(mark))
}

fn in_the_way(path: &Path) -> Error {
    Error::Input(format!("{} was not written by `export`, and is in the way; give another folder", path.display()))
}

impl<'a> Folder<'a> {
    pub fn for_shards(path: &'a Path) -> Result<Folder<'a>> {
        MadeFolders::require_folder(path)?;
        let card = path.join(CARD);
        let is_ours = is_marked(&card, render::card::MARK);
        if card.exists() && !is_ours {
            return Err(in_the_way(&card));
        }
        let data = path.join(DATA);
        let made = MadeFolders::for_path(&data)?;
        let mut earlier = Vec::new();
        for entry in fs::read_dir(&data).map_err(solver::Error::at(&data))? {
            let entry = entry.map_err(solver::Error::at(&data))?;
            if Shards::is_name(&entry.file_name().to_string_lossy()) {
                earlier.push(entry.path());
            }
        }
        match earlier.first() {
            Some(shard) if !is_ours => Err(in_the_way(shard)),
            _ => Ok(Folder { earlier, path, _made: made }),
        }
    }

    pub fn for_prolog(path: &'a Path) -> Result<Folder<'a>> {
        let made = MadeFolders::for_path(path)?;
        let earlier: Vec<PathBuf> =
            PROLOG_FILES.iter().map(|name| path.join(name)).filter(|file| file.exists()).collect();
        match earlier.iter().find(|file| !is_marked(file, PROLOG_MARK)) {
            Some(foreign) => Err(in_the_way(foreign)),
            None => Ok(Folder { earlier, path, _made: made }),
        }
    }

    /// Returns the rows of each part.
    pub fn save_shards(
        self,
        collection: &Collection,
        shards: usize,
        scoring: Scoring,
        remake: Remake,
    ) -> Result<Vec<(Part, Counts)>> {
        let mut card_file = AtomicFile::create(&self.path.join(CARD))?;
        let Shards { mut files, names, counts, .. } = collection.write_shards(&self.path.join(DATA), shards)?;
        let names: Vec<(Part, String)> =
            names.into_iter().map(|(part, name)| (part, format!("{DATA}/{name}"))).collect();
        let kept = Vec::from_iter(names.iter().map(|(_, name)| self.path.join(name)));
        let card = Card::new(collection, scoring, &counts, names, remake);
        card_file.append(render::card::markdown(&card).as_bytes())?;
        // The card comes last, so a folder that has it has the rest.
        files.push(card_file);
        self.commit(files, &kept)?;
        Ok(counts)
    }

    /// Returns the examples of each part.
    pub fn save_prolog(self, collection: &Collection) -> Result<Vec<(Part, Counts)>> {
        let task = collection.prolog()?;
        let mut files = Vec::new();
        let mut kept = Vec::new();
        for (name, text) in task.files {
            let path = self.path.join(name);
            let mut file = AtomicFile::create(&path)?;
            file.append(PROLOG_MARK.as_bytes())?;
            file.append(text.as_bytes())?;
            files.push(file);
            kept.push(path);
        }
        self.commit(files, &kept)?;
        Ok(task.counts)
    }

    /// Puts the files in place, and removes those of an earlier export that would be taken for a part of this one.
    fn commit(self, files: Vec<AtomicFile>, kept: &[PathBuf]) -> Result<()> {
        AtomicFile::commit_together(files)?;
        for stale in self.earlier.iter().filter(|path| !kept.contains(path)) {
            fs::remove_file(stale).map_err(solver::Error::at(stale))?;
        }
        Ok(())
    }
}
