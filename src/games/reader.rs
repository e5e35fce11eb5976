//! Cuts a stream of PGN into games, and each game into tokens.
//!
//! Leniencies: the encodings of [`text`]; tags on one line or with blank lines among them; no blank line between games;
//! no tags; no result; braces nested in comments; `;` comments and `%` lines; move numbers with any dots or none; `½`
//! and any dash in results; and loose signs of evaluation.

use std::io::{ErrorKind, Read};

use endlore_mining::text;

use crate::{Error, Result};

/// The most bytes in one game, and in a move or other word.
pub const LARGEST_GAME: usize = 16 << 20;
const LONGEST_WORD: usize = 255;

/// One game's text.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// The line that it starts on, from 1.
    pub line: usize,
    pub(super) text: String,
    /// What is wrong with its lines.
    pub(super) fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    Open,
    Close,
    Glyph(u8),
    Result(&'static str),
    Word(String),
}

/// The tag that some text starts with, and the rest.
fn tag(text: &str) -> Option<(Token<'_>, &str)> {
    let (name, rest) = text
        .strip_prefix('[')?
        .trim_start()
        .split_at(text[1..].trim_start().find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let rest = rest.trim_start_matches([' ', '\t']).strip_prefix(['"', '“']).filter(|_| !name.is_empty())?;
    // Some programs do not escape quotes, so the value ends at one that a bracket follows.
    let mut characters = rest.char_indices().take_while(|own| own.1 != '\n');
    let mut value = String::new();
    loop {
        match characters.next()? {
            (at, '\\') if rest[at + 1..].starts_with(['"', '\\']) => value.push(characters.next()?.1),
            (at, quote @ ('"' | '”')) => {
                match rest[at + quote.len_utf8()..].trim_start_matches(' ').strip_prefix(']') {
                    Some(rest) => return Some((Token::Tag(name, value), rest)),
                    None => value.push(quote),
                }
            }
            (_, other) => value.push(other),
        }
    }
}

fn result(word: &str) -> Option<&'static str> {
    if word.len() > 12 || !word.starts_with(['0', '1', '½', '*']) {
        return None;
    }
    let word = word.replace(['–', '—', '−', ':'], "-").replace('½', "1/2");
    ["1-0", "0-1", "1/2-1/2", "*"].into_iter().find(|&result| result == word || (word == "1/2" && result.len() == 7))
}

/// The games in a stream, one at a time. Only a failure to read it is an error here.
pub fn scores(stream: impl Read) -> impl Iterator<Item = std::io::Result<Score>> {
    scores_in(text::lines(stream))
}

/// The same, from lines that are already decoded.
pub fn scores_in(lines: impl Iterator<Item = std::io::Result<String>>) -> impl Iterator<Item = std::io::Result<Score>> {
    let mut lines = (1..).zip(lines).peekable();
    std::iter::from_fn(move || {
        let (mut score, mut has_moves, mut in_comment, mut after_blank, mut names) =
            (Score::default(), false, false, false, Vec::new());
        while let Some((_, line)) = lines.peek() {
            let start = line.as_deref().unwrap_or_default().trim_start_matches(['\u{feff}', ' ', '\t']);
            let name = if let Some((Token::Tag(name, _), _)) = tag(start).filter(|_| !in_comment || after_blank) {
                Some(name.to_owned())
            } else {
                None
            };
            if name.as_ref().is_some_and(|name| has_moves || (after_blank && names.contains(name))) {
                break;
            }
            let (number, line) = match lines.next()? {
                (number, Ok(line)) => (number, line),
                (number, Err(error)) if error.kind() == ErrorKind::InvalidData => {
                    (score.fault = Some(error.to_string()), (number, "?".into())).1
                }
                (_, Err(error)) => return Some(Err(error)),
            };
            let mut rest = if line.starts_with('%') && !in_comment {
                ""
            } else {
                line.trim_matches(['\u{feff}', '\u{1a}', ' ', '\t'])
            };
            after_blank = rest.is_empty();
            if score.line == 0 && after_blank {
                continue;
            } else if score.line == 0 {
                score.line = number;
            }
            if score.text.len() + rest.len() > LARGEST_GAME {
                score.fault = Some("the game is larger than the limit of 16 MiB".into());
            } else {
                score.text.extend([rest, "\n"]);
            }
            names.extend(name.filter(|_| names.len() < 100));
            while let Some((_, after)) = tag(rest).filter(|_| !in_comment) {
                rest = after.trim_start();
            }
            for (at, mark) in rest.match_indices(['{', '}', ';']) {
                if mark == ";" && !in_comment {
                    rest = &rest[..at];
                    break;
                }
                in_comment = if mark == ";" { in_comment } else { mark == "{" };
            }
            has_moves |= !rest.is_empty();
            if !in_comment && rest.split_whitespace().next_back().and_then(result).is_some() {
                break;
            }
        }
        (score.line > 0).then_some(Ok(score))
    })
}

impl Score {
    /// An error at one of its lines, from 0.
    pub(super) fn error(&self, line: usize, message: impl std::fmt::Display) -> Error {
        Error::Input(format!("line {}: {message}", self.line + line))
    }

