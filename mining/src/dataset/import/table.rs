//! Finds the table in a text: what parts and quotes its cells, and how wide it is.

use csv::StringRecord;
use csv_nose::{SampleSize, Sniffer};
use endlore_solver::excerpt;

/// The rows from which a table's shape is told.
pub(super) const GLANCE: usize = 200;

/// The most bytes that the sniffer is shown.
const SNIFFED_BYTES: usize = 1 << 14;

/// The separators that the sniffer's choice is checked against. Of two that fit equally the later wins, being rarer
/// inside a cell.
const RIVALS: [u8; 5] = *b" ,|\t;";

/// How a text's cells are set apart.
#[derive(Clone, Copy)]
struct Punctuation {
    separator: u8,
    quote: u8,
}

impl Punctuation {
    /// The rows that are neither blank nor comments.
    fn records(self, text: &str) -> impl Iterator<Item = StringRecord> {
        self.lines(text).filter(move |record| !self.is_comment(record)).map(move |record| self.tidied(record))
    }

    /// The rows that are not blank.
    fn lines(self, text: &str) -> impl Iterator<Item = StringRecord> {
        let reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .quote(self.quote)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let records = reader.into_records().flatten();
        records.filter(|record| width(record) > 0 && !record[0].starts_with("sep="))
    }

    fn is_comment(self, record: &StringRecord) -> bool {
        record[0].starts_with("# ") || (self.separator == b' ' && &record[0] == "#")
    }

    /// Without the empty cells that a run of spaces makes, or the quotes that stay if a space comes before them.
    fn tidied(self, record: StringRecord) -> StringRecord {
        let quote = char::from(self.quote);
        if self.separator != b' ' && !record.as_slice().contains(quote) {
            return record;
        }
        let cells = record.iter().filter(|cell| self.separator != b' ' || !cell.is_empty());
        let unquoted =
            cells.map(|cell| cell.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)).unwrap_or(cell));
        let mut tidied: StringRecord = unquoted.collect();
        tidied.set_position(record.position().cloned());
        tidied
    }
}

fn uncommented(comment: &StringRecord) -> StringRecord {
    let first = comment[0].trim_start_matches(['#', ' ']);
    [first].into_iter().chain(comment.iter().skip(1)).collect()
}

/// The cells up to the last that is filled.
pub(super) fn width(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.is_empty()).count()
}

pub(super) fn shown(record: &StringRecord) -> String {
    excerpt(&Vec::from_iter(record).join(",")).to_string()
}

pub(super) fn filled(record: &StringRecord) -> usize {
    record.iter().filter(|cell| !cell.is_empty()).count()
}

/// How well some punctuation suits a text.
struct Fit {
    /// The first rows that have the usual number of cells. For signs that are common in any text, it is halved.
    rows: usize,
    /// The usual number of cells, which is above 1.
    cells: usize,
    punctuation: Punctuation,
}

impl Fit {
    fn of(text: &str, separator: u8) -> Option<Fit> {
        let punctuation = Punctuation { separator, quote: quote_in(text, separator) };
        let lengths = punctuation.records(text).take(GLANCE).map(|record| record.len());
        let mut lengths: Vec<usize> = lengths.filter(|&cells| cells > 1).collect();
        lengths.sort_unstable();
        let usual = lengths.chunk_by(|left, right| left == right).max_by_key(|run| run.len())?;
        let rows = if b" ^~".contains(&separator) { usual.len() / 2 } else { usual.len() };
        (rows > 0).then_some(Fit { rows, cells: usual[0], punctuation })
    }
}

/// The separator that `csv-nose` finds. It is not shown the signs that it would try but that are common in FEN, dates
/// and comments, nor the runs of spaces that line columns up.
fn sniffed(text: &str) -> Option<u8> {
    let sample = text[..text.floor_char_boundary(SNIFFED_BYTES)].replace(['/', '#', '&'], "-");
    let squeezed = |line: &str| Vec::from_iter(line.split(' ').filter(|word| !word.is_empty())).join(" ") + "\n";
    let sample: String = sample.lines().map(squeezed).collect();
    let found = Sniffer::new().sample_size(SampleSize::Records(GLANCE)).sniff_bytes(sample.as_bytes()).ok()?;
    Some(found.dialect.delimiter).filter(|separator| found.num_fields > 1 && separator.is_ascii())
}

