//! Depths, kept out of the solver's loop: each ply's positions are set aside, and gathered again to be saved.
//!
//! A ply is one segment for each run of rows that it touches, so that one run's values can later be put together from
//! its own segments alone. The first segments stay in memory, and the rest go to a file.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::PathBuf,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use crate::{
    Colour, Error, Frontier, Result, Space, Value,
    kernel::Log,
    table::{Canvas, Entries, Layer, Runs},
};

/// The most bytes of segments that stay in memory.
pub(crate) const HELD_BYTES: usize = 96 << 20;

/// A segment in the file, as a checkpoint holds it: its list, value, members, start, length and checksum.
pub(super) type Entry = [u64; 6];

/// The positions of one run that were settled with one value.
struct Segment {
    value: Value,
    members: u64,
    place: Place,
}

enum Place {
    Memory(Box<[u8]>),
    File(Extent),
}

#[derive(Clone, Copy)]
struct Extent {
    start: u64,
    length: u64,
    checksum: u32,
}

/// The journal's file, which is made when it is first needed.
struct Overflow {
    path: PathBuf,
    file: Mutex<Option<File>>,
    length: AtomicU64,
}

impl Overflow {
    fn at<T>(&self, offset: u64, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let open = || File::options().read(true).write(true).create(true).truncate(false).open(&self.path);
        let mut file = lock(&self.file);
        let file = match &mut *file {
            Some(file) => file,
            none => none.insert(open().map_err(Error::at(&self.path))?),
        };
        file.seek(SeekFrom::Start(offset)).and_then(|_| work(file)).map_err(Error::at(&self.path))
    }

    fn append(&self, bytes: &[u8]) -> Result<Extent> {
        let length = bytes.len() as u64;
        let start = self.length.fetch_add(length, Relaxed);
        self.at(start, |file| file.write_all(bytes))?;
        Ok(Extent { start, length, checksum: crc32fast::hash(bytes) })
    }

    fn read(&self, extent: Extent) -> Result<Vec<u8>> {
        let mut bytes = vec![0; extent.length as usize];
        self.at(extent.start, |file| file.read_exact(&mut bytes))?;
        if crc32fast::hash(&bytes) == extent.checksum {
            return Ok(bytes);
        }
        let problem = "the journal changed while it was in use; solve again".into();
        Err(Error::Damaged { path: self.path.clone(), problem })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Journal<'a> {
    space: &'a Space,
    runs: &'a Runs,
    overflow: Overflow,
    held: AtomicUsize,
    /// The segments of each run, with White to move and then with Black.
    lists: Vec<Vec<Segment>>,
    /// Those that no thread is using.
    canvases: Mutex<Vec<Canvas>>,
}

impl<'a> Journal<'a> {
    /// An empty journal. What its file holds counts for nothing until [`Journal::restore`] says so.
    pub fn new(space: &'a Space, runs: &'a Runs, path: PathBuf) -> Self {
        Journal {
            space,
            runs,
            overflow: Overflow { path, file: Mutex::default(), length: 0.into() },
            held: 0.into(),
            lists: (0..2 * runs.count()).map(|_| Vec::new()).collect(),
            canvases: Mutex::default(),
        }
    }

    /// An empty log with its runs.
    pub(super) fn log(&self) -> Log {
        Log::new(self.space.rows(), (0..self.runs.count()).map(|run| self.runs.rows(self.space, run)))
    }

    /// Records positions that have been settled with one value, and that no log has noted.
    pub(super) fn record_all(&mut self, turn: Colour, value: Value, settled: &Frontier) -> Result<()> {
        let log = self.log();
        log.add(settled);
        self.record(turn, value, &log)
    }

    /// Records the positions of a log as having one value, and empties it.
    pub(super) fn record(&mut self, turn: Colour, value: Value, log: &Log) -> Result<()> {
        let runs = self.runs.count();
        let lists = self.lists[turn.index() * runs..][..runs].par_iter_mut().with_min_len(16);
        lists.enumerate().try_for_each(|(run, list)| {
            let mut words = log.run(run);
            let bytes = words.bytes();
            if bytes.is_empty() {
                return Ok(());
            }
            let fits = self.held.fetch_add(bytes.len(), Relaxed) + bytes.len() <= HELD_BYTES;
            let place = if fits { Place::Memory(bytes.into()) } else { Place::File(self.overflow.append(bytes)?) };
            list.push(Segment { value, members: words.members, place });
            if fits {
                words.clear();
            } else {
                // A solve this large needs the room.
                *words = Default::default();
            }
            Ok(())
        })
    }

    /// The won and lost positions of a run.
    pub fn entries(&self, turn: Colour, run: usize) -> Result<Entries> {
        let mut layers = Vec::new();
        for Segment { value, members, place } in &self.lists[turn.index() * self.runs.count() + run] {
            let words = match place {
                Place::Memory(bytes) => Cow::Borrowed(&bytes[..]),
                Place::File(extent) => Cow::Owned(self.overflow.read(*extent)?),
            };
            layers.push(Layer { value: *value, members: *members, words });
        }
        let rows = self.runs.rows(self.space, run);
        let row_len = self.space.row_len::<u64>();
        let mut canvas = lock(&self.canvases).pop().unwrap_or_default();
        let entries = Entries::gather(rows.start * row_len..rows.end * row_len, &layers, &mut canvas);
        lock(&self.canvases).push(canvas);
        Ok(entries)
    }

    /// Makes every segment safe on disk, and returns what [`Journal::restore`] needs.
    pub(super) fn secure(&mut self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (list, segments) in (0..).zip(&mut self.lists) {
            for segment in segments {
                let extent = match &segment.place {
                    Place::Memory(bytes) => self.overflow.append(bytes)?,
                    Place::File(extent) => *extent,
                };
                segment.place = Place::File(extent);
                let Extent { start, length, checksum } = extent;
                entries.push([list, segment.value.0.into(), segment.members, start, length, checksum.into()]);
            }
        }
        self.overflow.at(0, |file| file.sync_data())?;
        Ok(entries)
    }

    /// Takes up the segments of an earlier solve, if all are still there, and says whether they were.
    pub(super) fn restore(&mut self, entries: Vec<Entry>) -> bool {
        let mut lists: Vec<Vec<Segment>> = self.lists.iter().map(|_| Vec::new()).collect();
        let mut end = 0;
        for [list, value, members, start, length, checksum] in entries {
            let extent = Extent { start, length, checksum: checksum as u32 };
            let Some(list) = lists.get_mut(list as usize).filter(|_| self.overflow.read(extent).is_ok()) else {
                return false;
            };
            list.push(Segment { value: Value(value as u16), members, place: Place::File(extent) });
            end = end.max(start + length);
        }
        self.lists = lists;
        self.overflow.length = end.into();
        true
    }

    /// Removes the file.
    pub fn remove(self) {
        drop(self.overflow.file);
        // There may be none. One that stays is listed, and overwritten by the next solve.
        let _ = fs::remove_file(self.overflow.path);
    }
}
