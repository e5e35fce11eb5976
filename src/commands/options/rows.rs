//! The rows and columns of a dataset.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::{ChoicesOf, Concepts, FeatureChoice, Filter, Notation, OwnPositions, WithChoices};
use crate::{
    Error, Result,
    analysis::{exported::Unreadable, learning::inventions},
    commands::{Files, Job},
    mining::{
        self, Context, Formula,
        dataset::{Export, Format, FurtherColumns, Layout, Occurrences, Population, RecordBatch},
    },
    solver::{AtomicFile, excerpt},
};

/// What a sample is spread over.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Strata {
    /// Wins, draws and losses.
    #[value(help = None::<&str>)]
    Result,
    /// Each depth of each of those.
    #[value(help = None::<&str>)]
    Depth,
}

/// The recipe for a dataset of some ending, whether it is written to a file or streamed.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Rows {
    /// The features that become columns.
    #[command(flatten)]
    #[serde(flatten)]
    pub features: FeatureChoice,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The positions that become rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// The strategies whose choices become columns.
    #[command(flatten)]
    #[serde(flatten)]
    pub strategies: ChoicesOf,
    /// Add each strategy's effort: the positions in a tree that shows its move to reach its aim. This is slow
    #[arg(long)]
    pub effort: bool,
    /// Only the positions in a PGN, EPD or FEN file, in its order, with the move played and the ratings
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// The language of that file's moves.
    #[command(flatten)]
    #[serde(flatten)]
    pub notation: Notation,
    /// Add the ending's concepts, and the compositions of the built-ins that learners invent from
    #[arg(long)]
    pub invent: bool,
    /// Leave out the features that read the table, as for a model that is to play.
    #[arg(skip)]
    pub oracle_free: bool,
    /// Only so many symmetry classes, chosen uniformly
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
    /// Spread the sample as equally as can be over the results, or over the depths too
    #[arg(long, value_name = "BY", requires = "sample")]
    pub stratify: Option<Strata>,
    /// Add a column that puts this share of the symmetry classes in `test`, and the rest in `train`
    #[arg(long, value_name = "SHARE")]
    pub split: Option<f64>,
    /// Add a column of all the optimal moves
    #[arg(long)]
    pub optimal: bool,
    /// Write a row for each legal move, with its result and the depth that it loses
    #[arg(long)]
    pub moves: bool,
    /// The seed of the sample and the split
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Only the Ith of N equal parts; count I from 1, or from 0
    #[arg(long, value_name = "I/N")]
    pub shard: Option<String>,
    /// Add a column of FENs
    #[arg(long)]
    pub fen: bool,
}

/// One of several equal runs of the rows.
struct Shard {
    number: usize,
    of: usize,
}

impl Shard {
    fn parse(text: &str) -> Result<Shard> {
        if let Some((number, of)) = text.split_once('/')
            && let Ok(number) = number.trim().parse::<u32>()
            && let Ok(of) = of.trim().parse::<u32>()
            && of > 0
            && number <= of
        {
            return Ok(Shard { number: number as usize, of: of as usize });
        }
        Err(Error::Input(format!("--shard takes I/N with I at most N, as in 2/8, not `{}`", excerpt(text))))
    }
}

/// The positions that become rows.
#[non_exhaustive]
pub enum Selection {
    /// Some of the ending's symmetry classes.
    Classes(Population),
    /// Those of a user's file, and the parts of it that cannot be read.
    Listed(Occurrences, Vec<Unreadable>),
}

impl Selection {
    /// Hands over the rows in order, a batch at a time, and returns their number.
    pub fn batches(&self, export: &Export, take: impl FnMut(RecordBatch) -> mining::Result<()>) -> Result<usize> {
        Ok(match self {
            Selection::Classes(population) => export.batches(population, Ok, take)?,
            Selection::Listed(occurrences, _) => export.listed_batches(occurrences, Ok, take)?,
        })
    }

    /// Writes and commits a file, and returns its number of rows.
    pub fn save(&self, export: &Export, format: Format, file: AtomicFile) -> Result<usize> {
        Ok(match self {
            Selection::Classes(population) => export.save(population, format, file)?,
            Selection::Listed(occurrences, _) => export.save_listed(occurrences, format, file)?,
        })
    }

