//! Writes a dataset as Parquet, Arrow IPC or CSV. Batches are encoded in parallel where the format allows.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use arrow_array::{
    RecordBatch,
    cast::AsArray,
    types::{Int8Type, Int16Type},
};
use arrow_ipc::{
    CompressionType,
    writer::{FileWriter, IpcWriteOptions},
};
use arrow_schema::DataType;
use endlore_solver::{AtomicFile, Colour};
use parquet::{
    arrow::{ArrowWriter, arrow_writer::compute_leaves},
    basic::{Compression, ZstdLevel},
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
    },
};

use super::{
    Export, Population,
    description::METADATA_KEY,
    scan::{Batch, scan},
};
use crate::{Error, Result};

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
    /// The format that a file's name asks for. A name that says nothing is Parquet.
    pub fn of(path: &Path) -> Result<Format> {
        Ok(match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "arrow" | "ipc" | "feather" => Format::Arrow,
            "csv" => Format::Csv,
            "data" => Format::Krkopt,
            "tsv" | "txt" | "json" | "xlsx" | "lore" | "gz" | "zip" => {
                return Err(Error::file(path)(
                    "export writes Parquet, Arrow or CSV; end the name in .parquet, .arrow or .csv",
                ));
            }
            _ => Format::Parquet,
        })
    }
}

/// Where a CSV file's description is kept.
pub(super) fn description_path(csv: &Path) -> PathBuf {
    csv.with_added_extension("json")
}

/// Where a file's rows come from.
pub(super) enum Rows<'a> {
    Scanned(&'a Export<'a>, &'a Population),
    Ready(RecordBatch),
}

impl Rows<'_> {
    fn schema(&self) -> &arrow_schema::SchemaRef {
        match self {
            Rows::Scanned(export, _) => export.schema(),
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
            Rows::Ready(batch) => take(make(batch.clone())?).map(|()| batch.num_rows()),
        }
    }

    pub fn save(&self, format: Format, mut file: AtomicFile) -> Result<usize> {
        let path = &file.path().to_owned();
        let rows = match format {
            Format::Parquet => self.parquet(&mut file)?,
            Format::Krkopt => {
                return Err(Error::file(path)("krkopt's layout is written from Endlore's own tables only"));
            }
            Format::Arrow => {
                let options = IpcWriteOptions::default()
                    .try_with_compression(Some(CompressionType::ZSTD))
                    .map_err(Error::file(path))?;
                let mut writer =
                    FileWriter::try_new_with_options(&mut file, self.schema(), options).map_err(Error::file(path))?;
                let rows = self.batches(Ok, |batch| writer.write(&batch).map_err(Error::file(path)))?;
                writer.finish().map_err(Error::file(path)).map(|()| rows)?
            }
            Format::Csv => {
                let mut description = AtomicFile::create(&description_path(path))?;
                description.append(self.schema().metadata()[METADATA_KEY].as_bytes())?;
                // A spreadsheet would take a name with a leading sign for a formula.
                let name =
                    |name: &str| if name.starts_with(['=', '+', '-', '@']) { format!("({name})") } else { name.into() };
                csv::Writer::from_writer(&mut file)
                    .write_record(self.schema().fields().iter().map(|field| name(field.name())))
                    .map_err(Error::file(path))?;
                let rows = self.batches(|batch| Ok(lines(&batch)), |text| Ok(file.append(&text)?))?;
                description.commit().map(|()| rows)?
            }
        };
        Ok(file.commit().map(|()| rows)?)
    }

    fn parquet(&self, file: &mut AtomicFile) -> Result<usize> {
        let (path, schema) = (&file.path().to_owned(), self.schema());
        let described = schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::None)
            .set_write_batch_size(1 << 14)
            .set_data_page_row_count_limit(1 << 18)
            .set_dictionary_enabled(false)
            .set_key_value_metadata(Some(described.collect()));
        for column in ["turn", "result", "move", "move_result", "split"] {
            properties = properties.set_column_dictionary_enabled(column.into(), true);
        }
        let writer = ArrowWriter::try_new(file, schema.clone(), Some(properties.build())).map_err(Error::file(path))?;
        let (mut writer, groups) = writer.into_serialized_writer().map_err(Error::file(path))?;
        let encode = |batch: RecordBatch| {
            let columns = groups.create_column_writers(0)?.into_iter().zip(schema.fields()).zip(batch.columns());
            let chunks = columns.map(|((mut column, field), array)| {
                compute_leaves(field, array)?.iter().try_for_each(|leaf| column.write(leaf))?;
                column.close()
            });
            chunks.collect::<parquet::errors::Result<Vec<_>>>()
        };
        let rows = self.batches(
            |batch| encode(batch).map_err(Error::file(path)),
            |chunks| {
                let mut group = writer.next_row_group().map_err(Error::file(path))?;
                let appended = chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group));
                appended.and_then(|()| group.close()).map(drop).map_err(Error::file(path))
            },
        )?;
        writer.close().map(|_| rows).map_err(Error::file(path))
    }
}

