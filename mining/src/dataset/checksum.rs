//! The checksum in the datasets that we write.
//!
//! Arrow IPC has none of its own, and the Parquet library writes none. Ours is the CRC-32 of the bytes that come
//! before the footer and then of the description, and it stands in the footer's metadata.

use std::{
    fmt,
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use crate::{Error, Result};

/// The key of the footer's metadata that holds a [`Checksum`].
pub(super) const CHECKSUM_KEY: &str = "endlore.crc32";
/// How our Parquet files name their writer. A program that copies the rows may copy the checksum too, but not this.
pub(super) const WRITER: &str = concat!("endlore version ", env!("CARGO_PKG_VERSION"));

/// The sum of a file's first bytes, written as `1a2b3c4d of 5000`.
pub(super) struct Checksum {
    crc: u32,
    bytes: u64,
}

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:08x} of {}", self.crc, self.bytes)
    }
}

/// A writer that sums what passes through it.
pub(super) struct Summing<W> {
    writer: W,
    hasher: crc32fast::Hasher,
    bytes: u64,
}

impl<W> Summing<W> {
    pub fn new(writer: W) -> Self {
        Summing { writer, hasher: crc32fast::Hasher::new(), bytes: 0 }
    }

    /// The checksum of what has been written so far, and of a description.
    pub fn checksum(&self, description: &str) -> Checksum {
        let mut hasher = self.hasher.clone();
        hasher.update(description.as_bytes());
        Checksum { crc: hasher.finalize(), bytes: self.bytes }
    }
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Fails unless a file and its description have the checksum that is stated.
pub(super) fn verify(path: &Path, stated: &str, description: &str) -> Result<()> {
    let bytes = stated.rsplit(' ').next().and_then(|bytes| bytes.parse().ok()).unwrap_or(0);
    let mut summing = Summing::new(io::sink());
    File::open(path).and_then(|file| io::copy(&mut file.take(bytes), &mut summing)).map_err(Error::file(path))?;
    if summing.checksum(description).to_string() != stated {
        return Err(Error::file(path)("the file is damaged: its checksum is wrong; export it again"));
    }
    Ok(())
}
