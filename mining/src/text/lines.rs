//! Cuts a stream into lines, and decodes them.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::Encoding;

/// The most bytes in a line. The rest of a longer one is dropped, and the line is an error.
pub const LONGEST_LINE: usize = 1 << 20;

/// The most that is dropped of one line. Past that the stream is given up, since it may have no end.
const MOST_SKIPPED: usize = 64 << 20;

/// The most bytes that are read ahead, and so the most that a guess rests on.
const READ_AHEAD: usize = 1 << 18;

/// The lines of a stream, which may end in LF, CRLF or CR. One that is too long is an error of kind `InvalidData`,
/// after which reading can go on.
///
/// A byte-order mark settles the encoding. So does naming one, and a line that is not in it is an error. Otherwise
/// it is UTF-8, or else what `chardetng` takes it for. That is asked line by line, since collections of games are often
/// joined from files of both kinds.
///
/// ```
/// use endlore_mining::text::Lines;
///
/// let lines = Lines::new(&b"\xd2\xe0\xeb\xfc\r\n1-0"[..], Some("cp1251".parse()?));
/// assert_eq!(lines.collect::<Result<Vec<_>, _>>()?, ["Таль", "1-0"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// Whether the last line ended in CR, so that an LF may belong to it.
    after_return: bool,
    longest: usize,
    /// How many have been read.
    count: usize,
    named: Option<Encoding>,
    guess: Option<Encoding>,
}

impl<R: Read> Lines<R> {
    /// Reads in an encoding, if one is given.
    pub fn new(stream: R, encoding: Option<Encoding>) -> Lines<R> {
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(encoding.map(|encoding| encoding.0).filter(|&named| named != UTF_8))
            .utf8_passthru(true)
            .bom_override(true)
            .strip_bom(true)
            .build(stream);
        let reader = BufReader::with_capacity(READ_AHEAD, decoder);
        Lines { reader, after_return: false, longest: LONGEST_LINE, count: 0, named: encoding, guess: None }
    }

    /// Allows lines of up to so many bytes, in place of [`LONGEST_LINE`].
    pub fn with_longest(self, longest: usize) -> Lines<R> {
        Lines { longest, ..self }
    }

    /// The encoding, once it has had to be guessed.
    pub fn guess(&self) -> Option<Encoding> {
        self.guess
    }

    /// The next line's bytes, without its end.
    fn bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        if std::mem::take(&mut self.after_return) && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        let mut line = Vec::new();
        let mut length = 0;
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() && length == 0 {
                return Ok(None);
            }
            let end = buffer.iter().position(is_line_end);
            let part = &buffer[..end.unwrap_or(buffer.len())];
            length += part.len();
            if length <= self.longest {
                line.extend(part);
            } else if length > self.longest.saturating_add(MOST_SKIPPED) {
                return Err(io::Error::other(self.too_long()));
            }
            let is_whole = end.is_some() || buffer.is_empty();
            let used = part.len() + usize::from(end.is_some());
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.reader.consume(used);
            if is_whole {
                break;
            }
        }
        if length > self.longest {
            return Err(io::Error::new(io::ErrorKind::InvalidData, self.too_long()));
        }
        Ok(Some(line))
    }

    fn too_long(&self) -> String {
        format!("a line is longer than the limit of {} MiB", self.longest >> 20)
    }

    fn decode(&mut self, line: Vec<u8>) -> io::Result<String> {
        // The decoder leaves a mark for bytes that mean nothing. Only Unicode's own encodings can hold that mark.
        let is_marred = |text: &str, named: Encoding| {
            named.0.output_encoding() != UTF_8 && text.contains(char::REPLACEMENT_CHARACTER)
        };
        match (String::from_utf8(line), self.named) {
            (Ok(text), named) if !named.is_some_and(|named| is_marred(&text, named)) => Ok(text),
            (Err(other), None) => {
                let encoding = *self.guess.get_or_insert_with(|| detect(other.as_bytes(), self.reader.buffer()));
                Ok(encoding.0.decode_without_bom_handling(other.as_bytes()).0.into_owned())
            }
            _ => Err(io::Error::other(format!("line {} is not in the --encoding that is named", self.count))),
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<io::Result<String>> {
        let bytes = self.bytes().transpose()?;
        self.count += 1;
        Some(bytes.and_then(|bytes| self.decode(bytes)))
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The encoding of a line that is not UTF-8, and of those ahead of it that are not either.
fn detect(first: &[u8], ahead: &[u8]) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in [first].into_iter().chain(ahead.split(is_line_end)) {
        if str::from_utf8(line).is_err() {
            detector.feed(line, false);
            detector.feed(b"\n", false);
        }
    }
    Encoding(detector.guess(None, Utf8Detection::Deny))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<Option<String>> {
        Lines::new(bytes, None).map(Result::ok).collect()
    }

    #[test]
    fn encodings_and_line_ends_read_alike() {
        let utf16: Vec<u8> = "\u{feff}a\r\n\r\nRéti".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["a\n\nRéti\n".as_bytes(), "\u{feff}a\r\n\r\nRéti\r\n".as_bytes(), b"a\r\rR\xe9ti", &utf16] {
            assert_eq!(read(bytes), ["a", "", "Réti"].map(|line| Some(line.into())), "{bytes:?}");
        }
    }

    #[test]
    fn a_file_may_be_joined_from_two_encodings() {
        let bytes = ["Hübner\n".as_bytes(), b"H\xfcbner\n", "Šahović".as_bytes()].concat();
        assert_eq!(read(&bytes), ["Hübner", "Hübner", "Šahović"].map(|line| Some(line.into())));
    }

    #[test]
    fn reading_goes_on_after_a_line_that_is_too_long() {
        let text = "x".repeat(LONGEST_LINE + 1) + "\nnext";
        assert_eq!(read(text.as_bytes()), [None, Some("next".into())]);
    }
}
