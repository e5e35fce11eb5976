//! `learn`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Respond, Response,
    options::{ChoicesOf, Concepts, DialectChoice, FeatureChoice, Filter, LearnerChoice, typed, within},
};
use crate::{
    Error, Result,
    analysis::learning::{ModelFigures, inventions},
    mining::{
        Context,
        dataset::Dataset,
        rules::{Assessment, Budget, Extras, Family, Learned, Learner, Task},
    },
    render::{
        self, diagram,
        learning::{RuleCard, summary},
    },
    solver::{AtomicFile, Ending},
};

/// Learn rules from every position of an ending, or every row of a file
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore learn KPvK --turn white --exact -o rules.lore\n  \
                        endlore learn games.csv --target outcome --exact --folds 10")]
#[serde(default)]
pub struct Learn {
    /// An ending, or a Parquet, Arrow or CSV file, or a folder of such
    #[arg(value_name = "DATASET-OR-ENDING")]
    pub source: String,
    /// What to predict: a column; or for an ending result, depth, depth_band, optimal, or any number or condition
    /// [default: result, or a file's last column]
    #[arg(long, value_name = "COLUMN", allow_hyphen_values = true)]
    pub target: Option<String>,
    /// The .lore file to write
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
    /// What to learn with.
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: LearnerChoice,
    /// Offer the ending's concepts and new compositions of the built-ins too, and define those that are kept. auto
    /// does so by itself where its budget allows, unless --features is given
    #[arg(long)]
    pub invent: bool,
    /// Count each row by this column, in learning and in scoring [default: weight, the positions in a row's class]
    #[arg(long, value_name = "COLUMN", num_args = 0..=1, default_missing_value = "weight")]
    pub weight: Option<String>,
    /// Learn from only so many of an ending's symmetry classes, chosen uniformly by the seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub sample: Option<u64>,
    /// Also measure the learner on this share of the rows, held out
    #[arg(long, value_name = "SHARE", conflicts_with = "folds")]
    pub holdout: Option<f64>,
    /// Also measure it by cross-validation
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..=100))]
    pub folds: Option<u16>,
    /// Make the rules a feature with this name, for a later `learn --concepts`
    #[arg(long = "as", value_name = "NAME")]
    #[serde(rename = "as")]
    pub name: Option<String>,
    /// Print the rules in plain English
    #[arg(long)]
    pub english: bool,
    /// Put the rules themselves in the response too, for callers that have no files.
    #[arg(skip)]
    pub inline: bool,
    /// The features to learn from.
    #[command(flatten)]
    #[serde(flatten)]
    pub features: FeatureChoice,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The strategies whose choices are features.
    #[command(flatten)]
    #[serde(flatten)]
    pub strategies: ChoicesOf,
    /// The positions to learn from.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// How to read a CSV file.
    #[command(flatten)]
    #[serde(flatten)]
    pub dialect: DialectChoice,
}

/// A model that has been learned.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Model {
    /// Its size and accuracy.
    #[serde(flatten)]
    pub figures: ModelFigures,
    /// The rules themselves, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inline: Option<InlineRules>,
    /// The model, as the learner gave it.
    #[serde(skip)]
    pub learned: Learned,
    /// The rules as they are printed: in English, or in `.lore` after the definitions that they use.
    #[serde(skip)]
    statement: String,
    /// Whether it was to be exact, and is not.
    #[serde(skip)]
    falls_short: bool,
}

/// What a caller with no files needs in order to keep and show rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct InlineRules {
    /// The text of a file that loads again.
    pub lore: String,
    /// How they do, in a sentence or two.
    pub summary: String,
    /// Each rule in words, with a diagram.
    pub rules: Vec<RuleCard>,
}

impl Command for Learn {
    type Response = Model;

    fn files(&self) -> Files {
        let source = Path::new(&self.source);
        let dataset = (source.is_file() || self.looks_like_a_path()).then_some(source);
        Files::none()
            .reading(dataset)
            .reading(&self.concepts.files)
            .reading(self.strategies.files())
            .writing_as(Content::Lore, &self.output)
    }

