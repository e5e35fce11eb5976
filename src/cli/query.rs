//! `endlore query`

use std::path::PathBuf;

use clap::Args;

use super::Setup;
use crate::{Error, Result};

/// Run SQL over exported files, through polars. This needs the cargo feature `polars`
#[derive(Args)]
#[command(
    after_help = "Example:\n  endlore query 'select depth, sum(weight) as positions from krk group by depth order by depth' krk.parquet"
)]
pub struct Query {
    /// The query. Each file is a table named by its stem, and all together are `data`
    sql: String,
    /// Parquet, Arrow or CSV files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Query {
    #[cfg(not(feature = "polars"))]
    pub fn run(self, _: &Setup) -> Result<u8> {
        Err(Error::Input("this build has no SQL; get it with `cargo install --path . --features polars`".into()))
    }

    #[cfg(feature = "polars")]
    pub fn run(self, setup: &Setup) -> Result<u8> {
        use polars::{prelude::*, sql::SQLContext};

        use crate::mining::dataset::Format;

        let failed = |cause: PolarsError| {
            Error::Input(format!("the query failed: {}", cause.to_string().lines().next().unwrap_or_default()))
        };
        let (mut tables, mut all) = (SQLContext::new(), Vec::new());
        for path in &self.files {
            // As an absolute local path, so that no name is taken for a pattern or an address.
            let local = path.canonicalize().map_err(crate::solver::Error::at(path))?;
            let source = PlRefPath::new(&*local.to_string_lossy());
            let frame = match Format::of(path)? {
                Format::Parquet => {
                    LazyFrame::scan_parquet(source, ScanArgsParquet { glob: false, ..Default::default() })
                }
                Format::Arrow => LazyFrame::scan_ipc(
                    source,
                    Default::default(),
                    UnifiedScanArgs { glob: false, ..Default::default() },
                ),
                format => LazyCsvReader::new(source)
                    .with_glob(false)
                    .with_has_header(format == Format::Csv)
                    .with_infer_schema_length(Some(100_000))
                    .finish(),
            };
            // Sums of weights outgrow 16 bits.
            let frame = frame.map_err(failed)?.with_columns([dtype_cols([DataType::Int8, DataType::Int16])
                .as_selector()
                .as_expr()
                .cast(DataType::Int64)]);
            tables.register(
                &path.file_stem().unwrap_or_default().to_string_lossy().replace(|c: char| !c.is_alphanumeric(), "_"),
                frame.clone(),
            );
            all.push(frame);
        }
        tables.register("data", concat(all, UnionArgs::default()).map_err(failed)?);
        let (mut answer, mut text) =
            (tables.execute(&self.sql).and_then(LazyFrame::collect).map_err(failed)?, Vec::new());
        match setup.out.json {
            true => JsonWriter::new(&mut text).with_json_format(JsonFormat::JsonLines).finish(&mut answer),
            false => CsvWriter::new(&mut text).finish(&mut answer),
        }
        .map_err(failed)?;
        setup.out.line(String::from_utf8_lossy(&text).trim_end()).map(|()| 0)
    }
}
