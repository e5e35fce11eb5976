//! Cuts a game's text into tokens.

use std::borrow::Cow;

use super::{Score, signs, tags::Tag};
use crate::Result;

/// The most bytes in a move or other word.
const LONGEST_WORD: usize = 255;

/// Words that say nothing that the board does not.
const IDLE_WORDS: [&str; 7] = ["", "dis", "dis.", "dbl", "dbl.", "e.p.", "ep"];
/// The marks of a novelty, a diagram and an editor's remark, as Scid and Informant write them.
const EDITORS_MARKS: [&str; 4] = ["N", "TN", "D", "RR"];
const CHECK_WORDS: [&str; 6] = ["ch", "ch.", "mate", "mate.", "+", "#"];
/// What joins the parts of a move, which old books set apart.
const JOINS: [char; 3] = ['x', '-', '×'];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind<'a> {
    Tag(Box<(String, String)>),
    Comment(&'a str),
    Open,
    Close,
    /// The number 1, or that of a variation's first move, and whether its dots say that the move is Black's.
    Number(u32, bool),
    Glyph(u8),
    Result(&'static str),
    Word(Cow<'a, str>),
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind<'a>,
    /// Its line in the score, from 0.
    pub line: u32,
    /// Where in the score's text it starts, or the word that it is part of does.
    pub offset: u32,
}

pub(super) fn tokens(score: &Score) -> Result<Vec<Token<'_>>> {
    if let Some(fault) = &score.fault {
        return Err(score.error(0, fault));
    }
    let text = &score.text[..];
    let nests = text.matches('{').count() == text.matches('}').count();
    let mut lexer = Lexer { tokens: Vec::new(), line: 0, offset: 0, nests, depth: 0, has_moves: false };
    let mut rest = text;
    while !rest.is_empty() {
        lexer.offset = (text.len() - rest.len()) as u32;
        let after = lexer.step(rest).map_err(|message| score.error(lexer.line as usize, message))?;
        lexer.line += rest[..rest.len() - after.len()].bytes().filter(|&byte| byte == b'\n').count() as u32;
        rest = after;
    }
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    tokens: Vec<Token<'a>>,
    line: u32,
    offset: u32,
    /// Braces nest only if they balance; otherwise a comment ends at the first that closes.
    nests: bool,
    /// How many variations are open.
    depth: usize,
    has_moves: bool,
}

impl<'a> Lexer<'a> {
    fn push(&mut self, kind: Kind<'a>) {
        match kind {
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.tokens.push(Token { kind, line: self.line, offset: self.offset });
    }

    fn last(&mut self) -> Option<&mut Kind<'a>> {
        self.tokens.last_mut().map(|token| &mut token.kind)
    }

    /// Reads what some text starts with, and gives the rest.
    fn step(&mut self, text: &'a str) -> std::result::Result<&'a str, String> {
        let (first, after) = text.split_at(text.ceil_char_boundary(1));
        let (kind, rest) = match first {
            "," | "\u{feff}" | "\u{200b}" => return Ok(after),
            _ if first.trim().is_empty() => return Ok(after),
            "\0" => return Err("this is not text; if it is, give its --encoding".into()),
            "[" => match Tag::read(text, self.has_moves) {
                Some(tag) => (Kind::Tag(Box::new((tag.name.into(), tag.value))), tag.rest),
                None => (self.stray(first, "a tag is written [Name \"value\"]")?, after),
            },
            "{" => {
                let end = self.comment_end(after).ok_or("a comment is not closed")?;
                (Kind::Comment(&after[..end]), &after[end + 1..])
            }
            "}" => (self.stray(first, "`}` closes no comment")?, after),
            ";" => {
                let (comment, rest) = after.split_at(after.find('\n').unwrap_or(after.len()));
                (Kind::Comment(comment), rest)
            }
            "(" => (Kind::Open, after),
            ")" => (Kind::Close, after),
            "$" => {
                let (digits, rest) = split_digits(after);
                (digits.parse().map(Kind::Glyph).or_else(|_| self.stray(first, "a glyph is written $0 to $255"))?, rest)
            }
            _ => return self.word(text),
        };
        self.push(kind);
        Ok(rest)
    }

    /// A sign that is out of place. In a variation it is an unreadable move, and so does not cost the game.
    fn stray(&self, sign: &'a str, cause: &str) -> std::result::Result<Kind<'a>, String> {
        if self.depth > 0 { Ok(Kind::Word(sign.into())) } else { Err(cause.into()) }
    }

    /// Where the brace is that closes a comment.
    fn comment_end(&self, text: &str) -> Option<usize> {
        let mut depth = 0;
        for (at, brace) in text.match_indices(['{', '}']) {
            match brace {
                "{" => depth += 1,
                _ if depth == 0 || !self.nests => return Some(at),
                _ => depth -= 1,
            }
        }
        None
    }

    fn word(&mut self, text: &'a str) -> std::result::Result<&'a str, String> {
        let (word, rest) = text.split_at(word_length(text));
        if word.len() > LONGEST_WORD {
            return Err(format!("a word is longer than the limit of {LONGEST_WORD} bytes"));
        }
        self.has_moves = true;
        if let Some(result) = signs::result(word) {
            self.push(Kind::Result(result));
            return Ok(rest);
        }
        let (bare, glyphs) = signs::split_glyphs(self.unnumbered(word));
        // Such a letter may also be the man of a move that is set apart.
        let is_mark = EDITORS_MARKS.contains(&bare) && !rest.split_whitespace().next().is_some_and(is_join);
        if !is_mark && !IDLE_WORDS.contains(&bare) {
            self.part_of_move(bare);
        }
        for glyph in glyphs {
            self.push(Kind::Glyph(glyph));
        }
        Ok(rest)
    }

    /// A word without its move number. Only a number that starts a variation, or may start a game, is worth a token.
    fn unnumbered(&mut self, word: &'a str) -> &'a str {
        let (digits, rest) = split_digits(word);
        let bare = rest.trim_start_matches(['.', '…']);
        let dots = &rest[..rest.len() - bare.len()];
        if word == "0000" || (dots.is_empty() && !rest.is_empty()) {
            return word;
        }
        match (self.last(), digits.parse()) {
            (Some(Kind::Open), Ok(number)) => self.push(Kind::Number(number, dots.len() > 1)),
            (_, Ok(1)) if !dots.is_empty() => self.push(Kind::Number(1, dots.len() > 1)),
            (Some(Kind::Number(_, is_black)), Err(_)) => *is_black |= dots.len() > 1,
            _ => {}
        }
        bare
    }

    fn part_of_move(&mut self, part: &'a str) {
        if let Some(Kind::Word(last)) = self.last()
            && last.len() < LONGEST_WORD
        {
            if CHECK_WORDS.contains(&part) {
                return last.to_mut().push('+');
            }
            let is_null = part == "--" || last == "--";
            if !is_null && (last.ends_with(JOINS) || is_join(part)) {
                return last.to_mut().push_str(part);
            }
        }
        self.push(Kind::Word(part.into()));
    }
}

fn is_join(word: &str) -> bool {
    word.strip_prefix(JOINS) == Some("")
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Whether a star with some text after it is a result. In `N*f3` it marks a capture.
fn ends_game(after: &str) -> bool {
    let next = after.trim_start();
    next.is_empty() || next.starts_with(['[', '{', ';']) || next.starts_with("1.")
}

/// A result may have spaces in it, or follow a mate with none. Brackets that hold a descriptive square or a promotion
/// are part of their word.
fn word_length(text: &str) -> usize {
    if let Some(result) = ["1 - 0", "0 - 1", "1/2 - 1/2", "½ - ½"].iter().find(|result| text.starts_with(**result)) {
        return result.len();
    }
    let mut end = 0;
    loop {
        end += text[end..].find(|c: char| c.is_whitespace() || "{}();,[$".contains(c)).unwrap_or(text.len() - end);
        let Some(bracketed) = text[end..].strip_prefix('(') else { break };
        let inside = bracketed.bytes().take(6).take_while(|byte| b"KQRBNt12345678".contains(byte)).count();
        if inside == 0 || !bracketed[inside..].starts_with(')') {
            break;
        }
        end += inside + 2;
    }
    if let Some(star) = text[..end].find('*').filter(|&star| ends_game(&text[star + 1..])) {
        return star.max(1);
    }
    match text[..end].split_once('#') {
        Some((mate, after)) if signs::result(after).is_some() => mate.len() + 1,
        _ => end,
    }
}
