//! Writes a dataset: `schema` lays its columns out, `arrays` fills them a batch at a time, and `write` saves them.

mod arrays;
mod foreign;
mod schema;
mod text;
mod write;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
pub use foreign::save_positions;
pub use schema::Layout;
pub use write::Format;

use super::{MoveRows, Population, scan::Scan};
use crate::{Context, Feature, Result, moves::Oracle};
use schema::Columns;

/// About how many times larger a batch grows when each of its moves has a row.
const MOVES_A_POSITION: usize = 32;

/// A dataset to be written.
///
/// ```
/// use endlore_mining::{Context, Scope, dataset::{Dataset, Export, Format, Population}};
/// use endlore_solver::{AtomicFile, Colour, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let context = Context::new(&tables, Scope::new(&"KRvK".parse()?)?, Scoring::default())?;
/// let export = Export::new(&context, &context.scope().features()?, false)?;
///
/// let path = folder.path().join("krk.parquet");
/// let population = Population::new(&context, Some(Colour::Black), None)?;
/// export.save(&population, Format::of(&path)?, AtomicFile::create(&path)?)?;
/// assert_eq!(Dataset::open(&path)?.rows(), 28_056);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Export<'a> {
    context: &'a Context<'a>,
    layout: Layout,
    columns: Columns,
}

impl<'a> Export<'a> {
    /// Checks the features and lays out the columns. It needs no table.
    pub fn new(context: &'a Context<'a>, features: &[Feature], fen: bool) -> Result<Self> {
        Export::with_layout(context, features, Layout { fen, ..Layout::default() })
    }

    /// The same, with more columns or rows.
    pub fn with_layout(context: &'a Context<'a>, features: &[Feature], layout: Layout) -> Result<Self> {
        Ok(Export { context, layout, columns: Columns::new(context, features, layout)? })
    }

    /// The columns' names.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.schema().fields().iter().map(|field| field.name().as_str())
    }

    /// The columns, with the dataset's description as their metadata.
    pub fn schema(&self) -> &SchemaRef {
        &self.columns.schema
    }

    /// Makes something of each batch of rows in parallel, and hands those on in order. Returns the number of rows.
    pub fn batches<T: Send>(
        &self,
        population: &Population,
        make: impl Fn(RecordBatch) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        let context = self.context;
        let mut move_rows = None;
        if self.layout.moves || self.layout.optimal {
            move_rows = Some(MoveRows::new(context, Oracle::new(context, context.scoring())?, &self.columns.of_move)?);
        }
        let fill = |batch| {
            let arrays = self.arrays(batch, move_rows.as_ref())?;
            let batch = RecordBatch::try_new(self.schema().clone(), arrays).expect("the schema's columns");
            Ok((batch.num_rows(), make(batch)?))
        };
        let job = self.job();
        let scan = Scan::new(context, population, &self.columns.of_position, &job);
        let mut all_rows = 0;
        scan.expanding(if self.layout.moves { MOVES_A_POSITION } else { 1 }).run(fill, |(rows, made)| {
            all_rows += rows;
            take(made)
        })?;
        Ok(all_rows)
    }

    /// What reports of progress call it.
    fn job(&self) -> String {
        format!("exporting {}", self.context.ending())
    }
}
