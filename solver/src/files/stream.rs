//! An output that cannot be replaced: standard output, a pipe or a device.

use std::{
    fs::File,
    io::{self, ErrorKind, Write},
    path::PathBuf,
};

use super::Destination;

/// The bytes that are held back. A short file is therefore sent whole or not at all, like any other.
const HELD_BACK: usize = 1 << 18;

#[derive(Debug)]
pub(super) struct Stream {
    /// None for standard output.
    path: Option<PathBuf>,
    /// It is opened for the first bytes and no sooner, since a pipe's reader takes each closing for the end.
    opened: Option<File>,
    held: Vec<u8>,
}

impl Stream {
    pub fn new(destination: Destination) -> Stream {
        let path = match destination {
            Destination::StandardOutput => None,
            Destination::File(path) | Destination::Stream(path) => Some(path),
        };
        Stream { path, opened: None, held: Vec::new() }
    }

    pub fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.held.len() >= HELD_BACK {
            self.send()?;
        }
        self.held.extend_from_slice(bytes);
        Ok(())
    }

    /// Sends the rest. With the work done, a reader that has left early is no failure.
    pub fn finish(mut self) -> io::Result<()> {
        match self.send() {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            sent => sent,
        }
    }

    fn send(&mut self) -> io::Result<()> {
        let bytes = std::mem::take(&mut self.held);
        let Some(path) = &self.path else {
            let mut output = io::stdout().lock();
            output.write_all(&bytes)?;
            return output.flush();
        };
        let file = match &mut self.opened {
            Some(file) => file,
            unopened => unopened.insert(File::options().append(true).open(path)?),
        };
        file.write_all(&bytes)
    }
}
