//! The hidden file that becomes an output.
//!
//! Its writer keeps it locked, and the system frees a lock when its process dies. So a draft that can be locked has been
//! abandoned, and the next writer of the same file removes it.

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::NamedTempFile;

use super::{folder_of, hidden_prefix};
use crate::{Error, Result};

const SUFFIX: &str = ".partial";

/// Every draft that this process has started.
fn started() -> MutexGuard<'static, Vec<PathBuf>> {
    static STARTED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    STARTED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug)]
pub(super) struct Draft {
    target: PathBuf,
    file: NamedTempFile,
}

impl Draft {
    pub fn start(target: &Path) -> io::Result<Draft> {
        // Renaming would replace even a file that is protected from writing.
        let replaced = match File::options().append(true).open(target) {
            Ok(file) => Some(file.metadata()?),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(error),
            Err(_) => None,
        };
        remove_abandoned(target);
        let mut started = started();
        let prefix = hidden_prefix(target);
        let file = tempfile::Builder::new().prefix(&prefix).suffix(SUFFIX).make_in(folder_of(target), create_locked)?;
        started.retain(|earlier| earlier.exists());
        started.push(file.path().to_owned());
        if let Some(replaced) = replaced {
            inherit_access(file.as_file(), &replaced);
        }
        Ok(Draft { target: target.to_owned(), file })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn target(&self) -> &Path {
        &self.target
    }
}

fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).create_new(true).open(path)?;
    if file.lock().is_ok() && !path.exists() {
        // Another writer removed it before it was locked. This error has another name tried.
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Gives a draft the owner and mode of the file that it replaces, as far as this user and this file system may.
fn inherit_access(draft: &File, replaced: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(draft, None, Some(replaced.gid()));
        let _ = fchown(draft, Some(replaced.uid()), None);
    }
    let _ = draft.set_permissions(replaced.permissions());
}

/// Gives each draft its name. An interrupt waits until all have theirs.
pub(super) fn put_in_place(drafts: Vec<Draft>) -> Result<()> {
    let _uninterrupted = started();
    for Draft { target, file } in drafts {
        file.persist(&target).map_err(|failure| Error::at(&target)(failure.error))?;
    }
    Ok(())
}

pub(super) fn abandon_all(stop: impl FnOnce()) {
    let started = started();
    for draft in started.iter() {
        // Those that were committed or dropped are gone already.
        let _ = fs::remove_file(draft);
    }
    stop();
}

/// Removes the drafts that killed writers of a path left behind.
pub(crate) fn remove_abandoned(target: &Path) {
    let prefix = hidden_prefix(target);
    for entry in fs::read_dir(folder_of(target)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(&prefix)
            && name.ends_with(SUFFIX)
            && let Ok(draft) = File::options().read(true).write(true).open(entry.path())
            && draft.try_lock().is_ok()
        {
            // A draft that stays costs only its space.
            let _ = fs::remove_file(entry.path());
        }
    }
}
