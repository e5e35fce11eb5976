//! The rows of one ending, or of several under a common schema.

use std::collections::BTreeMap;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, SchemaRef};
use endlore_solver::{AtomicFile, Ending, require_memory};

use super::{
    Counts, Export, Format, MOVES_A_POSITION, common,
    counts::Tally,
    write::{Collected, Rows},
};
use crate::{
    Context, Error, Result,
    dataset::{
        Part, Selection,
        description::{Description, METADATA_KEY},
    },
};

/// A whole dataset: the columns and the positions of each of its endings. With several, each row says its `ending` and
/// `board`, and has gaps in the columns that only the others have.
///
/// ```
/// use endlore_mining::{Context, Scope, dataset::{Collection, Export, Population, Selection}};
/// use endlore_solver::{Ending, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let mut contexts = Vec::new();
/// for name in ["KRvK", "KQvK"] {
///     contexts.push(Context::new(&tables, Scope::new(&Ending::parse(&Default::default(), name)?)?, Scoring::default())?);
/// }
/// let mut members = Vec::new();
/// for context in &contexts {
///     members.push((Export::new(context, &[], false)?, Selection::Classes(Population::new(context, None, None)?)));
/// }
/// let columns = Collection::new(members)?.columns();
/// assert_eq!(columns[..7], ["ending", "board", "turn", "white_king", "black_king", "white_rook", "white_queen"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Collection<'a> {
    pub(super) exports: Vec<Export<'a>>,
    /// The positions of each.
    pub(super) selections: Vec<Selection>,
    schema: SchemaRef,
}

/// What a dataset says of one of its columns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ColumnNote {
    /// The column's name.
    pub name: String,
    /// The type of its values, such as `int8`.
    pub kind: &'static str,
    /// What it says, in words, unless it is one that any dataset may have.
    pub meaning: Option<String>,
    /// Its formula, likewise.
    pub definition: Option<String>,
    /// Whether it is a feature that reads nothing of the ending's own table.
    pub is_oracle_free: bool,
}

impl<'a> Collection<'a> {
    /// Joins some endings' rows, in the order given. All have one layout.
    pub fn new(members: Vec<(Export<'a>, Selection)>) -> Result<Collection<'a>> {
        let (exports, selections): (Vec<Export>, _) = members.into_iter().unzip();
        let schema = Collection::schema_for(&exports)?;
        Ok(Collection { exports, selections, schema })
    }

    /// The schema that a collection of some exports has, whatever its rows.
    pub fn schema_for(exports: &[Export]) -> Result<SchemaRef> {
        match exports {
            [] => Err(Error::Input("a dataset needs an ending".into())),
            [only] => Ok(only.schema().clone()),
            several => common::schema(several),
        }
    }

    /// The same, which says in words what each held-out part takes.
    pub fn stating_split(mut self, parts: BTreeMap<Part, String>) -> Self {
        let description = Description { split: parts, ..Description::of(&self.schema) };
        self.schema = description.schema(self.schema.fields().clone());
        self
    }

    /// What each held-out part takes, if that has been stated.
    pub fn stated_split(&self) -> BTreeMap<Part, String> {
        Description::of(&self.schema).split
    }

    /// The columns, with the dataset's description as their metadata.
    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    pub(in crate::dataset) fn description_json(&self) -> &str {
        &self.schema.metadata()[METADATA_KEY]
    }

    /// The columns' names.
    pub fn columns(&self) -> Vec<String> {
        self.schema.fields().iter().map(|field| field.name().clone()).collect()
    }

    /// What it says of each column.
    pub fn notes(&self) -> Vec<ColumnNote> {
        let features = Description::of(&self.schema).features;
        let note = |field: &arrow_schema::FieldRef| {
            let feature = features.iter().find(|feature| feature.name == *field.name());
            let kind = match field.data_type() {
                DataType::Boolean => "boolean",
                DataType::Int8 => "int8",
                DataType::Int16 => "int16",
                DataType::Int32 => "int32",
                _ => "text",
            };
            ColumnNote {
                name: field.name().clone(),
                kind,
                meaning: feature.map(|feature| feature.meaning.clone()),
                definition: feature.map(|feature| feature.definition.clone()),
                is_oracle_free: feature.is_some_and(|feature| feature.oracle_free),
            }
        };
        self.schema.fields().iter().map(note).collect()
    }

    /// For each ending, a `.lore` file with its headings and every definition in use.
    pub fn definitions(&self) -> Vec<String> {
        self.exports.iter().map(|export| Description::of(export.schema()).lore).collect()
    }

    /// Its endings, in the order of their rows.
    pub fn endings(&self) -> impl Iterator<Item = &'a Ending> {
        self.contexts().map(Context::ending)
    }

    pub(in crate::dataset) fn contexts(&self) -> impl Iterator<Item = &'a Context<'a>> {
        self.exports.iter().map(Export::context)
    }

    /// The number of each ending's positions.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        self.selections.iter().map(Selection::count)
    }

