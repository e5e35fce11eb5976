//! Encodes a column of few values as Parquet pages, with a byte for each row.
//!
//! Parquet has no integers below 32 bits. The library widens each value, and then either compresses four times the bytes
//! or looks each value up in a hash table. But a dictionary may be any list. If it is all the numbers from a column's
//! least to its greatest, a value's index is one subtraction, and indices that are packed eight bits wide are plain bytes,
//! in which zstd finds the repeats. The library still writes the headers and the footer.

use std::cell::RefCell;

use arrow_array::{
    Array, ArrowPrimitiveType, PrimitiveArray, StringArray,
    cast::AsArray,
    types::{Int8Type, Int16Type},
};
use arrow_schema::DataType;
use bytes::Bytes;
use parquet::{
    basic::{Compression, Encoding, ZstdLevel},
    column::{
        page::{CompressedPage, Page, PageWriter},
        writer::ColumnCloseResult,
    },
    errors::Result,
    file::{
        metadata::ColumnChunkMetaData,
        writer::{SerializedPageWriter, TrackedWrite},
    },
    schema::types::ColumnDescPtr,
};
use zstd::bulk::Compressor;

use super::write::FEW_VALUES;

const LEVEL: i32 = 1;
/// The bits in an index.
const WIDTH: u8 = 8;
/// A text is found in its dictionary by going through it, so that has to be short.
const MOST_TEXTS: usize = 4;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::new(Compressor::new(LEVEL).expect("a valid level"));
}

/// A column of one row group, ready to be appended to it.
pub(super) struct Pages {
    pub bytes: Bytes,
    pub summary: ColumnCloseResult,
}

/// A column's values, other than its gaps.
struct Indexed {
    /// In Parquet's plain encoding.
    dictionary: Vec<u8>,
    entries: usize,
    indices: Vec<u8>,
}

impl Pages {
    /// There are none if the column's values are too many, or of another type.
    pub fn of(array: &dyn Array, column: &ColumnDescPtr) -> Result<Option<Pages>> {
        if array.null_count() == array.len() {
            return Ok(None);
        }
        let is_required = column.max_def_level() == 0;
        let indexed = match array.data_type() {
            DataType::Int8 => numbers(array.as_primitive::<Int8Type>()),
            DataType::Int16 => numbers(array.as_primitive::<Int16Type>()),
            DataType::Utf8 if is_required && FEW_VALUES.contains(&column.name()) => texts(array.as_string()),
            DataType::Boolean if is_required => {
                let bits = array.as_boolean().values().sliced();
                let page = data_page(&bits[..array.len().div_ceil(8)], array.len(), Encoding::PLAIN)?;
                return Pages::new(column, array.len(), None, page).map(Some);
            }
            _ => None,
        };
        let Some(Indexed { dictionary, entries, indices }) = indexed else { return Ok(None) };

        let mut data = Vec::with_capacity(indices.len() + array.len() / 8 + 32);
        if !is_required {
            add_definition_levels(array, &mut data);
        }
        data.push(WIDTH);
        add_packed_run(indices.len(), &mut data);
        data.extend(&indices);
        data.extend(std::iter::repeat_n(0, indices.len().next_multiple_of(8) - indices.len()));

        let buf = compressed(&dictionary)?;
        let page =
            Page::DictionaryPage { buf, num_values: entries as u32, encoding: Encoding::PLAIN, is_sorted: false };
        let dictionary = CompressedPage::new(page, dictionary.len());
        let data = data_page(&data, array.len(), Encoding::RLE_DICTIONARY)?;
        Pages::new(column, array.len(), Some(dictionary), data).map(Some)
    }

    fn new(
        column: &ColumnDescPtr,
        rows: usize,
        dictionary: Option<CompressedPage>,
        data: CompressedPage,
    ) -> Result<Pages> {
        let mut encodings = vec![Encoding::PLAIN, Encoding::RLE];
        encodings.extend(dictionary.is_some().then_some(Encoding::RLE_DICTIONARY));
        let mut sink = TrackedWrite::new(Vec::new());
        let mut writer = SerializedPageWriter::new(&mut sink);
        let dictionary = dictionary.map(|page| writer.write_page(page)).transpose()?;
        let data = writer.write_page(data)?;
        let uncompressed = data.uncompressed_size + dictionary.as_ref().map_or(0, |page| page.uncompressed_size);
        let bytes = Bytes::from(sink.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(column.clone())
            .set_encodings(encodings)
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(LEVEL)?))
            .set_num_values(rows as i64)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(uncompressed as i64)
            .set_dictionary_page_offset(dictionary.map(|page| page.offset as i64))
            .set_data_page_offset(data.offset as i64)
            .build()?;
        let summary = ColumnCloseResult {
            bytes_written: bytes.len() as u64,
            rows_written: rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok(Pages { bytes, summary })
    }
}

fn numbers<T: ArrowPrimitiveType<Native: Into<i16>>>(array: &PrimitiveArray<T>) -> Option<Indexed> {
    let Some(gaps) = array.nulls() else { return dense_numbers(array.values()) };
    let mut present = Vec::with_capacity(array.len());
    for (start, end) in gaps.valid_slices() {
        present.extend_from_slice(&array.values()[start..end]);
    }
    dense_numbers(&present)
}

fn dense_numbers<T: Copy + Into<i16>>(values: &[T]) -> Option<Indexed> {
    let mut least = i16::MAX;
    let mut greatest = i16::MIN;
    for &value in values {
        least = least.min(value.into());
        greatest = greatest.max(value.into());
    }
    let entries = usize::from(u8::try_from(greatest.abs_diff(least)).ok()?) + 1;
    Some(Indexed {
        dictionary: (least..=greatest).flat_map(|value| i32::from(value).to_le_bytes()).collect(),
        entries,
        indices: values.iter().map(|&value| value.into().wrapping_sub(least) as u8).collect(),
    })
}

