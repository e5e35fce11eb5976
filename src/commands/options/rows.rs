//! The rows and columns of a dataset.

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::{Concepts, FeatureChoice, Filter};
use crate::{
    Error, Result,
    analysis::learning::inventions,
    commands::Job,
    mining::{
        Context,
        dataset::{Export, Layout, Population},
    },
    solver::excerpt,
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

impl Rows {
    /// Checks the options, and sets the ending up with its concepts.
    pub fn context<'a>(&self, job: &'a Job, ending: &str) -> Result<Context<'a>> {
        let ending = job.ending(ending)?;
        self.parsed_shard()?;
        if self.stratify.is_some() && self.sample.is_none() {
            return Err(Error::Input("only a sample is stratified; give `sample` too".into()));
        }
        self.concepts.context(job, &ending)
    }

    /// The columns, ready to be filled for a [`population`](Rows::population).
    pub fn columns<'a>(&self, context: &'a Context<'a>) -> Result<Export<'a>> {
        let scope = context.scope();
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
        Ok(Export::with_layout(context, &features, layout)?)
    }

    /// The positions: filtered, then sampled, then cut into shards.
    pub fn population(&self, job: &Job, context: &Context) -> Result<Population> {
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
        self.optimal || self.moves || self.split.is_some() || self.features.list.is_some()
    }

    fn parsed_shard(&self) -> Result<Option<Shard>> {
        self.shard.as_deref().map(Shard::parse).transpose()
    }
}
