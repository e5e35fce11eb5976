//! Writes a dataset: `schema` lays its columns out, `arrays` fills them a batch at a time, and `write` saves them.
//! Rows come from a scan of the ending, or are `listed` in a user's file, and others may add `further` columns.
//! A `collection` joins the rows of several endings, and can be written as `shards` or as `prolog` too.

mod arrays;
mod collection;
mod common;
mod counts;
mod foreign;
mod further;
mod listed;
mod move_text;
mod occurrence;
mod pages;
mod prolog;
mod schema;
mod shards;
mod text;
mod write;

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::SchemaRef;
pub use collection::{Collection, ColumnNote};
pub use counts::Counts;
pub(super) use counts::Tally;
pub use foreign::save_positions;
pub use further::{BatchRows, FurtherColumns, Heading};
pub use listed::Occurrences;
pub(crate) use move_text::MoveText;
pub use occurrence::{Occurrence, Recoloured};
pub use prolog::{TARGET, Task};
pub use schema::Layout;
pub use shards::Shards;
pub use write::Format;

use super::{
    Holdout, MoveRows, Population, Split,
    scan::{Batch, Scan},
};
use crate::{Context, Error, Feature, Formula, Result, moves::Oracle};
use schema::Columns;

/// About how many times larger a batch grows when each of its moves has a row.
const MOVES_A_POSITION: usize = 32;
/// The same when it has further columns, which may hold text.
const FURTHER_GROWTH: usize = 4;

/// A dataset to be written.
///
/// ```
/// use endlore_mining::{Context, Scope, dataset::{Dataset, Export, Format, Population}};
/// use endlore_solver::{AtomicFile, Colour, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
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
    further: Vec<&'a dyn FurtherColumns>,
    split: Option<Arc<Split>>,
}

impl<'a> Export<'a> {
    /// Checks the features and lays out the columns. It needs no table.
    pub fn new(context: &'a Context<'a>, features: &[Feature], fen: bool) -> Result<Self> {
        Export::with_layout(context, features, Layout { fen, ..Layout::default() })
    }

    /// The same, with more columns or rows.
    pub fn with_layout(context: &'a Context<'a>, features: &[Feature], layout: Layout) -> Result<Self> {
        Export::with_further(context, features, layout, Vec::new())
    }

    /// The same, with columns that others fill. They come last.
    pub fn with_further(
        context: &'a Context<'a>,
        features: &[Feature],
        layout: Layout,
        further: Vec<&'a dyn FurtherColumns>,
    ) -> Result<Self> {
        let mut headings = if layout.from_file { listed::headings(layout.moves) } else { Vec::new() };
        headings.extend(further.iter().flat_map(|columns| columns.headings(layout.moves)));
        let columns = Columns::new(context, features, layout, &headings)?;
        let mut split = None;
        if layout.divided || layout.split.is_some() {
            let test = Holdout { share: layout.split.unwrap_or(0.0), ..Holdout::default() };
            split = Some(Arc::new(Split::new(context, &test, &Holdout::default(), layout.seed)?));
        }
        Ok(Export { context, layout, columns, further, split })
    }

    /// The same dataset, with a split to fill the column that its layout has for one.
    pub fn divided_by(mut self, split: Split) -> Self {
        self.split = self.split.and(Some(Arc::new(split)));
        self
    }

    /// The ending whose rows it makes.
    pub fn context(&self) -> &'a Context<'a> {
        self.context
    }

    /// What fills its `split` column, if it has one.
    pub fn split(&self) -> Option<&Arc<Split>> {
        self.split.as_ref()
    }

    /// The same dataset, which says that a condition chooses its rows. Rules that are learned from it say so too.
    pub fn stating_condition(mut self, condition: &Formula) -> Self {
        self.columns.state_condition(self.context.scope(), condition);
        self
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
        if self.layout.from_file {
            return Err(Error::Input("the layout is for positions from a file".into()));
        }
        let move_rows = self.prepare()?;
        let needs_nodes = move_rows.is_some() || !self.further.is_empty();
        let fill = |batch: Batch| {
            let nodes = if needs_nodes { batch.nodes(context) } else { Vec::new() };
            let batch = self.record_batch(self.arrays(batch, &nodes, move_rows.as_ref(), |_| Vec::new())?.arrays);
            Ok((batch.num_rows(), make(batch)?))
        };
        let mut growth = if self.further.is_empty() { 1 } else { FURTHER_GROWTH };
        if self.layout.moves {
            growth = MOVES_A_POSITION;
        }
        let job = self.job();
        let scan = Scan::new(context, population, &self.columns.of_position, &job);
        let mut all_rows = 0;
        scan.expanding(growth).run(fill, |(rows, made)| {
            all_rows += rows;
            take(made)
        })?;
        Ok(all_rows)
    }

    /// Does what all the batches need, and gives the means to list moves if they need that.
    fn prepare(&self) -> Result<Option<MoveRows<'a>>> {
        let context = self.context;
        for columns in &self.further {
            columns.prepare()?;
        }
        if !self.layout.moves && !self.layout.optimal {
            return Ok(None);
        }
        Ok(Some(MoveRows::new(context, Oracle::new(context, context.scoring())?, &self.columns.of_move)?))
    }

    fn record_batch(&self, arrays: Vec<ArrayRef>) -> RecordBatch {
        RecordBatch::try_new(self.schema().clone(), arrays).expect("the schema's columns")
    }

    /// What reports of progress call it.
    fn job(&self) -> String {
        format!("exporting {}", self.context.ending())
    }
}
