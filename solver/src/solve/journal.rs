//! Depths, kept out of memory: each ply's positions are appended to a file, and gathered again to be saved.
//!
//! A ply is written as one segment for each run of rows that it touches, so that one run's values can
//! later be put together from its own segments alone.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::PathBuf,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::words::{Words, decode};
use crate::{
    Colour, Error, Frontier, Result, Space, Value,
    table::block_rows,
    vector::{unpack, vectorised},
};

/// The runs that the rows are cut into, unless that makes them shorter than a few blocks of the table.
const RUNS: usize = 1024;
const LEAST_RUN_BLOCKS: usize = 4;

/// A segment's list, value, start, length and checksum.
pub(super) type Entry = [u64; 5];

pub(crate) struct Journal<'a> {
    space: &'a Space,
    path: PathBuf,
    file: Mutex<File>,
    length: AtomicU64,
    run_rows: usize,
    /// The segments of each run, with White to move and then with Black.
    lists: Vec<Vec<Entry>>,
}

impl<'a> Journal<'a> {
    /// Opens a journal. What the file holds counts for nothing until [`Journal::restore`] says so.
    pub fn open(space: &'a Space, path: PathBuf) -> Result<Self> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(Error::at(&path))?;
        let (rows, block) = (space.diagram_rows(), block_rows(space));
        let run_rows = block * (rows / block / RUNS).max(LEAST_RUN_BLOCKS);
        Ok(Journal {
            space,
            path,
            file: Mutex::new(file),
            length: 0.into(),
            run_rows,
            lists: vec![vec![]; 2 * rows.div_ceil(run_rows)],
        })
    }

    pub fn run_rows(&self) -> usize {
        self.run_rows
    }

    fn list(&self, turn: Colour, row: usize) -> usize {
        turn.index() * self.lists.len() / 2 + row / self.run_rows
    }

    fn at<T>(&self, offset: u64, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut file = self.file.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        file.seek(SeekFrom::Start(offset)).and_then(|_| work(&mut file)).map_err(Error::at(&self.path))
    }

    /// Records the positions that have been settled with one value.
    pub(super) fn record(&mut self, turn: Colour, value: Value, settled: &Frontier) -> Result<()> {
        if settled.is_empty() {
            return Ok(());
        }
        let (rows, run_rows) = (self.space.diagram_rows(), self.run_rows);
        let segment = |first: usize| {
            let mut words = Words::default();
            vectorised(
                #[inline(always)]
                || {
                    for row in first..rows.min(first + run_rows) {
                        if let Some(bits) = settled.row(row) {
                            words.extend((row - first) * bits.len(), bits);
                        }
                    }
                },
            );
            if words.bytes.is_empty() {
                return None;
            }
            let length = words.bytes.len() as u64;
            let start = self.length.fetch_add(length, Relaxed);
            let entry =
                [self.list(turn, first) as u64, value.0.into(), start, length, crc32fast::hash(&words.bytes).into()];
            Some(self.at(start, |file| file.write_all(&words.bytes)).map(|()| entry))
        };
        let entries = (0..rows)
            .into_par_iter()
            .step_by(run_rows)
            .with_max_len(4)
            .filter_map(segment)
            .collect::<Result<Vec<Entry>>>()?;
        entries.into_iter().for_each(|entry| self.lists[entry[0] as usize].push(entry));
        Ok(())
    }

    fn read(&self, &[_, _, start, length, checksum]: &Entry, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.resize(length as usize, 0);
        self.at(start, |file| file.read_exact(bytes))?;
        if u64::from(crc32fast::hash(bytes)) == checksum {
            return Ok(());
        }
        Err(Error::Damaged {
            path: self.path.clone(),
            problem: "the journal changed while it was in use; solve again".into(),
        })
    }

    /// Writes the values of the run that starts at a row. Whatever is legal and was never settled is drawn.
    pub fn values(&self, turn: Colour, first: usize, lanes: &mut [u16]) -> Result<()> {
        let (space, mut bytes) = (self.space, Vec::new());
        let (squares, words) = (space.board().squares(), space.board().words());
        let legal = &space.legal(turn)[first * space.row_len::<u64>()..];
        vectorised(
            #[inline(always)]
            || {
                unpack(squares, legal, lanes, |_, legal| if legal { Value::DRAW.0 } else { Value::ILLEGAL.0 });
                for entry in &self.lists[self.list(turn, first)] {
                    self.read(entry, &mut bytes)?;
                    let stamp = |old, settled| if settled { entry[1] as u16 } else { old };
                    for (word, bits) in decode(&bytes) {
                        if squares == 64 {
                            unpack(64, &[bits], &mut lanes[word * 64..][..64], stamp);
                        } else {
                            let lanes = &mut lanes[word / words * squares + word % words * 64..];
                            crate::Bits([bits]).squares().for_each(|lane| lanes[lane] = entry[1] as u16);
                        }
                    }
                }
                Ok(())
            },
        )
    }

    /// Makes the file safe on disk, and returns what [`Journal::restore`] needs.
    pub(super) fn secure(&self) -> Result<Vec<Entry>> {
        self.at(0, |file| file.sync_data())?;
        Ok(self.lists.concat())
    }

    /// Takes up the segments of an earlier solve, if all are still there, and says whether they were.
    pub(super) fn restore(&mut self, mut entries: Vec<Entry>) -> bool {
        entries.sort_unstable_by_key(|entry| entry[2]);
        let mut bytes = Vec::new();
        let whole =
            entries.iter().all(|entry| (entry[0] as usize) < self.lists.len() && self.read(entry, &mut bytes).is_ok());
        for entry in entries.into_iter().filter(|_| whole) {
            self.length = (entry[2] + entry[3]).into();
            self.lists[entry[0] as usize].push(entry);
        }
        whole
    }

    /// Removes the file.
    pub fn remove(self) {
        drop(self.file);
        // One that stays is listed, and overwritten by the next solve.
        let _ = fs::remove_file(self.path);
    }
}
