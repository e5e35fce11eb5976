//! `endlore learn`

use std::path::{Path, PathBuf};

use clap::Args;
use endlore::{
    Error, Result,
    mining::{
        Feature,
        dataset::Dataset,
        rules::{self, Limit, Task},
    },
    solver::AtomicFile,
    words::{self, counted, grouped, percent},
};
use serde_json::json;

use super::{
    Setup,
    concepts::{Concepts, FeatureChoice, Filter},
    output::refuse_to_overwrite,
};

/// Learn a decision tree from every position of an ending, or a Parquet file, and print it as rules
#[derive(Args)]
#[command(after_help = "Example:\n  endlore learn KRvK --target result --turn black --exact -o rules.lore")]
pub struct Learn {
    /// An ending, or a Parquet file
    #[arg(value_name = "DATASET-OR-ENDING")]
    source: String,
    /// What to predict: a column; or for an ending result, depth, depth_band, or any number or condition
    #[arg(long, value_name = "COLUMN", default_value = "result", allow_hyphen_values = true)]
    target: String,
    /// The .lore file to write
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
    /// Grow until no row is wrong, adding the men's files and ranks to the default features
    #[arg(long, conflicts_with = "leaves")]
    exact: bool,
    /// The most leaves in the tree
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    leaves: u32,
    #[command(flatten)]
    features: FeatureChoice,
    #[command(flatten)]
    concepts: Concepts,
    #[command(flatten)]
    filter: Filter,
}

impl Learn {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        self.output.iter().try_for_each(|output| refuse_to_overwrite(Path::new(&self.source), output))?;
        self.output.iter().try_for_each(|output| self.concepts.protect(output))?;
        let file = self.output.as_deref().map(AtomicFile::create).transpose()?;
        let is_file = Path::new(&self.source).is_file()
            || (self.source.contains(['.', '/']) && setup.ending(&self.source).is_err());
        let task = if is_file { self.on_dataset() } else { self.on_ending(setup) }?;
        task.notices.iter().for_each(|notice| setup.out.notice(notice));
        let set = task.learn(if self.exact { Limit::Exact } else { Limit::Leaves(self.leaves as usize) })?;
        let size = set.size(task.scope.as_ref())?;
        let summary = format!(
            "{}: {}, size {size}; {} wrong of {} ({} right, against {} for the commonest answer).",
            words::question(&set),
            counted(set.rules.len(), "rule"),
            grouped(set.errors),
            counted(set.rows, "row"),
            percent(set.rows - set.errors, set.rows),
            percent(set.rows - set.baseline_errors, set.rows),
        );
        if let Some(mut file) = file {
            file.append(rules::write(task.scope.as_ref(), std::slice::from_ref(&set), &summary)?.as_bytes())?;
            file.commit()?;
        }
        let json = json!({"rows": set.rows, "errors": set.errors, "rules": set.rules.len(), "size": size, "baseline_errors": set.baseline_errors});
        setup.out.result(&json, || format!("{}\n{summary}", set.statement()))?;
        if self.exact && set.errors > 0 {
            setup.out.notice("not exact: some rows with the same features have different answers");
        }
        Ok(u8::from(self.exact && set.errors > 0))
    }

    fn on_dataset(&self) -> Result<Task> {
        if self.filter.has_condition() {
            return Err(Error::Input("--where applies to an ending; filter a dataset when it is exported".into()));
        }
        let names = self.features.list.as_deref().map(|list| Feature::split(list).collect::<Vec<_>>());
        Ok(Task::on_dataset(
            &Dataset::open(Path::new(&self.source))?,
            &self.target,
            self.filter.turn(),
            names.as_deref(),
        )?)
    }

    fn on_ending(&self, setup: &Setup) -> Result<Task> {
        let (ending, tables) = (setup.ending(&self.source)?, setup.tables());
        let context = self.concepts.context(setup, &tables, &ending)?;
        let mut features = self.features.features(context.scope())?;
        for slot in (0..ending.men().len()).filter(|_| self.exact && self.features.list.is_none()) {
            for axis in ["file", "rank"] {
                features.push(Feature::expression("a feature", &format!("{axis}({})", ending.slot_name(slot)))?);
            }
        }
        Ok(Task::on_ending(
            &context,
            &self.target,
            self.filter.turn(),
            self.filter.condition(setup, context.scope())?.as_ref(),
            features,
        )?)
    }
}
