//! Reads CSV as people save it.
//!
//! Leniencies: the encodings of [`text`]; commas, semicolons, tabs or bars; a `sep=` line; title, comment and blank
//! rows; spaces round cells; empty last columns; decimal commas; and no header. The first row is a header if no cell of
//! it is a number or comes again in its column. Without one, the columns are `column_1` and so on.

use std::path::Path;

use super::cells::{Cells, Words, number};
use crate::{Error, Result, text};

const LARGEST_FILE: u64 = 4 << 30;
/// The rows from which the separator and the width are told.
const GLANCE: usize = 200;

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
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
fn width(record: &csv::StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.is_empty()).count()
}

/// Each column's name and cells.
pub(super) fn read(path: &Path) -> Result<Vec<(String, Cells)>> {
    let text = text::read(path, LARGEST_FILE)?;
    if text.contains('\0') {
        return Err(Error::file(path)("this is neither Parquet, Arrow nor CSV; save a spreadsheet as CSV"));
    }
    // The separator is the one under which most rows have one width above 1.
    let fit = |separator: u8| {
        let mut widths: Vec<usize> =
            records(&text, separator).take(GLANCE).map(|record| record.len()).filter(|&cells| cells > 1).collect();
        widths.sort_unstable();
        let usual = widths.chunk_by(|one, other| one == other).max_by_key(|run| run.len());
        usual.map(|run| (run.len(), separator == b';', run[0], separator))
    };
    let Some((.., cells, separator)) = [b',', b';', b'\t', b'|'].into_iter().filter_map(fit).max() else {
        return Err(Error::file(path)(
            "this is neither Parquet nor Arrow, and as CSV it has no row of two or more cells",
        ));
    };
    let columns = records(&text, separator)
        .filter(|record| record.len() == cells)
        .map(|record| width(&record))
        .max()
        .unwrap_or(cells);
    let is_title = |record: &csv::StringRecord| {
        record.len() < columns || 2 * record.iter().filter(|cell| !cell.is_empty()).count() <= columns
    };
    let rows = || records(&text, separator).skip_while(is_title);
    let first = rows().next().unwrap_or_default();
    let comes_again =
        |record: csv::StringRecord| record.iter().zip(&first).any(|(cell, name)| cell == name && !name.is_empty());
    let has_header = first.iter().all(|cell| number(cell).is_none())
        && !rows().skip(1).take(100_000).filter(|record| *record != first).any(comes_again);
    let mut names: Vec<String> = Vec::new();
    for place in 0..columns {
        let name = first
            .get(place)
            .filter(|name| has_header && !name.is_empty())
            .map_or(format!("column_{}", place + 1), String::from);
        if names.contains(&name) {
            return Err(Error::file(path)(format!("two columns are named `{}`", endlore_solver::excerpt(&name))));
        }
        names.push(name);
    }
    let mut all: Vec<Words> = names.iter().map(|_| Words::default()).collect();
    for record in rows().filter(|record| !has_header || *record != first) {
        if record.len() < columns || width(&record) > columns {
            let line = record.position().map_or(0, csv::Position::line);
            return Err(Error::file(path)(format!(
                "line {line} has {} cells, and the others have {columns}",
                record.len()
            )));
        }
        all.iter_mut()
            .zip(&record)
            .for_each(|(words, cell)| words.push(Some(cell).filter(|cell| !["", "NA", "NaN", "null"].contains(cell))));
    }
    Ok(names.into_iter().zip(all.into_iter().map(|words| words.finish(true))).collect())
}
