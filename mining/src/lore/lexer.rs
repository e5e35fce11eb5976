//! Cuts `.lore` text into tokens.
//!
//! Leniencies, for text that has been through a word processor: curly quotes, `≤ ≥ ≠ × −`, and any white space.
//! For programmers: `&&`, `||` and `!`.

use super::Source;
use crate::Result;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Word(String),
    Number(i64),
    Text(String),
    Symbol(&'static str),
    End,
}

const SYMBOLS: [(&str, &str); 28] = [
    ("&&", "and"),
    ("||", "or"),
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("..", ".."),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("−", "-"),
    ("–", "-"),
    ("!", "not"),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("|", "|"),
    ("&", "&"),
    ("(", "("),
    (")", ")"),
    ("{", "{"),
    ("}", "}"),
    (",", ","),
    (":", ":"),
];

/// The first token at or after byte `from`, with its start and end.
pub(super) fn next(source: &Source, from: usize) -> Result<(Token, usize, usize)> {
    let mut rest = &source.text[from..];
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
        match rest.strip_prefix('#') {
            Some(comment) => rest = &comment[comment.find('\n').unwrap_or(comment.len())..],
            None => break,
        }
    }
    let start = source.text.len() - rest.len();
    let run = |test: fn(char) -> bool| &rest[..rest.find(|c| !test(c)).unwrap_or(rest.len())];
    let (token, length) = match rest.chars().next() {
        None => (Token::End, 0),
        Some('0'..='9') => {
            let digits = run(|c| c.is_ascii_digit());
            let number = digits.parse().map_err(|_| source.error(start, "this number is too large"))?;
            (Token::Number(number), digits.len())
        }
        Some(first) if first.is_alphabetic() || first == '_' => {
            let word = run(|c| c.is_alphanumeric() || c == '_');
            (Token::Word(word.into()), word.len())
        }
        Some('"' | '“') => {
            text(rest).ok_or_else(|| source.error(start, "this quotation is not closed on its line"))?
        }
        Some(other) => match SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.0)) {
            Some(&(written, symbol)) => (Token::Symbol(symbol), written.len()),
            None => return Err(source.error(start, format!("`{}` has no meaning here", other.escape_debug()))),
        },
    };
    Ok((token, start, start + length))
}

fn text(rest: &str) -> Option<(Token, usize)> {
    let mut characters = rest.char_indices();
    let curly = characters.next()?.1 == '“';
    let mut text = String::new();
    loop {
        match characters.next()? {
            (_, '\n') => return None,
            (_, '\\') => text.push(characters.next().map(|(_, c)| if c == 'n' { '\n' } else { c })?),
            (at, close) if close == '"' || (curly && close == '”') => {
                return Some((Token::Text(text), at + close.len_utf8()));
            }
            (_, other) => text.push(other),
        }
    }
}