fn texts(array: &StringArray) -> Option<Indexed> {
    let mut entries: Vec<&[u8]> = Vec::new();
    let mut indices = Vec::with_capacity(array.len());
    let bytes = array.value_data();
    let mut offsets = array.value_offsets();
    // Only one row need be looked at if all are alike, as those of `turn` are.
    if is_constant(bytes, offsets) {
        offsets = &offsets[..2];
    }
    for ends in offsets.windows(2) {
        let text = &bytes[ends[0] as usize..ends[1] as usize];
        // Texts this short are compared sooner in line than by a call.
        let known =
            entries.iter().position(|entry| entry.len() == text.len() && entry.iter().zip(text).all(|(a, b)| a == b));
        indices.push(known.unwrap_or(entries.len()) as u8);
        if known.is_none() {
            if entries.len() == MOST_TEXTS {
                return None;
            }
            entries.push(text);
        }
    }
    indices.resize(array.len(), 0);
    let dictionary = entries.iter().flat_map(|text| [&(text.len() as u32).to_le_bytes(), *text].concat()).collect();
    Some(Indexed { dictionary, entries: entries.len(), indices })
}

/// Whether some texts have one length, and their bytes repeat at that distance.
fn is_constant(bytes: &[u8], offsets: &[i32]) -> bool {
    let length = offsets[1] - offsets[0];
    let all = &bytes[offsets[0] as usize..offsets[offsets.len() - 1] as usize];
    all[length as usize..] == all[..all.len() - length as usize]
        && offsets.iter().zip(&offsets[1..]).fold(true, |so_far, (start, end)| so_far & (end - start == length))
}

/// Adds a bit for each row that says whether it has a value, which is just how Arrow keeps that. Their length comes first.
fn add_definition_levels(array: &dyn Array, data: &mut Vec<u8>) {
    let bytes = array.len().div_ceil(8);
    let mut levels = Vec::new();
    add_packed_run(array.len(), &mut levels);
    match array.nulls() {
        Some(gaps) => levels.extend(&gaps.inner().sliced()[..bytes]),
        None => levels.extend(std::iter::repeat_n(u8::MAX, bytes)),
    }
    data.extend((levels.len() as u32).to_le_bytes());
    data.extend(levels);
}

/// Starts a bit-packed run: its groups of eight values, doubled and plus one, at seven bits to a byte.
fn add_packed_run(values: usize, data: &mut Vec<u8>) {
    let mut header = values.div_ceil(8) << 1 | 1;
    while header >= 0x80 {
        data.push(header as u8 | 0x80);
        header >>= 7;
    }
    data.push(header as u8);
}

fn data_page(data: &[u8], rows: usize, encoding: Encoding) -> Result<CompressedPage> {
    let page = Page::DataPage {
        buf: compressed(data)?,
        num_values: rows as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    Ok(CompressedPage::new(page, data.len()))
}

fn compressed(bytes: &[u8]) -> Result<Bytes> {
    Ok(COMPRESSOR.with_borrow_mut(|compressor| compressor.compress(bytes))?.into())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::{ArrayRef, BooleanArray, Int8Array, Int16Array, RecordBatch};
    use endlore_solver::AtomicFile;
    use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

    use super::{super::write::Rows, *};

    #[test]
    fn the_library_reads_back_columns_of_every_length_range_and_kind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.parquet");
        for rows in [1, 7, 8, 9, 504, 513, 70_001] {
            let each = || 0..rows + 3;
            let wide = |span: usize| each().map(move |row| (row * 255 % span) as i16 - 300);
            let columns: [(&str, ArrayRef); 12] = [
                ("bytes", Arc::new(Int8Array::from_iter_values(each().map(|row| (row * 7) as i8)))),
                ("just_fits", Arc::new(Int16Array::from_iter_values(wide(256)))),
                ("too_wide", Arc::new(Int16Array::from_iter_values(wide(257)))),
                ("extremes", Arc::new(Int16Array::from_iter_values(each().map(|row| [i16::MIN, i16::MAX][row % 2])))),
                ("gaps", Arc::new(Int16Array::from_iter(each().map(|row| (row % 5 > 1).then_some(row as i16 % 9))))),
                ("all_gaps", Arc::new(Int16Array::new_null(rows + 3))),
                ("truths", Arc::new(BooleanArray::from_iter(each().map(|row| Some(row % 3 == 0))))),
                ("result", Arc::new(StringArray::from_iter_values(each().map(|row| ["draw", "loss", ""][row % 3])))),
                ("turn", Arc::new(StringArray::new_repeated("white", rows + 3))),
                ("split", Arc::new(StringArray::from_iter_values(each().map(|row| ["aa", "a"][row % 2])))),
                ("move", Arc::new(StringArray::from_iter_values(each().map(|row| (row % 5).to_string())))),
                ("gap_cut_off", Arc::new(Int8Array::from_iter(each().map(|row| (row > 0).then_some(1))))),
            ];
            let batch = RecordBatch::try_from_iter(columns).unwrap().slice(3, rows);
            let mut file = AtomicFile::create(&path).unwrap();
            Rows::Ready(batch.clone()).write_parquet(&mut file).unwrap();
            file.commit().unwrap();

            let reader = ParquetRecordBatchReaderBuilder::try_new(std::fs::File::open(&path).unwrap()).unwrap();
            let read = reader.with_batch_size(rows).build().unwrap().next().unwrap().unwrap();
            assert_eq!(read.columns(), batch.columns(), "{rows} rows");
        }
    }
}