    fn run(&self, job: &Job, respond: Respond<Model>) -> Result<()> {
        self.check()?;
        let file = self.output.as_deref().map(AtomicFile::create).transpose()?;
        let context =
            self.ending(job)?.map(|_| self.strategies.context(job, &self.concepts, &self.source)).transpose()?;
        let context = context.as_ref();
        let task = match context {
            Some(context) => self.on_ending(job, context)?,
            None => self.on_dataset(job)?,
        };
        for notice in &task.notices {
            job.notice(notice);
        }
        self.note_unused_options(job, context.is_some())?;
        self.name.as_deref().map(|name| task.check_name(name)).transpose()?;
        let learner = self.learner(&task)?;
        let held_out = self.held_out(job, &task, &learner)?;
        let learned = task.fit(&learner, &|line| job.report(line))?;
        let summary = summary(&learned, held_out.as_ref());
        let lore = |remarks: &[String]| task.write(context, &learned, self.name.as_deref(), remarks, &diagram::text);
        if let Some(mut file) = file {
            let remarks = [vec![self.typed(job)], summary.clone()].concat();
            file.append(lore(&remarks)?.as_bytes())?;
            file.commit()?;
        }
        let mut inline = None;
        if self.inline {
            let rules = render::learning::cards(&task, context, &learned)?;
            inline = Some(InlineRules { lore: lore(&summary)?, summary: summary.join("\n"), rules });
        }
        let falls_short = self.choice.exact && learned.set.errors > 0;
        respond(Model {
            figures: ModelFigures::new(&learned, held_out.as_ref()),
            inline,
            statement: render::learning::statement(&task, &learned, self.english),
            learned,
            falls_short,
        })?;
        if falls_short {
            job.notice(match learner.family {
                Family::Sum => "not exact: no weighted sum of this size gives every answer",
                _ => "not exact: some rows with the same features have different answers",
            });
        }
        Ok(())
    }
}

impl Learn {
    fn check(&self) -> Result<()> {
        self.choice.family()?;
        within("sample", self.sample, 1..=u64::MAX)?;
        within("folds", self.folds, 2..=100)?;
        within("holdout", self.holdout, 0.0..=1.0)?;
        if self.holdout.is_some() && self.folds.is_some() {
            return Err(Error::Input("a learner is measured by `holdout` or by `folds`, not both".into()));
        }
        Ok(())
    }

    fn is_auto(&self) -> Result<bool> {
        Ok(self.choice.family()? == Family::Auto)
    }

    /// How many times the learner is fitted: on all the rows, and on those that are not held out.
    fn fits(&self) -> usize {
        1 + self.folds.map_or(self.holdout.is_some().into(), usize::from)
    }

    fn budget(&self) -> Budget {
        self.choice.budget(self.invent || self.fits() > 1)
    }

    fn learner(&self, task: &Task) -> Result<Learner> {
        let mut learner = self.choice.learner(task.verdicts())?;
        learner.budget = self.budget().shared(self.fits());
        learner.validates = self.is_auto()? && self.fits() > 1;
        if self.prunes()? {
            learner.prunes = true;
            learner.leaves = None;
        }
        Ok(learner)
    }

    /// Whether the size is left to the learner: rows are held out to judge it by, and nothing says how large it is to be.
    fn prunes(&self) -> Result<bool> {
        Ok(self.is_auto()? && self.fits() > 1 && !self.choice.exact && self.choice.max_size.is_none())
    }

    /// What the task is to have besides the features that were asked for.
    fn extras(&self) -> Result<Extras> {
        let are_features_open = self.features.list.is_none();
        let mut extras = Extras::default();
        extras.weight.clone_from(&self.weight);
        extras.sample = self.sample.map(|classes| usize::try_from(classes).unwrap_or(usize::MAX));
        extras.seed = self.choice.seed;
        extras.writes_out = self.choice.family()? == Family::Points;
        extras.coordinates = are_features_open && self.choice.exact && !self.invent;
        if self.is_auto()? {
            extras.coordinates = are_features_open && (self.choice.has_no_limit() || self.prunes()?);
            extras.inventions = are_features_open.then(|| self.budget());
            extras.must_invent = self.invent;
        }
        Ok(extras)
    }

    /// Says which of the options that were given can make no difference.
    fn note_unused_options(&self, job: &Job, is_ending: bool) -> Result<()> {
        let unused = |options: &str, what: &str| {
            if !options.is_empty() {
                job.notice(&format!("{} is ignored, since it does not apply to {what}", options.trim()));
            }
        };
        if is_ending {
            unused(&self.dialect.typed(), "an ending");
        } else {
            unused(&(job.settings().typed() + &self.concepts.typed()), "a dataset");
        }
        for option in self.choice.unused(self.fits() > 1 || self.sample.is_some())? {
            unused(option, "this learner");
        }
        if self.choice.family()? == Family::Sum {
            unused(&(typed("as", self.name.as_ref()) + &typed("english", self.english.then_some(""))), "a sum");
        }
        Ok(())
    }

    fn looks_like_a_path(&self) -> bool {
        self.source.contains(['.', '/']) || Path::new(&self.source).is_dir()
    }

