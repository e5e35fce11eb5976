//! Reads text files as people save them.
//!
//! Leniencies: UTF-8 or UTF-16 with a byte-order mark; Latin-1 on any line that is not UTF-8; and lines
//! that end in LF, CRLF or CR.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

/// The most bytes in a line. The rest of a longer one is dropped, and the line is an error.
pub const LONGEST_LINE: usize = 1 << 20;

/// The lines of a stream, one at a time. One that is too long is an error of kind `InvalidData`,
/// after which reading can go on.
pub fn lines(stream: impl Read) -> impl Iterator<Item = io::Result<String>> {
    let mut reader = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream));
    let mut after_return = false;
    std::iter::from_fn(move || {
        let (mut line, mut length) = (Vec::new(), 0);
        loop {
            let buffer = match reader.fill_buf() {
                Ok([]) if length == 0 => return None,
                Ok([]) => break,
                Ok(buffer) => buffer,
                Err(error) => return Some(Err(error)),
            };
            let start = usize::from(std::mem::take(&mut after_return) && buffer[0] == b'\n');
            let end = buffer[start..].iter().position(|byte| matches!(byte, b'\n' | b'\r')).map(|end| start + end);
            let part = &buffer[start..end.unwrap_or(buffer.len())];
            length += part.len();
            if length <= LONGEST_LINE {
                line.extend(part);
            }
            after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            reader.consume(used);
            if end.is_some() {
                break;
            }
        }
        if length > LONGEST_LINE {
            return Some(Err(io::Error::new(io::ErrorKind::InvalidData, "a line is longer than the limit of 1 MiB")));
        }
        Some(Ok(String::from_utf8(line)
            .unwrap_or_else(|latin| latin.as_bytes().iter().map(|&byte| char::from(byte)).collect())))
    })
}

/// A whole file of at most `limit` bytes, with its lines ending in LF.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(Error::file(path))?;
    if file.take(limit + 1).read_to_end(&mut bytes).map_err(Error::file(path))? as u64 > limit {
        return Err(Error::file(path)(format!(
            "the file is larger than the limit of {}",
            endlore_solver::size(limit as f64)
        )));
    }
    lines(&bytes[..]).map(|line| Ok(line.map_err(Error::file(path))? + "\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_and_line_ends_read_alike() {
        let utf16: Vec<u8> = "\u{feff}a\r\n\r\né".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["a\n\né\n".as_bytes(), "\u{feff}a\r\n\r\né\r\n".as_bytes(), b"a\r\r\xe9", &utf16] {
            assert_eq!(lines(bytes).map(|line| line.unwrap()).collect::<Vec<_>>(), ["a", "", "é"], "{bytes:?}");
        }
    }

    #[test]
    fn reading_goes_on_after_a_line_that_is_too_long() {
        let text = "x".repeat(LONGEST_LINE + 1) + "\nnext";
        assert_eq!(lines(text.as_bytes()).map(|line| line.ok()).collect::<Vec<_>>(), [None, Some("next".into())]);
    }
}
