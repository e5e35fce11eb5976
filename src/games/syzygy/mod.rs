//! Reads the user's own Syzygy files.

mod rounding;
mod sample;

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    io::ErrorKind,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use endlore_mining::moves::Oracle;
use endlore_solver::{Board, Move, Position, Probe, ProbedMove, RULE50_PLIES, Value};
use shakmaty::{CastlingMode, Chess};
use shakmaty_syzygy::{Material, Metric, SyzygyError, Tablebase};

use super::orthodox;
use crate::{Error, Result};
use rounding::{Distance, Resolver};
pub use sample::Sample;

/// What Syzygy's depths are.
pub const LABEL: &str =
    "dtz from Syzygy files, which may round a depth by one ply; each is made exact, or else marked as uncertain";

/// A folder of `.rtbw` and `.rtbz` files.
pub struct Syzygy {
    files: Tablebase<Chess>,
    rule50: bool,
    /// The files that were wanted and not found.
    missing: Mutex<BTreeSet<String>>,
}

/// What some tables leave unsettled about a position. Our own leave nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Doubts {
    /// Whether its own depth may be wrong, or under the 50-move rule its result.
    pub position: bool,
    /// The moves of which the same is true.
    pub moves: Vec<Move>,
}

/// A position's value, as far as the files settle it.
#[derive(Clone, Copy)]
struct Reading {
    value: Value,
    /// Whether the 50-move rule turns it into a draw.
    cursed: bool,
    uncertain: bool,
}

impl Syzygy {
    /// Finds the files in some folders, joined as in `PATH`. They are read when they are needed.
    pub fn open(folders: &Path, rule50: bool) -> Result<Syzygy> {
        let mut files = Tablebase::new();
        for folder in std::env::split_paths(folders) {
            if add_folder(&mut files, &folder)? == 0 {
                return Err(Error::Input(format!("{} has no Syzygy files (.rtbw and .rtbz)", folder.display())));
            }
        }
        Ok(Syzygy { files, rule50, missing: Mutex::default() })
    }

    /// The names of the files that have been wanted so far, and are not there.
    pub fn missing(&self) -> Vec<String> {
        self.missing_files().iter().cloned().collect()
    }

    fn missing_files(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A position's value and whether the 50-move rule spoils it, if the files have it.
    pub fn value(&self, position: &Position) -> Result<Option<(Value, bool)>> {
        let reading = self.read(&mut Resolver::new(&self.files), position)?;
        Ok(reading.map(|reading| (reading.value, reading.cursed)))
    }

    /// A position's value and each of its moves', if the files have them all.
    pub fn probe(&self, position: &Position) -> Result<Option<Probe>> {
        Ok(self.probe_with_doubts(position)?.map(|(probe, _)| probe))
    }

    /// The same, and which of those values are uncertain.
    pub fn probe_with_doubts(&self, position: &Position) -> Result<Option<(Probe, Doubts)>> {
        let mut resolver = Resolver::new(&self.files);
        let Some(own) = self.read(&mut resolver, position)? else { return Ok(None) };
        let mut doubts = Doubts { position: own.uncertain, moves: Vec::new() };
        let mut moves = Vec::new();
        for played in position.moves() {
            let Some(reading) = self.read_move(&mut resolver, position, played)? else { return Ok(None) };
            let Reading { value, cursed, uncertain } = reading;
            moves.push(ProbedMove { played, value, depth: Oracle::depth_after(value), cursed, optimal: false });
            doubts.moves.extend(uncertain.then_some(played));
        }
        moves.sort_by_key(|probed| Reverse(probed.value));
        let best = moves.first().map(|probed| probed.value);
        for probed in &mut moves {
            probed.optimal = Some(probed.value) == best;
        }
        Ok(Some((Probe { value: own.value, cursed: own.cursed, moves }, doubts)))
    }

    /// What a move is worth to the mover.
    fn read_move(&self, resolver: &mut Resolver, position: &Position, played: Move) -> Result<Option<Reading>> {
        let ends_count = position.resets_clock(played);
        let next = position.play(played);
        let after = if ends_count { self.read(&mut resolver.hasty(), &next)? } else { self.read(resolver, &next)? };
        let Some(after) = after else { return Ok(None) };
        // Once the clock has run out a draw can be claimed, whatever a move would lead to.
        if self.rule50 && position.clock() >= RULE50_PLIES {
            let cursed = after.cursed || after.value != Value::DRAW;
            return Ok(Some(Reading { value: Value::DRAW, cursed, uncertain: false }));
        }
        // From a fresh clock, rounding never hides the result.
        Ok(Some(Reading { value: after.value.before(ends_count), uncertain: after.uncertain && !ends_count, ..after }))
    }

    fn read(&self, resolver: &mut Resolver, position: &Position) -> Result<Option<Reading>> {
        if position.board() != Board::STANDARD {
            return Ok(None);
        }
        let Some(chess) = orthodox(&position.to_string(), CastlingMode::Standard) else { return Ok(None) };
        match resolver.distance(&chess) {
            Ok(None) => Ok(Some(Reading { value: Value::DRAW, cursed: false, uncertain: false })),
            Ok(Some(distance)) => Ok(Some(self.under_rules(distance, position.clock()))),
            Err(SyzygyError::MissingTable { metric, material }) => {
                self.missing_files().insert(file_name(metric, &material));
                Ok(None)
            }
            Err(SyzygyError::TooManyPieces | SyzygyError::Castling) => Ok(None),
            Err(SyzygyError::ProbeFailed { metric, material, error }) => {
                Err(Error::Input(format!("the Syzygy file {} cannot be read: {error}", file_name(metric, &material))))
            }
        }
    }

    /// A win that may or may not beat the 50-move rule is given as an uncertain draw, never as a win.
    fn under_rules(&self, distance: Distance, clock: u32) -> Reading {
        let is_too_late = |plies: u32| plies > 0 && plies.saturating_add(clock) > RULE50_PLIES;
        if self.rule50 && is_too_late(distance.most) {
            return Reading { value: Value::DRAW, cursed: true, uncertain: !is_too_late(distance.least) };
        }
        let plies = distance.likeliest();
        let value = if distance.is_win { Value::win(plies) } else { Value::loss(plies) };
        Reading { value, cursed: false, uncertain: distance.least != distance.most }
    }
}

/// Adds a folder's files one by one, so that a bad one can be named, and counts them.
fn add_folder(files: &mut Tablebase<Chess>, folder: &Path) -> Result<usize> {
    let mut added = 0;
    for entry in folder.read_dir().map_err(endlore_solver::Error::at(folder))? {
        let path = entry.map_err(endlore_solver::Error::at(folder))?.path();
        match files.add_file(&path) {
            Ok(()) => added += 1,
            Err(error) if error.kind() == ErrorKind::InvalidInput => {}
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return Err(Error::Input(format!("{} is cut short or damaged: {error}", path.display())));
            }
            Err(error) => return Err(endlore_solver::Error::at(&path)(error).into()),
        }
    }
    Ok(added)
}

fn file_name(metric: Metric, material: &Material) -> String {
    match metric {
        Metric::Wdl => format!("{material}.rtbw"),
        Metric::Dtz => format!("{material}.rtbz"),
    }
}
