//! The files that a request touches, and the one guard that every request passes before any work starts.

use std::{
    fs,
    path::{self, Path, PathBuf},
};

use same_file::Handle;

use crate::{
    Error, Result,
    mining::extension,
    solver::{self, AtomicFile, Destination},
};

/// The paths that a request reads and writes.
///
/// A request is refused if it would write over a file that it reads, under any name or as standard input; if two of its
/// outputs are one file; or if an output's name promises another format than the one that it would hold.
#[derive(Clone, Debug, Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    outputs: Vec<Output>,
}

#[derive(Clone, Debug)]
struct Output {
    path: PathBuf,
    content: Option<Content>,
}

/// What an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A page.
    Html,
    /// An object on each line, or just one.
    Json,
    /// Rules, concepts or a strategy.
    Lore,
    /// Games.
    Pgn,
    /// A picture.
    Svg,
    /// Words and columns.
    Text,
}

impl Content {
    /// The extensions that are true of it, the usual one first.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Content::Html => &["html", "htm"],
            Content::Json => &["json", "jsonl", "ndjson", "txt"],
            Content::Lore => &["lore", "txt"],
            Content::Pgn => &["pgn", "txt"],
            Content::Svg => &["svg", "xml"],
            Content::Text => &["txt"],
        }
    }
}

impl Files {
    /// No files but the cached tables.
    pub fn none() -> Files {
        Files::default()
    }

    /// Adds some that are read.
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Files {
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds some that are written, whose names are fixed or choose their format.
    pub fn writing(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Files {
        self.with_outputs(paths, None)
    }

    /// Adds some that are written in one format, whatever the user has called them.
    pub fn writing_as(self, content: Content, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Files {
        self.with_outputs(paths, Some(content))
    }

    fn with_outputs(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>, content: Option<Content>) -> Files {
        self.outputs.extend(paths.into_iter().map(|path| Output { path: path.as_ref().to_owned(), content }));
        self
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.outputs.is_empty()
    }

    /// Whether any is written.
    pub fn has_outputs(&self) -> bool {
        !self.outputs.is_empty()
    }

    /// Whether one is written to standard output, which then has no room for anything else.
    pub fn fill_standard_output(&self) -> bool {
        self.outputs.iter().any(|output| matches!(Destination::of(&output.path), Ok(Destination::StandardOutput)))
    }

    /// The guard.
    pub(crate) fn check(&self) -> Result<()> {
        let mut read: Vec<Handle> = self.inputs.iter().filter_map(|input| opened(input)).collect();
        read.extend(Handle::stdin().ok().filter(is_ordinary));
        let mut written: Vec<Place> = Vec::new();
        for output in &self.outputs {
            let Some(place) = Place::of(&output.path)? else { continue };
            let name = output.name();
            if place.existing.as_ref().is_some_and(|file| read.contains(file)) {
                return Err(Error::Input(format!("{name} is the input; write to another file")));
            }
            if written.iter().any(|earlier| earlier.is(&place)) {
                return Err(Error::Input(format!("two outputs would go to {name}; give each a file of its own")));
            }
            written.push(place);
        }
        self.outputs.iter().try_for_each(Output::check_name)
    }
}

impl Output {
    fn name(&self) -> String {
        if self.path.as_os_str() == "-" { "standard output".into() } else { self.path.display().to_string() }
    }

    fn check_name(&self) -> Result<()> {
        if self.path.parent() == Some(Path::new("-")) {
            return Err(Error::Input("--output is a folder of files here, so it cannot be standard output".into()));
        }
        if let Some(content) = self.content
            && let Some(promised) = extension::promised(&self.path)
            && !content.extensions().contains(&promised)
        {
            let name = self.name();
            let usual = content.extensions()[0];
            return Err(Error::Input(format!("{name} would not hold .{promised} but .{usual}; end its name in that")));
        }
        Ok(())
    }
}

/// Where an output goes, in a form that is the same for all of its names.
struct Place {
    path: PathBuf,
    /// The ordinary file that is there now.
    existing: Option<Handle>,
}

impl Place {
    /// None for the device that throws away whatever it gets.
    fn of(path: &Path) -> Result<Option<Place>> {
        Ok(match Destination::of(path)? {
            Destination::StandardOutput => {
                Some(Place { path: "-".into(), existing: Handle::stdout().ok().filter(is_ordinary) })
            }
            Destination::Stream(device) if device == Path::new("/dev/null") => None,
            Destination::File(target) => Some(Place { path: spelled_in_full(&target), existing: opened(path) }),
            _ => Some(Place { path: spelled_in_full(path), existing: opened(path) }),
        })
    }

    fn is(&self, other: &Place) -> bool {
        self.path == other.path || (self.existing.is_some() && self.existing == other.existing)
    }
}

/// A path with no link or `..` in its folder, as far as that exists.
fn spelled_in_full(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (whole.parent().map(Path::canonicalize), whole.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => whole,
    }
}

/// The ordinary file at a path. A pipe is left alone, since opening one waits for its other end.
fn opened(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}

fn is_ordinary(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|found| found.is_file())
}

/// Writes a whole file, or nothing.
pub(super) fn save(path: &Path, text: &str) -> solver::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.append(text.as_bytes())?;
    file.commit()
}

/// Saves what there is so far of a file that will be saved again. A stream cannot take anything back, so it gets nothing.
pub(super) fn save_for_now(path: &Path, text: &str) -> solver::Result<()> {
    if Destination::of(path)?.is_file() { save(path, text) } else { Ok(()) }
}

/// The folders that had to be made, innermost first. If the work fails or is cancelled, they are removed again.
pub(super) struct MadeFolders(Vec<PathBuf>);

impl MadeFolders {
    pub fn require_folder(folder: &Path) -> Result<()> {
        if folder.as_os_str().is_empty() || folder.is_file() {
            return Err(Error::Input(format!(
                "`{}` is not a folder; -o takes the folder to write into",
                folder.display()
            )));
        }
        Ok(())
    }

    pub fn for_path(folder: &Path) -> Result<MadeFolders> {
        MadeFolders::require_folder(folder)?;
        let name = folder.display();
        let made = MadeFolders(folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect());
        fs::create_dir_all(folder).map_err(|cause| Error::Input(format!("cannot make the folder {name}: {cause}")))?;
        Ok(made)
    }
}

impl Drop for MadeFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            // Only an empty folder can go, so one that holds the finished files stays.
            let _ = fs::remove_dir(folder);
        }
    }
}
