//! A finished count: whole points for some terms, and the total that is needed.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::term::Term;
use crate::{Formula, dataset::Column};

const INDENT: &str = "\n        ";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Line {
    pub points: i32,
    pub term: Term,
}

/// A condition that holds where the points come to enough.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::rules) struct Scorecard {
    /// The weightiest first.
    lines: Vec<Line>,
    needed: i32,
}

impl Scorecard {
    pub(super) fn new(mut lines: Vec<Line>, needed: i32) -> Scorecard {
        lines.retain(|line| line.points != 0);
        lines.sort_by_key(|line| (Reverse(line.points.abs()), Reverse(line.points), line.term.uses().count()));
        Scorecard { lines, needed }
    }

    /// Whether it holds in a row, given the row's bin in each column.
    pub fn holds(&self, bin: impl Fn(usize) -> u8) -> bool {
        self.lines.iter().map(|line| line.points * i32::from(line.term.amount(&bin))).sum::<i32>() >= self.needed
    }

    /// The columns that it uses, once for each use.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().flat_map(|line| line.term.uses())
    }

    /// Its multipliers other than 1. Lines that are worth the same share one.
    pub fn multipliers(&self) -> usize {
        self.groups().filter(|group| group[0].points.abs() != 1).count()
    }

    /// Drops the line that is worth least, and says whether any is left.
    pub(super) fn drop_least(&mut self) -> bool {
        self.lines.pop();
        !self.lines.is_empty()
    }

    fn groups(&self) -> impl Iterator<Item = &[Line]> {
        self.lines.chunk_by(|left, right| left.points.abs() == right.points.abs())
    }

    /// In `.lore`, with a term on each line, laid out to follow a `when`.
    fn text(&self, columns: &[Column]) -> String {
        let mut text = String::new();
        for group in self.groups() {
            let plus = if text.is_empty() { "" } else { "+ " };
            let multiplier = match group[0].points.abs() {
                1 => String::new(),
                points => format!("{points} * "),
            };
            text += &format!("{INDENT}{plus}{multiplier}(");
            for (place, line) in group.iter().enumerate() {
                let sign = match (line.points < 0, place) {
                    (true, _) => "- ",
                    (false, 0) => "  ",
                    (false, _) => "+ ",
                };
                let term = line.term.formula(columns);
                let is_whole = term.as_use().is_some() || (line.term.ramp.is_some() && line.term.uses().count() > 1);
                let term = if is_whole { term } else { term.bracketed() };
                text += &format!("{INDENT}    {sign}{term}");
            }
            text += &format!("{INDENT})");
        }
        format!("({text}\n    ) >= {}", self.needed)
    }

    /// Its condition, laid out in lines. A user's columns may have values that only a built formula can hold.
    pub fn formula(&self, columns: &[Column]) -> Formula {
        Formula::parse("a rule", &self.text(columns)).unwrap_or_else(|_| self.built(columns))
    }

    fn built(&self, columns: &[Column]) -> Formula {
        let signed = |sum: Formula, line: &Line| match line.points < 0 {
            true => sum - line.term.formula(columns),
            false => sum + line.term.formula(columns),
        };
        let mut total = Formula::number(0);
        for group in self.groups() {
            total =
                total + Formula::number(group[0].points.abs().into()) * group.iter().fold(Formula::number(0), signed);
        }
        total.at_least(Formula::number(self.needed.into()))
    }

    /// What follows "if" in a sentence, with a term on each line.
    pub fn words(&self, columns: &[Column]) -> String {
        let lines = self.lines.iter().map(|line| format!("\n{:+5} {}", line.points, line.term.words(columns)));
        format!("these points come to at least {}:{}", self.needed, String::from_iter(lines))
    }
}
