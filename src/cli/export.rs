//! `endlore export`

use std::path::PathBuf;

use clap::Args;
use endlore::{
    Error, Result,
    mining::dataset::{self, Population},
    solver::{AtomicFile, excerpt},
    words::counted,
};
use serde_json::json;

use super::{
    Setup,
    concepts::{Concepts, FeatureChoice, Filter},
};

/// Write an ending's positions, with their results and features, to Parquet
#[derive(Args)]
#[command(
    after_help = "Example:\n  endlore export KRvK -o krk.parquet --turn black --features 'room(k),in_check' --fen"
)]
pub struct Export {
    /// The ending, White's men first
    ending: String,
    /// The Parquet file to write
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
    /// The sample's seed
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
        let extension = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if ["csv", "tsv", "txt", "json", "arrow", "ipc", "feather", "xlsx", "data", "lore"].contains(&&*extension) {
            return Err(Error::Input(format!("{path}: export writes Parquet; end the name in .parquet")));
        }
        let shard = self.shard.as_deref().map(shard).transpose()?;
        self.concepts.protect(&self.output)?;
        let context = self.concepts.context(setup, &tables, &ending)?;
        let export = dataset::Export::new(&context, &self.features.features(context.scope())?, self.fen)?;
        let mut file = AtomicFile::create(&self.output)?;
        let condition = self.filter.condition(setup, context.scope())?;
        let mut population = Population::new(&context, self.filter.turn(), condition.as_ref())?;
        self.sample.inspect(|&classes| population.sample(classes, self.seed));
        shard.inspect(|&(shard, shards)| population.shard(shard, shards));
        export.write(&population, &mut file)?;
        file.commit()?;
        let (rows, columns) = (population.classes(), Vec::from_iter(export.columns()));
        let json = json!({"path": path.to_string(), "rows": rows, "columns": columns});
        setup.out.result(&json, || {
            format!("wrote {} and {} to {path}", counted(rows, "row"), counted(columns.len(), "column"))
        })?;
        Ok(0)
    }
}