    pub(in crate::dataset) fn into_members(self) -> impl Iterator<Item = (Export<'a>, Selection)> {
        self.exports.into_iter().zip(self.selections)
    }

    /// Fails unless all its rows fit in memory at once. It needs no table.
    pub fn require_room(&self) -> Result<()> {
        // A data frame keeps 16 bytes for a short text, and more for a longer one.
        let cell_bytes = |field: &arrow_schema::FieldRef| match field.data_type() {
            DataType::Boolean => 0.125,
            DataType::Utf8 if field.name().ends_with("fen") || field.name().ends_with("moves") => 56.0,
            other => other.primitive_width().unwrap_or(16) as f64,
        };
        let row_bytes: f64 = self.schema.fields().iter().map(cell_bytes).sum();
        let positions: usize = self.counts().sum();
        let rows = if self.exports[0].layout.moves { positions * (MOVES_A_POSITION / 2) } else { positions };
        let job =
            || format!("holding the rows of {positions} positions, rather than a sample, a shard or batches of them,");
        Ok(require_memory(job, rows as f64 * row_bytes)?)
    }

    /// Hands over the rows in order, a batch at a time, and returns their number.
    pub fn batches(&self, take: impl FnMut(RecordBatch) -> Result<()>) -> Result<usize> {
        self.batches_of(&self.selections, Ok, take)
    }

    /// Makes something of each batch of some rows of each ending in parallel, and hands those on in order.
    pub(super) fn batches_of<T: Send>(
        &self,
        selections: &[Selection],
        make: impl Fn(RecordBatch) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<usize> {
        let mut rows = 0;
        for (export, selection) in self.exports.iter().zip(selections) {
            let names = common::common_names(export, &self.exports);
            let make = |own: RecordBatch| match self.exports.len() {
                1 => make(RecordBatch::try_new(self.schema.clone(), own.columns().into()).expect("the same columns")),
                _ => make(common::batch(&self.schema, export.context.ending(), &names, &own)),
            };
            rows += match selection {
                Selection::Classes(population) => export.batches(population, make, &mut take)?,
                Selection::Listed(occurrences) => export.listed_batches(occurrences, make, &mut take)?,
            };
        }
        Ok(rows)
    }

    /// Writes and commits a file. Returns its number of rows, and the counts of each part if it has a split.
    pub fn save(&self, format: Format, file: AtomicFile) -> Result<(usize, Vec<(Part, Counts)>)> {
        let tally = self.exports[0].split.is_some().then(Tally::default);
        let rows =
            Collected { collection: self, selections: &self.selections, schema: &self.schema, tally: tally.as_ref() };
        let rows = Rows::Collected(rows).save(format, file)?;
        Ok((rows, tally.map_or(Vec::new(), Tally::finish)))
    }
}