impl Export<'_> {
    /// Writes a row for each class as Parquet. The caller commits the file.
    pub fn write(&self, population: &Population, file: &mut AtomicFile) -> Result<()> {
        Rows::Scanned(self, population).parquet(file).map(drop)
    }

    /// Writes and commits a file, and returns its number of rows.
    pub fn save(&self, population: &Population, format: Format, mut file: AtomicFile) -> Result<usize> {
        if format != Format::Krkopt {
            return Rows::Scanned(self, population).save(format, file);
        }
        let rows = self.krkopt(population, &mut file)?;
        Ok(file.commit().map(|()| rows)?)
    }

    fn krkopt(&self, population: &Population, file: &mut AtomicFile) -> Result<usize> {
        const WORDS: &str =
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen";
        let (ending, words) = (self.context.ending(), Vec::from_iter(WORDS.split(' ')));
        let (board, mut slots) = (ending.board(), Vec::from_iter(0..ending.men().len()));
        slots.sort_by_key(|&slot| ending.men()[slot].colour);
        let squares: Vec<String> = (0..board.squares())
            .map(|at| format!("{},{},", board.file_name(board.file(at)), board.rank(at) + 1))
            .collect();
        let text = |batch: Batch| {
            let mut text = String::new();
            for (row, value) in batch.values.iter().enumerate() {
                text.extend(slots.iter().map(|&slot| &*squares[batch.squares[slot][row] as usize]));
                text += if value.is_win() == (batch.turn == Colour::Black) && value.depth().is_some() {
                    "minus "
                } else {
                    ""
                };
                text += &value.depth().map_or("draw".into(), |depth| {
                    words.get(depth as usize).map_or(depth.to_string(), |&word| word.into())
                });
                text.push('\n');
            }
            Ok(text)
        };
        scan(self.context, population, &[], (&format!("exporting {ending}"), 1), text, |text| {
            Ok(file.append(text.as_bytes())?)
        })?;
        Ok(population.classes())
    }
}

/// A batch as CSV. No cell of ours needs quoting.
fn lines(batch: &RecordBatch) -> Vec<u8> {
    type Cell<'a> = Box<dyn Fn(usize, &mut Vec<u8>) + 'a>;
    fn number(value: i16, text: &mut Vec<u8>) {
        match value {
            0..10 => text.push(b'0' + value as u8),
            10..100 => text.extend([b'0' + value as u8 / 10, b'0' + value as u8 % 10]),
            _ => write!(text, "{value}").expect("memory takes any write"),
        }
    }
    let cells = batch.columns().iter().map(|array| -> Cell {
        match array.data_type() {
            DataType::Int8 => {
                let values = array.as_primitive::<Int8Type>();
                Box::new(move |row, text| number(values.value(row).into(), text))
            }
            DataType::Int16 => {
                let values = array.as_primitive::<Int16Type>();
                Box::new(move |row, text| number(values.value(row), text))
            }
            DataType::Boolean => {
                let values = array.as_boolean();
                Box::new(move |row, text| text.extend(if values.value(row) { "true" } else { "false" }.bytes()))
            }
            _ => {
                let values = array.as_string::<i32>();
                Box::new(move |row, text| text.extend(values.value(row).bytes()))
            }
        }
    });
    let columns: Vec<_> = cells.zip(batch.columns().iter().map(|array| array.nulls())).collect();
    let mut text = Vec::new();
    for row in 0..batch.num_rows() {
        for (cell, nulls) in &columns {
            if nulls.is_none_or(|nulls| nulls.is_valid(row)) {
                cell(row, &mut text);
            }
            text.push(b',');
        }
        text.pop();
        text.push(b'\n');
    }
    text
}