    /// The ending that the source names, or none if it is a dataset.
    fn ending(&self, job: &Job) -> Result<Option<Ending>> {
        if Path::new(&self.source).is_file() {
            return Ok(None);
        }
        match job.ending(&self.source) {
            Err(_) if self.looks_like_a_path() => Ok(None),
            ending => ending.map(Some),
        }
    }

    fn on_ending(&self, job: &Job, context: &Context) -> Result<Task> {
        let scope = context.scope();
        let mut features = self.features.features(scope)?;
        if self.invent && !self.is_auto()? {
            features.extend(inventions(scope)?);
        }
        let condition = self.filter.condition(job, scope)?;
        let target = self.target.as_deref().unwrap_or("result");
        Ok(Task::on_ending_with(context, target, self.filter.turn(), condition.as_ref(), features, &self.extras()?)?)
    }

    fn on_dataset(&self, job: &Job) -> Result<Task> {
        if self.filter.condition.is_some() || self.invent || !self.strategies.sources.is_empty() {
            return Err(Error::Input(
                "--where, --invent and --strategy apply to an ending; choose a dataset's rows and features when it is exported"
                    .into(),
            ));
        }
        if self.sample.is_some() {
            return Err(Error::Input("--sample applies to an ending; sample a dataset when it is exported".into()));
        }
        let path = Path::new(&self.source);
        let features = self.features.names();
        let mut dialect = self.dialect.dialect(job)?;
        dialect.wanted.extend(self.target.iter().chain(&self.weight).cloned());
        dialect.wanted.extend(features.iter().flatten().map(|&name| name.to_owned()));
        let dataset = Dataset::open_as(path, &dialect)?;
        job.note_guess(path, dataset.guess);

        let result = dataset.column("result").ok();
        let last =
            dataset.names().filter(|&name| !name.starts_with("__") && Some(name) != self.weight.as_deref()).last();
        let usual = result.or(last).unwrap_or("result");
        let target = self.target.as_deref().unwrap_or(usual);
        let mut task =
            Task::on_dataset_with(&dataset, target, self.filter.turn(), features.as_deref(), &self.extras()?)?;
        if self.target.is_none() && result.is_none() {
            task.notices.insert(0, format!("predicting `{usual}`, the last column; --target names another"));
        }
        Ok(task)
    }

    /// How the learner does on rows that it has not seen, if that was asked.
    fn held_out(&self, job: &Job, task: &Task, learner: &Learner) -> Result<Option<Assessment>> {
        let report = |line: &str| job.report(line);
        if let Some(share) = self.holdout {
            return Ok(Some(task.hold_out(learner, share, &report)?));
        }
        if let Some(folds) = self.folds {
            return Ok(Some(task.cross_validate(learner, folds.into(), &report)?));
        }
        Ok(None)
    }

    /// The learner's steps and seed. A sample needs the seed even if the learner does not.
    fn typed_search(&self) -> String {
        let search = self.choice.typed_search();
        if search.is_empty() { typed("seed", self.sample.map(|_| self.choice.seed)) } else { search }
    }

    /// The command, with the options that decide what is learned.
    fn typed(&self, job: &Job) -> String {
        let is_auto = self.is_auto().unwrap_or(false);
        let options = [
            job.settings().typed(),
            typed("encoding", job.settings().encoding.as_ref()),
            self.dialect.typed(),
            typed("target", self.target.as_ref()),
            typed("turn", self.filter.turn().map(|turn| turn.name())),
            typed("where", self.filter.condition.as_ref()),
            typed("sample", self.sample),
            self.concepts.typed(),
            self.strategies.typed(),
            self.choice.typed_limits(),
            typed("invent", self.invent.then_some("")),
            self.features.typed(),
            typed("weight", self.weight.as_ref()),
            // The fits share the budget, so their number decides what is learned.
            typed("holdout", self.holdout.filter(|_| is_auto)),
            typed("folds", self.folds.filter(|_| is_auto)),
            typed("as", self.name.as_ref()),
            self.typed_search(),
        ];
        let source = Path::new(&self.source).file_name().unwrap_or_default();
        format!("endlore learn {}{}", source.display(), options.concat())
    }
}

impl Response for Model {
    fn text(&self) -> String {
        let held_out = self.figures.held_out.as_ref();
        let tables = render::learning::tables(&self.learned, held_out);
        format!("{}\n{tables}\n{}", self.statement, summary(&self.learned, held_out).join("\n"))
    }

    fn exit_code(&self) -> u8 {
        self.falls_short.into()
    }
}
