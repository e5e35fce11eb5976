//! Reads CSV as people save it.
//!
//! Leniencies: the encodings and compression of [`text`]; commas, semicolons, tabs, bars or spaces; double or single
//! quotes; a `sep=` line; title, comment and blank rows; rows of units under the header; notes or totals under the table; spaces
//! round cells; empty last columns; no header, or one that is a cell short; and ARFF.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use csv::StringRecord;
use endlore_solver::{excerpt, memory_limit, require_memory};

use super::{
    Dialect, arff,
    cells::{Cells, Words},
    folder::{Partition, partitions},
    header::Header,
    interpret::{Customs, is_number},
    lookalikes::likeness,
    table::{GLANCE, Table, filled, shown, width},
};
use crate::{
    Error, Result,
    dataset::Notation,
    text::{self, Encoding, composed},
};

const LARGEST_FILE: u64 = 4 << 30;
/// The memory in use is looked at after every so many cells.
const CELLS_AT_ONCE: usize = 1 << 18;
/// The most cells from which a file's way of writing numbers and dates is told.
const CELLS_GLANCED_AT: usize = 50_000;
/// How a spreadsheet labels a last row that adds up the others, in lower case.
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

#[derive(Default)]
pub(super) struct Sheet {
    pub names: Vec<String>,
    pub columns: Vec<Cells>,
    /// Whether the header gives the first column no name.
    pub starts_unnamed: bool,
    /// What was assumed or skipped.
    pub notices: Vec<String>,
    pub guess: Option<Encoding>,
}

/// Whether a cell is what programs write for a missing value.
pub(super) fn is_gap(cell: &str) -> bool {
    matches!(cell, "" | "NA" | "NaN" | "nan" | "null" | "?")
}

/// Reads one table from the files of a dataset, end to end.
pub(super) fn read(dataset: &Path, files: &[PathBuf], dialect: &Dialect) -> Result<Sheet> {
    let fault = |message: &str| Error::file(dataset)(message.to_owned());
    let mut sheet = Sheet::default();
    let Joined { mut text, guess, starts } = Joined::read(files, dialect)?;
    sheet.guess = guess;
    if let Some(cause) = other_format(&text) {
        return Err(fault(&cause));
    }
    let mut dialect = dialect.clone();
    if let Some(csv) = arff::as_csv(&text) {
        text = csv.map_err(fault)?;
        dialect.header = Some(true);
        dialect.separator = Some(b',');
    }
    let Some(table) = Table::find(&text, dialect.separator) else {
        return Err(fault("this is neither Parquet nor Arrow, and as CSV it has no row of two or more cells"));
    };
    super::check_width(dataset, table.columns)?;

    let header = Header::of(&table, &dialect);
    sheet.notices = table.doubts(header.names.as_ref());
    sheet.take_names(&header, table.columns, &dialect).map_err(|message| fault(&message))?;
    let mut words = sheet.read_rows(dataset, &table, &header, text.len())?;
    words.extend(sheet.take_partitions(dataset, files, &starts, header.data(&table).take(words[0].rows())));

    let glance: Vec<StringRecord> = table.records().skip(header.length).take(GLANCE).collect();
    let cells: Vec<&str> = glance.iter().flatten().take(CELLS_GLANCED_AT).collect();
    let customs = Customs::new(&dialect, &cells, table.has_semicolons());
    sheet.take_columns(words, customs, &dialect.dates).map_err(|message| fault(&message))?;
    Ok(sheet)
}

/// Why a text cannot be CSV, if it is plainly something else.
fn other_format(text: &str) -> Option<String> {
    if let Some(start) = text.find('\0') {
        if text.starts_with("PAR1") || text.starts_with("ARROW1") {
            return Some("Parquet and Arrow are not read from a pipe or an archive; save it as a plain file".into());
        }
        let line = 1 + text[..start].matches('\n').count();
        let remedy = "save a spreadsheet as CSV, or name UTF-16 in --encoding";
        return Some(format!("this is neither Parquet, Arrow nor CSV, since line {line} has a NUL byte; {remedy}"));
    }
    let object = text.trim_start().trim_start_matches('[').trim_start().strip_prefix('{')?;
    object.trim_start().starts_with('"').then(|| "this is JSON; save it as CSV, Parquet or Arrow".into())
}

/// The text of a dataset's files, end to end.
struct Joined {
    text: String,
    /// Where in it each file starts.
    starts: Vec<u64>,
    guess: Option<Encoding>,
}

impl Joined {
    fn read(files: &[PathBuf], dialect: &Dialect) -> Result<Self> {
        let mut joined = Joined { text: String::new(), starts: vec![], guess: None };
        let mut has_header = false;
        // A file is held twice while it is decoded, and a compressed one does not say how large it will be.
        let largest = LARGEST_FILE.min((memory_limit() / 2.0) as u64);
        for file in files {
            // A row's position is that of any blank lines before it, so those must not be another file's.
            while joined.text.ends_with("\n\n") {
                joined.text.pop();
            }
            let held = joined.text.len() as u64;
            joined.starts.push(held);
            let bytes = file.metadata().map_err(Error::file(file))?.len();
            if held + bytes > LARGEST_FILE {
                return Err(Error::file(file)("CSV is read up to the limit of 4 GiB; save it as Parquet"));
            }
            require_memory(|| format!("reading {}", file.display()), (held + 2 * bytes) as f64)?;
            let decoded = text::read_as(file, largest.saturating_sub(held), dialect.encoding)?;
            joined.guess = joined.guess.or(decoded.guess);
            if held == 0 {
                let table = if files.len() > 1 { Table::find(&decoded.text, dialect.separator) } else { None };
                has_header = table.is_some_and(|table| Header::of(&table, dialect).names.is_some());
                joined.text = decoded.text;
                continue;
            }
            if has_header && decoded.text.lines().next() != joined.text.lines().next() {
                return Err(Error::file(file)("this part does not start with the header that the first has"));
            }
            joined.text += &decoded.text;
        }
        Ok(joined)
    }
}

