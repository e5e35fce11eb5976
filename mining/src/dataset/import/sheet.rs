//! Reads CSV as people save it.
//!
//! Leniencies: the encodings of [`text`]; commas, semicolons, tabs or bars; a `sep=` line; title, comment and blank
//! rows; spaces round cells; empty last columns; decimal commas; and no header. The first row is a header if no cell of
//! it is a number or comes again in its column. Without one, the columns are `column_1` and so on.

use std::path::Path;

use csv::StringRecord;
use endlore_solver::excerpt;

use super::cells::{Cells, Words, number};
use crate::{Error, Result, text};

const LARGEST_FILE: u64 = 4 << 30;
/// The rows from which the separator and the width are told.
const GLANCE: usize = 200;
/// The rows in which a header's names must not come again.
const HEADER_SEARCH: usize = 100_000;
/// What programs write for a missing value.
const GAPS: [&str; 4] = ["", "NA", "NaN", "null"];

pub(super) struct Sheet {
    pub names: Vec<String>,
    pub columns: Vec<Cells>,
}

/// The rows that are neither blank nor comments.
fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    reader
        .into_records()
        .flatten()
        .filter(|record| width(record) > 0 && !(record[0].starts_with("# ") || record[0].starts_with("sep=")))
}

/// The cells up to the last that is filled.
fn width(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.is_empty()).count()
}

pub(super) fn read(path: &Path) -> Result<Sheet> {
    let fault = |message: &str| Error::file(path)(message.to_owned());
    let text = text::read(path, LARGEST_FILE)?;
    if text.contains('\0') {
        return Err(fault("this is neither Parquet, Arrow nor CSV; save a spreadsheet as CSV"));
    }
    let Some(table) = Table::find(&text) else {
        return Err(fault("this is neither Parquet nor Arrow, and as CSV it has no row of two or more cells"));
    };
    let header = table.header();
    let mut names: Vec<String> = Vec::new();
    for place in 0..table.columns {
        let name = match header.as_ref().and_then(|header| header.get(place)) {
            None | Some("") => format!("column_{}", place + 1),
            Some(name) => name.to_owned(),
        };
        if names.contains(&name) {
            return Err(fault(&format!("two columns are named `{}`", excerpt(&name))));
        }
        names.push(name);
    }

    let mut columns: Vec<Words> = names.iter().map(|_| Words::default()).collect();
    // Files that were joined end to end have their header more than once.
    for record in table.rows().filter(|record| header.as_ref() != Some(record)) {
        if record.len() < table.columns || width(&record) > table.columns {
            let line = record.position().map_or(0, csv::Position::line);
            return Err(fault(&format!(
                "line {line} has {} cells, and the others have {}",
                record.len(),
                table.columns
            )));
        }
        for (words, cell) in columns.iter_mut().zip(&record) {
            words.push(if GAPS.contains(&cell) { None } else { Some(cell) });
        }
    }
    Ok(Sheet { names, columns: columns.into_iter().map(Words::interpret).collect() })
}

/// How well a separator suits a text. The greatest suits best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// The first rows that have the usual number of cells.
    rows: usize,
    /// It wins a tie, since the commas beside it are likely to be decimal ones.
    is_semicolon: bool,
    /// The usual number of cells, which is above 1.
    cells: usize,
    separator: u8,
}

impl Fit {
    fn of(text: &str, separator: u8) -> Option<Fit> {
        let lengths = records(text, separator).take(GLANCE).map(|record| record.len());
        let mut lengths: Vec<usize> = lengths.filter(|&cells| cells > 1).collect();
        lengths.sort_unstable();
        let usual = lengths.chunk_by(|left, right| left == right).max_by_key(|run| run.len())?;
        Some(Fit { rows: usual.len(), is_semicolon: separator == b';', cells: usual[0], separator })
    }
}

/// The table in a text, once its shape is known.
struct Table<'a> {
    text: &'a str,
    separator: u8,
    columns: usize,
}

impl<'a> Table<'a> {
    fn find(text: &'a str) -> Option<Self> {
        let Fit { cells, separator, .. } = b",;\t|".iter().filter_map(|&separator| Fit::of(text, separator)).max()?;
        let usual = records(text, separator).filter(|record| record.len() == cells);
        let columns = usual.map(|record| width(&record)).max().unwrap_or(cells);
        Some(Table { text, separator, columns })
    }

    /// Its rows, from the first that is too full to be a title.
    fn rows(&self) -> impl Iterator<Item = StringRecord> {
        records(self.text, self.separator).skip_while(|record| {
            let filled = record.iter().filter(|cell| !cell.is_empty()).count();
            record.len() < self.columns || 2 * filled <= self.columns
        })
    }

    fn header(&self) -> Option<StringRecord> {
        let first = self.rows().next()?;
        if first.iter().any(|cell| number(cell).is_some()) {
            return None;
        }
        let repeats_a_name =
            |row: &StringRecord| row.iter().zip(&first).any(|(cell, name)| cell == name && !name.is_empty());
        let is_data = self.rows().skip(1).take(HEADER_SEARCH).any(|row| row != first && repeats_a_name(&row));
        if is_data { None } else { Some(first) }
    }
}
