//! The formats that a file's name can promise.

use std::path::Path;

/// The extensions that other programs take for a format. Any other, as in `krk.v2` or `tmp.Xa93kq`, promises nothing.
const FORMATS: [&str; 6] = [
    // Tables of data, arrays and models.
    "arff arrow arrows avro csv data db dbf dta duckdb feather ffrecord h5 hdf hdf5 ipc joblib lance libsvm mat mdb \
     msgpack nc ndjson npy npz ods onnx orc parq parquet pb pickle pkl pq psv pt pth rda rdata rds safetensors sas7bdat \
     sav sql sqlite sqlite3 svm tab tfrecord tfrecords tsv xls xlsb xlsm xlsx xpt zarr",
    // Text and documents.
    "doc docx epub htm html ipynb json jsonl latex markdown md odt pdf ppt pptx py rst rtf tex toml txt xhtml xml yaml yml",
    // Pictures.
    "avif bmp dot emf eps gif heic ico jpeg jpg mp4 png ps svg svgz tif tiff webp wmf",
    // Archives and compressed files.
    "7z br bz2 gz lz4 lzma rar tar tgz xz zip zst zstd",
    // Chess.
    "cbh cbv epd fen pgn rtbw rtbz si4 si5",
    // Our own.
    "checkpoint journal lore table",
];

/// A file's extension in lower case, if it names a well-known format.
pub fn promised(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?.to_str()?;
    FORMATS.iter().flat_map(|family| family.split(' ')).find(|known| known.eq_ignore_ascii_case(extension))
}
