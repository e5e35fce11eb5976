//! A dataset that is a folder of parts, as Spark, Dask and pyarrow write it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use percent_encoding::percent_decode_str;

use crate::{Error, Result};

/// The deepest that the folders of a dataset may nest.
const DEEPEST_FOLDER: usize = 8;
/// What a folder's name has for a missing value.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";

/// A column that a folder's name gives, as in `year=2024`.
pub(super) struct Partition {
    pub column: String,
    pub value: Option<String>,
}

/// The columns that the folders between a dataset's own and one of its files give.
pub(super) fn partitions(folder: &Path, file: &Path) -> Vec<Partition> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let partition = |name: &str| {
        let (column, value) = name.split_once('=')?;
        Some(Partition { column: decoded(column), value: (value != NO_VALUE).then(|| decoded(value)) })
    };
    let inner = file.parent().and_then(|parent| parent.strip_prefix(folder).ok());
    inner.into_iter().flatten().filter_map(|name| partition(&name.to_string_lossy())).collect()
}

/// The files of rows in a folder and those below it, in order. Markers such as `_SUCCESS`, descriptions and cards are not.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut waiting = vec![(folder.to_owned(), 0)];
    while let Some((inner, depth)) = waiting.pop() {
        if depth > DEEPEST_FOLDER {
            return Err(Error::file(folder)(format!("its folders nest deeper than the limit of {DEEPEST_FOLDER}")));
        }
        for entry in fs::read_dir(&inner).map_err(Error::file(&inner))? {
            let entry = entry.map_err(Error::file(&inner))?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(['.', '_']) || name.ends_with(".json") || name == "README.md" {
                continue;
            }
            if entry.path().is_dir() {
                waiting.push((entry.path(), depth + 1));
            } else if entry.path().metadata().map_err(Error::file(&entry.path()))?.len() > 0 {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    Ok(files)
}
