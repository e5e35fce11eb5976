//! Reads a stream that may be compressed, and refuses one that expands without bound.

use std::{
    cell::Cell,
    io::{self, BufRead, BufReader, Read},
    rc::Rc,
};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;

/// A stream may expand to this size, and beyond it by [`MOST_EXPANSION`] times. Real games and tables expand 3 to 30 times.
const FREE_BYTES: u64 = 64 << 20;
const MOST_EXPANSION: u64 = 200;

/// A stream's contents, decompressed if its first bytes say that it is gzip, bzip2 or Zstandard.
pub fn decompressed<'a>(stream: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let taken = Rc::new(Cell::new(0));
    let mut stream = BufReader::new(Counted { stream, taken: taken.clone() });
    let decoder: Box<dyn Read> = match stream.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(stream)),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Box::new(MultiBzDecoder::new(stream)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(zstd::Decoder::with_buffer(stream)?)
        }
        [b'P', b'K', 3, 4, ..]
        | [0xfd, b'7', b'z', b'X', ..]
        | [b'7', b'z', 0xbc, 0xaf, ..]
        | [b'R', b'a', b'r', b'!', ..] => {
            let remedy = "unpack it first, or save a spreadsheet as CSV";
            return Err(io::Error::other(format!("it is compressed, but not by gzip, bzip2 or Zstandard; {remedy}")));
        }
        _ => return Ok(Box::new(stream)),
    };
    Ok(Box::new(Bounded { decoder, taken, given: 0 }))
}

/// Counts the compressed bytes that a decoder takes.
struct Counted<R> {
    stream: R,
    taken: Rc<Cell<u64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        self.taken.set(self.taken.get() + length as u64);
        Ok(length)
    }
}

/// Fails once a decoder has given too much for what it has taken.
struct Bounded<R> {
    decoder: R,
    taken: Rc<Cell<u64>>,
    given: u64,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause| io::Error::other(format!("it is compressed, and cut short or damaged: {cause}"));
        let length = self.decoder.read(buffer).map_err(damaged)?;
        self.given += length as u64;
        if self.given > FREE_BYTES + MOST_EXPANSION * self.taken.get() {
            let limit = format!("the limit of {} MiB and {MOST_EXPANSION} times its size", FREE_BYTES >> 20);
            return Err(io::Error::other(format!("it is compressed, and expands past {limit}; unpack it first")));
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(stream: impl Read) -> io::Result<String> {
        io::read_to_string(decompressed(stream)?)
    }

    #[test]
    fn each_format_reads_as_the_plain_text_and_fails_when_cut() {
        let text = "1. e4 e5 *\n";
        let encoders: [Box<dyn Read>; 3] = [
            Box::new(flate2::read::GzEncoder::new(text.as_bytes(), Default::default())),
            Box::new(bzip2::read::BzEncoder::new(text.as_bytes(), Default::default())),
            Box::new(zstd::stream::read::Encoder::new(text.as_bytes(), 1).unwrap()),
        ];
        for mut encoder in encoders {
            let mut bytes = Vec::new();
            encoder.read_to_end(&mut bytes).unwrap();
            assert_eq!(contents(&bytes.repeat(2)[..]).unwrap(), text.repeat(2));
            assert!(contents(&bytes[..bytes.len() - 3]).unwrap_err().to_string().contains("cut short"));
        }
        assert_eq!(contents(text.as_bytes()).unwrap(), text);
    }

    #[test]
    fn a_stream_that_expands_without_end_is_refused() {
        let endless = zstd::encode_all(&vec![b'\n'; 1 << 20][..], 1).unwrap().repeat(10_000);
        let error = io::copy(&mut decompressed(&endless[..]).unwrap(), &mut io::sink()).unwrap_err();
        assert!(error.to_string().contains("expands past"), "{error}");
    }
}
