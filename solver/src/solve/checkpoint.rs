//! Saves a solve in mid-course, so that a killed one goes on from there.
//!
//! A checkpoint is one checksummed zstd frame: a line naming the table and this layout, six counts, the
//! journal's index and the working sets, in the machine's byte order. It is scratch: one that cannot be
//! read, or whose journal is not whole, is ignored.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{Interrupted, Journal, Pass, State, journal::Entry};
use crate::{AtomicFile, Colour, Error, Result, Retrograde, Set, Space, files::remove_abandoned};

const LAYOUT: u32 = 4;

pub(crate) struct Checkpoints {
    path: PathBuf,
    heading: String,
    interval: Duration,
    due: Instant,
}

impl Checkpoints {
    pub fn new(path: PathBuf, identity: &str, interval: Duration) -> Self {
        remove_abandoned(&path);
        let heading = format!("endlore checkpoint {LAYOUT} {identity}\n");
        Checkpoints { path, heading, interval, due: Instant::now() + interval }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub fn remove(&self) {
        // There may be none, and one that stays is ignored once the table exists.
        let _ = fs::remove_file(&self.path);
    }

    pub(super) fn save_if_due(
        &mut self,
        space: &Space,
        state: &State,
        journal: &mut Journal,
        ply: u32,
        now: &Retrograde,
    ) -> Result<()> {
        let start = Instant::now();
        if start < self.due {
            return Ok(());
        }
        let mut save = || {
            let (entries, file) = (journal.secure()?, AtomicFile::create(&self.path)?);
            let counts = [
                space.rows(),
                ply as usize,
                state.winner.index(),
                state.pass as usize,
                state.prior.len(),
                entries.len(),
            ];
            let blank = vec![0; space.row_len::<u64>()];
            let write = || {
                let mut encoder = zstd::Encoder::new(file, -3)?;
                encoder.include_checksum(true)?;
                encoder.write_all(self.heading.as_bytes())?;
                encoder.write_all(bytemuck::cast_slice(&counts))?;
                encoder.write_all(bytemuck::cast_slice(&entries))?;
                for set in state.prior.iter().chain([&now.unwon, &now.unlost]) {
                    encoder.write_all(bytemuck::cast_slice(set))?;
                }
                for frontier in [&now.won, &now.lost] {
                    (0..space.rows()).try_for_each(|row| {
                        encoder.write_all(bytemuck::cast_slice(frontier.row(row).unwrap_or(&blank)))
                    })?;
                }
                encoder.finish()
            };
            write().map_err(Error::at(&self.path))?.commit()
        };
        let saved = save();
        // Unless asked for at every ply, checkpoints take at most a tenth of the time.
        let pause = if self.interval.is_zero() { self.interval } else { self.interval.max(start.elapsed() * 10) };
        self.due = Instant::now() + pause;
        saved
    }

    pub(super) fn restore(&self, space: &Space, journal: &mut Journal) -> Option<(State, Interrupted)> {
        let mut reader = zstd::Decoder::new(File::open(&self.path).ok()?).ok()?;
        let (mut heading, mut counts) = (vec![0; self.heading.len()], [0usize; 6]);
        reader.read_exact(&mut heading).ok()?;
        reader.read_exact(bytemuck::cast_slice_mut(&mut counts)).ok()?;
        let [rows, ply, winner, pass, prior, segments] = counts;
        if heading != self.heading.as_bytes() || rows != space.rows() || prior > 2 {
            return None;
        }
        let entry = |_| {
            let mut entry = Entry::default();
            reader.read_exact(bytemuck::cast_slice_mut(&mut entry)).map(|()| entry)
        };
        let entries = (0..segments).map(entry).collect::<io::Result<Vec<Entry>>>().ok()?;
        let set = |_| {
            let mut set = Set::new(space);
            reader.read_exact(bytemuck::cast_slice_mut(&mut set)).map(|()| set)
        };
        let mut sets = (0..prior + 4).map(set).collect::<io::Result<Vec<Set>>>().ok()?;
        let [unwon, unlost, won, lost] = sets.split_off(prior).try_into().ok()?;
        let state = State {
            winner: *Colour::BOTH.get(winner)?,
            pass: *[Pass::Results, Pass::Clocked, Pass::Depths].get(pass)?,
            prior: sets,
        };
        // Reading to the end checks the checksum.
        let whole = reader.read(&mut [0]).ok()? == 0 && journal.restore(entries);
        whole.then_some((state, Interrupted { ply: ply as u32, unwon, unlost, won, lost }))
    }
}
