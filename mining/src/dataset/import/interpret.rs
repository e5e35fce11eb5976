//! Tells what a column of text holds: numbers, times, conditions, or just text.
//!
//! Arrow infers the type and parses the values. It knows one [`spelling`] of each, so what is left to us is to choose
//! between two readings, as of `1,500` or `01/02/2024`, and to say when the file does not settle that.

use std::ops::Range;

use arrow_array::LargeStringArray;
use arrow_csv::reader::Format;
use arrow_schema::{DataType, TimeUnit};
use endlore_solver::excerpt;

use super::{
    Dialect,
    arrays::{Gathered, cast},
    cells::Cells,
    lookalikes, spelling,
};
use crate::{
    dataset::{NULL, Notation},
    text::folded,
};

/// What stands for a missing value among numbers, times or conditions, in any letter case. In text these are words.
const GAPS: [&str; 12] = ["-", "--", "–", "—", ".", "n/a", "#n/a", "na", "nat", "none", "null", "\\n"];
/// What a spreadsheet shows where a formula fails, which is a missing value too.
const FAILURES: [&str; 6] = ["#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"];
/// Whole numbers with some words among them are categories if there are at most so many different ones.
const FEW_VALUES: usize = 20;
/// The numbers that a spreadsheet gives the days from 1990 to 2039.
const USUAL_SERIALS: Range<f64> = 32_874.0..51_136.0;

/// A column's distinct words, with none for those that are gaps.
type Values<'a> = [Option<&'a str>];

pub(super) fn is_number(cell: &str) -> bool {
    let cell = folded(cell);
    [false, true].into_iter().any(|decimal_comma| spelling::number(&cell, decimal_comma).is_some())
}

fn is_gap(word: &str) -> bool {
    GAPS.iter().chain(&FAILURES).any(|gap| gap.eq_ignore_ascii_case(word))
}

/// One of two ways of writing values, such as with a decimal comma or without.
#[derive(Clone, Copy)]
struct Custom {
    option: &'static str,
    /// Respells a word, given whether the file has the custom.
    respell: fn(&str, bool) -> Option<String>,
    /// What the user said.
    named: Option<bool>,
    /// What most of the file's other cells show.
    shown: Option<bool>,
    /// Whether some of them show it, and none shows the opposite.
    is_settled: bool,
}

impl Custom {
    fn new(
        option: &'static str,
        respell: fn(&str, bool) -> Option<String>,
        named: Option<bool>,
        cells: &[&str],
    ) -> Self {
        let sign = |cell: &&str| {
            let [without, with] = [false, true].map(|holds| respell(&folded(cell), holds).is_some());
            (without != with).then_some(with)
        };
        let signs: Vec<bool> = cells.iter().filter_map(sign).collect();
        let in_favour = signs.iter().filter(|&&holds| holds).count();
        let shown = (2 * in_favour != signs.len()).then_some(2 * in_favour > signs.len());
        let is_settled = shown.is_some_and(|holds| !signs.contains(&!holds));
        Custom { option, respell, named, shown, is_settled }
    }

    fn respelled(self, values: &Values, holds: bool) -> Option<LargeStringArray> {
        let respell = |value: &Option<&str>| value.map_or(Some(None), |word| (self.respell)(word, holds).map(Some));
        values.iter().map(respell).collect()
    }

    /// A cell for each value, if all can be read the same way. `likely` decides where nothing else does.
    fn read(self, values: &Values, likely: bool) -> Option<Cells> {
        if let Some(named) = self.named {
            return typed(&self.respelled(values, named)?);
        }
        let holds = self.shown.unwrap_or(likely);
        let Some(spelled) = self.respelled(values, holds) else { return typed(&self.respelled(values, !holds)?) };
        let mut cells = typed(&spelled)?;
        if !self.is_settled
            && let Some(others) = self.respelled(values, !holds)
            && let Some(place) = spelled.iter().zip(&others).position(|(one, other)| one != other)
        {
            let word = values[place]?;
            let reading = cells.text(cells.keys[place]);
            let option = format!("--{}={}", self.option, !holds);
            cells.doubt = Some(format!("has `{word}`, which is read as {reading}; {option} reads it the other way"));
        }
        Some(cells)
    }
}

/// A cell for each of some numbers, times or conditions, with the type that Arrow infers.
fn typed(words: &LargeStringArray) -> Option<Cells> {
    let lines: String = words.iter().flatten().flat_map(|word| [word, "\n"]).collect();
    let (schema, _) = Format::default().infer_schema(lines.as_bytes(), None).ok()?;
    let kind = match schema.fields().first()?.data_type() {
        // It leaves as text the whole numbers that pass 64 bits, and most spellings of infinity.
        DataType::Utf8 => &DataType::Float64,
        DataType::Timestamp(..) => &DataType::Timestamp(TimeUnit::Microsecond, None),
        kind => kind,
    };
    Gathered::Nothing.with(&cast(words, &[kind])?).finish()
}

/// What is known of how a file writes its values.
#[derive(Clone, Copy)]
pub(super) struct Customs {
    decimal_comma: Custom,
    day_first: Custom,
    /// Whether semicolons part its cells, as they do where the comma is the decimal mark.
    has_semicolons: bool,
}

