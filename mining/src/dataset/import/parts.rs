//! Parquet and Arrow files, which may be the parts of one dataset in a folder.

use std::{
    cell::Cell,
    collections::HashSet,
    fmt::Display,
    fs::File,
    io::Read,
    iter::repeat_n,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::Once,
};

use arrow_array::{RecordBatch, RecordBatchReader, StringArray};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::SchemaRef;
use endlore_solver::require_memory;
use parquet::arrow::{
    ProjectionMask,
    arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder},
};

use super::{
    arrays::Gathered,
    folder::{Partition, partitions},
};
use crate::{
    Error, Result,
    dataset::{
        checksum::{self, CHECKSUM_KEY},
        description::METADATA_KEY,
    },
};

/// A file with typed columns.
pub(super) struct Part {
    path: PathBuf,
    storage: Storage,
    schema: SchemaRef,
    pub description: Option<String>,
    partitions: Vec<Partition>,
}

/// Parquet is read a column at a time, and Arrow is held whole.
enum Storage {
    Parquet(ArrowReaderMetadata),
    Arrow(Vec<RecordBatch>),
}

impl Part {
    /// Opens a file, if its first bytes say that it is Parquet or Arrow. A pipe is not looked into, which would use it up.
    pub fn open(path: &Path) -> Result<Option<Part>> {
        if !path.metadata().map_err(Error::file(path))?.is_file() {
            return Ok(None);
        }
        let open = || File::open(path).map_err(Error::file(path));
        let mut magic = Vec::new();
        open()?.take(6).read_to_end(&mut magic).map_err(Error::file(path))?;
        let file = open()?;
        if magic.starts_with(b"PAR1") {
            Part::parquet(path, &file).map(Some)
        } else if magic.starts_with(b"ARROW1") {
            let reader = decoded(path, "Arrow", || FileReader::try_new_buffered(file, None))?;
            if let Some(stated) = reader.custom_metadata().get(CHECKSUM_KEY) {
                checksum::verify(path, stated)?;
            }
            Part::arrow(path, reader).map(Some)
        } else if magic.starts_with(&[0xff; 4]) {
            Part::arrow(path, decoded(path, "Arrow", || StreamReader::try_new_buffered(file, None))?).map(Some)
        } else {
            Ok(None)
        }
    }

    pub fn in_memory(name: &Path, schema: SchemaRef, batches: Vec<RecordBatch>) -> Part {
        let description = schema.metadata().get(METADATA_KEY).cloned();
        Part { path: name.into(), storage: Storage::Arrow(batches), schema, description, partitions: vec![] }
    }

    fn arrow(path: &Path, mut reader: impl RecordBatchReader) -> Result<Part> {
        let mut batches = Vec::new();
        let mut bytes = 0;
        while let Some(batch) = decoded(path, "Arrow", || reader.next().transpose())? {
            bytes += batch
                .columns()
                .iter()
                .map(|column| column.to_data().get_slice_memory_size().unwrap_or(0))
                .sum::<usize>();
            require_memory(|| format!("reading {}", path.display()), bytes as f64)?;
            batches.push(batch);
        }
        Ok(Part::in_memory(path, reader.schema(), batches))
    }

    fn parquet(path: &Path, file: &File) -> Result<Part> {
        // Parquet's own types make dictionaries, views and large strings all plain text.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let metadata = decoded(path, "Parquet", || ArrowReaderMetadata::load(file, options))?;
        let footer = metadata.metadata().file_metadata();
        let value = |key: &str| footer.key_value_metadata()?.iter().find(|pair| pair.key == key)?.value.clone();
        let description = value(METADATA_KEY);
        if let Some(stated) = value(CHECKSUM_KEY)
            && footer.created_by().is_some_and(|writer| writer.starts_with("endlore"))
        {
            checksum::verify(path, &stated)?;
        }
        let schema = metadata.schema().clone();
        Ok(Part { path: path.into(), storage: Storage::Parquet(metadata), schema, description, partitions: vec![] })
    }

    /// With the columns that the folders between a dataset's own and it give.
    pub fn within(mut self, folder: &Path) -> Part {
        self.partitions = partitions(folder, &self.path);
        self.partitions.retain(|partition| self.schema.index_of(&partition.column).is_err());
        self
    }

    pub fn names(&self) -> Vec<String> {
        let stored = self.schema.fields().iter().map(|field| field.name());
        stored.chain(self.partitions.iter().map(|partition| &partition.column)).cloned().collect()
    }

    /// Fails if it has a column that the first part lacks, which would otherwise be lost.
    pub fn check_among(&self, first_names: &HashSet<&String>) -> Result<()> {
        match self.names().iter().find(|name| !first_names.contains(name)) {
            Some(name) => {
                Err(Error::file(&self.path)(format!("this part has a column `{name}`, and the first has not")))
            }
            None => Ok(()),
        }
    }

    /// Whether a column comes from the names of folders, and so is text that has no type yet.
    pub fn is_partitioned_by(&self, column: &str) -> bool {
        self.partitions.iter().any(|partition| partition.column == column)
    }

    pub fn rows(&self) -> usize {
        match &self.storage {
            Storage::Parquet(metadata) => metadata.metadata().file_metadata().num_rows() as usize,
            Storage::Arrow(batches) => batches.iter().map(RecordBatch::num_rows).sum(),
        }
    }

    /// Adds its cells of one column to those of earlier parts.
    pub fn gather(&self, name: &str, mut gathered: Gathered) -> Result<Gathered> {
        let path = &self.path;
        if let Some(partition) = self.partitions.iter().find(|partition| partition.column == name) {
            return Ok(gathered.with(&StringArray::from_iter(repeat_n(partition.value.as_deref(), self.rows()))));
        }
        let Ok(place) = self.schema.index_of(name) else {
            return Err(Error::file(path)(format!("this part has no column `{name}`, and the first has")));
        };
        let metadata = match &self.storage {
            Storage::Arrow(batches) => {
                return Ok(batches.iter().fold(gathered, |so_far, batch| so_far.with(batch.column(place))));
            }
            Storage::Parquet(metadata) => metadata.clone(),
        };
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(File::open(path).map_err(Error::file(path))?, metadata);
        let projection = ProjectionMask::roots(builder.parquet_schema(), [place]);
        let mut batches =
            decoded(path, "Parquet", || builder.with_projection(projection).with_batch_size(1 << 16).build())?;
        while let Some(batch) = decoded(path, "Parquet", || batches.next().transpose())? {
            gathered = gathered.with(batch.column(0));
        }
        Ok(gathered)
    }
}

thread_local! {
    /// Whether this thread is inside a decoder, whose panic will become an error and so should not be printed.
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Calls a decoder. The libraries panic on some damaged files, and that is an error like their others.
fn decoded<T, E: Display>(path: &Path, format: &str, decode: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |information| {
            if !IS_DECODING.get() {
                usual(information);
            }
        }));
    });
    IS_DECODING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    match outcome {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(cause)) => Err(Error::file(path)(format!("this cannot be read as {format} ({cause})"))),
        Err(_) => Err(Error::file(path)(format!("this cannot be read as {format}: it is damaged"))),
    }
}
