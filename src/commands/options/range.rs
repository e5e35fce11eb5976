//! The limits of numeric options. The shell checks them as it parses, but a request may also come as JSON or from Rust.

use std::{fmt::Display, ops::RangeInclusive};

use crate::{Error, Result};

/// Fails if an option, named by its key, was given a value outside its range.
pub fn within<T: Display + PartialOrd>(name: &str, value: Option<T>, range: RangeInclusive<T>) -> Result<()> {
    match value {
        Some(value) if !range.contains(&value) => {
            let flag = name.replace('_', "-");
            Err(Error::Input(format!("--{flag} is from {} to {}, not {value}", range.start(), range.end())))
        }
        _ => Ok(()),
    }
}

/// Puts an option's name before what is wrong with its value.
pub(crate) fn blaming<E: Display>(flag: &'static str) -> impl Fn(E) -> Error {
    move |fault| Error::Input(format!("--{flag}: {fault}"))
}
