//! Tells a table's header, and any rows of units or types under it, from its data.

use csv::StringRecord;

use super::{
    Dialect,
    interpret::is_number,
    lookalikes::likeness,
    sheet::is_gap,
    table::{GLANCE, Table, filled, width},
};

/// The rows in which a header's names must not come again.
const SEARCHED_ROWS: usize = 100_000;
/// Orange writes two rows between the header and the data.
const MOST_NOTES: usize = 2;
/// The most titles that are passed over although they have as many cells as a row.
const MOST_FULL_TITLES: usize = 3;

/// What stands above a table's data.
#[derive(Default)]
pub(super) struct Header {
    /// Each column's name, which may be empty.
    pub names: Option<StringRecord>,
    /// The records before the data, with any titles.
    pub length: usize,
    /// Those of them that stand under the names.
    pub notes: Vec<StringRecord>,
}

impl Header {
    pub fn of(table: &Table, dialect: &Dialect) -> Header {
        let titles = table.titles().count();
        let Some(first) = table.rows().next() else { return Header { length: titles, ..Header::default() } };
        let mut header = if dialect.header == Some(false) {
            return Header::absent(table);
        } else if let Some(header) = Header::elsewhere(table, &first, dialect) {
            header
        } else if let Some(names) = names_in_title(table, &first, dialect) {
            Header { names: Some(names), length: titles, notes: vec![] }
        } else if dialect.header == Some(true) || holds_names(table, &first, dialect) {
            Header { names: Some(first), length: titles + 1, notes: vec![] }
        } else {
            return Header::absent(table);
        };
        let rows: Vec<StringRecord> = table.records().skip(header.length).take(GLANCE).collect();
        let data = rows.get(MOST_NOTES..).unwrap_or_default();
        // A first row with gaps for all its numbers is data.
        if rows.first().is_some_and(|row| heads_numbers(row, data)) {
            header.notes = rows.iter().take(MOST_NOTES).take_while(|row| is_note(row, data)).cloned().collect();
        }
        header.length += header.notes.len();
        header
    }

    /// The rows under it. Files that were joined end to end have their header more than once.
    pub fn data(&self, table: &Table) -> impl Iterator<Item = StringRecord> {
        table.records().skip(self.length).filter(|row| self.names.as_ref() != Some(row))
    }

    /// A header under a title that has as many cells or more, or one that is written as a comment.
    fn elsewhere(table: &Table, first: &StringRecord, dialect: &Dialect) -> Option<Header> {
        if is_asked_for(first, dialect) {
            return None;
        }
        let titles = table.titles().count();
        let rows: Vec<StringRecord> = table.rows().take(GLANCE).collect();
        for (place, row) in rows.iter().enumerate().skip(1).take(MOST_FULL_TITLES) {
            let is_under_wide_titles = rows[..place].iter().all(|title| width(title) > table.columns);
            let fits = row.len() >= table.columns && width(row) <= table.columns;
            if fits && (is_asked_for(row, dialect) || (is_under_wide_titles && heads_numbers(row, &rows[place + 1..])))
            {
                return Some(Header { names: Some(row.clone()), length: titles + place + 1, notes: vec![] });
            }
        }
        let names =
            table.opening_comment().filter(|names| names.len() == table.columns && is_asked_for(names, dialect))?;
        Some(Header { names: Some(names), ..Header::absent(table) })
    }

    /// With no names, a row that has the table's width and a number is data, however many gaps it has.
    fn absent(table: &Table) -> Header {
        let is_data = |record: &StringRecord| record.len() == table.columns && record.iter().any(is_number);
        Header { length: table.titles().take_while(|record| !is_data(record)).count(), ..Header::default() }
    }
}

/// The last title, if it is a header with too few names. R and pandas give none to the column of the rows' own names.
fn names_in_title(table: &Table, first: &StringRecord, dialect: &Dialect) -> Option<StringRecord> {
    let title = table.titles().last()?;
    if !first.iter().any(is_number) || is_asked_for(first, dialect) || title.iter().any(is_number) {
        return None;
    }
    if title.len() == table.columns && title[0].is_empty() {
        return Some(title);
    }
    let is_one_short = title.len() + 1 == table.columns && filled(&title) == title.len() && title.len() > 1;
    is_one_short.then(|| [""].into_iter().chain(&title).collect())
}

fn is_asked_for(row: &StringRecord, dialect: &Dialect) -> bool {
    row.iter().any(|cell| dialect.wanted.iter().any(|name| likeness(name) == likeness(cell)))
}

/// Whether a table's first row is its header.
fn holds_names(table: &Table, first: &StringRecord, dialect: &Dialect) -> bool {
    let others = |most| table.rows().skip(1).take(most).filter(|row| row != first);
    let glance: Vec<StringRecord> = others(GLANCE).collect();
    // pandas numbers the columns that have no names.
    let numbered = first.iter().skip_while(|cell| cell.is_empty());
    let is_numbering = filled(first) > 2 && numbered.enumerate().all(|(place, cell)| cell == place.to_string());
    if is_asked_for(first, dialect) || is_numbering || heads_numbers(first, &glance) {
        return true;
    }
    let repeats_a_name = |row: StringRecord| row.iter().zip(first).any(|(cell, name)| cell == name && !name.is_empty());
    !first.iter().any(is_number) && !others(SEARCHED_ROWS).any(repeats_a_name)
}

/// Whether a row has a word above a column of numbers.
fn heads_numbers(row: &StringRecord, below: &[StringRecord]) -> bool {
    row.iter().enumerate().any(|(place, cell)| !is_gap(cell) && !is_number(cell) && holds_numbers(below, place))
}

/// Whether a column has some numbers and nothing else.
fn holds_numbers(rows: &[StringRecord], place: usize) -> bool {
    let mut cells = rows.iter().filter_map(|row| row.get(place)).filter(|cell| !is_gap(cell)).peekable();
    cells.peek().is_some() && cells.all(is_number)
}

/// Whether a row gives units or types: it has no number where the data have, and shares no cell with them.
fn is_note(row: &StringRecord, data: &[StringRecord]) -> bool {
    let recurs =
        |(place, cell): (usize, &str)| !cell.is_empty() && data.iter().any(|other| other.get(place) == Some(cell));
    !row.iter().any(is_number) && !row.iter().enumerate().any(recurs)
}
