//! `endlore learn`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    Setup,
    concepts::{Concepts, FeatureChoice, Filter},
    output::{option, refuse_to_overwrite},
};
use crate::{
    Error, Result, diagram, learning,
    mining::{
        Context, Feature,
        dataset::Dataset,
        rules::{Family, Learner, Task},
    },
    solver::AtomicFile,
};

/// Learn rules from every position of an ending, or every row of a file
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore learn KPvK --turn white --learner list --exact --invent -o rules.lore\n  \
                        endlore learn games.csv --target outcome --exact --folds 10"
)]
pub struct Learn {
    /// An ending, or a Parquet, Arrow or CSV file
    #[arg(value_name = "DATASET-OR-ENDING")]
    source: String,
    /// What to predict: a column; or for an ending result, depth, depth_band, optimal, or any number or condition
    /// [default: result, or a file's last column]
    #[arg(long, value_name = "COLUMN", allow_hyphen_values = true)]
    target: Option<String>,
    /// The .lore file to write
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
    /// tree, list (ordered rules with exceptions), regression (a tree for a number) or sum
    #[arg(long, value_name = "KIND", default_value = "tree")]
    learner: String,
    /// Go on until no row is wrong. Without --invent, this adds the men's files and ranks to the default features
    #[arg(long, conflicts_with_all = ["leaves", "max_size", "max_depth"])]
    exact: bool,
    /// The most leaves in a tree [default: 20, if nothing else limits it]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    leaves: Option<u32>,
    /// The most tests on the way to a leaf
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// Grow out so many splits of each of a tree's nodes, and keep the one with fewest leaves
    #[arg(long, value_name = "N")]
    lookahead: Option<u8>,
    /// Write a tree with two verdicts as one nested condition, on the features that make it smallest
    #[arg(long)]
    nested: bool,
    /// The greatest size [default: 30 for a list, 6 for a sum]
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// Never give this verdict wrongly [default: win, or else loss or true]
    #[arg(long, value_name = "VERDICT", num_args = 0..=1, default_missing_value = "")]
    one_sided: Option<String>,
    /// Offer the ending's concepts and new compositions of the built-ins too, and define those that are kept
    #[arg(long)]
    invent: bool,
    /// Also measure the learner on this share of the rows, held out
    #[arg(long, value_name = "SHARE", conflicts_with = "folds")]
    holdout: Option<f64>,
    /// Also measure it by cross-validation
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..=100))]
    folds: Option<u16>,
    /// The changes that are tried on a list, or on a nested tree's features
    #[arg(long, value_name = "N", default_value_t = 200)]
    steps: u64,
    /// The seed of those, and of the rows held out
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Make the rules a feature with this name, for a later `learn --concepts`
    #[arg(long = "as", value_name = "NAME")]
    name: Option<String>,
    /// Print the rules in plain English
    #[arg(long)]
    english: bool,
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
        let (family, tables): (Family, _) = (self.learner.parse()?, setup.tables());
        let file = self.output.as_deref().map(AtomicFile::create).transpose()?;
        let is_file = Path::new(&self.source).is_file()
            || (self.source.contains(['.', '/']) && setup.ending(&self.source).is_err());
        let context =
            (!is_file).then(|| self.concepts.context(setup, &tables, &setup.ending(&self.source)?)).transpose()?;
        let task = context.as_ref().map_or_else(|| self.on_dataset(), |context| self.on_ending(setup, context))?;
        task.notices.iter().for_each(|notice| setup.out.notice(notice));
        let (learner, progress) = (self.learner(family, &task), setup.out.progress());
        let held_out = match (self.holdout, self.folds) {
            (Some(share), _) => Some(task.hold_out(&learner, share, &*progress)?),
            (_, folds) => folds.map(|folds| task.cross_validate(&learner, folds.into(), &*progress)).transpose()?,
        };
        let learned = task.fit(&learner, &*progress)?;
        let summary = learning::summary(&learned, held_out.as_ref());
        if let Some(mut file) = file {
            let remarks = [vec![self.command()], summary.clone()].concat();
            file.append(
                task.write(context.as_ref(), &learned, self.name.as_deref(), &remarks, &diagram::text)?.as_bytes(),
            )?;
            file.commit()?;
        }
        setup.out.result(&learning::json(&learned, held_out.as_ref()), || {
            let english = learned.set.rules.iter().map(|rule| rule.words() + "\n");
            let rules = if self.english && learned.sum.is_none() {
                english.collect()
            } else {
                task.definitions(&learned) + &learned.statement()
            };
            format!("{rules}\n{}\n{}", learning::tables(&learned, held_out.as_ref()), summary.join("\n"))
        })?;
        let inexact = self.exact && learned.set.errors > 0;
        if inexact {
            setup.out.notice("not exact: some rows with the same features have different answers");
        }
        Ok(inexact.into())
    }

    fn learner(&self, family: Family, task: &Task) -> Learner {
        let mut learner = Learner::new(family);
        let unlimited = !self.exact && self.leaves.is_none() && self.max_size.or(self.max_depth).is_none();
        learner.leaves = self
            .leaves
            .map(|leaves| leaves as usize)
            .or((unlimited && matches!(family, Family::Tree | Family::Regression)).then_some(20));
        learner.size = self.max_size.or((unlimited && family == Family::List).then_some(30));
        let usual = ["win", "loss", "true"]
            .into_iter()
            .find(|usual| task.verdicts().iter().any(|own| own == usual))
            .unwrap_or("win");
        learner.one_sided =
            self.one_sided.as_ref().map(|verdict| if verdict.is_empty() { usual.into() } else { verdict.clone() });
        (learner.depth, learner.steps, learner.seed) = (self.max_depth, self.steps, self.seed);
        (learner.lookahead, learner.nested) = (self.lookahead.unwrap_or(0).into(), self.nested);
        learner
    }

    /// The options that decide what is learned.
    fn command(&self) -> String {
        let listing = self.learner == "list" || self.nested;
        let options = [
            option("target", self.target.as_ref()),
            option("turn", self.filter.turn().map(|turn| turn.name())),
            option("where", self.filter.condition.as_ref()),
            self.concepts.options(),
            option("learner", Some(&self.learner)),
            option("exact", self.exact.then_some("")),
            option("leaves", self.leaves),
            option("max-depth", self.max_depth),
            option("lookahead", self.lookahead),
            option("nested", self.nested.then_some("")),
            option("max-size", self.max_size),
            option("one-sided", self.one_sided.as_ref()),
            option("invent", self.invent.then_some("")),
            option("features", self.features.list.as_ref()),
            option("as", self.name.as_ref()),
            option("steps", listing.then_some(self.steps)),
            option("seed", listing.then_some(self.seed)),
        ];
        format!(
            "endlore learn {}{}",
            Path::new(&self.source).file_name().unwrap_or_default().display(),
            options.concat()
        )
    }

    fn on_dataset(&self) -> Result<Task> {
        if self.filter.condition.is_some() || self.invent {
            return Err(Error::Input(
                "--where and --invent apply to an ending; choose a dataset's rows and features when it is exported"
                    .into(),
            ));
        }
        let (dataset, names) = (
            Dataset::open(Path::new(&self.source))?,
            self.features.list.as_deref().map(|list| Feature::split(list).collect::<Vec<_>>()),
        );
        let usual = dataset.names().find(|&name| name == "result").or(dataset.names().last()).unwrap_or("result");
        let target = self.target.as_deref().unwrap_or(usual);
        let mut task = Task::on_dataset(&dataset, target, self.filter.turn(), names.as_deref())?;
        if self.target.is_none() && usual != "result" {
            task.notices.insert(0, format!("predicting `{usual}`, the last column; --target names another"));
        }
        Ok(task)
    }

    fn on_ending(&self, setup: &Setup, context: &Context) -> Result<Task> {
        let (ending, scope) = (context.ending(), context.scope());
        let mut features = self.features.features(scope)?;
        features.extend(if self.invent { learning::inventions(scope)? } else { vec![] });
        let squares = self.exact && self.features.list.is_none() && !self.invent;
        for (slot, axis) in
            (0..ending.men().len()).filter(|_| squares).flat_map(|slot| [(slot, "file"), (slot, "rank")])
        {
            features.push(Feature::expression("a feature", &format!("{axis}({})", ending.slot_name(slot)))?);
        }
        let condition = self.filter.condition(setup, scope)?;
        Ok(Task::on_ending(
            context,
            self.target.as_deref().unwrap_or("result"),
            self.filter.turn(),
            condition.as_ref(),
            features,
        )?)
    }
}
