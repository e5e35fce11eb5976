//! Table files: a header, compressed blocks, and a checksummed index. docs/formats.md has the format.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
};

use rayon::prelude::*;

use super::{
    TableId,
    block::{self, Block},
};
use crate::{AtomicFile, Buffer, Colour, Error, Result, Space, error::excerpt};

const MAGIC: &[u8; 8] = b"ENDLORE\0";
const VERSION: u32 = 1;
/// The magic, the version, and the identity's length.
const PREAMBLE: usize = 16;
const LONGEST_IDENTITY: usize = 1 << 16;
const BLOCK_POSITIONS: usize = 1 << 17;
/// A block's end and checksum.
const INDEX_ENTRY: usize = 12;
/// A file up to this size has all its blocks checked when it is opened; a larger one, as they are read.
const CHECKED_WHOLE: u64 = 1 << 20;

/// The bytes written between flushes, so that little is left to wait for at the end.
const FLUSHED_EVERY: u64 = 4 << 20;

#[derive(Debug)]
pub(super) struct TableFile {
    path: PathBuf,
    file: Mutex<File>,
    block_rows: usize,
    row_len: usize,
    rows: usize,
    start: u64,
    /// Each block's end and checksum: White to move, then Black.
    index: Vec<(u64, u32)>,
}

pub(crate) fn block_rows(space: &Space) -> usize {
    (BLOCK_POSITIONS / space.row_len::<u16>()).max(1)
}

fn header(id: &TableId, space: &Space) -> Vec<u8> {
    let identity = id.identity();
    let sizes =
        [space.diagram_rows(), space.row_len::<u16>(), block_rows(space)].map(|size| (size as u64).to_le_bytes());
    let lengths = [VERSION, identity.len() as u32].map(u32::to_le_bytes);
    [MAGIC, lengths.as_flattened(), identity.as_bytes(), sizes.as_flattened()].concat()
}

/// Writes a table. `values` fills in a run of `run_rows` rows, a whole number of blocks, from the row given.
pub(super) fn write(
    path: &Path,
    id: &TableId,
    space: &Space,
    run_rows: usize,
    values: impl Fn(Colour, usize, &mut [u16]) -> Result<()> + Sync,
) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    let header = header(id, space);
    file.append(&header)?;
    let (rows, row_len) = (space.diagram_rows(), space.row_len::<u16>());
    let starts = |turn| (0..rows).step_by(run_rows).map(move |first| (turn, first));
    let runs: Vec<(Colour, usize)> = Colour::BOTH.into_iter().flat_map(starts).collect();
    let spare = Mutex::new(Vec::<(Buffer<u16>, Vec<u8>)>::new());
    let spare = || spare.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let compress = |&(turn, first): &(Colour, usize)| {
        let (mut buffer, mut bytes) =
            spare().pop().unwrap_or_else(|| (Buffer::zeroed(run_rows.min(rows) * row_len), Vec::new()));
        let lanes = &mut buffer[..run_rows.min(rows - first) * row_len];
        values(turn, first, lanes)?;
        let blocks = lanes.chunks(block_rows(space) * row_len).map(|lanes| block::encode(lanes, &mut bytes));
        let blocks = blocks.collect::<std::io::Result<Vec<_>>>().map_err(Error::at(path));
        spare().push((buffer, bytes));
        blocks
    };
    // One thread waits for the disk while the others compress.
    let (sender, waves) = mpsc::sync_channel::<Vec<Vec<u8>>>(4);
    let store = |file: &mut AtomicFile| {
        let (mut index, mut end, mut flushed) = (Vec::new(), header.len() as u64, 0);
        for bytes in waves.into_iter().flatten() {
            file.append(&bytes)?;
            end += bytes.len() as u64;
            index.extend(end.to_le_bytes());
            index.extend(crc32fast::hash(&bytes).to_le_bytes());
            if end - flushed > FLUSHED_EVERY {
                flushed = end;
                file.sync()?;
            }
        }
        index.extend(checksum(&header, &index).to_le_bytes());
        file.append(&index)
    };
    std::thread::scope(|scope| {
        let storing = scope.spawn(|| store(&mut file));
        for runs in runs.chunks(16 * rayon::current_num_threads()) {
            let blocks = runs.par_iter().with_max_len(1).map(compress).collect::<Result<Vec<_>>>()?;
            if sender.send(blocks.into_iter().flatten().collect()).is_err() {
                break;
            }
        }
        drop(sender);
        storing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    file.commit()
}

fn checksum(header: &[u8], index: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(index);
    hasher.finalize()
}

fn damaged(path: &Path, problem: &str) -> Error {
    Error::Damaged { path: path.to_owned(), problem: format!("{problem}; remove the file and it will be built again") }
}

fn read_at(file: &mut File, path: &Path, offset: u64, length: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    match file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)) {
        Ok(()) => Ok(bytes),
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Err(damaged(path, "the table is cut short")),
        Err(error) => Err(Error::at(path)(error)),
    }
}

