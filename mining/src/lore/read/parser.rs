//! Steps through tokens, and reads the small things that expressions and statements are made of.

use std::{ops::RangeInclusive, sync::Arc};

use endlore_solver::excerpt;

use super::lexer::{self, Lexeme, Token};
use crate::{Error, Result, lore::Source};

/// The statements whose first words cannot be names.
pub(super) const STATEMENTS: [&str; 7] = ["define", "feature", "horizon", "goal", "rules", "when", "otherwise"];
/// The words inside statements that cannot be names.
pub(super) const CONNECTIVES: [&str; 10] =
    ["and", "or", "not", "in", "if", "then", "else", "minimise", "minimize", "holding"];

/// Whether a word is kept from being a name.
pub(in crate::lore) fn is_keyword(word: &str) -> bool {
    STATEMENTS.contains(&word) || CONNECTIVES.contains(&word)
}

/// A place in a source, with one token of lookahead.
pub(super) struct Parser {
    pub source: Arc<Source>,
    /// The token that is to be read next.
    pub next: Lexeme,
    /// Where the last token that was read ends.
    pub previous_end: usize,
    /// How many brackets and prefixes are open.
    pub nesting: usize,
}

impl Parser {
    pub fn new(source: Arc<Source>) -> Result<Parser> {
        let next = lexer::next(&source, 0)?;
        Ok(Parser { source, next, previous_end: 0, nesting: 0 })
    }

    pub fn advance(&mut self) -> Result<()> {
        self.previous_end = self.next.end;
        self.next = lexer::next(&self.source, self.previous_end)?;
        Ok(())
    }

    pub fn is_at_end(&self) -> bool {
        self.next.token == Token::End
    }

    /// Whether a word or symbol comes next.
    pub fn is(&self, text: &str) -> bool {
        match &self.next.token {
            Token::Word(word) => word == text,
            Token::Symbol(symbol) => *symbol == text,
            _ => false,
        }
    }

    /// Reads a word or symbol if it comes next, and says whether it did.
    pub fn take(&mut self, text: &str) -> Result<bool> {
        let is_next = self.is(text);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    /// Reads a word or symbol that must come next.
    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.take(text)? { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// If a word comes next, reads it and what it introduces.
    pub fn after<T>(&mut self, word: &str, read: impl FnOnce(&mut Parser) -> Result<T>) -> Result<Option<T>> {
        if self.take(word)? { read(self).map(Some) } else { Ok(None) }
    }

    /// The next token as it is written.
    pub fn spelling(&self) -> &str {
        &self.source.text[self.next.start..self.next.end]
    }

    /// The error that something else should have come next.
    pub fn expected(&self, what: &str) -> Error {
        if self.is_at_end() {
            return self.source.error(self.previous_end, format!("expected {what}, but the text ends"));
        }
        self.source.error(self.next.start, format!("expected {what}, not `{}`", excerpt(self.spelling())))
    }

    /// Skips the next token, and reads what follows it up to a comment or the end of the line.
    pub fn rest_of_line(&mut self) -> Result<String> {
        let rest = &self.source.text[self.next.end..];
        let length = rest.find(['\n', '\r', '#']).unwrap_or(rest.len());
        let value = rest[..length].trim().to_owned();
        self.next.end += length;
        self.advance()?;
        Ok(value)
    }

    pub fn name(&mut self, what: &str) -> Result<String> {
        let name = match &self.next.token {
            Token::Word(word) if !is_keyword(word) => word.clone(),
            _ => return Err(self.expected(what)),
        };
        self.advance()?;
        Ok(name)
    }

    pub fn number(&mut self, what: &str) -> Result<i64> {
        let Token::Number(number) = self.next.token else { return Err(self.expected(what)) };
        self.advance()?;
        Ok(number)
    }

    pub fn number_in(&mut self, what: &str, range: RangeInclusive<u32>) -> Result<u32> {
        let at = self.next.start;
        match u32::try_from(self.number(what)?) {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(self.source.error(at, format!("expected {what} from {} to {}", range.start(), range.end()))),
        }
    }

    /// If a word comes next, the number after it.
    pub fn setting(&mut self, word: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.after(word, |parser| parser.number_in("a number", range))
    }

    /// A quotation, if one comes next.
    pub fn quotation(&mut self) -> Result<Option<String>> {
        let Token::Quotation(text) = self.next.token.clone() else { return Ok(None) };
        self.advance()?;
        Ok(Some(text))
    }

    /// A word, a number or a quotation.
    pub fn label(&mut self, what: &str) -> Result<String> {
        if let Some(text) = self.quotation()? {
            return Ok(text);
        }
        match self.next.token {
            Token::Number(_) => Ok(self.number(what)?.to_string()),
            _ => self.name(what),
        }
    }

    /// Items with commas between them, and the bracket that closes them.
    pub fn list<T>(&mut self, close: &str, item: impl Fn(&mut Parser) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close)? {
            items.push(item(self)?);
            if !self.take(",")? && !self.is(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }
}
