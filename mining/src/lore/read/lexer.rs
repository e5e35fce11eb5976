//! Cuts `.lore` text into tokens.
//!
//! Leniencies, for text that has been through a word processor: curly quotes, `≤ ≥ ≠ × −`, and any white space.
//! For programmers: `&&`, `||` and `!`.

use crate::{Result, lore::Source};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Word(String),
    Number(i64),
    /// A number with a decimal point or an exponent.
    Decimal,
    Quotation(String),
    Symbol(&'static str),
    End,
}

/// A token and the bytes that it takes.
#[derive(Clone, Debug)]
pub(super) struct Lexeme {
    pub token: Token,
    pub start: usize,
    pub end: usize,
}

/// Each way to write a symbol, and the symbol. A longer spelling comes before any that it starts with.
const SYMBOLS: [(&str, &str); 29] = [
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
    (";", ";"),
];

/// A file's lines all end in LF once it is read, but text may also come as it is from a program.
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The first token at or after byte `from`.
pub(super) fn next(source: &Source, from: usize) -> Result<Lexeme> {
    let rest = skip_blanks(&source.text[from..]);
    let start = source.text.len() - rest.len();
    let lexeme = |token, length: usize| Lexeme { token, start, end: start + length };
    match rest.chars().next() {
        None => Ok(lexeme(Token::End, 0)),
        Some('0'..='9') => {
            let digits = leading(rest, |character| character.is_ascii_digit());
            let length = decimal_length(rest, digits.len());
            if length > digits.len() {
                return Ok(lexeme(Token::Decimal, length));
            }
            let number = digits.parse().map_err(|_| source.error(start, "this number is too large"))?;
            Ok(lexeme(Token::Number(number), digits.len()))
        }
        Some(first) if first.is_alphabetic() || first == '_' => {
            let word = leading(rest, |character| character.is_alphanumeric() || character == '_');
            Ok(lexeme(Token::Word(word.to_owned()), word.len()))
        }
        Some('"' | '“') => match quotation(rest) {
            Some((text, length)) => Ok(lexeme(Token::Quotation(text), length)),
            None => Err(source.error(start, "this quotation is not closed on its line")),
        },
        Some(other) => match SYMBOLS.into_iter().find(|(spelling, _)| rest.starts_with(spelling)) {
            Some((spelling, symbol)) => Ok(lexeme(Token::Symbol(symbol), spelling.len())),
            None => Err(source.error(start, format!("`{}` has no meaning here", other.escape_debug()))),
        },
    }
}

/// The length of a number with so many leading digits, with its fraction and exponent if it has them.
fn decimal_length(text: &str, digits: usize) -> usize {
    let mut length = digits;
    for mark in [".", "e", "e-"] {
        let Some(after) = text[length..].strip_prefix(mark) else { continue };
        let more = leading(after, |character| character.is_ascii_digit());
        if !more.is_empty() {
            length += mark.len() + more.len();
        }
    }
    length
}

/// What follows any white space and comments.
fn skip_blanks(text: &str) -> &str {
    let mut rest = text.trim_start_matches(is_blank);
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|character| !LINE_ENDS.contains(&character)).trim_start_matches(is_blank);
    }
    rest
}

/// White space, and what editors leave unseen: a byte-order mark, a space of no width, and DOS's end of file.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// The longest start of some text whose characters all belong.
fn leading(text: &str, belongs: fn(char) -> bool) -> &str {
    let end = text.find(|character| !belongs(character)).unwrap_or(text.len());
    &text[..end]
}

/// What the quotation at the start of some text says, and its length in bytes, if it is closed on its line.
fn quotation(text: &str) -> Option<(String, usize)> {
    let is_curly = text.starts_with('“');
    let mut characters = text.char_indices().skip(1).take_while(|(_, character)| !LINE_ENDS.contains(character));
    let mut said = String::new();
    loop {
        let (at, character) = characters.next()?;
        if character == '"' || (is_curly && character == '”') {
            return Some((said, at + character.len_utf8()));
        }
        match character {
            '\\' => {
                let (_, escaped) = characters.next()?;
                said.push(if escaped == 'n' { '\n' } else { escaped });
            }
            _ => said.push(character),
        }
    }
}
