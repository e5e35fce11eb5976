//! Reads a Parquet, Arrow or CSV file back as columns.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use arrow_array::RecordBatch;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, Schema};
use endlore_solver::excerpt;
use parquet::arrow::{
    ProjectionMask,
    arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder},
};

use super::{
    Cells, Column, NULL,
    description::{Description, FORMAT_VERSION, METADATA_KEY},
    sheet,
    write::description_path,
};
use crate::{Document, Error, Result, error::suggestion, lore::identifier, text};

/// The most values of a text column that become features.
const MOST_CATEGORIES: usize = 100;

enum Storage {
    Parquet(ArrowReaderMetadata),
    Arrow(Vec<RecordBatch>),
    Sheet(Vec<Cells>),
}

/// A file of rows, ours or another program's.
pub struct Dataset {
    path: PathBuf,
    names: Vec<String>,
    storage: Storage,
    description: Option<Description>,
    /// The ending and the definitions, if the file says what they are.
    pub lore: Option<Document>,
}

fn names(schema: &Schema) -> Vec<String> {
    schema.fields().iter().map(|field| field.name().clone()).collect()
}

impl Dataset {
    /// Opens a file, whatever its name, and reads what it says about itself.
    pub fn open(path: &Path) -> Result<Dataset> {
        let (open, mut magic) = (|| File::open(path).map_err(Error::file(path)), Vec::new());
        open()?.take(6).read_to_end(&mut magic).map_err(Error::file(path))?;
        let unreadable = |cause: ArrowError| Error::file(path)(format!("this cannot be read as Arrow ({cause})"));
        if magic.starts_with(b"ARROW1") {
            let reader = FileReader::try_new_buffered(open()?, None).map_err(unreadable)?;
            Dataset::from_batches(
                path,
                &reader.schema(),
                reader.collect::<std::result::Result<_, _>>().map_err(unreadable)?,
            )
        } else if magic.starts_with(&[0xff; 4]) {
            let reader = StreamReader::try_new_buffered(open()?, None).map_err(unreadable)?;
            Dataset::from_batches(
                path,
                &reader.schema(),
                reader.collect::<std::result::Result<_, _>>().map_err(unreadable)?,
            )
        } else if magic.starts_with(b"PAR1") {
            // Parquet's own types make dictionaries, views and large strings all plain text.
            let metadata =
                ArrowReaderMetadata::load(&open()?, ArrowReaderOptions::new().with_skip_arrow_metadata(true))
                    .map_err(|cause| Error::file(path)(format!("this cannot be read as Parquet ({cause})")))?;
            let mut pairs = metadata.metadata().file_metadata().key_value_metadata().into_iter().flatten();
            let text = pairs.find(|pair| pair.key == METADATA_KEY).and_then(|pair| pair.value.clone());
            Dataset::new(path, names(metadata.schema()), Storage::Parquet(metadata), text.as_deref())
        } else {
            let ((names, cells), beside) = (sheet::read(path)?.into_iter().unzip(), description_path(path));
            let text = beside.is_file().then(|| text::read(&beside, 64 << 20)).transpose()?;
            Dataset::new(path, names, Storage::Sheet(cells), text.as_deref().filter(|text| text.contains("\"lore\"")))
        }
    }

    /// Rows that are in memory already. `name` stands for them in errors.
    pub fn from_batches(name: &Path, schema: &Schema, batches: Vec<RecordBatch>) -> Result<Dataset> {
        Dataset::new(
            name,
            names(schema),
            Storage::Arrow(batches),
            schema.metadata().get(METADATA_KEY).map(String::as_str),
        )
    }

    fn new(path: &Path, names: Vec<String>, storage: Storage, text: Option<&str>) -> Result<Dataset> {
        let json: Option<serde_json::Value> = text.map(serde_json::from_str).transpose().map_err(Error::file(path))?;
        if let Some(format) =
            json.as_ref().and_then(|json| json["format"].as_u64()).filter(|&format| format > FORMAT_VERSION.into())
        {
            return Err(Error::file(path)(format!(
                "the dataset has format {format}, newer than this program's {FORMAT_VERSION}"
            )));
        }
        let description: Option<Description> =
            json.map(serde_json::from_value).transpose().map_err(Error::file(path))?;
        let lore =
            description.as_ref().map(|own| Document::parse(&path.display().to_string(), &own.lore)).transpose()?;
        Ok(Dataset { path: path.to_owned(), names, storage, description, lore })
    }

