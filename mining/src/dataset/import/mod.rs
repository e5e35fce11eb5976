//! Reads a Parquet, Arrow or CSV file, or a folder of them, back as columns.

mod arff;
mod arrays;
mod cells;
mod features;
mod folder;
mod header;
mod interpret;
mod lookalikes;
mod parts;
mod row_numbers;
mod sheet;
mod spelling;
mod table;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use endlore_solver::{Scoring, excerpt};

use super::{
    Omission, checksum,
    description::{Described, Description, JOINED_FORMAT_VERSION, description_path},
};
use crate::{
    Document, Error, Result,
    error::suggestion,
    text::{self, Encoding},
};
use arrays::Gathered;
pub(crate) use cells::Cells;
pub(crate) use features::Features;
use interpret::Customs;
use lookalikes::likeness;
use parts::Part;

/// The most bytes in the description beside a CSV file.
const LARGEST_DESCRIPTION: u64 = 64 << 20;
const MOST_COLUMNS: usize = 20_000;
/// The columns of our datasets, besides features, that come from the oracle.
const ORACLE_COLUMNS: [&str; 9] =
    ["result", "depth", "plies", "cursed", "optimal_moves", "move_result", "move_depth", "depth_lost", "optimal"];
/// The columns by which a dataset of ours is known after another program has dropped its description.
const OUR_COLUMNS: [&str; 4] = ["turn", "white_king", "black_king", "result"];

/// What a user says about a CSV file. Whatever is left open is told from the file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dialect {
    /// Its encoding.
    pub encoding: Option<Encoding>,
    /// What parts its cells.
    pub separator: Option<u8>,
    /// Whether its first row holds the columns' names.
    pub header: Option<bool>,
    /// Whether `1,500` is one and a half.
    pub decimal_comma: Option<bool>,
    /// Whether `01/02/2024` is in February.
    pub day_first: Option<bool>,
    /// The columns that hold dates, which may then be written as a spreadsheet counts days, or as in 20240131.
    pub dates: Vec<String>,
    /// The columns that are asked for. A row near the top with one of these names is the header.
    pub wanted: Vec<String>,
}

enum Storage {
    Parts(Vec<Part>),
    Sheet(Vec<Cells>),
}

/// A file of rows, ours or another program's.
///
/// ```
/// use endlore_mining::dataset::{Dataset, Dialect};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("years.csv");
/// std::fs::write(&path, "2019;2020\n1,5;2\n")?;
/// let mut dialect = Dialect::default();
/// dialect.header = Some(true);
/// assert!(Dataset::open_as(&path, &dialect)?.names().eq(["2019", "2020"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Dataset {
    path: PathBuf,
    names: Vec<String>,
    /// Each name's place among those.
    places: HashMap<String, usize>,
    /// How many files it was read from.
    files: usize,
    storage: Storage,
    description: Option<Description>,
    /// Whether its first column had no name.
    starts_unnamed: bool,
    /// The ending and the definitions, if the file says what they are.
    pub lore: Option<Document>,
    /// What was assumed or skipped in reading it.
    pub notices: Vec<String>,
    /// Its encoding, if that had to be guessed.
    pub guess: Option<Encoding>,
}

impl Dataset {
    /// Opens a file, whatever its name, or a folder of parts, and reads what it says about itself.
    pub fn open(path: &Path) -> Result<Dataset> {
        Dataset::open_as(path, &Dialect::default())
    }

    /// The same, with what the user says about it.
    pub fn open_as(path: &Path, dialect: &Dialect) -> Result<Dataset> {
        let files = if path.is_dir() { folder::files_in(path)? } else { vec![path.to_owned()] };
        let Some(first) = files.first() else { return Err(Error::file(path)("this folder holds no file of rows")) };
        let mut parts = Vec::new();
        for file in &files {
            match Part::open(file)? {
                Some(part) => parts.push(part.within(path)),
                None if file == first => return Dataset::from_sheets(path, &files, dialect),
                None => return Err(Error::file(file)("this is neither Parquet nor Arrow, as the other parts are")),
            }
        }
        Dataset::from_parts(path, parts)
    }

    /// Rows that are in memory already. `name` stands for them in errors.
    pub fn from_batches(name: &Path, schema: &Schema, batches: Vec<RecordBatch>) -> Result<Dataset> {
        Dataset::from_parts(name, vec![Part::in_memory(name, schema.clone().into(), batches)])
    }

