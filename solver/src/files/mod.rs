//! Files that appear whole or not at all.

mod destination;
mod draft;
mod lock;
mod stream;

use std::{
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

pub use destination::Destination;
use draft::Draft;
pub(crate) use draft::remove_abandoned;
pub use lock::FileLock;
use stream::Stream;

use crate::{Error, Result};

/// A file being written under a hidden name. [`AtomicFile::commit`] puts it in place; dropping it removes it.
///
/// It keeps the mode of the file that it replaces, and is written through any symbolic link. Standard output, a pipe or
/// a device cannot be replaced, so that gets the bytes as they come.
///
/// ```
/// use endlore_solver::AtomicFile;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes.txt");
/// let mut file = AtomicFile::create(&path)?;
/// file.append(b"whole")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Draft(Draft),
    Stream(Stream),
}

impl AtomicFile {
    /// Starts a file, so that a path that cannot be written fails before any work is done.
    pub fn create(path: &Path) -> Result<AtomicFile> {
        let refuse = |why: &str| Error::at(path)(io::Error::new(ErrorKind::InvalidInput, why));
        if path.as_os_str().is_empty() {
            return Err(Error::Input("the name of the file to write is empty".into()));
        }
        match Destination::of(path)? {
            Destination::File(target) => {
                if target.is_dir() || target.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
                    return Err(refuse("this names a folder; give a file's name"));
                } else if !folder_of(&target).is_dir() {
                    return Err(refuse(&format!("there is no folder {}", folder_of(&target).display())));
                }
                let draft = Draft::start(&target).map_err(Error::at(path))?;
                Ok(AtomicFile { path: target, sink: Sink::Draft(draft) })
            }
            stream => Ok(AtomicFile { path: path.to_owned(), sink: Sink::Stream(Stream::new(stream)) }),
        }
    }

    /// Removes every unfinished file of this process and then calls `stop`, for a handler of interrupts.
    pub fn abandon_all(stop: impl FnOnce()) {
        draft::abandon_all(stop);
    }

    /// Where the file will appear.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is standard output, a pipe or a device, beside which no other file belongs.
    pub fn is_stream(&self) -> bool {
        matches!(self.sink, Sink::Stream(_))
    }

    /// Appends bytes, naming the file if that fails.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).map_err(Error::at(&self.path))
    }

    /// Gives another thread a way to wait until what has been written so far is on disk.
    /// The system reports a failure once, so the file must not be committed after one.
    pub(crate) fn flusher(&self) -> Result<impl Fn() -> Result<()> + Send + use<>> {
        let path = self.path.clone();
        let file = match &self.sink {
            Sink::Draft(draft) => Some(draft.file().try_clone().map_err(Error::at(&path))?),
            Sink::Stream(_) => None,
        };
        Ok(move || file.as_ref().map_or(Ok(()), |file| file.sync_all().map_err(Error::at(&path))))
    }

    /// Waits until what has been written so far is on disk.
    fn sync(&self) -> Result<()> {
        match &self.sink {
            Sink::Draft(draft) => draft.file().sync_all().map_err(Error::at(&self.path)),
            Sink::Stream(_) => Ok(()),
        }
    }

    /// Flushes the file to disk and gives it its name.
    pub fn commit(self) -> Result<()> {
        AtomicFile::commit_together([self])
    }

    /// Commits files that belong together, in order. Of several processes that write the same ones at once, one has
    /// the last word in all of them.
    pub fn commit_together(files: impl IntoIterator<Item = AtomicFile>) -> Result<()> {
        let mut drafts = Vec::new();
        for file in files {
            file.sync()?;
            match file.sink {
                Sink::Draft(draft) => drafts.push(draft),
                Sink::Stream(stream) => stream.finish().map_err(Error::at(&file.path))?,
            }
        }
        let _turn = match &drafts[..] {
            [_, .., last] => Some(FileLock::beside(last.target())?),
            _ => None,
        };
        draft::put_in_place(drafts)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Draft(draft) => draft.file().write(bytes),
            Sink::Stream(stream) => stream.add(bytes).map(|()| bytes.len()),
        }
    }

    /// Nothing need be seen before the commit.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// How the names of a file's draft and lock begin. It is short enough that they are legal names too.
fn hidden_prefix(path: &Path) -> String {
    const LONGEST: usize = 200;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.", &name[..name.floor_char_boundary(LONGEST)])
}
