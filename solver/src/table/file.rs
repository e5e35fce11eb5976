//! Table files: a header, compressed blocks, and a checksummed index. docs/formats.md has the format.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    panic::resume_unwind,
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
};

use rayon::prelude::*;

use super::{
    Detail,
    block::{Block, Contents},
    fragment::Packed,
    plain::Codes,
};
use crate::{AtomicFile, Colour, Error, Result, Space, error::excerpt};

const MAGIC: &[u8; 8] = b"ENDLORE\0";
/// The magic, the version, and the identity's length.
const PREAMBLE: usize = 16;
const LONGEST_IDENTITY: usize = 1 << 16;
const BLOCK_POSITIONS: usize = 1 << 17;
/// A block's end and checksum.
const INDEX_ENTRY: usize = 12;
/// A file up to this size has all its blocks checked when it is opened; a larger one, as they are read.
const CHECKED_WHOLE: u64 = 1 << 20;

/// The fewest bytes written between flushes, so that little is left to wait for at the end.
const FLUSHED_EVERY: u64 = 4 << 20;

/// The versions of the format. They differ in what a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Codes = 1,
    Fragments = 2,
}

impl Format {
    /// The rows in a block. Slices share the blocks of an ending with pawns, so those are longer.
    pub fn block_rows(self, space: &Space) -> usize {
        fragment_rows(space) * if self == Format::Fragments && space.ending().has_pawns() { 4 } else { 1 }
    }
}

/// About as many rows as are compressed together.
pub(super) fn fragment_rows(space: &Space) -> usize {
    (BLOCK_POSITIONS / space.row_len::<u16>()).max(1)
}

#[derive(Debug)]
pub(super) struct TableFile {
    path: PathBuf,
    /// Without it, the file is opened for each read.
    file: Option<Mutex<File>>,
    format: Format,
    block_rows: usize,
    start: u64,
    /// Each block's end and checksum: White to move, then Black.
    index: Vec<(u64, u32)>,
}

pub(super) fn header(format: Format, identity: &str, space: &Space) -> Vec<u8> {
    let sizes = [space.diagram_rows(), space.row_len::<u16>(), format.block_rows(space)];
    let sizes = sizes.map(|size| (size as u64).to_le_bytes());
    let lengths = [format as u32, identity.len() as u32].map(u32::to_le_bytes);
    [MAGIC, lengths.as_flattened(), identity.as_bytes(), sizes.as_flattened()].concat()
}