impl Customs {
    /// From what the user said, and some of the file's cells.
    pub fn new(dialect: &Dialect, cells: &[&str], has_semicolons: bool) -> Customs {
        let decimal_comma = Custom::new("decimal-comma", spelling::number, dialect.decimal_comma, cells);
        let day_first = Custom::new("day-first", spelling::time, dialect.day_first, cells);
        Customs { decimal_comma, day_first, has_semicolons }
    }

    /// The same, for a column that the user says holds dates.
    pub fn for_dates(mut self) -> Customs {
        self.decimal_comma.respell = |_, _| None;
        self.day_first.respell = spelling::known_time;
        self
    }

    /// A column of text as what its words say.
    pub fn interpret(&self, text: Cells) -> Cells {
        let words: Vec<_> = text.words.iter().flatten().map(|word| folded(word)).collect();
        let values: Vec<Option<&str>> = words.iter().map(|word| (!is_gap(word)).then_some(word.as_ref())).collect();
        let read = self.numbers(&values).or_else(|| truths(&values)).or_else(|| self.times(&values));
        if let Some(cells) = read.or_else(|| clock_times(&values)) {
            return with_serials_noted(cells).at(&text.keys);
        }
        match self.strays(&values, &text.keys) {
            Some(Strays { others: Some(cells), fault }) => {
                Cells { doubt: Some(format!("{fault}; such cells are taken as missing")), ..cells.at(&text.keys) }
            }
            Some(Strays { fault, .. }) => Cells { doubt: Some(format!("{fault}, so it is taken as text")), ..text },
            None => lookalikes::noted(lookalikes::merged(text)),
        }
    }

    fn numbers(&self, values: &Values) -> Option<Cells> {
        let has_comma = values.iter().flatten().any(|word| word.contains(','));
        self.decimal_comma.read(values, self.has_semicolons && has_comma)
    }

    fn times(&self, values: &Values) -> Option<Cells> {
        self.day_first.read(values, false)
    }

    /// The other words in a column that is mostly numbers or mostly dates.
    fn strays(&self, values: &Values, keys: &[i64]) -> Option<Strays> {
        let filled = || keys.iter().enumerate().filter(|&(_, &key)| key != NULL);
        [(self.decimal_comma, "numbers"), (self.day_first, "dates")].into_iter().find_map(|(custom, kind)| {
            let fits = |word: &&str| [false, true].into_iter().any(|holds| (custom.respell)(word, holds).is_some());
            // Most of a long text need not be tried.
            values.iter().step_by(1 + values.len() / 1000).flatten().copied().find(fits)?;
            let kept: Vec<Option<&str>> = values.iter().map(|value| value.filter(fits)).collect();
            let mut strays = filled().filter(|&(_, &key)| kept[key as usize] != values[key as usize]);
            let Some((row, &key)) = strays.next() else {
                let fault = format!("holds {kind} that do not all read one way (see --{})", custom.option);
                return Some(Strays { fault, others: None });
            };
            if 2 * (1 + strays.count()) >= filled().count() {
                return None;
            }
            let fault = format!("holds {kind} but has `{}` in row {}", excerpt(values[key as usize]?), row + 1);
            let others = self.numbers(&kept).or_else(|| self.times(&kept));
            let others = others.filter(|cells| values.len() > FEW_VALUES || cells.notation != Notation::Whole);
            Some(Strays { fault, others })
        })
    }
}

/// Words among numbers or dates.
struct Strays {
    fault: String,
    /// A cell for each word, with gaps for the strays, unless the column is better taken as categories.
    others: Option<Cells>,
}

/// Arrow's parser would also take `t` and `no`, which are as often categories.
fn truths(values: &Values) -> Option<Cells> {
    let is_truth = |word: &&str| word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false");
    if values.iter().flatten().all(is_truth) { typed(&values.iter().copied().collect()) } else { None }
}

/// Times of day or on a chess clock, in seconds, as Arrow's own are read.
fn clock_times(values: &Values) -> Option<Cells> {
    let first = values.iter().flatten().next()?;
    let seconds: Vec<f64> =
        values.iter().map(|value| value.map_or(Some(f64::NAN), spelling::seconds)).collect::<Option<_>>()?;
    let doubt = format!("has `{first}`, which is read as {} seconds", spelling::seconds(first)?);
    Some(Cells { doubt: Some(doubt), ..Cells::from_floats(&seconds) })
}

/// Numbers with a doubt if they could all be a spreadsheet's dates, saved without their format.
fn with_serials_noted(mut cells: Cells) -> Cells {
    let mut numbers = cells.keys.iter().filter(|&&key| key != NULL).map(|&key| cells.notation.number(key));
    if cells.notation != Notation::Time
        && cells.doubt.is_none()
        && let Some(first) = numbers.clone().next()
        && numbers.all(|number| USUAL_SERIALS.contains(&number))
    {
        let date = spelling::known_time(&first.to_string(), false).unwrap_or_default();
        let day = date.split(' ').next().unwrap_or_default();
        let remedy = "if it holds dates, name it in --dates";
        cells.doubt = Some(format!("is read as numbers, though {first} is {day} to a spreadsheet; {remedy}"));
    }
    cells
}
