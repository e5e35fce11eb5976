//! `query`

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize, Serializer, ser::Error as _};

use super::{Command, Files, Job, Respond, Response};
use crate::{Error, Result};

/// Run SQL over exported files, through polars. This needs the cargo feature `polars`
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(
    after_help = "Example:\n  endlore query 'select depth, sum(weight) as positions from krk group by depth order by depth' krk.parquet"
)]
#[serde(default)]
pub struct Query {
    /// The query. Each file is a table named by its stem, and all together are `data`
    pub sql: String,
    /// Parquet, Arrow or CSV files
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Whether the rows are wanted as JSON rather than as CSV. The shell sets it with `--json`.
    #[arg(from_global)]
    pub json: bool,
}

impl Default for Query {
    fn default() -> Query {
        Query { sql: String::new(), files: Vec::new(), json: true }
    }
}

/// The rows that a query selects, as polars writes them. Only one form is made, since there may be millions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Selected {
    /// An object on each line. Serialised, it is a list of them.
    JsonLines(String),
    /// CSV with a heading. Serialised, it is one text.
    Csv(String),
}

impl Serialize for Selected {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Selected::JsonLines(text) => {
                let rows: serde_json::Result<Vec<serde_json::Value>> = text.lines().map(serde_json::from_str).collect();
                rows.map_err(S::Error::custom)?.serialize(serializer)
            }
            Selected::Csv(text) => serializer.serialize_str(text),
        }
    }
}

impl Command for Query {
    type Response = Selected;

    fn files(&self) -> Files {
        Files::none().reading(&self.files)
    }

    fn run(&self, _: &Job, respond: Respond<Selected>) -> Result<()> {
        if self.files.is_empty() {
            return Err(Error::Input("a query needs at least one file".into()));
        }
        let text = sql::select(self)?;
        respond(if self.json { Selected::JsonLines(text) } else { Selected::Csv(text) })
    }
}

impl Response for Selected {
    fn text(&self) -> String {
        let (Selected::JsonLines(text) | Selected::Csv(text)) = self;
        text.clone()
    }

    fn json_text(&self) -> Result<String> {
        Ok(self.text())
    }

    fn ends_line(&self) -> bool {
        true
    }
}

#[cfg(not(feature = "polars"))]
mod sql {
    use crate::{Error, Result};

    pub fn select(_: &super::Query) -> Result<String> {
        Err(Error::Input("this build has no SQL; get it with `cargo install --path . --features polars`".into()))
    }
}

#[cfg(feature = "polars")]
mod sql {
    use std::path::Path;

    use polars::{prelude::*, sql::SQLContext};

    use crate::{Error, Result, mining::dataset::Format};

    pub fn select(query: &super::Query) -> Result<String> {
        let mut tables = SQLContext::new();
        let mut frames = Vec::new();
        for path in &query.files {
            let frame = scan(path)?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            tables.register(&name.replace(|c: char| !c.is_alphanumeric(), "_"), frame.clone());
            frames.push(frame);
        }
        tables.register("data", concat(frames, UnionArgs::default()).map_err(failed)?);
        let mut answer = tables.execute(&query.sql).and_then(LazyFrame::collect).map_err(failed)?;
        let mut text = Vec::new();
        let written = if query.json {
            JsonWriter::new(&mut text).with_json_format(JsonFormat::JsonLines).finish(&mut answer)
        } else {
            CsvWriter::new(&mut text).finish(&mut answer)
        };
        written.map_err(failed)?;
        Ok(String::from_utf8_lossy(&text).trim_end().to_owned())
    }

    fn scan(path: &Path) -> Result<LazyFrame> {
        // As an absolute local path, so that no name is taken for a pattern or an address.
        let local = path.canonicalize().map_err(crate::solver::Error::at(path))?;
        let source = PlRefPath::new(&*local.to_string_lossy());
        let frame = match Format::of(path)? {
            Format::Parquet => LazyFrame::scan_parquet(source, ScanArgsParquet { glob: false, ..Default::default() }),
            Format::Arrow => {
                LazyFrame::scan_ipc(source, Default::default(), UnifiedScanArgs { glob: false, ..Default::default() })
            }
            format => LazyCsvReader::new(source)
                .with_glob(false)
                .with_has_header(format == Format::Csv)
                .with_infer_schema_length(Some(100_000))
                .finish(),
        };
        // Sums of weights outgrow 16 bits.
        let widened = dtype_cols([DataType::Int8, DataType::Int16]).as_selector().as_expr().cast(DataType::Int64);
        Ok(frame.map_err(failed)?.with_columns([widened]))
    }

    fn failed(cause: PolarsError) -> Error {
        Error::Input(format!("the query failed: {}", cause.to_string().lines().next().unwrap_or_default()))
    }
}
