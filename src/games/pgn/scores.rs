//! Cuts a stream into the texts of its games, so that they can be read side by side and a bad one costs no other.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, Read},
};

use endlore_mining::text::{Lines, composed};
use endlore_solver::require_memory;

use super::{signs, tags::Tag};
use crate::{Error, Result};

/// The most bytes in one game.
pub const LARGEST_GAME: usize = 16 << 20;
/// About how many times a tag or a comment is held, on its way from one file to another.
const TEXT_COPIES: f64 = 8.0;
/// The most lines that are read ahead to see whether a comment closes.
const LOOK_AHEAD: usize = 1000;
/// The most lines that one tag may take: one for each of its tokens.
const MOST_TAG_LINES: usize = 4;
/// The most tags of one game that are remembered, to notice one that comes again.
const REMEMBERED_TAGS: usize = 100;

/// One game's text. [`Score::games`] plays it through.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// The line that it starts on, from 1.
    pub line: usize,
    pub(super) text: String,
    /// How many bytes of the text are moves, rather than tags or comments.
    move_bytes: usize,
    /// What is wrong with its lines.
    pub(super) fault: Option<String>,
}

impl Score {
    /// The bytes in its text.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// Fails if some work on it cannot fit in memory, given what that takes for each byte of its moves.
    pub(crate) fn require_memory(&self, work: &str, per_byte: f64) -> Result<()> {
        let needed = per_byte * self.move_bytes as f64 + TEXT_COPIES * self.size() as f64;
        Ok(require_memory(|| format!("{work} the game at line {}", self.line), needed)?)
    }

    /// An error at one of its lines, from 0.
    pub(super) fn error(&self, line: usize, message: impl std::fmt::Display) -> Error {
        Error::Input(format!("line {}: {message}", self.line + line))
    }
}

/// The games in a stream, one at a time. Only a failure to read it is an error here.
///
/// ```
/// use endlore::games::{Letters, scores};
///
/// let score = scores("1. P-K4 e5 2. ♘f3 1-0".as_bytes()).next().unwrap()?;
/// let game = score.games(&Default::default(), &Letters::default()).remove(0)?;
/// assert_eq!(game.line.steps[2].name(), "2. Nf3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn scores(stream: impl Read) -> impl Iterator<Item = io::Result<Score>> {
    scores_in(Lines::new(stream, None).with_longest(LARGEST_GAME))
}

/// The same, from lines that are already decoded.
pub fn scores_in(lines: impl Iterator<Item = io::Result<String>>) -> impl Iterator<Item = io::Result<Score>> {
    let mut cutter = Cutter { lines: lines.fuse(), read: 0, ahead: VecDeque::new() };
    std::iter::from_fn(move || cutter.score().transpose())
}

struct Line {
    number: usize,
    text: String,
    /// How much of the text has gone to earlier games.
    used: usize,
    fault: Option<String>,
}

struct Cutter<I> {
    lines: I,
    read: usize,
    ahead: VecDeque<Line>,
}

impl<I: Iterator<Item = io::Result<String>>> Cutter<I> {
    /// Reads one more line, if there is one.
    fn read_ahead(&mut self) -> io::Result<bool> {
        let (text, fault) = match self.lines.next() {
            None => return Ok(false),
            Some(Ok(text)) => (text, None),
            Some(Err(error)) if error.kind() == ErrorKind::InvalidData => ("?".into(), Some(error.to_string())),
            Some(Err(error)) => return Err(error),
        };
        self.read += 1;
        self.ahead.push_back(Line { number: self.read, text, used: 0, fault });
        Ok(true)
    }

    fn score(&mut self) -> io::Result<Option<Score>> {
        let mut draft = Draft::default();
        while !self.ahead.is_empty() || self.read_ahead()? {
            // A comment may quote a game's tags, or it may have been left open in the game before them.
            if draft.in_comment && draft.after_blank && self.starts_with_tag() && !self.comment_closes()? {
                break;
            }
            if !draft.in_comment {
                self.join_split_tag()?;
            }
            if !draft.take(&mut self.ahead[0]) {
                break;
            }
            self.ahead.pop_front();
        }
        Ok((draft.score.line > 0).then_some(draft.score))
    }

    fn starts_with_tag(&self) -> bool {
        Tag::read(trimmed(&self.ahead[0].text), true).is_some()
    }

