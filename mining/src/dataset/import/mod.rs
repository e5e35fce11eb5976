//! Reads a Parquet, Arrow or CSV file back as columns.

mod cells;
mod features;
mod sheet;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, Schema};
use endlore_solver::excerpt;
use parquet::arrow::{
    ProjectionMask,
    arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder},
};

use super::description::{Described, Description, FORMAT_VERSION, METADATA_KEY, description_path};
use crate::{Document, Error, Result, error::suggestion, text};
pub(crate) use cells::{Cells, NULL};

/// The most bytes in the description beside a CSV file.
const LARGEST_DESCRIPTION: u64 = 64 << 20;
/// The columns besides features that come from the oracle.
const ORACLE_COLUMNS: [&str; 8] =
    ["result", "depth", "cursed", "optimal_moves", "move_result", "move_depth", "depth_lost", "optimal"];

/// Where the cells are. Parquet is read a column at a time, and the others are held whole.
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
        let open = || File::open(path).map_err(Error::file(path));
        let mut magic = Vec::new();
        open()?.take(6).read_to_end(&mut magic).map_err(Error::file(path))?;
        if magic.starts_with(b"ARROW1") {
            Dataset::from_arrow(path, FileReader::try_new_buffered(open()?, None))
        } else if magic.starts_with(&[0xff; 4]) {
            Dataset::from_arrow(path, StreamReader::try_new_buffered(open()?, None))
        } else if magic.starts_with(b"PAR1") {
            Dataset::from_parquet(path, &open()?)
        } else {
            Dataset::from_sheet(path)
        }
    }

    /// Rows that are in memory already. `name` stands for them in errors.
    pub fn from_batches(name: &Path, schema: &Schema, batches: Vec<RecordBatch>) -> Result<Dataset> {
        let description = schema.metadata().get(METADATA_KEY).map(String::as_str);
        Dataset::new(name, names(schema), Storage::Arrow(batches), description)
    }

    fn from_arrow(path: &Path, reader: std::result::Result<impl RecordBatchReader, ArrowError>) -> Result<Dataset> {
        let unreadable = |cause: ArrowError| Error::file(path)(format!("this cannot be read as Arrow ({cause})"));
        let reader = reader.map_err(unreadable)?;
        let schema = reader.schema();
        let batches = reader.map(|batch| batch.map_err(unreadable)).collect::<Result<_>>()?;
        Dataset::from_batches(path, &schema, batches)
    }

    fn from_parquet(path: &Path, file: &File) -> Result<Dataset> {
        // Parquet's own types make dictionaries, views and large strings all plain text.
        let metadata = ArrowReaderMetadata::load(file, ArrowReaderOptions::new().with_skip_arrow_metadata(true))
            .map_err(|cause| Error::file(path)(format!("this cannot be read as Parquet ({cause})")))?;
        let mut pairs = metadata.metadata().file_metadata().key_value_metadata().into_iter().flatten();
        let description = pairs.find(|pair| pair.key == METADATA_KEY).and_then(|pair| pair.value.clone());
        Dataset::new(path, names(metadata.schema()), Storage::Parquet(metadata), description.as_deref())
    }

    fn from_sheet(path: &Path) -> Result<Dataset> {
        let sheet = sheet::read(path)?;
        let beside = description_path(path);
        let json = if beside.is_file() { text::read(&beside, LARGEST_DESCRIPTION)? } else { String::new() };
        // Another program may have left a file of that name.
        let description = json.contains("\"lore\"").then_some(json.as_str());
        Dataset::new(path, sheet.names, Storage::Sheet(sheet.columns), description)
    }

    fn new(path: &Path, names: Vec<String>, storage: Storage, description: Option<&str>) -> Result<Dataset> {
        let mut dataset = Dataset { path: path.to_owned(), names, storage, description: None, lore: None };
        if let Some(json) = description {
            let description = read_description(path, json)?;
            dataset.lore = Some(Document::parse(&path.display().to_string(), &description.lore)?);
            dataset.description = Some(description);
        }
        Ok(dataset)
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

    /// Whether a column comes from the oracle, by its name or by what the file says of it.
    pub(crate) fn reads_oracle(&self, name: &str) -> bool {
        ORACLE_COLUMNS.contains(&name) || self.described(name).is_some_and(|feature| !feature.oracle_free)
    }

    /// A column's cells, or none if they are neither numbers, conditions nor text.
    pub(crate) fn cells(&self, name: &str) -> Result<Option<Cells>> {
        let path = &self.path;
        let place = self.names().position(|column| column == name).ok_or_else(|| self.no_column(name))?;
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

    fn no_column(&self, name: &str) -> Error {
        let mut hint = suggestion(name, self.names());
        if !hint.contains("did you mean") {
            hint = format!("; the columns are {}", excerpt(&self.names.join(", ")));
        }
        Error::file(&self.path)(format!("there is no column `{}`{hint}", excerpt(name)))
    }

    fn described(&self, name: &str) -> Option<&Described> {
        self.description.as_ref()?.features.iter().find(|feature| feature.name == name)
    }
}

/// The format is looked at first, since a newer one may have another shape.
fn read_description(path: &Path, json: &str) -> Result<Description> {
    let json: serde_json::Value = serde_json::from_str(json).map_err(Error::file(path))?;
    if let Some(format) = json["format"].as_u64()
        && format > FORMAT_VERSION.into()
    {
        return Err(Error::file(path)(format!(
            "the dataset has format {format}, newer than this program's {FORMAT_VERSION}"
        )));
    }
    serde_json::from_value(json).map_err(Error::file(path))
}
