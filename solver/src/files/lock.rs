//! Lets processes take turns at a file.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use same_file::Handle;

use super::{folder_of, hidden_prefix};
use crate::{Error, Result};

/// A turn that other processes and threads wait for, until this is dropped or its process dies.
///
/// Some network folders have no locks. There the turn is given at once, so one process alone can still work.
#[derive(Debug)]
pub struct FileLock {
    path: PathBuf,
    handle: Handle,
    refusal: Option<io::Error>,
}

impl FileLock {
    /// Waits for the turn at a file, which need not exist. The lock is a hidden file beside it.
    pub fn beside(file: &Path) -> Result<FileLock> {
        FileLock::at(folder_of(file).join(hidden_prefix(file) + "lock"), &|| {})
    }

    /// Takes the lock with a given name, and calls `waiting` first if someone else has it.
    pub(crate) fn at(path: PathBuf, waiting: &dyn Fn()) -> Result<FileLock> {
        loop {
            let handle = File::create(&path).and_then(Handle::from_file).map_err(Error::at(&path))?;
            let locked = match handle.as_file().try_lock() {
                Ok(()) => Ok(()),
                Err(TryLockError::WouldBlock) => {
                    waiting();
                    handle.as_file().lock()
                }
                Err(TryLockError::Error(cause)) => Err(cause),
            };
            match locked {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Ok(FileLock { path, handle, refusal: Some(cause) }),
                // The last holder removes the file, and a lock on a file that has gone keeps no one out.
                Ok(()) if !Handle::from_path(&path).is_ok_and(|present| present == handle) => {}
                Ok(()) => return Ok(FileLock { path, handle, refusal: None }),
            }
        }
    }

    /// Why others are not kept out, if the folder has no locks.
    pub fn refusal(&self) -> Option<&io::Error> {
        self.refusal.as_ref()
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // A file that stays is used again, and closing it frees the lock unless a forked process shares it.
        let _ = fs::remove_file(&self.path);
        let _ = self.handle.as_file().unlock();
    }
}
