//! Text and its name, kept so that an error can point into it.

use std::sync::Arc;

use crate::Error;

/// Text, and where it came from.
#[derive(Debug)]
pub(crate) struct Source {
    /// A file's name, or the option that gave the text.
    pub name: String,
    pub text: String,
}

impl Source {
    /// A source that all the formulas read from it can share.
    pub fn shared(name: &str, text: impl Into<String>) -> Arc<Source> {
        Arc::new(Source { name: name.to_owned(), text: text.into() })
    }

    /// An error that points at a byte of the text.
    pub fn error(&self, at: usize, message: impl Into<String>) -> Error {
        let before = &self.text[..at];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Error::Lore { file: self.name.clone(), line, column, message: message.into() }
    }
}