/// Single quotes, if the first lines have no others and as many cells end with one as start with one. The sniffer's
/// word is not taken on this, since it runs rows together at an apostrophe.
fn quote_in(text: &str, separator: u8) -> u8 {
    let cells = || text.lines().take(GLANCE).flat_map(|line| line.split(char::from(separator))).map(str::trim);
    let opened = cells().filter(|cell| cell.starts_with('\'')).count();
    let closed = cells().filter(|cell| cell.ends_with('\'')).count();
    if opened > 0 && opened == closed && !cells().any(|cell| cell.starts_with('"')) { b'\'' } else { b'"' }
}

/// The table in a text, once its shape is known.
pub(super) struct Table<'a> {
    text: &'a str,
    punctuation: Punctuation,
    pub columns: usize,
    /// Another separator that fits as well.
    rival: Option<u8>,
}

impl<'a> Table<'a> {
    pub fn find(text: &'a str, separator: Option<u8>) -> Option<Self> {
        let first = separator.or_else(|| sniffed(text));
        // The sniffer favours commas even where they are only inside cells, and does not say when it is in doubt.
        let rivals = RIVALS.into_iter().filter(|&rival| separator.is_none() && Some(rival) != first);
        let mut fits: Vec<Fit> =
            first.into_iter().chain(rivals).filter_map(|separator| Fit::of(text, separator)).collect();
        fits.sort_by_key(|fit| {
            (fit.rows, fit.punctuation.separator == b';', fit.punctuation.separator != b' ', fit.cells)
        });
        let Fit { rows, cells, punctuation } = fits.pop()?;
        let rival = fits.pop().filter(|fit| fit.rows == rows).map(|fit| fit.punctuation.separator);
        let usual = punctuation.records(text).filter(|record| record.len() == cells);
        let columns = usual.map(|record| width(&record)).max().unwrap_or(cells);
        Some(Table { text, punctuation, columns, rival: rival.filter(|&rival| rival != b' ') })
    }

    /// What had to be assumed about its shape, given its header.
    pub fn doubts(&self, names: Option<&StringRecord>) -> Vec<String> {
        let mut doubts = Vec::new();
        if let Some(rival) = self.rival {
            let [chosen, rival] = [self.punctuation.separator, rival].map(char::from);
            doubts.push(format!("cells are parted at {chosen:?}, though {rival:?} would do too; --separator chooses"));
        }
        let is_like_a_row = |line: &StringRecord| {
            self.punctuation.is_comment(line) && line.len() == self.columns && names != Some(&uncommented(line))
        };
        if self.text.contains("# ")
            && let Some(comment) = self.punctuation.lines(self.text).find(is_like_a_row)
        {
            doubts
                .push(format!("left out `{}` and any other line that starts with `# `, as a comment", shown(&comment)));
        }
        doubts
    }

    pub fn has_semicolons(&self) -> bool {
        self.punctuation.separator == b';'
    }

    /// Whether a row's last cell opens a quotation that runs to the end of the text.
    pub fn is_unclosed(&self, last_row: &StringRecord) -> bool {
        let quotes = || self.text.bytes().filter(|&byte| byte == self.punctuation.quote).count();
        last_row.as_slice().contains('\n') && quotes() % 2 == 1
    }

    fn is_title(&self, record: &StringRecord) -> bool {
        record.len() < self.columns || 2 * filled(record) <= self.columns
    }

    /// The last of the comments that open it, without its mark. NumPy writes a header so.
    pub fn opening_comment(&self) -> Option<StringRecord> {
        let comments = self.punctuation.lines(self.text).take_while(|line| self.punctuation.is_comment(line));
        Some(self.punctuation.tidied(uncommented(&comments.last()?)))
    }

    /// What stands above its first row.
    pub fn titles(&self) -> impl Iterator<Item = StringRecord> {
        self.punctuation.records(self.text).take_while(|record| self.is_title(record))
    }

    /// Its rows, from the first that is too full to be a title.
    pub fn rows(&self) -> impl Iterator<Item = StringRecord> {
        self.punctuation.records(self.text).skip_while(|record| self.is_title(record))
    }

    /// Its titles and its rows.
    pub fn records(&self) -> impl Iterator<Item = StringRecord> {
        self.punctuation.records(self.text)
    }
}