    fn from_parts(path: &Path, parts: Vec<Part>) -> Result<Dataset> {
        let names = parts[0].names();
        check_width(path, names.len())?;
        let description = parts[0].description.clone();
        if parts.iter().any(|part| part.description != description) {
            return Err(Error::file(path)("this folder holds the parts of different datasets"));
        }
        let known = names.iter().collect();
        parts.iter().try_for_each(|part| part.check_among(&known))?;
        let files = parts.len();
        Ok(Dataset { files, ..Dataset::new(path, names, Storage::Parts(parts), description.as_deref())? })
    }

    fn from_sheets(path: &Path, files: &[PathBuf], dialect: &Dialect) -> Result<Dataset> {
        let mut sheet = sheet::read(path, files, dialect)?;
        for file in files {
            if has_changed(file)? {
                sheet.notices.push(format!("{} has changed since it was exported, or is damaged", file.display()));
            }
        }
        let description = description_beside(&files[0])?;
        let dataset = Dataset::new(path, sheet.names, Storage::Sheet(sheet.columns), description.as_deref())?;
        let starts_unnamed = sheet.starts_unnamed;
        Ok(Dataset { files: files.len(), starts_unnamed, notices: sheet.notices, guess: sheet.guess, ..dataset })
    }

    fn new(path: &Path, names: Vec<String>, storage: Storage, description: Option<&str>) -> Result<Dataset> {
        let description = description.map(|json| read_description(path, json)).transpose()?;
        let origin = path.display().to_string();
        let lore = description.as_ref().map(|description| Document::parse(&origin, &description.lore)).transpose()?;
        let mut places = HashMap::new();
        for (place, name) in names.iter().enumerate() {
            if places.insert(name.clone(), place).is_some() {
                return Err(Error::file(path)(format!("two columns are named `{}`", excerpt(name))));
            }
        }
        Ok(Dataset {
            path: path.to_owned(),
            names,
            places,
            files: 1,
            storage,
            description,
            starts_unnamed: false,
            lore,
            notices: vec![],
            guess: None,
        })
    }

    /// The columns' names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// The column with a name, or else the only one that has it in another letter case or Unicode form.
    pub fn column(&self, name: &str) -> Result<&str> {
        if let Some(&place) = self.places.get(name) {
            return Ok(&self.names[place]);
        }
        let alike: Vec<&str> = self.names().filter(|column| likeness(column) == likeness(name)).collect();
        if let [column] = alike[..] { Ok(column) } else { Err(self.no_column(name)) }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.storage {
            Storage::Parts(parts) => parts.iter().map(Part::rows).fold(0, usize::saturating_add),
            Storage::Sheet(columns) => columns[0].keys.len(),
        }
    }

    /// Whether it has our layout, in which names such as `weight` and `depth` have a meaning.
    pub(crate) fn is_ours(&self) -> bool {
        self.description.is_some() || OUR_COLUMNS.iter().all(|&ours| self.places.contains_key(ours))
    }

    /// Whether its description says that a row is a move.
    pub(crate) fn has_moves(&self) -> bool {
        self.description.as_ref().is_some_and(|description| description.moves)
    }

    /// In a dataset of ours, a column that is worked out after a move, and so has a gap if the move leaves the ending.
    pub(crate) fn feature_of_move(&self) -> Option<&str> {
        let is_of_move = |name: &&str| {
            let is_about_move = |feature: &Described| feature.oracle_free && !feature.usage.starts_with("before(");
            name.ends_with("_after") || (self.has_moves() && self.described(name).is_some_and(is_about_move))
        };
        self.lore.as_ref().and_then(|_| self.names().find(is_of_move))
    }

    /// The positions that its description says it lacks, other than by a condition.
    pub(crate) fn omissions(&self) -> Vec<Omission> {
        let Some(description) = &self.description else { return vec![] };
        let mut omissions = Vec::new();
        omissions.extend(description.from_file.then_some(Omission::Unlisted));
        omissions.extend(description.sampled.then_some(Omission::Unsampled));
        omissions.extend(description.shards.filter(|&shards| self.files < shards).map(|_| Omission::OtherShards));
        omissions
    }