    /// The games or lines that are left out.
    pub fn unreadable(&self) -> &[Unreadable] {
        match self {
            Selection::Classes(_) => &[],
            Selection::Listed(_, unreadable) => unreadable,
        }
    }
}

impl Rows {
    /// The files that it reads.
    pub fn files(&self) -> Files {
        Files::none().reading(&self.concepts.files).reading(self.strategies.files()).reading(&self.from)
    }

    /// Checks the options, and sets the ending up with its concepts and strategies.
    pub fn open<'a>(&self, job: &'a Job, ending: &str) -> Result<WithChoices<'a>> {
        self.parsed_shard()?;
        if self.stratify.is_some() && self.sample.is_none() {
            return Err(Error::Input("only a sample is stratified; give `sample` too".into()));
        }
        if self.stratify.is_some() && self.from.is_some() {
            return Err(Error::Input("the positions of a file are sampled uniformly; leave out `stratify`".into()));
        }
        if self.effort && self.strategies.sources.is_empty() {
            return Err(Error::Input("effort is that of a strategy; give `strategy` too, such as `shortest`".into()));
        }
        self.strategies.open(job, &self.concepts, ending, self.effort)
    }

    /// The columns, ready to be filled for a [`selection`](Rows::selection).
    pub fn columns<'a>(&self, opened: &'a WithChoices<'a>) -> Result<Export<'a>> {
        let scope = opened.context.scope();
        let mut features = self.features.features(scope)?;
        if self.invent {
            features.extend(inventions(scope)?);
        }
        if self.oracle_free {
            features = scope.oracle_free(&features)?;
        }
        let mut layout = Layout::default();
        layout.fen = self.fen;
        layout.optimal = self.optimal;
        layout.moves = self.moves;
        layout.split = self.split;
        layout.seed = self.seed;
        layout.from_file = self.from.is_some();
        layout.sampled = self.sample.is_some();
        layout.shards = self.parsed_shard()?.map(|shard| shard.of).filter(|&shards| shards > 1);
        let further = opened.choices.iter().map(|choices| &**choices as &dyn FurtherColumns).collect();
        let export = Export::with_further(&opened.context, &features, layout, further)?;
        Ok(match &self.filter.condition {
            Some(condition) => export.stating_condition(&Formula::parse("--where", condition)?),
            None => export,
        })
    }

    /// The positions: filtered, then sampled, then cut into shards.
    pub fn selection(&self, job: &Job, context: &Context) -> Result<Selection> {
        let Some(path) = &self.from else { return Ok(Selection::Classes(self.population(job, context)?)) };
        let condition = self.filter.condition(job, context.scope())?;
        let own = OwnPositions::read(job, path, &self.notation, context.ending())?;
        let mut occurrences = Occurrences::new(context, own.found);
        if occurrences.count() == 0 {
            job.notice(&format!("note: {} has no position of {}", path.display(), context.ending()));
        }
        occurrences.filter(context, self.filter.turn(), condition.as_ref())?;
        if let Some(count) = self.sample {
            occurrences.sample(count, self.seed);
        }
        if let Some(shard) = self.parsed_shard()? {
            occurrences.shard(shard.number, shard.of);
        }
        Ok(Selection::Listed(occurrences, own.unreadable))
    }

    fn population(&self, job: &Job, context: &Context) -> Result<Population> {
        let mut population = self.filter.population(job, context)?;
        if let Some(classes) = self.sample {
            match self.stratify {
                Some(strata) => population.stratify(context, classes, strata == Strata::Depth, self.seed)?,
                None => population.sample(classes, self.seed),
            }
        }
        if let Some(shard) = self.parsed_shard()? {
            population.shard(shard.number, shard.of);
        }
        Ok(population)
    }

    /// Whether it asks for columns other than squares, values and FENs.
    pub(crate) fn adds_columns(&self) -> bool {
        let has_further = self.from.is_some() || !self.strategies.sources.is_empty();
        has_further || self.invent || self.optimal || self.moves || self.split.is_some() || self.features.list.is_some()
    }

    fn parsed_shard(&self) -> Result<Option<Shard>> {
        self.shard.as_deref().map(Shard::parse).transpose()
    }
}
