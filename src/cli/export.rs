//! `endlore export`

use std::path::PathBuf;

use crate::{
    Error, Result,
    mining::dataset::{self, Format, Layout, Population},
    solver::{AtomicFile, Colour, excerpt},
    syzygy::{self, Syzygy},
    words::counted,
};
use clap::Args;
use serde_json::json;

use super::{
    Setup,
    batch::SyzygyFolder,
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
    /// Add the ending's concepts, and the compositions of the built-ins that learners invent from
    #[arg(long)]
    invent: bool,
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
    #[command(flatten)]
    syzygy: SyzygyFolder,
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
        let (rows, columns) = match self.syzygy.open(setup)? {
            Some(files) => self.sample_syzygy(setup, &files)?,
            None => self.export(setup)?,
        };
        let path = self.output.display();
        let json = json!({"path": path.to_string(), "rows": rows, "columns": columns});
        setup
            .out
            .result(&json, || {
                format!("wrote {} and {} to {path}", counted(rows, "row"), counted(columns.len(), "column"))
            })
            .map(|()| 0)
    }

    fn sample_syzygy(&self, setup: &Setup, files: &Syzygy) -> Result<(usize, Vec<String>)> {
        let others = [self.optimal, self.moves, self.invent, self.split.is_some(), self.filter.condition.is_some()];
        let is_plain = !others.contains(&true)
            && self.shard.as_ref().or(self.stratify.as_ref()).or(self.features.list.as_ref()).is_none();
        let Some(classes) = self.sample.filter(|_| is_plain) else {
            return Err(Error::Input(
                "Syzygy files are exported as a plain sample: give --sample N, and at most --turn and --seed".into(),
            ));
        };
        let (format, file) = (Format::of(&self.output)?, AtomicFile::create(&self.output)?);
        let name = setup.ending(&self.ending).map_or(self.ending.clone(), |ending| ending.to_string());
        let rows = files.sample(&name, self.filter.turn(), classes, self.seed)?;
        let about = json!({"ending": name, "metric": "dtz", "rule50": setup.scoring.rule50, "source": "syzygy", "rounding": syzygy::LABEL});
        Ok((rows.len(), dataset::save_positions(&rows, about, format, file)?))
    }

    fn export(&self, setup: &Setup) -> Result<(usize, Vec<String>)> {
        let (ending, tables) = (setup.ending(&self.ending)?, setup.tables());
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
        let mut features = self.features.features(context.scope())?;
        features.extend(if self.invent { crate::learning::inventions(context.scope())? } else { vec![] });
        let export = dataset::Export::with_layout(&context, &features, layout)?;
        let file = AtomicFile::create(&self.output)?;
        let condition = self.filter.condition(setup, context.scope())?;
        let turn = self.filter.turn().or((format == Format::Krkopt).then_some(Colour::Black));
        let mut population = Population::new(&context, turn, condition.as_ref())?;
        match (self.sample, &self.stratify) {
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
        Ok((rows, columns))
    }
}