    /// What its results and depths are.
    pub(crate) fn scoring(&self) -> Scoring {
        let Some(description) = &self.description else { return Scoring::default() };
        Scoring { metric: description.metric.parse().unwrap_or_default(), rule50: description.rule50 }
    }

    /// About the memory that its cells take once it is open.
    pub(crate) fn bytes(&self) -> f64 {
        match &self.storage {
            Storage::Parts(_) => 0.0,
            Storage::Sheet(columns) => 8.0 * (columns.len() * self.rows()) as f64,
        }
    }

    /// Whether a column comes from the oracle, by its name or by what the file says of it.
    pub(crate) fn reads_oracle(&self, name: &str) -> bool {
        let feature = self.described(name);
        self.is_ours() && (ORACLE_COLUMNS.contains(&name) || feature.is_some_and(|feature| !feature.oracle_free))
    }

    /// A column's cells, or none if they are lists or the like.
    pub(crate) fn cells(&self, name: &str) -> Result<Option<Cells>> {
        let place = *self.places.get(name).ok_or_else(|| self.no_column(name))?;
        let cells = self.cells_at(place)?;
        Ok(if place == 0 && !self.is_ours() { cells.map(row_numbers::noted) } else { cells })
    }

    fn cells_at(&self, place: usize) -> Result<Option<Cells>> {
        let name = &self.names[place];
        let parts = match &self.storage {
            Storage::Sheet(columns) => return Ok(Some(columns[place].clone())),
            Storage::Parts(parts) => parts,
        };
        let gathered = parts.iter().try_fold(Gathered::Nothing, |gathered, part| part.gather(name, gathered))?;
        let Some(cells) = gathered.finish() else { return Ok(None) };
        if cells.keys.len() != self.rows() {
            return Err(Error::file(&self.path)(format!("the file is damaged: `{name}` has the wrong number of rows")));
        }
        if parts[0].is_partitioned_by(name) {
            return Ok(Some(Customs::new(&Dialect::default(), &[], false).interpret(cells)));
        }
        Ok(Some(if self.is_ours() { cells } else { lookalikes::noted(cells) }))
    }

    fn no_column(&self, name: &str) -> Error {
        let mut hint = suggestion(name, self.names());
        if !hint.contains("did you mean") {
            hint = format!("; the columns are {}", excerpt(&self.names.join(", ")));
        }
        Error::file(&self.path)(format!("there is no column `{}`{hint}", excerpt(name)))
    }

    /// What the description says of a column. In CSV, a name that starts with a sign stands in brackets.
    fn described(&self, name: &str) -> Option<&Described> {
        let features = &self.description.as_ref()?.features;
        let find = |name: &str| features.iter().find(|feature| feature.name == name);
        find(name).or_else(|| find(name.strip_prefix('(')?.strip_suffix(')')?))
    }
}

fn check_width(path: &Path, columns: usize) -> Result<()> {
    if columns > MOST_COLUMNS {
        return Err(Error::file(path)(format!("it has {columns} columns, and the limit is {MOST_COLUMNS}")));
    }
    Ok(())
}

/// The description that stands beside a CSV file of ours, as JSON.
fn description_beside(csv: &Path) -> Result<Option<String>> {
    let beside = description_path(csv);
    let json = if beside.is_file() { text::read(&beside, LARGEST_DESCRIPTION)? } else { String::new() };
    // Another program may have left a file of that name.
    Ok(json.contains("\"lore\"").then_some(json))
}

/// Whether a CSV file of ours has lost its checksum. That is no error, since people edit such files.
fn has_changed(csv: &Path) -> Result<bool> {
    let Some(json) = description_beside(csv)? else { return Ok(false) };
    match read_description(csv, &json)?.crc32 {
        Some(stated) => Ok(checksum::of_file(csv)? != stated),
        None => Ok(false),
    }
}

/// The format is looked at first, since a newer one may have another shape.
fn read_description(path: &Path, json: &str) -> Result<Description> {
    let json: serde_json::Value = serde_json::from_str(json).map_err(Error::file(path))?;
    if let Some(format) = json["format"].as_u64()
        && format > JOINED_FORMAT_VERSION.into()
    {
        return Err(Error::file(path)(format!(
            "the dataset has format {format}, newer than this program's {JOINED_FORMAT_VERSION}"
        )));
    }
    serde_json::from_value(json).map_err(Error::file(path))
}
