//! Tells what a column of text holds: numbers, times, conditions, or just text.
//!
//! Leniencies: a decimal point or comma; thousands set apart by the other, by spaces or by apostrophes; a currency or
//! percent sign; a minus sign before or after, or brackets; dates with the year first or last, and any time of day.

use std::{collections::HashMap, ops::Not};

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime};
use endlore_solver::excerpt;

use super::{Dialect, cells::Cells};
use crate::dataset::{NULL, Notation};

/// What stands for a missing value among numbers, times or conditions, in any letter case. In text these are words.
const GAPS: [&str; 11] = ["-", "--", "–", "—", ".", "n/a", "#n/a", "na", "none", "null", "\\n"];
/// What a spreadsheet shows where a formula fails, which is a missing value too.
const FAILURES: [&str; 6] = ["#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"];
/// Whole numbers with some words among them are categories if there are at most so many different ones.
const FEW_VALUES: usize = 20;
/// Text with more values than this is not searched for two that look alike.
const MOST_COMPARED: usize = 1000;
const DATES: [&str; 8] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%d-%b-%y", "%B %d, %Y"];
const DAY_FIRST: [&str; 4] = ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];

/// What comes before a number's fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

impl Not for Mark {
    type Output = Mark;

    fn not(self) -> Mark {
        if self == Mark::Point { Mark::Comma } else { Mark::Point }
    }
}

impl Mark {
    fn character(self) -> char {
        if self == Mark::Point { '.' } else { ',' }
    }

    /// The number in a cell, if it is one that is written with this mark.
    fn number(self, cell: &str) -> Option<f64> {
        let cell = cell.replace('−', "-").replace(['$', '€', '£', '¥', '%'], "");
        let cell = cell.trim();
        let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let negated = bracketed.or(cell.strip_prefix('-')).or(cell.strip_suffix('-'));
        let unsigned = negated.unwrap_or(cell).trim();
        let (whole, fraction) =
            unsigned.split_once(self.character()).map_or((unsigned, None), |(whole, rest)| (whole, Some(rest)));

        let groups: Vec<&str> = whole.split([(!self).character(), ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
        if let [first, others @ .., last] = &groups[..] {
            // In India the groups before the last have two digits.
            let are_thousands =
                (1..=3).contains(&first.len()) && others.iter().all(|group| matches!(group.len(), 2 | 3));
            if !are_thousands || last.len() != 3 || first.starts_with('0') {
                return None;
            }
        }
        let digits = fraction.map_or_else(|| groups.concat(), |fraction| format!("{}.{fraction}", groups.concat()));
        let magnitude: f64 = digits.parse().ok()?;
        Some(if negated.is_some() { -magnitude } else { magnitude })
    }

    /// The mark that alone makes a number of some cell, if any cell tells.
    pub fn shown_by<'a>(mut cells: impl Iterator<Item = &'a str>) -> Option<Mark> {
        cells.find_map(|cell| match (Mark::Point.number(cell), Mark::Comma.number(cell)) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            _ => None,
        })
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    Mark::Point.number(cell).or_else(|| Mark::Comma.number(cell)).is_some()
}

fn is_gap(word: &str) -> bool {
    GAPS.iter().chain(&FAILURES).any(|gap| gap.eq_ignore_ascii_case(word))
}

/// What is known of how a file writes its values.
#[derive(Clone, Copy, Default)]
pub(super) struct Customs {
    /// The decimal mark that the user named.
    named_mark: Option<Mark>,
    /// The one that the file's other numbers show.
    pub shown_mark: Option<Mark>,
    /// Whether semicolons part its cells, as they do where the comma is the decimal mark.
    pub has_semicolons: bool,
    day_first: Option<bool>,
}

impl Customs {
    pub fn new(dialect: &Dialect) -> Customs {
        let named_mark = dialect.decimal_comma.map(|is_comma| if is_comma { Mark::Comma } else { Mark::Point });
        Customs { named_mark, day_first: dialect.day_first, ..Customs::default() }
    }

    /// A column of text as what its words say.
    pub fn interpret(&self, text: Cells) -> Cells {
        let words = text.words.as_deref().unwrap_or_default();
        if words.iter().all(|word| is_gap(word)) {
            return text;
        }
        match self.numbers(words).or_else(|| truths(words)).or_else(|| self.times(words)) {
            Some(values) => values.at(&text.keys),
            None => with_likeness_noted(self.with_strays(text)),
        }
    }

