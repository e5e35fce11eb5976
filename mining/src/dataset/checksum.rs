//! The checksum in the datasets that we write.
//!
//! Arrow IPC has none of its own, and the Parquet library writes none. Ours stands in the footer's metadata, and is the
//! CRC-32 of the whole file with zeros in its own place. So the file's tail is held back until the sum is known.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use crate::{Error, Result};

/// The key of the footer's metadata that holds the checksum.
pub(super) const CHECKSUM_KEY: &str = "endlore.crc32";
/// How our Parquet files name their writer. A program that copies the rows may copy the checksum too, but not this.
pub(super) const WRITER: &str = concat!("endlore version ", env!("CARGO_PKG_VERSION"));
/// A footer takes about a thousandth of its file, so a longer tail than this is damage.
const LONGEST_TAIL: u64 = 1 << 28;

/// A writer that sums what passes through it.
pub(super) struct Summing<W> {
    writer: W,
    hasher: crc32fast::Hasher,
    /// The bytes before the tail.
    bytes: u64,
    tail: Option<Vec<u8>>,
}

impl<W: Write> Summing<W> {
    pub fn new(writer: W) -> Self {
        Summing { writer, hasher: crc32fast::Hasher::new(), bytes: 0, tail: None }
    }

    /// Holds back all that follows, and gives the value to write under [`CHECKSUM_KEY`].
    pub fn start_tail(&mut self) -> String {
        self.tail = Some(Vec::new());
        statement(0, self.bytes)
    }

    /// Writes the tail, with the checksum filled in.
    pub fn finish(mut self) -> io::Result<()> {
        let mut tail = self.tail.unwrap_or_default();
        self.hasher.update(&tail);
        replace(&mut tail, &statement(0, self.bytes), &statement(self.hasher.finalize(), self.bytes));
        self.writer.write_all(&tail)
    }
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(tail) = &mut self.tail {
            return tail.write(bytes);
        }
        let written = self.writer.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn statement(crc: u32, tail_start: u64) -> String {
    format!("{crc:08x}, stated after byte {tail_start}")
}

/// Writes one text over the last occurrence of another, if they have one length.
fn replace(bytes: &mut [u8], old: &str, new: &str) {
    if old.len() == new.len()
        && let Some(start) = bytes.windows(old.len()).rposition(|window| window == old.as_bytes())
    {
        bytes[start..start + old.len()].copy_from_slice(new.as_bytes());
    }
}

/// Fails unless a file has the checksum that it states.
pub(super) fn verify(path: &Path, stated: &str) -> Result<()> {
    let tail_start = stated.rsplit(' ').next().and_then(|bytes| bytes.parse().ok()).unwrap_or(0);
    let sum = || {
        let mut file = File::open(path)?;
        let mut summing = Summing::new(io::sink());
        io::copy(&mut (&mut file).take(tail_start), &mut summing)?;
        let mut tail = Vec::new();
        file.take(LONGEST_TAIL).read_to_end(&mut tail)?;
        replace(&mut tail, stated, &statement(0, tail_start));
        summing.hasher.update(&tail);
        io::Result::Ok(summing.hasher.finalize())
    };
    if statement(sum().map_err(Error::file(path))?, tail_start) != stated {
        return Err(Error::file(path)("the file is damaged: its checksum is wrong; export it again"));
    }
    Ok(())
}

/// The plain CRC-32 of a file whose checksum is kept beside it.
pub(super) fn of_file(path: &Path) -> Result<u32> {
    let mut summing = Summing::new(io::sink());
    File::open(path).and_then(|mut file| io::copy(&mut file, &mut summing)).map_err(Error::file(path))?;
    Ok(summing.hasher.finalize())
}