/// Writes a file. Each side's blocks come in so many runs, and `blocks` compresses those of one.
pub(super) fn write(
    path: &Path,
    header: &[u8],
    runs: usize,
    blocks: impl Fn(Colour, usize) -> Result<Vec<Vec<u8>>> + Sync,
) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.append(header)?;
    let runs: Vec<(Colour, usize)> =
        Colour::BOTH.into_iter().flat_map(|turn| (0..runs).map(move |run| (turn, run))).collect();
    let compress = |&(turn, run): &(Colour, usize)| blocks(turn, run);
    // One thread writes while the others compress, and another waits for the disk.
    let (sender, waves) = mpsc::sync_channel::<Vec<Vec<u8>>>(4);
    let (flush, flushes) = mpsc::sync_channel(0);
    let flusher = file.flusher()?;
    let store = move |file: &mut AtomicFile| {
        let mut index = Vec::new();
        let mut end = header.len() as u64;
        let mut flushed = 0;
        for bytes in waves.into_iter().flatten() {
            file.append(&bytes)?;
            end += bytes.len() as u64;
            index.extend(end.to_le_bytes());
            index.extend(crc32fast::hash(&bytes).to_le_bytes());
            // If a flush is under way, the next takes more along.
            if end - flushed > FLUSHED_EVERY && flush.try_send(()).is_ok() {
                flushed = end;
            }
        }
        index.extend(checksum(header, &index).to_le_bytes());
        file.append(&index)
    };
    std::thread::scope(|scope| {
        let flushing = scope.spawn(move || flushes.iter().try_for_each(|()| flusher()));
        let storing = scope.spawn(|| store(&mut file));
        for runs in runs.chunks(16 * rayon::current_num_threads()) {
            let blocks = runs.par_iter().with_max_len(1).map(compress).collect::<Result<Vec<_>>>()?;
            if sender.send(blocks.into_iter().flatten().collect()).is_err() {
                break;
            }
        }
        drop(sender);
        [storing, flushing]
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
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

/// A file's format, and what it says that it holds.
pub(super) fn read_identity(file: &mut File, path: &Path) -> Result<(Format, String)> {
    let preamble = read_at(file, path, 0, PREAMBLE)?;
    let (version, length) = (number::<4>(&preamble, 8), number::<4>(&preamble, 12) as usize);
    let newest = Format::Fragments as u64;
    if !preamble.starts_with(MAGIC) {
        return Err(damaged(path, "this is not an Endlore table"));
    } else if version > newest {
        let problem = format!("the table has format {version}, newer than this program's {newest}; update Endlore");
        return Err(Error::Damaged { path: path.to_owned(), problem });
    } else if version == 0 || length > LONGEST_IDENTITY {
        return Err(damaged(path, "the table's header is damaged"));
    }
    let format = if version == newest { Format::Fragments } else { Format::Codes };
    Ok((format, String::from_utf8_lossy(&read_at(file, path, PREAMBLE as u64, length)?).into_owned()))
}

impl TableFile {
    pub fn open(path: &Path, identity: &str, space: &Space) -> Result<TableFile> {
        let mut file = File::open(path).map_err(Error::at(path))?;
        let (format, found) = read_identity(&mut file, path)?;
        let header = header(format, identity, space);
        if found != identity {
            return Err(damaged(path, &format!("the table holds `{}`, not `{identity}`", excerpt(&found))));
        } else if read_at(&mut file, path, 0, header.len())? != header {
            return Err(damaged(path, "the table's header is damaged"));
        }
        let rows = space.diagram_rows();
        let block_rows = format.block_rows(space);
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
        let start = header.len() as u64;
        let table = TableFile { path: path.to_owned(), file: Some(Mutex::new(file)), format, block_rows, start, index };
        if size <= CHECKED_WHOLE {
            (0..table.index.len()).try_for_each(|entry| table.checked(entry).map(drop))?;
        }
        Ok(table)
    }

    /// The same without a file that stays open.
    pub fn closed(self) -> TableFile {
        TableFile { file: None, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn block_rows(&self) -> usize {
        self.block_rows
    }

    fn checked(&self, entry: usize) -> Result<Vec<u8>> {
        let start = entry.checked_sub(1).map_or(self.start, |before| self.index[before].0);
        let (end, checksum) = self.index[entry];
        let read = |file: &mut File| read_at(file, &self.path, start, (end - start) as usize);
        let bytes = match &self.file {
            _ if start == end => Vec::new(),
            Some(file) => read(&mut file.lock().unwrap_or_else(|poisoned| poisoned.into_inner()))?,
            None => read(&mut File::open(&self.path).map_err(Error::at(&self.path))?)?,
        };
        if crc32fast::hash(&bytes) != checksum {
            return Err(damaged(&self.path, &format!("the table is altered: block {entry} fails its checksum")));
        }
        Ok(bytes)
    }

    fn entry(&self, turn: Colour, block: usize) -> usize {
        turn.index() * self.index.len() / 2 + block
    }

    /// A block's bytes.
    pub fn compressed(&self, turn: Colour, block: usize) -> Result<Vec<u8>> {
        self.checked(self.entry(turn, block))
    }

    pub fn block(&self, space: &Space, turn: Colour, block: usize, detail: Detail) -> Result<Block> {
        self.part_of_block(space, turn, block, detail, &|_| true)
    }

    /// A block that is complete in the wanted rows, and may lack the others.
    pub fn part_of_block(
        &self,
        space: &Space,
        turn: Colour,
        block: usize,
        detail: Detail,
        is_wanted: &dyn Fn(usize) -> bool,
    ) -> Result<Block> {
        let bytes = self.compressed(turn, block)?;
        let rows = block * self.block_rows..space.diagram_rows().min((block + 1) * self.block_rows);
        let unreadable =
            || damaged(&self.path, &format!("block {} of the table cannot be decoded", self.entry(turn, block)));
        if self.format == Format::Codes {
            let codes = Codes::inflate(&bytes, rows.len() * space.row_len::<u16>()).ok_or_else(unreadable)?;
            return Ok(Block(Contents::Codes(codes)));
        }
        let mut fragments = Vec::new();
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            let packed = Packed::split_off(rows.len(), &mut rest).ok_or_else(unreadable)?;
            if packed.rows.iter().any(|place| is_wanted(rows.start + place)) {
                fragments.push(packed.decode(space, turn, rows.start, detail).ok_or_else(unreadable)?);
            }
        }
        Ok(Block(Contents::Fragments(fragments)))
    }
}
