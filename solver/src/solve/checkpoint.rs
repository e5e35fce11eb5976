//! Saves a solve in mid-course, so that a killed one goes on from there.
//!
//! A checkpoint is one checksummed zstd frame: a line naming the table and this layout, seven counts,
//! and the sets in the machine's byte order. It is scratch: one that cannot be read is ignored.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{Interrupted, Pass, State};
use crate::{AtomicFile, Error, Result, Retrograde, Set, Space};

const LAYOUT: u32 = 1;

pub(crate) struct Checkpoints {
    path: PathBuf,
    heading: String,
    interval: Duration,
    due: Instant,
}

impl Checkpoints {
    pub fn new(path: PathBuf, identity: &str, interval: Duration) -> Self {
        AtomicFile::remove_drafts(&path);
        let heading = format!("endlore checkpoint {LAYOUT} {identity}\n");
        Checkpoints { path, heading, interval, due: Instant::now() + interval }
    }

    pub fn remove(self) {
        // There may be none, and one that stays is ignored once the table exists.
        let _ = fs::remove_file(self.path);
    }

    pub(super) fn save_if_due(&mut self, space: &Space, state: &State, ply: u32, now: &Retrograde) -> Result<()> {
        let start = Instant::now();
        if start < self.due {
            return Ok(());
        }
        let (won, lost) = (now.won.to_set(space), now.lost.to_set(space));
        let groups = [&state.planes[0], &state.planes[1], &state.unwon, &state.prior];
        let counts = [[space.rows(), ply as usize, state.pass as usize].as_slice(), &groups.map(Vec::len)].concat();
        let sets = groups.into_iter().flatten().chain([&now.unwon, &now.unlost, &won, &lost]);
        let saved = AtomicFile::create(&self.path).and_then(|file| {
            let write = || {
                let mut encoder = zstd::Encoder::new(file, -3)?;
                encoder.include_checksum(true)?;
                encoder.write_all(self.heading.as_bytes())?;
                encoder.write_all(bytemuck::cast_slice(&counts))?;
                sets.into_iter().try_for_each(|set| encoder.write_all(bytemuck::cast_slice(set)))?;
                encoder.finish()
            };
            write().map_err(Error::at(&self.path))?.commit()
        });
        // Unless asked for at every ply, checkpoints take at most a tenth of the time.
        let pause = if self.interval.is_zero() { self.interval } else { self.interval.max(start.elapsed() * 10) };
        self.due = Instant::now() + pause;
        saved
    }

    pub(super) fn restore(&self, space: &Space) -> Option<(State, Interrupted)> {
        let mut reader = zstd::Decoder::new(File::open(&self.path).ok()?).ok()?;
        let (mut heading, mut counts) = (vec![0; self.heading.len()], [0usize; 7]);
        reader.read_exact(&mut heading).ok()?;
        reader.read_exact(bytemuck::cast_slice_mut(&mut counts)).ok()?;
        let [rows, ply, pass, groups @ ..] = counts;
        if heading != self.heading.as_bytes() || rows != space.rows() || groups.iter().any(|&sets| sets > 16) {
            return None;
        }
        let mut read = |sets: usize| {
            let one = |_| {
                let mut set = Set::new(space);
                reader.read_exact(bytemuck::cast_slice_mut(&mut set)).map(|()| set)
            };
            (0..sets).map(one).collect::<io::Result<Vec<Set>>>().ok()
        };
        let pass = *[Pass::Results, Pass::Clocked, Pass::Depths].get(pass)?;
        let state = State {
            pass,
            planes: [read(groups[0])?, read(groups[1])?],
            unwon: read(groups[2])?,
            prior: read(groups[3])?,
        };
        let [unwon, unlost, won, lost] = read(4)?.try_into().ok()?;
        // Reading to the end checks the checksum.
        (reader.read(&mut [0]).ok()? == 0).then_some((state, Interrupted { ply: ply as u32, unwon, unlost, won, lost }))
    }
}