fn number<const N: usize>(bytes: &[u8], at: usize) -> u64 {
    bytes[at..at + N].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// What a file says that it holds.
pub(super) fn read_identity(file: &mut File, path: &Path) -> Result<String> {
    let preamble = read_at(file, path, 0, PREAMBLE)?;
    let (version, length) = (number::<4>(&preamble, 8), number::<4>(&preamble, 12) as usize);
    if !preamble.starts_with(MAGIC) {
        return Err(damaged(path, "this is not an Endlore table"));
    } else if version > VERSION.into() {
        let problem = format!("the table has format {version}, newer than this program's {VERSION}; update Endlore");
        return Err(Error::Damaged { path: path.to_owned(), problem });
    } else if version == 0 || length > LONGEST_IDENTITY {
        return Err(damaged(path, "the table's header is damaged"));
    }
    Ok(String::from_utf8_lossy(&read_at(file, path, PREAMBLE as u64, length)?).into_owned())
}

impl TableFile {
    pub fn open(path: &Path, id: &TableId, space: &Space) -> Result<TableFile> {
        let mut file = File::open(path).map_err(Error::at(path))?;
        let (found, header) = (read_identity(&mut file, path)?, header(id, space));
        if found != id.identity() {
            return Err(damaged(path, &format!("the table holds `{}`, not `{}`", excerpt(&found), id.identity())));
        } else if read_at(&mut file, path, 0, header.len())? != header {
            return Err(damaged(path, "the table's header is damaged"));
        }
        let (rows, block_rows) = (space.diagram_rows(), block_rows(space));
        let index_len = 2 * rows.div_ceil(block_rows) * INDEX_ENTRY;
        let size = file.metadata().map_err(Error::at(path))?.len();
        let index_start = size.saturating_sub(index_len as u64 + 4);
        let tail = read_at(&mut file, path, index_start, index_len + 4)?;
        let entry = |entry: &[u8]| (number::<8>(entry, 0), number::<4>(entry, 8) as u32);
        let index: Vec<(u64, u32)> = tail.chunks_exact(INDEX_ENTRY).map(entry).collect();
        let ends = [header.len() as u64].into_iter().chain(index.iter().map(|block| block.0));
        if number::<4>(&tail, index_len) != checksum(&header, &tail[..index_len]).into()
            || !ends.clone().is_sorted()
            || ends.last() != Some(index_start)
        {
            return Err(damaged(path, "the table is cut short or altered: its index fails its checksum"));
        }
        let (path, start, row_len) = (path.to_owned(), header.len() as u64, space.row_len::<u16>());
        let table = TableFile { path, file: Mutex::new(file), block_rows, row_len, rows, start, index };
        if size <= CHECKED_WHOLE {
            (0..table.index.len()).try_for_each(|block| table.compressed(block).map(drop))?;
        }
        Ok(table)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn block_rows(&self) -> usize {
        self.block_rows
    }

    /// The values in a block. Only the last may be short.
    pub fn block_len(&self, block: usize) -> usize {
        self.block_rows.min(self.rows - block * self.block_rows) * self.row_len
    }

    fn compressed(&self, entry: usize) -> Result<Vec<u8>> {
        let start = entry.checked_sub(1).map_or(self.start, |before| self.index[before].0);
        let (end, checksum) = self.index[entry];
        let mut file = self.file.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let bytes = read_at(&mut file, &self.path, start, (end - start) as usize)?;
        if crc32fast::hash(&bytes) != checksum {
            return Err(damaged(&self.path, &format!("the table is altered: block {entry} fails its checksum")));
        }
        Ok(bytes)
    }

    pub fn block(&self, turn: Colour, block: usize) -> Result<Block> {
        let entry = turn.index() * self.index.len() / 2 + block;
        Block::inflate(&self.compressed(entry)?, self.block_len(block))
            .ok_or_else(|| damaged(&self.path, &format!("block {entry} of the table cannot be decoded")))
    }

    /// Fills `out` with the values from the `start`th on.
    pub fn read(&self, turn: Colour, mut start: usize, mut out: &mut [u16]) -> Result<()> {
        while !out.is_empty() {
            let (block, skipped) = (start / self.block_len(0), start % self.block_len(0));
            let (part, rest) = out.split_at_mut(out.len().min(self.block_len(block) - skipped));
            if part.len() == self.block_len(block) {
                self.block(turn, block)?.decode(part);
            } else {
                let mut whole = vec![0; self.block_len(block)];
                self.block(turn, block)?.decode(&mut whole);
                part.copy_from_slice(&whole[skipped..][..part.len()]);
            }
            (start, out) = (start + part.len(), rest);
        }
        Ok(())
    }
}