    /// The columns' names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.storage {
            Storage::Parquet(metadata) => metadata.metadata().file_metadata().num_rows() as usize,
            Storage::Arrow(batches) => batches.iter().map(RecordBatch::num_rows).sum(),
            Storage::Sheet(columns) => columns[0].numbers.len(),
        }
    }

    /// Whether a column reads the oracle, if the file says.
    pub(crate) fn reads_oracle(&self, name: &str) -> Option<bool> {
        let described = self.description.iter().flat_map(|own| &own.features).find(|feature| feature.name == name);
        described.map(|feature| !feature.oracle_free)
    }

    /// A column's cells, or none if they are neither numbers, conditions nor text.
    pub(crate) fn cells(&self, name: &str) -> Result<Option<Cells>> {
        let path = &self.path;
        let Some(place) = self.names().position(|own| own == name) else {
            let hint = Some(suggestion(name, self.names())).filter(|hint| hint.contains("did you mean"));
            let hint = hint.unwrap_or_else(|| format!("; the columns are {}", excerpt(&self.names.join(", "))));
            return Err(Error::file(path)(format!("there is no column `{}`{hint}", excerpt(name))));
        };
        match &self.storage {
            Storage::Sheet(columns) => Ok(Some(columns[place].clone())),
            Storage::Arrow(batches) => Cells::from_arrays(batches.iter().map(|batch| Ok(batch.column(place).clone()))),
            Storage::Parquet(metadata) => {
                let file = File::open(path).map_err(Error::file(path))?;
                let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata.clone());
                let projection = ProjectionMask::roots(builder.parquet_schema(), [place]);
                let batches =
                    builder.with_projection(projection).with_batch_size(1 << 16).build().map_err(Error::file(path))?;
                Cells::from_arrays(batches.map(|batch| Ok(batch.map_err(Error::file(path))?.column(0).clone())))
            }
        }
    }

    /// The features that a column gives: itself, a man's file and rank, whose turn it is, or a condition for each
    /// of a text's values. There are none if it has gaps in the rows that are `used`, or too many values.
    pub(crate) fn features(&self, name: &str, cells: &Cells, used: impl Fn(usize) -> bool) -> Vec<Column> {
        let filled;
        let numbers = if !cells.numbers.contains(&NULL) {
            &cells.numbers
        } else if let Some(&any) = cells.numbers.iter().find(|&&cell| cell != NULL)
            && (cells.words.is_some() && !cells.is_condition
                || !(0..cells.numbers.len()).any(|row| cells.numbers[row] == NULL && used(row)))
        {
            // A gap in text is none of its values.
            let gap = if cells.words.is_some() && !cells.is_condition { -1 } else { any };
            filled = Vec::from_iter(cells.numbers.iter().map(|&cell| if cell == NULL { gap } else { cell }));
            &filled
        } else {
            return vec![];
        };
        let column = |usage: &str, meaning: &str, is_condition, number: Option<&dyn Fn(i64) -> i64>| {
            let mut column = Column::empty(name, usage, meaning, is_condition);
            match number {
                Some(number) => column.fill(&Vec::from_iter(numbers.iter().map(|&cell| number(cell)))),
                None => column.fill(numbers),
            }
            column
        };
        let ending = self.lore.as_ref().and_then(|lore| lore.ending.as_ref());
        let described = self.description.iter().flat_map(|own| &own.features).find(|feature| feature.name == name);
        match (&cells.words, ending) {
            (Some(words), _) if name == "turn" && words.iter().all(|word| word == "white" || word == "black") => {
                let white = words.iter().position(|word| word == "white").map_or(NULL, |code| code as i64);
                vec![column(
                    &self.of_position("white_to_move"),
                    "White has the move",
                    true,
                    Some(&|code| (code == white).into()),
                )]
            }
            (Some(words), _) if !cells.is_condition => {
                let category = |(code, word): (i64, &String)| {
                    column(
                        &identifier(&format!("{name}_is_{word}")),
                        &format!("{name} is {word}"),
                        true,
                        Some(&|own| (own == code).into()),
                    )
                };
                let wanted = if words.len() > MOST_CATEGORIES {
                    0
                } else if words.len() == 2 && !numbers.contains(&-1) {
                    1
                } else {
                    words.len()
                };
                let mut columns: Vec<Column> = (0..).zip(words).skip(words.len() - wanted).map(category).collect();
                // Single letters, such as files, have an order too.
                if words.len() > 2
                    && words.iter().all(|word| word.len() == 1 && word.as_bytes()[0].is_ascii_alphabetic())
                {
                    let place =
                        |code: i64| words.get(code as usize).map_or(0, |word| i64::from(word.as_bytes()[0] % 32));
                    columns.insert(0, column(&identifier(name), &format!("{name}, with a as 1"), false, Some(&place)));
                }
                columns
            }
            (_, Some(ending)) if (0..ending.men().len()).any(|slot| ending.slot_name(slot) == name) => {
                let files = ending.board().files() as i64;
                let [file, rank] = ["file", "rank"].map(|axis| self.of_position(&format!("{axis}({name})")));
                vec![
                    column(&file, &file, false, Some(&|square| square % files + 1)),
                    column(&rank, &rank, false, Some(&|square| square / files + 1)),
                ]
            }
            _ => {
                let scale = if cells.places == 0 { String::new() } else { format!("{} * ", 10u64.pow(cells.places)) };
                let usage =
                    described.map_or_else(|| scale.clone() + &identifier(name), |feature| feature.usage.clone());
                vec![column(
                    &usage,
                    &described.map_or(scale + name, |feature| feature.meaning.clone()),
                    cells.is_condition,
                    None,
                )]
            }
        }
    }

    /// A formula about a row's position, which in rows of moves is the one before the move.
    fn of_position(&self, text: &str) -> String {
        if self.description.as_ref().is_some_and(|own| own.moves) { format!("before({text})") } else { text.into() }
    }
}
