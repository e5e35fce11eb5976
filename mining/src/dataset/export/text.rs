//! A batch as lines of text: CSV, or the layout of UCI's `krkopt.data`.

use std::io::Write;

use arrow_array::{Array, BooleanArray, Int8Array, Int16Array, Int32Array, RecordBatch, StringArray, cast::AsArray};
use arrow_schema::{DataType, Field, Schema};
use endlore_solver::{Colour, Ending};

use crate::dataset::scan::Batch;

const NUMBERS: [&str; 17] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen",
];

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_SIGNS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// The first line of CSV. A name with a leading sign gets brackets, which leave its meaning as it is.
pub(super) fn csv_header(schema: &Schema) -> Vec<u8> {
    let mut text = Vec::new();
    for name in schema.fields().iter().map(|field| field.name()) {
        write_text(&if name.starts_with(FORMULA_SIGNS) { format!("({name})") } else { name.clone() }, &mut text);
        text.push(b',');
    }
    text.pop();
    text.push(b'\n');
    text
}

/// A batch as CSV.
pub(super) fn csv_lines(batch: &RecordBatch) -> Vec<u8> {
    let fields = batch.schema_ref().fields().iter().zip(batch.columns());
    let columns: Vec<_> = fields.map(|(field, array)| (Cells::of(field, array), array.nulls())).collect();
    let mut text = Vec::new();
    for row in 0..batch.num_rows() {
        for (cells, gaps) in &columns {
            if gaps.is_none_or(|gaps| gaps.is_valid(row)) {
                cells.write(row, &mut text);
            }
            text.push(b',');
        }
        text.pop();
        text.push(b'\n');
    }
    text
}

/// A column whose type has been looked up once.
enum Cells<'a> {
    Small(&'a Int8Array),
    Large(&'a Int16Array),
    Wide(&'a Int32Array),
    Truths(&'a BooleanArray),
    Text(&'a StringArray),
    /// Text that may hold a user's own words.
    Foreign(&'a StringArray),
}

impl<'a> Cells<'a> {
    /// Text that is all ours, such as results and FENs, is in the columns that can have no gaps.
    fn of(field: &Field, array: &'a dyn Array) -> Self {
        match array.data_type() {
            DataType::Int8 => Cells::Small(array.as_primitive()),
            DataType::Int16 => Cells::Large(array.as_primitive()),
            DataType::Int32 => Cells::Wide(array.as_primitive()),
            DataType::Boolean => Cells::Truths(array.as_boolean()),
            _ if field.is_nullable() => Cells::Foreign(array.as_string()),
            _ => Cells::Text(array.as_string()),
        }
    }

    fn write(&self, row: usize, text: &mut Vec<u8>) {
        match self {
            Cells::Small(values) => write_number(values.value(row).into(), text),
            Cells::Large(values) => write_number(values.value(row), text),
            Cells::Wide(values) => text.extend(values.value(row).to_string().as_bytes()),
            Cells::Truths(values) => text.extend(if values.value(row) { "true" } else { "false" }.as_bytes()),
            Cells::Text(values) => text.extend(values.value(row).as_bytes()),
            Cells::Foreign(values) => write_text(values.value(row), text),
        }
    }
}

/// Any text as one cell that stays text: an apostrophe goes before what would be a formula.
fn write_text(cell: &str, text: &mut Vec<u8>) {
    let guard = if cell.trim_start_matches(' ').starts_with(FORMULA_SIGNS) { "'" } else { "" };
    if guard.is_empty() && !cell.contains([',', ';', '\t', '"', '\r', '\n']) {
        text.extend(cell.as_bytes());
    } else {
        text.extend(format!("\"{guard}{}\"", cell.replace('"', "\"\"")).as_bytes());
    }
}

/// Nearly every cell has one or two digits, and those are written directly for speed.
fn write_number(value: i16, text: &mut Vec<u8>) {
    match value {
        0..10 => text.push(b'0' + value as u8),
        10..100 => text.extend([b'0' + value as u8 / 10, b'0' + value as u8 % 10]),
        _ => write!(text, "{value}").expect("memory takes any write"),
    }
}

/// Each man's file and rank, White's first, and the depth in words, which is negative where Black wins.
pub(super) fn krkopt_lines(batch: &Batch, ending: &Ending) -> String {
    let board = ending.board();
    let coordinates = |square| format!("{},{},", board.file_name(board.file(square)), board.rank(square) + 1);
    let squares: Vec<String> = (0..board.squares()).map(coordinates).collect();
    let mut slots = Vec::from_iter(0..ending.men().len());
    slots.sort_by_key(|&slot| ending.men()[slot].colour);

    let mut text = String::new();
    for (row, value) in batch.values.iter().enumerate() {
        for &slot in &slots {
            text += &squares[batch.squares[slot][row] as usize];
        }
        let Some(depth) = value.depth() else {
            text += "draw\n";
            continue;
        };
        if value.is_win() == (batch.turn == Colour::Black) {
            text += "minus ";
        }
        match NUMBERS.get(depth as usize) {
            Some(word) => text += word,
            None => text += &depth.to_string(),
        }
        text.push('\n');
    }
    text
}