    /// The standard lets a tag run over several lines. Those are moved up to the first, and left empty.
    fn join_split_tag(&mut self) -> io::Result<()> {
        let text = trimmed(&self.ahead[0].text[self.ahead[0].used..]);
        let open = if text.starts_with('[') { text.rfind('[') } else { None };
        let Some(start) = open.map(|open| &text[open..]).filter(|start| !start.contains(']')) else { return Ok(()) };
        let mut tag = start.to_owned();
        let known = tag.len();
        for place in 1..MOST_TAG_LINES {
            if (place == self.ahead.len() && !self.read_ahead()?) || trimmed(&self.ahead[place].text).starts_with('[') {
                break;
            }
            tag.extend([" ", trimmed(&self.ahead[place].text)]);
            if Tag::read(&tag, true).is_some() {
                self.ahead[0].text += &tag[known..];
                self.ahead.range_mut(1..=place).for_each(|line| line.text.clear());
                break;
            }
        }
        Ok(())
    }

    /// Whether the next brace is a closing one.
    fn comment_closes(&mut self) -> io::Result<bool> {
        let mut bytes = 0;
        for place in 0..LOOK_AHEAD {
            if bytes > LARGEST_GAME || (place == self.ahead.len() && !self.read_ahead()?) {
                break;
            }
            if let Some(brace) = self.ahead[place].text.matches(['{', '}']).next() {
                return Ok(brace == "}");
            }
            bytes += self.ahead[place].text.len();
        }
        Ok(false)
    }
}

/// Without spaces, or the marks that programs leave where files were joined.
fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}' | '\0'))
}

/// A game's text so far.
#[derive(Default)]
struct Draft {
    score: Score,
    tag_names: Vec<String>,
    has_moves: bool,
    has_result: bool,
    in_comment: bool,
    after_blank: bool,
}

impl Draft {
    /// Takes as much of a line as is this game's, and says whether that is all of it.
    fn take(&mut self, line: &mut Line) -> bool {
        let is_escaped = line.text.starts_with('%') && !self.in_comment;
        let text = if is_escaped { "" } else { trimmed(&line.text[line.used..]) };
        let own = &text[..self.scan(text)];
        let is_whole = own.len() == text.len();
        if self.score.line == 0 && !own.is_empty() {
            self.score.line = line.number;
        }
        if self.score.text.len() + own.len() > LARGEST_GAME {
            self.score.fault = Some(format!("the game is larger than the limit of {} MiB", LARGEST_GAME >> 20));
        } else if self.score.line > 0 {
            self.score.text.extend([&composed(own), "\n"]);
        }
        self.after_blank = text.is_empty();
        if !is_whole {
            line.used = text.as_ptr().addr() - line.text.as_ptr().addr() + own.len();
        } else if line.fault.is_some() {
            self.score.fault = line.fault.take();
        }
        is_whole
    }

    /// Follows the comments, tags and moves of a line, up to where the next game starts.
    fn scan(&mut self, text: &str) -> usize {
        let mut rest = text;
        while !rest.is_empty() {
            let at = text.len() - rest.len();
            if self.in_comment || rest.starts_with('{') {
                let closed = rest.split_once('}');
                self.in_comment = closed.is_none();
                rest = closed.map_or("", |(_, after)| after);
            } else if rest.starts_with(';') {
                break;
            } else if let Some(tag) = Tag::read(rest, self.has_moves) {
                if self.has_moves || self.comes_again(tag.name) {
                    return at;
                }
                rest = tag.rest;
            } else if self.has_result && at == 0 {
                return at;
            } else if rest.starts_with('[') {
                // This is an error, which the tokens will show.
                self.has_moves = true;
                break;
            } else {
                let first = rest.ceil_char_boundary(1);
                let end = rest[first..].find(['{', ';', '[']).map_or(rest.len(), |end| first + end);
                self.has_moves = true;
                self.score.move_bytes = LARGEST_GAME.min(self.score.move_bytes + end);
                self.has_result = rest[..end].split_whitespace().next_back().and_then(signs::result).is_some();
                rest = &rest[end..];
            }
            rest = trimmed(rest);
        }
        text.len()
    }

    /// Notes a tag, and says whether it shows that the game before it had only tags.
    fn comes_again(&mut self, name: &str) -> bool {
        let is_known = self.tag_names.iter().any(|known| known == name);
        if !is_known && self.tag_names.len() < REMEMBERED_TAGS {
            self.tag_names.push(name.into());
        }
        is_known && (self.after_blank || name == "Event")
    }
}
