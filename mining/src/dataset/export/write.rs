//! Writes a dataset as Parquet, Arrow IPC or CSV. Batches are encoded in parallel where the format allows.

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_ipc::{
    CompressionType,
    writer::{FileWriter, IpcWriteOptions},
};
use arrow_schema::{DataType, Schema, SchemaRef};
use endlore_solver::{AtomicFile, Destination};
use parquet::{
    arrow::{
        ArrowWriter,
        arrow_writer::{ArrowColumnChunk, compute_leaves},
    },
    basic::{Compression, ZstdLevel},
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
    },
};

use super::{
    Collection, Export, Occurrences,
    counts::Tally,
    pages::Pages,
    text::{csv_header, csv_lines, krkopt_lines},
};
use crate::{
    Error, Result,
    dataset::{
        Population, Selection,
        checksum::{CHECKSUM_KEY, Summing, WRITER},
        description::{METADATA_KEY, description_path},
        scan::Scan,
    },
    extension,
};

/// The columns of text that have few values, which Parquet stores as a dictionary.
pub(super) const FEW_VALUES: [&str; 7] = ["ending", "board", "turn", "result", "move", "move_result", "split"];

/// A kind of dataset file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Parquet, with zstd.
    Parquet,
    /// Arrow IPC, with zstd.
    Arrow,
    /// Text with a header, and its description in a file beside it.
    Csv,
    /// Text as in UCI's `krkopt.data`: each man's file and rank, White's first, and the depth in words.
    Krkopt,
}

impl Format {
    /// The format that a file's name asks for. A name that says nothing is Parquet, or CSV if it is a stream's.
    pub fn of(path: &Path) -> Result<Format> {
        Ok(match extension::promised(path) {
            Some("parquet" | "parq" | "pq") => Format::Parquet,
            Some("arrow" | "ipc" | "feather") => Format::Arrow,
            Some("csv") => Format::Csv,
            Some("data") => Format::Krkopt,
            Some(_) => {
                return Err(Error::file(path)(
                    "export writes Parquet, Arrow, CSV or planes; end the name in .parquet, .arrow, .csv or .npz",
                ));
            }
            None if Destination::of(path)?.is_file() => Format::Parquet,
            None => Format::Csv,
        })
    }

    /// The file that is written beside a dataset, if its format has no place for a description.
    pub fn description_beside(self, path: &Path) -> Option<PathBuf> {
        match Destination::of(path) {
            Ok(Destination::File(target)) if self == Format::Csv => Some(description_path(&target)),
            _ => None,
        }
    }
}