    /// A cell for each word, if all are numbers.
    fn numbers(&self, words: &[String]) -> Option<Cells> {
        if let Some(keys) = each(words, NULL, |word| word.parse().ok()) {
            return Some(Cells::of(keys, Notation::Whole));
        }
        let read = |mark: Mark| each(words, f64::NAN, |word| mark.number(word));
        if let Some(mark) = self.named_mark {
            return Some(Cells::from_floats(&read(mark)?));
        }
        let (by_point, by_comma) = match (read(Mark::Point), read(Mark::Comma)) {
            (Some(by_point), Some(by_comma)) => (by_point, by_comma),
            (by_point, by_comma) => return Some(Cells::from_floats(&by_point.or(by_comma)?)),
        };
        // Either mark will do, as for 1,500, so the rest of the file decides.
        let with_comma = words.iter().position(|word| word.contains(','));
        let likely = if self.has_semicolons && with_comma.is_some() { Mark::Comma } else { Mark::Point };
        let mark = self.shown_mark.unwrap_or(likely);
        let numbers = if mark == Mark::Point { by_point } else { by_comma };
        let mut cells = Cells::from_floats(&numbers);
        let is_doubtful =
            |word: &String| word.contains(',') || (self.has_semicolons && word.contains('.') && !is_gap(word));
        if self.shown_mark.is_none()
            && let Some(place) = words.iter().position(is_doubtful)
        {
            let option = format!("--decimal-comma={}", mark == Mark::Point);
            cells.doubt = Some(format!(
                "has `{}`, which is read as {}; {option} reads it the other way",
                words[place], numbers[place]
            ));
        }
        Some(cells)
    }

    /// A cell for each word, if all are dates or times.
    fn times(&self, words: &[String]) -> Option<Cells> {
        let read =
            |day_first: bool| each(words, NULL, |word| time(word, if day_first { &DAY_FIRST } else { &MONTH_FIRST }));
        if let Some(day_first) = self.day_first {
            return Some(Cells::of(read(day_first)?, Notation::Time));
        }
        let Some(keys) = read(false) else { return Some(Cells::of(read(true)?, Notation::Time)) };
        let differing = read(true).and_then(|others| (0..keys.len()).find(|&place| keys[place] != others[place]));
        let doubt = differing.map(|place| {
            let date = Notation::Time.text(keys[place]);
            format!("has `{}`, which is read as {date}; --day-first reads it the other way", words[place])
        });
        Some(Cells { doubt, ..Cells::of(keys, Notation::Time) })
    }

    /// Text as it is, unless most of its cells are numbers. Those stay numbers if they have fractions or many values.
    fn with_strays(&self, text: Cells) -> Cells {
        let words = text.words.as_deref().unwrap_or_default();
        let is_stray: Vec<bool> = words.iter().map(|word| !is_number(word) && !is_gap(word)).collect();
        let filled = || text.keys.iter().enumerate().filter(|&(_, &key)| key != NULL);
        let mut strays = filled().filter(|&(_, &key)| is_stray[key as usize]);
        let Some((row, &key)) = strays.next() else { return text };
        if 2 * (1 + strays.count()) >= filled().count() || !words.iter().any(|word| is_number(word)) {
            return text;
        }
        let fault = format!("holds numbers but has `{}` in row {}", excerpt(&words[key as usize]), row + 1);
        let without_strays: Vec<String> = words
            .iter()
            .zip(&is_stray)
            .map(|(word, &is_stray)| if is_stray { GAPS[0] } else { word }.to_owned())
            .collect();
        match self.numbers(&without_strays) {
            Some(numbers) if words.len() > FEW_VALUES || numbers.notation == Notation::Real => {
                Cells { doubt: Some(format!("{fault}; such cells are taken as missing")), ..numbers.at(&text.keys) }
            }
            _ => Cells { doubt: Some(format!("{fault}, so it is taken as text")), ..text },
        }
    }
}

/// Text with a doubt if two of its values look like one. Single letters may be men, whose case says their colour.
fn with_likeness_noted(text: Cells) -> Cells {
    let words = text.words.as_deref().unwrap_or_default();
    if text.doubt.is_some() || words.len() > MOST_COMPARED {
        return text;
    }
    let mut seen = HashMap::new();
    let doubt = words.iter().filter(|word| word.len() > 1).find_map(|word| {
        let earlier = seen.insert(word.trim_end_matches('.').to_lowercase(), word)?;
        Some(format!("has both `{}` and `{}`, which are taken as different", excerpt(earlier), excerpt(word)))
    });
    Cells { doubt, ..text }
}

/// What each word says, if every one that is not a gap can be read.
fn each<T: Copy>(words: &[String], gap: T, read: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    words.iter().map(|word| if is_gap(word) { Some(gap) } else { read(word) }).collect()
}

fn truths(words: &[String]) -> Option<Cells> {
    each(words, NULL, |word| word.to_lowercase().parse::<bool>().ok().map(i64::from)).map(Cells::conditions)
}

/// The key of a date or a time, given how to read a day and a month that are both numbers.
fn time(word: &str, forms: &[&str]) -> Option<i64> {
    if let Ok(time) = DateTime::parse_from_rfc3339(word) {
        return Some(time.timestamp_micros());
    }
    for form in forms.iter().chain(&DATES) {
        let Ok((date, rest)) = NaiveDate::parse_and_remainder(word, form) else { continue };
        let rest = rest.trim_start_matches(['T', ' ', ',']);
        let mut times = TIMES.iter().filter_map(|form| NaiveTime::parse_from_str(rest, form).ok());
        let time = if rest.is_empty() { Some(NaiveTime::MIN) } else { times.next() };
        // A form for four digits also takes two, as a year of antiquity.
        if let Some(time) = time
            && date.year() >= 1000
        {
            return Some(date.and_time(time).and_utc().timestamp_micros());
        }
    }
    None
}
