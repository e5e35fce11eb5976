//! `endlore export`

use std::path::PathBuf;

use crate::{
    Error, Result,
    mining::dataset::{self, Format, Layout, Population},
    solver::{AtomicFile, Colour, excerpt},
    words::counted,
};
use clap::Args;
use serde_json::json;

use super::{
    Setup,
    concepts::{Concepts, FeatureChoice, Filter},
};

/// Write an ending's positions, with their results and features, to Parquet, Arrow or CSV
#[derive(Args)]
#[command(
    after_help = "Example:\n  endlore export KRvK -o krk.parquet --turn black --features 'room(k),in_check' --fen"
)]
pub struct Export {
    /// The ending, White's men first
    ending: String,
    /// The file to write: .parquet, .arrow, .csv, or .data for the layout of UCI's krkopt
    #[arg(short, long, value_name = "F")]
    output: PathBuf,
    #[command(flatten)]
    features: FeatureChoice,
    #[command(flatten)]
    concepts: Concepts,
    #[command(flatten)]
    filter: Filter,
    /// Only so many symmetry classes, chosen uniformly
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Spread the sample as equally as can be over the results, or over the depths too
    #[arg(long, value_name = "BY", requires = "sample", value_parser = ["result", "depth"])]
    stratify: Option<String>,
    /// Add a column that puts this share of the symmetry classes in `test`, and the rest in `train`
    #[arg(long, value_name = "SHARE")]
    split: Option<f64>,
    /// Add a column of all the optimal moves
    #[arg(long)]
    optimal: bool,
    /// Write a row for each legal move, with its result and the depth that it loses
    #[arg(long)]
    moves: bool,
    /// The seed of the sample and the split
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Only the Ith of N equal parts; count I from 1, or from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    /// Add a column of FENs
    #[arg(long)]
    fen: bool,
}

fn shard(text: &str) -> Result<(usize, usize)> {
    let numbers = text
        .split_once('/')
        .and_then(|(shard, shards)| Some((shard.trim().parse::<u32>().ok()?, shards.trim().parse::<u32>().ok()?)));
    match numbers {
        Some((shard, shards)) if shards > 0 && shard <= shards => Ok((shard as usize, shards as usize)),
        _ => Err(Error::Input(format!("--shard takes I/N with I at most N, as in 2/8, not `{}`", excerpt(text)))),
    }
}

impl Export {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables, path) = (setup.ending(&self.ending)?, setup.tables(), self.output.display());
        let (format, mut layout) = (Format::of(&self.output)?, Layout::default());
        (layout.fen, layout.optimal, layout.moves, layout.split, layout.seed) =
            (self.fen, self.optimal, self.moves, self.split, self.seed);
        if format == Format::Krkopt
            && (self.fen || self.optimal || self.moves || self.split.is_some() || self.features.list.is_some())
        {
            return Err(Error::Input("krkopt's layout has squares and depths alone; write .csv for more".into()));
        }
        let shard = self.shard.as_deref().map(shard).transpose()?;
        self.concepts.protect(&self.output)?;
        let context = self.concepts.context(setup, &tables, &ending)?;
        let export = dataset::Export::with_layout(&context, &self.features.features(context.scope())?, layout)?;
        let file = AtomicFile::create(&self.output)?;
        let condition = self.filter.condition(setup, context.scope())?;
        let turn = self.filter.turn().or((format == Format::Krkopt).then_some(Colour::Black));
        let mut population = Population::new(&context, turn, condition.as_ref())?;
        match (self.sample, self.stratify) {
            (Some(classes), Some(by)) => population.stratify(&context, classes, by == "depth", self.seed)?,
            (Some(classes), None) => population.sample(classes, self.seed),
            _ => {}
        }
        shard.inspect(|&(shard, shards)| population.shard(shard, shards));
        let rows = export.save(&population, format, file)?;
        let men = ending.men();
        let columns: Vec<String> = match format {
            Format::Krkopt => {
                let slots = Colour::BOTH
                    .into_iter()
                    .flat_map(|side| (0..ending.men().len()).filter(move |&slot| men[slot].colour == side));
                slots
                    .flat_map(|slot| ["file", "rank"].map(|axis| format!("{}_{axis}", ending.slot_name(slot))))
                    .chain(["depth".into()])
                    .collect()
            }
            _ => export.columns().map(String::from).collect(),
        };
        let json = json!({"path": path.to_string(), "rows": rows, "columns": columns});
        setup.out.result(&json, || {
            format!("wrote {} and {} to {path}", counted(rows, "row"), counted(columns.len(), "column"))
        })?;
        Ok(0)
    }
}