/// Where a file's rows come from.
pub(super) enum Rows<'a> {
    Scanned(&'a Export<'a>, &'a Population),
    Listed(&'a Export<'a>, &'a Occurrences),
    Collected(Collected<'a>),
    Ready(RecordBatch),
}

/// Some rows of each of a collection's endings.
pub(super) struct Collected<'a> {
    pub collection: &'a Collection<'a>,
    pub selections: &'a [Selection],
    /// The collection's columns, with what this file says about itself.
    pub schema: &'a SchemaRef,
    /// What counts the rows as they pass.
    pub tally: Option<&'a Tally>,
}

impl Rows<'_> {
    fn schema(&self) -> &SchemaRef {
        match self {
            Rows::Scanned(export, _) | Rows::Listed(export, _) => export.schema(),
            Rows::Collected(collected) => collected.schema,
            Rows::Ready(batch) => batch.schema_ref(),
        }
    }

    fn batches<T: Send>(
        &self,
        make: impl Fn(RecordBatch) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        match self {
            Rows::Scanned(export, population) => export.batches(population, make, take),
            Rows::Listed(export, occurrences) => export.listed_batches(occurrences, make, take),
            Rows::Collected(Collected { collection, selections, tally, .. }) => {
                let count_and_make = |batch: RecordBatch| {
                    if let Some(tally) = tally {
                        tally.add(&batch);
                    }
                    make(batch)
                };
                collection.batches_of(selections, count_and_make, take)
            }
            Rows::Ready(batch) => {
                take(make(batch.clone())?)?;
                Ok(batch.num_rows())
            }
        }
    }

    /// Writes and commits a file, and returns its number of rows.
    pub fn save(&self, format: Format, mut file: AtomicFile) -> Result<usize> {
        let mut description =
            format.description_beside(file.path()).map(|path| AtomicFile::create(&path)).transpose()?;
        let rows = match format {
            Format::Parquet => self.write_parquet(&mut file)?,
            Format::Arrow => self.write_arrow(&mut file)?,
            Format::Csv => self.write_csv(&mut file, description.as_mut())?,
            Format::Krkopt => self.write_krkopt(&mut file)?,
        };
        AtomicFile::commit_together(description.into_iter().chain([file]))?;
        Ok(rows)
    }

    /// Each batch becomes a row group.
    pub fn write_parquet(&self, file: &mut AtomicFile) -> Result<usize> {
        let path = &file.path().to_owned();
        let schema = self.schema();
        let properties = Some(parquet_properties(schema));
        let (mut writer, groups) = ArrowWriter::try_new(Summing::new(file), schema.clone(), properties)
            .and_then(ArrowWriter::into_serialized_writer)
            .map_err(Error::file(path))?;
        let descriptors = writer.schema_descr().columns().to_vec();
        let encode = |batch: RecordBatch| -> parquet::errors::Result<Vec<Chunk>> {
            let mut chunks = Vec::new();
            for (place, mut column) in groups.create_column_writers(0)?.into_iter().enumerate() {
                if let Some(pages) = Pages::of(batch.column(place), &descriptors[place])? {
                    chunks.push(Chunk::Bytewise(pages));
                    continue;
                }
                for leaf in compute_leaves(schema.field(place), batch.column(place))? {
                    column.write(&leaf)?;
                }
                chunks.push(Chunk::General(column.close()?));
            }
            Ok(chunks)
        };
        let mut append = |chunks: Vec<Chunk>| -> parquet::errors::Result<()> {
            let mut group = writer.next_row_group()?;
            for chunk in chunks {
                match chunk {
                    Chunk::Bytewise(Pages { bytes, summary }) => group.append_column(&bytes, summary)?,
                    Chunk::General(chunk) => chunk.append_to_row_group(&mut group)?,
                }
            }
            group.close()?;
            Ok(())
        };
        let rows = self.batches(
            |batch| encode(batch).map_err(Error::file(path)),
            |chunks| append(chunks).map_err(Error::file(path)),
        )?;
        let checksum = writer.inner_mut().start_tail();
        writer.append_key_value_metadata(KeyValue::new(CHECKSUM_KEY.into(), checksum));
        writer.into_inner().map_err(Error::file(path))?.finish().map_err(Error::file(path))?;
        Ok(rows)
    }

    fn write_arrow(&self, file: &mut AtomicFile) -> Result<usize> {
        let path = &file.path().to_owned();
        let mut writer = IpcWriteOptions::default()
            .try_with_compression(Some(CompressionType::ZSTD))
            .and_then(|options| FileWriter::try_new_with_options(Summing::new(file), self.schema(), options))
            .map_err(Error::file(path))?;
        let rows = self.batches(Ok, |batch| writer.write(&batch).map_err(Error::file(path)))?;
        let checksum = writer.get_mut().start_tail();
        writer.write_metadata(CHECKSUM_KEY, checksum);
        writer.into_inner().map_err(Error::file(path))?.finish().map_err(Error::file(path))?;
        Ok(rows)
    }

    /// The description, which goes in a file of its own, gains the checksum.
    fn write_csv(&self, file: &mut AtomicFile, beside: Option<&mut AtomicFile>) -> Result<usize> {
        let mut hasher = crc32fast::Hasher::new();
        let mut append = |text: Vec<u8>| {
            hasher.update(&text);
            Ok(file.append(&text)?)
        };
        append(csv_header(self.schema()))?;
        let rows = self.batches(|batch| Ok(csv_lines(&batch)), append)?;
        if let Some(beside) = beside {
            let mut description: serde_json::Value =
                serde_json::from_str(&self.schema().metadata()[METADATA_KEY]).expect("our own JSON");
            description["crc32"] = hasher.finalize().into();
            beside.append(description.to_string().as_bytes())?;
        }
        Ok(rows)
    }

    fn write_krkopt(&self, file: &mut AtomicFile) -> Result<usize> {
        let (export, population) = match self {
            Rows::Scanned(export, population) => (*export, *population),
            Rows::Collected(Collected { collection, selections: [Selection::Classes(population)], .. }) => {
                (&collection.exports[0], population)
            }
            _ => {
                return Err(Error::file(file.path())(
                    "krkopt's layout is written from one of Endlore's own tables only",
                ));
            }
        };
        let lines = |batch| Ok(krkopt_lines(&batch, export.context.ending()));
        Scan::new(export.context, population, &[], &export.job())
            .run(lines, |text| Ok(file.append(text.as_bytes())?))?;
        Ok(population.classes())
    }
}

/// A column of a row group, encoded and compressed.
enum Chunk {
    Bytewise(Pages),
    General(ArrowColumnChunk),
}

fn parquet_properties(schema: &Schema) -> WriterProperties {
    let metadata = schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
    let mut properties = WriterProperties::builder()
        .set_created_by(WRITER.into())
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true)
        .set_write_batch_size(1 << 14)
        .set_data_page_row_count_limit(1 << 18)
        .set_dictionary_enabled(false)
        .set_key_value_metadata(Some(metadata.collect()));
    for field in schema.fields() {
        let is_further_text = field.is_nullable() && *field.data_type() == DataType::Utf8;
        if is_further_text || FEW_VALUES.contains(&field.name().as_str()) {
            properties = properties.set_column_dictionary_enabled(field.name().as_str().into(), true);
        }
    }
    properties.build()
}

impl Export<'_> {
    /// Writes a row for each class as Parquet. The caller commits the file.
    pub fn write(&self, population: &Population, file: &mut AtomicFile) -> Result<()> {
        Rows::Scanned(self, population).write_parquet(file)?;
        Ok(())
    }

    /// Writes and commits a file, and returns its number of rows.
    pub fn save(&self, population: &Population, format: Format, file: AtomicFile) -> Result<usize> {
        Rows::Scanned(self, population).save(format, file)
    }

    /// The same, for the positions of a user's file.
    pub fn save_listed(&self, occurrences: &Occurrences, format: Format, file: AtomicFile) -> Result<usize> {
        Rows::Listed(self, occurrences).save(format, file)
    }
}