fn line(record: &StringRecord) -> u64 {
    record.position().map_or(0, csv::Position::line)
}

/// Whether a row has the label of totals, which no row before it has, and otherwise only numbers.
fn is_total(row: &StringRecord, earlier: &[Words]) -> bool {
    let label = row[0].trim_end_matches(':').to_lowercase();
    let has_only_numbers = row.iter().skip(1).all(|cell| is_gap(cell) || is_number(cell));
    TOTALS.contains(&label.as_str()) && has_only_numbers && !earlier[0].has(&row[0])
}

impl Sheet {
    fn take_names(&mut self, header: &Header, columns: usize, dialect: &Dialect) -> std::result::Result<(), String> {
        if let Some(names) = header.names.as_ref().filter(|names| width(names) > columns) {
            return Err(format!("line {} has {} cells, and the others have {columns}", line(names), width(names)));
        }
        let mut seen = HashSet::new();
        for place in 0..columns {
            let name = match header.names.as_ref().and_then(|names| names.get(place)) {
                None | Some("") => format!("column_{}", place + 1),
                Some(name) => composed(name).into_owned(),
            };
            if !seen.insert(name.clone()) {
                return Err(format!(
                    "two columns are named `{}`; if that row is data, give --header=false",
                    excerpt(&name)
                ));
            }
            self.names.push(name);
        }
        self.starts_unnamed = header.names.as_ref().is_some_and(|names| names[0].is_empty());
        if header.names.is_none() && dialect.header.is_none() {
            let remedy = "--header takes it as the columns' names, and --target finds those on a line near it";
            self.notices.push(format!("the first row is read as data; {remedy}"));
        }
        for note in &header.notes {
            let remedy = "if it is the header, name one of its cells in --target";
            self.notices
                .push(format!("left out `{}` under the header, as a row of units or types; {remedy}", shown(note)));
        }
        Ok(())
    }

    /// The columns that the folders' names give, given where each file starts in the text of the rows.
    fn take_partitions(
        &mut self,
        dataset: &Path,
        files: &[PathBuf],
        starts: &[u64],
        rows: impl Iterator<Item = StringRecord>,
    ) -> Vec<Words> {
        let of_files: Vec<Vec<Partition>> = files.iter().map(|file| partitions(dataset, file)).collect();
        let known = self.names.len();
        for partition in of_files.iter().flatten() {
            if !self.names.contains(&partition.column) {
                self.names.push(partition.column.clone());
            }
        }
        let names = &self.names[known..];
        let mut columns: Vec<Words> = names.iter().map(|_| Words::default()).collect();
        for row in rows.take_while(|_| !names.is_empty()) {
            let byte = row.position().map_or(0, csv::Position::byte);
            let of_file = &of_files[starts.partition_point(|&start| start <= byte) - 1];
            for (words, name) in columns.iter_mut().zip(names) {
                let partition = of_file.iter().find(|partition| partition.column == *name);
                words.push(partition.and_then(|partition| partition.value.as_deref()));
            }
        }
        columns
    }

    fn take_columns(
        &mut self,
        words: Vec<Words>,
        customs: Customs,
        dates: &[String],
    ) -> std::result::Result<(), String> {
        let mut unmatched: Vec<&String> = dates.iter().collect();
        for (name, words) in self.names.iter().zip(words) {
            let holds_dates = unmatched.extract_if(.., |date| likeness(date) == likeness(name)).count() > 0;
            let customs = if holds_dates { customs.for_dates() } else { customs };
            let cells = customs.interpret(words.into_text());
            if holds_dates && cells.notation != Notation::Time {
                return Err(format!("--dates names `{}`, which does not hold dates", excerpt(name)));
            }
            self.columns.push(cells);
        }
        unmatched.first().map_or(Ok(()), |name| Err(format!("--dates names `{}`, which is no column", excerpt(name))))
    }

    fn read_rows(&mut self, path: &Path, table: &Table, header: &Header, text_bytes: usize) -> Result<Vec<Words>> {
        let mut columns: Vec<Words> = self.names.iter().map(|_| Words::default()).collect();
        let mut rows = header.data(table).peekable();
        let mut cells = 0;
        while let Some(row) = rows.next() {
            if rows.peek().is_none() && table.is_unclosed(&row) {
                return Err(Error::file(path)(format!("line {} opens a quotation that is not closed", line(&row))));
            }
            if row.len() < table.columns || width(&row) > table.columns {
                let is_remark = |row: &StringRecord| filled(row) == 1 && row[0].contains([' ', '`']);
                if is_remark(&row) && rows.all(|later| is_remark(&later)) {
                    self.notices.push(format!("left out `{}` and any more lines under the table", shown(&row)));
                    break;
                }
                let fault =
                    format!("line {} has {} cells, and the others have {}", line(&row), row.len(), table.columns);
                return Err(Error::file(path)(fault));
            }
            if rows.peek().is_none() && is_total(&row, &columns) {
                self.notices.push(format!("left out `{}` under the table, as a row of totals", shown(&row)));
                break;
            }
            for (words, cell) in columns.iter_mut().zip(&row) {
                words.push(if is_gap(cell) { None } else { Some(cell) });
            }
            cells += table.columns;
            if cells >= CELLS_AT_ONCE {
                cells = 0;
                let bytes = text_bytes + columns.iter().map(Words::bytes).sum::<usize>();
                require_memory(|| format!("reading {}", path.display()), bytes as f64)?;
            }
        }
        Ok(columns)
    }
}
