//! Reads a Parquet file back as columns.

use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
};

use arrow_array::{
    Array,
    cast::AsArray,
    types::{Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type, UInt32Type},
};
use arrow_schema::DataType;
use endlore_solver::excerpt;
use parquet::arrow::{
    ProjectionMask,
    arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder},
};

use super::{
    Column,
    export::{Description, FORMAT_VERSION, METADATA_KEY},
};
use crate::{Document, Error, Result, error::suggestion};

/// Stands for a missing value.
pub(crate) const NULL: i64 = i64::MIN;

/// A Parquet file, ours or another program's.
pub struct Dataset {
    path: PathBuf,
    metadata: ArrowReaderMetadata,
    description: Option<Description>,
    /// The ending and the definitions, if the file says what they are.
    pub lore: Option<Document>,
}

/// One column's cells as numbers.
pub(crate) struct Cells {
    pub numbers: Vec<i64>,
    /// For text or conditions, what each number stands for.
    pub words: Option<Vec<String>>,
    pub is_condition: bool,
}

impl Dataset {
    /// Opens a file and reads what it says about itself.
    pub fn open(path: &Path) -> Result<Dataset> {
        let file = File::open(path).map_err(Error::file(path))?;
        // Parquet's own types make dictionaries, views and large strings all plain text.
        let metadata = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new().with_skip_arrow_metadata(true))
            .map_err(|cause| Error::file(path)(format!("this cannot be read as Parquet ({cause})")))?;
        let mut pairs = metadata.metadata().file_metadata().key_value_metadata().into_iter().flatten();
        let text = pairs.find(|pair| pair.key == METADATA_KEY).and_then(|pair| pair.value.as_deref());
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
        Ok(Dataset { path: path.to_owned(), metadata, description, lore })
    }

    /// The columns' names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.metadata.schema().fields().iter().map(|field| field.name().as_str())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.metadata.metadata().file_metadata().num_rows() as usize
    }

    /// Whether the file says that a column reads the oracle.
    pub(crate) fn reads_oracle(&self, name: &str) -> bool {
        self.description
            .iter()
            .flat_map(|own| &own.features)
            .any(|feature| feature.name == name && !feature.oracle_free)
    }

    /// A column's cells, or none if they are neither whole numbers, conditions nor text.
    pub(crate) fn cells(&self, name: &str) -> Result<Option<Cells>> {
        let path = &self.path;
        let Some(place) = self.names().position(|own| own == name) else {
            return Err(Error::file(path)(format!(
                "there is no column `{}`{}",
                excerpt(name),
                suggestion(name, self.names())
            )));
        };
        let file = File::open(path).map_err(Error::file(path))?;
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, self.metadata.clone());
        let projection = ProjectionMask::roots(builder.parquet_schema(), [place]);
        let (mut numbers, mut codes) = (Vec::new(), HashMap::<String, i64>::new());
        let data_type = self.metadata.schema().field(place).data_type();
        for batch in builder.with_projection(projection).with_batch_size(1 << 16).build().map_err(Error::file(path))? {
            let array = batch.map_err(Error::file(path))?.column(0).clone();
            macro_rules! whole {
                ($kind:ty) => {
                    numbers.extend(array.as_primitive::<$kind>().iter().map(|cell| cell.map_or(NULL, i64::from)))
                };
            }
            let mut code = |word: &str| {
                let next = codes.len() as i64;
                codes.get(word).copied().unwrap_or_else(|| *codes.entry(word.to_owned()).or_insert(next))
            };
            match array.data_type() {
                DataType::Int8 => whole!(Int8Type),
                DataType::Int16 => whole!(Int16Type),
                DataType::Int32 => whole!(Int32Type),
                DataType::Int64 => whole!(Int64Type),
                DataType::UInt8 => whole!(UInt8Type),
                DataType::UInt16 => whole!(UInt16Type),
                DataType::UInt32 => whole!(UInt32Type),
                DataType::Boolean => numbers.extend(array.as_boolean().iter().map(|cell| cell.map_or(NULL, i64::from))),
                DataType::Utf8 => {
                    numbers.extend(array.as_string::<i32>().iter().map(|cell| cell.map_or(NULL, &mut code)))
                }
                _ => return Ok(None),
            }
        }
        let mut words = vec![String::new(); codes.len()];
        codes.into_iter().for_each(|(word, code)| words[code as usize] = word);
        let is_condition = *data_type == DataType::Boolean;
        let words = if is_condition {
            Some(vec!["false".into(), "true".into()])
        } else {
            (*data_type == DataType::Utf8).then_some(words)
        };
        Ok(Some(Cells { numbers, words, is_condition }))
    }

    /// The features that a column gives: itself, or a man's file and rank, or whose turn it is.
    /// There are none if it is other text, or has gaps.
    pub(crate) fn features(&self, name: &str, cells: &Cells) -> Vec<Column> {
        let column = |usage: &str, meaning: &str, is_condition, number: &dyn Fn(i64) -> i64| {
            let mut column = Column::empty(name, usage, meaning, is_condition);
            column.fill(&Vec::from_iter(cells.numbers.iter().map(|&cell| number(cell))));
            column
        };
        let ending = self.lore.as_ref().and_then(|lore| lore.ending.as_ref());
        let described = self.description.iter().flat_map(|own| &own.features).find(|feature| feature.name == name);
        match (&cells.words, ending) {
            _ if cells.numbers.contains(&NULL) => vec![],
            (Some(words), _) if name == "turn" && words.iter().all(|word| word == "white" || word == "black") => {
                vec![column("white_to_move", "White has the move", true, &|code| {
                    (words[code as usize] == "white").into()
                })]
            }
            (Some(_), _) if !cells.is_condition => vec![],
            (_, Some(ending)) if (0..ending.men().len()).any(|slot| ending.slot_name(slot) == name) => {
                let files = ending.board().files() as i64;
                let [file, rank] = ["file", "rank"].map(|axis| format!("{axis}({name})"));
                vec![
                    column(&file, &file, false, &|square| square % files + 1),
                    column(&rank, &rank, false, &|square| square / files + 1),
                ]
            }
            _ => {
                let usage = described.map_or_else(|| crate::lore::identifier(name), |feature| feature.usage.clone());
                vec![column(&usage, described.map_or(name, |feature| &feature.meaning), cells.is_condition, &|cell| {
                    cell
                })]
            }
        }
    }
}
