//! Reads text files as people save them: compressed or not, in any encoding, and with any line ends.

mod compressed;
mod forms;
mod lines;

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::Path,
    str::FromStr,
};

pub use compressed::decompressed;
use endlore_solver::{excerpt, size};
pub use forms::{composed, folded};
pub use lines::{LONGEST_LINE, Lines};

use crate::{Error, Result};

/// A character encoding, named by any of its usual labels, such as `utf-8`, `latin1` or `cp1251`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Encoding> {
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        // Python's names for the same encodings are spelled with other dashes, as in `latin-1` and `utf_8_sig`.
        let found = find(label).or_else(|| find(label.replace(['-', '_'], "").trim_end_matches("sig")));
        found.map(Encoding).ok_or_else(|| {
            let examples = "utf-8, utf-16le, latin1 or windows-1251";
            endlore_solver::Error::Input(format!(
                "--encoding takes a name such as {examples}, not `{}`",
                excerpt(label)
            ))
            .into()
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// A whole file's text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// Its lines, each ending in LF.
    pub text: String,
    /// Its encoding, if that had to be guessed. The user should be told.
    pub guess: Option<Encoding>,
}

/// The lines of a stream, in whichever encoding it has. See [`Lines`].
pub fn lines(stream: impl Read) -> impl Iterator<Item = io::Result<String>> {
    Lines::new(stream, None)
}

/// A whole file of at most `limit` bytes, with its lines ending in LF.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    Ok(read_as(path, limit, None)?.text)
}

/// The same, in an encoding if one is given. The limit is on the size after decompression.
pub fn read_as(path: &Path, limit: u64, encoding: Option<Encoding>) -> Result<Decoded> {
    decode(path, &contents(path, limit)?, encoding)
}

/// The same, but a file that is UTF-8 is read as that, whichever encoding is given.
pub(crate) fn read_utf8_or(path: &Path, limit: u64, encoding: Option<Encoding>) -> Result<Decoded> {
    let bytes = contents(path, limit)?;
    // UTF-16 with no byte-order mark can pass for UTF-8, but for its zeros.
    let is_utf8 = str::from_utf8(&bytes).is_ok() && !bytes.contains(&0);
    decode(path, &bytes, encoding.filter(|_| !is_utf8))
}

fn contents(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let stream = File::open(path).and_then(decompressed).map_err(Error::file(path))?;
    let mut bytes = Vec::new();
    stream.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(Error::file(path))?;
    if bytes.len() as u64 > limit {
        return Err(Error::file(path)(format!("the file is larger than the limit of {}", size(limit as f64))));
    }
    Ok(bytes)
}

fn decode(path: &Path, bytes: &[u8], encoding: Option<Encoding>) -> Result<Decoded> {
    let mut lines = Lines::new(bytes, encoding);
    let mut text = String::with_capacity(bytes.len() + 1);
    for line in &mut lines {
        text += &line.map_err(Error::file(path))?;
        text.push('\n');
    }
    Ok(Decoded { text, guess: lines.guess() })
}
