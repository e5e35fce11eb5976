//! Makes a table of its slices. Each of its blocks is theirs, one after the other.

use std::path::PathBuf;

use super::{
    Tablebase,
    file::{self, Format, TableFile},
    part::Part,
};
use crate::{Colour, Result, Space};

/// A table that is about to be written.
pub(super) struct Joint {
    pub path: PathBuf,
    pub header: Vec<u8>,
    /// Its slices in order. One that is in hand has no file.
    files: Vec<Option<TableFile>>,
}

impl Joint {
    /// Opens the files of a table's slices, but for any that is in hand.
    pub fn open(tables: &Tablebase, table: &Part, in_hand: Option<&Part>, whole: &Space) -> Result<Joint> {
        let mut files = Vec::new();
        for slice in table.slices(tables.slicing).unwrap_or_default() {
            let open = || TableFile::open(&tables.path_of(&slice), &slice.identity(), whole);
            // An ending may have more slices than a process may have open files.
            files.push((Some(&slice) != in_hand).then(open).transpose()?.map(TableFile::closed));
        }
        Ok(Joint {
            path: tables.path_of(table),
            header: file::header(Format::Fragments, &table.identity(), whole),
            files,
        })
    }

    /// One of the table's blocks, given what the slice in hand has of it.
    pub fn block(&self, turn: Colour, block: usize, in_hand: &[u8]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for file in &self.files {
            match file {
                Some(file) => bytes.append(&mut file.compressed(turn, block)?),
                None => bytes.extend_from_slice(in_hand),
            }
        }
        Ok(bytes)
    }
}
