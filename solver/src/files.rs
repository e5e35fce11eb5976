//! Files that appear whole or not at all.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Every draft that this process has started.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file being written under a hidden name. [`AtomicFile::commit`] puts it in place; dropping it removes it.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    draft: NamedTempFile,
}

impl AtomicFile {
    /// Starts a file, so that a path that cannot be written fails before any work is done.
    pub fn create(path: &Path) -> Result<AtomicFile> {
        let refuse = |why: &str| Error::at(path)(io::Error::new(ErrorKind::InvalidInput, why));
        if path.is_dir() || path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            return Err(refuse("this names a folder; give a file's name"));
        } else if path.exists() && !path.is_file() {
            return Err(refuse("this is not an ordinary file"));
        } else if path.file_name().is_none() {
            return Err(refuse("a file's name is needed"));
        }
        // Write through a symbolic link rather than replace it.
        let path = if path.is_symlink() { fs::canonicalize(path).map_err(Error::at(path))? } else { path.to_owned() };
        if !folder_of(&path).is_dir() {
            return Err(refuse(&format!("there is no folder {}", folder_of(&path).display())));
        }
        let open = |draft: &Path| fs::File::options().read(true).write(true).create_new(true).open(draft);
        let mut drafts = DRAFTS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let draft = tempfile::Builder::new()
            .prefix(&draft_prefix(&path))
            .suffix(".partial")
            .make_in(folder_of(&path), open)
            .map_err(Error::at(&path))?;
        drafts.retain(|earlier| earlier.exists());
        drafts.push(draft.path().to_owned());
        Ok(AtomicFile { path, draft })
    }

    /// Removes every unfinished file of this process and then calls `stop`, for a handler of interrupts.
    pub fn abandon_all(stop: impl FnOnce()) {
        let drafts = DRAFTS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        // Those that were committed or dropped are gone already.
        drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
        stop();
    }

    /// Where the file will appear.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends bytes, naming the file if that fails.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.draft.as_file_mut().write_all(bytes).map_err(Error::at(&self.path))
    }

    /// Waits until what has been written so far is on disk.
    pub(crate) fn sync(&self) -> Result<()> {
        self.draft.as_file().sync_all().map_err(Error::at(&self.path))
    }

    /// Flushes the file to disk and gives it its name.
    pub fn commit(self) -> Result<()> {
        self.sync()?;
        self.draft.persist(&self.path).map_err(|failure| Error::at(&self.path)(failure.error))?;
        Ok(())
    }

    /// Removes what killed writers of a path left behind. No other writer may be at work on it.
    pub(crate) fn remove_drafts(path: &Path) {
        let prefix = draft_prefix(path);
        for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(&prefix) && name.ends_with(".partial") {
                // A draft that stays costs only its space.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.as_file_mut().flush()
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn draft_prefix(path: &Path) -> String {
    format!(".{}.", path.file_name().unwrap_or_default().to_string_lossy())
}