    /// Its tokens, each with its line.
    pub(super) fn tokens(&self) -> Result<Vec<(usize, Token<'_>)>> {
        self.fault.iter().try_for_each(|fault| Err(self.error(0, fault)))?;
        // Braces nest only if they balance; otherwise a comment ends at the first that closes.
        let nests = self.text.matches('{').count() == self.text.matches('}').count();
        let (mut tokens, mut rest, mut line) = (Vec::new(), &self.text[..], 0);
        while let Some(first) = rest.chars().next() {
            let (token, after) = match first {
                _ if first.is_whitespace() || ",\u{feff}\u{200b}".contains(first) => (None, &rest[first.len_utf8()..]),
                '\0' => {
                    return Err(
                        self.error(line, "this is not text in UTF-8, Latin-1, or UTF-16 with a byte-order mark")
                    );
                }
                '[' => tag(rest)
                    .map(|(tag, rest)| (Some(tag), rest))
                    .ok_or_else(|| self.error(line, "a tag is written [Name \"value\"], on one line"))?,
                '{' => {
                    let mut depth = 0;
                    let mut marks = rest.match_indices(['{', '}']).filter(|mark| {
                        (depth += if mark.1 == "{" { 1 } else { -1 }, mark.1 == "}" && (depth == 0 || !nests)).1
                    });
                    let end = marks.next().ok_or_else(|| self.error(line, "a comment is not closed"))?.0;
                    (Some(Token::Comment(&rest[1..end])), &rest[end + 1..])
                }
                '}' => return Err(self.error(line, "`}` closes no comment")),
                ';' => rest[1..]
                    .split_once('\n')
                    .map(|(comment, _)| (Some(Token::Comment(comment)), &rest[1 + comment.len()..]))
                    .unwrap_or((None, "")),
                '(' => (Some(Token::Open), &rest[1..]),
                ')' => (Some(Token::Close), &rest[1..]),
                _ => {
                    let (word, after) = rest.split_at(word_length(rest));
                    if word.len() > LONGEST_WORD {
                        return Err(
                            self.error(line, format!("a word is longer than the limit of {LONGEST_WORD} bytes"))
                        );
                    }
                    push_word(word, line, &mut tokens);
                    (None, after)
                }
            };
            tokens.extend(token.map(|token| (line, token)));
            line += rest[..rest.len() - after.len()].matches('\n').count();
            rest = after;
        }
        Ok(tokens)
    }
}

/// Brackets that hold a descriptive square or a promotion are part of their word.
fn word_length(text: &str) -> usize {
    let mut end = usize::from(text.starts_with('$'));
    loop {
        end += text[end..].find(|c: char| c.is_whitespace() || "{}();,[$".contains(c)).unwrap_or(text.len() - end);
        let inside = text[end..]
            .strip_prefix('(')
            .map_or(0, |rest| rest.bytes().take(6).take_while(|byte| b"KQRBNt12345678".contains(byte)).count());
        if inside == 0 || !text[end + 1 + inside..].starts_with(')') {
            return end;
        }
        end += inside + 2;
    }
}

fn push_word(word: &str, line: usize, tokens: &mut Vec<(usize, Token)>) {
    const GLYPHS: [&str; 20] =
        ["", "!", "?", "!!", "??", "!?", "?!", "□", "", "", "=", "", "", "∞", "+=", "=+", "±", "∓", "+-", "-+"];
    let glyph = |text: &str| GLYPHS.iter().position(|&own| own == text && !text.is_empty()).map(|glyph| glyph as u8);
    if let Some(token) = result(word).map(Token::Result).or(word
        .strip_prefix('$')
        .and_then(|number| number.parse().ok())
        .or(glyph(word))
        .map(Token::Glyph))
    {
        return tokens.push((line, token));
    }
    let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_number = unnumbered.is_empty() && word != "0000" || unnumbered.starts_with(['.', '…']);
    let word = if is_number { unnumbered.trim_start_matches(['.', '…']) } else { word };
    let bare = word.trim_end_matches(['!', '?']);
    match (bare, tokens.last_mut()) {
        ("" | "N" | "dis" | "dis." | "dbl" | "dbl." | "e.p." | "ep" | "+/-" | "-/+" | "+/=" | "=/+" | "⩲" | "⩱", _) =>
            {}
        ("ch" | "ch." | "mate" | "mate." | "+" | "#", Some((_, Token::Word(last)))) => last.push('+'),
        // Old books set the parts of a move apart.
        (_, Some((_, Token::Word(last))))
            if last.len() < LONGEST_WORD
                && !is_number
                && bare != "--"
                && last != "--"
                && (last.ends_with(['x', '-', '×']) || ["x", "-", "×"].contains(&bare)) =>
        {
            *last += bare
        }
        _ => tokens.push((line, Token::Word(bare.into()))),
    }
    tokens.extend(glyph(&word[bare.len()..]).map(|glyph| (line, Token::Glyph(glyph))));
}
