//! Reads the headings that describe an ending. Each takes the rest of its line, and they may come in any order.

use std::sync::Arc;

use endlore_solver::{Ending, Variant};

use super::parser::Parser;
use crate::{Result, lore::Source};

/// The headings' keywords, in the order in which they take effect.
pub(super) const HEADINGS: [&str; 5] = ["board", "man", "promotions", "double_step", "ending"];

pub(super) struct Heading {
    keyword: &'static str,
    at: usize,
    value: String,
}

impl Parser {
    /// A heading, if one comes next.
    pub fn heading(&mut self) -> Result<Option<Heading>> {
        let Some(keyword) = HEADINGS.into_iter().find(|keyword| self.is(keyword)) else { return Ok(None) };
        let at = self.next.start;
        Ok(Some(Heading { keyword, at, value: self.rest_of_line()? }))
    }
}

/// The ending that a file's headings describe, if it has any.
pub(super) fn ending(source: &Source, headings: &[Heading]) -> Result<Option<Ending>> {
    let mut variant = Variant::default();
    let mut ending = None;
    for keyword in HEADINGS {
        let given = headings.iter().filter(|heading| heading.keyword == keyword);
        for (earlier, Heading { at, value, .. }) in given.enumerate() {
            if earlier > 0 && keyword != "man" {
                return Err(source.error(*at, format!("`{keyword}` is given twice")));
            }
            let located = |cause: endlore_solver::Error| source.error(*at, cause.to_string());
            match keyword {
                "board" => variant = Variant::new(value.parse().map_err(located)?),
                "man" => variant.declare(value).map_err(located)?,
                "promotions" => variant.set_promotions(value).map_err(located)?,
                "double_step" => {
                    let allowed = value.parse().map_err(|_| source.error(*at, "`double_step` is true or false"))?;
                    variant.set_double_step(allowed).map_err(located)?;
                }
                _ => ending = Some(Ending::parse(&Arc::new(variant.clone()), value).map_err(located)?),
            }
        }
    }
    match headings.first() {
        Some(first) if ending.is_none() => {
            Err(source.error(first.at, format!("`{}` needs an `ending` too", first.keyword)))
        }
        _ => Ok(ending),
    }
}
