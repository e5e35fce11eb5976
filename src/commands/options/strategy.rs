//! The options that name a strategy.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Concepts, Turn};
use crate::{
    Error, Result,
    analysis::strategies::{self, ENGINE_PREFIX, Recipe},
    commands::{Files, Job, Player},
    mining::{Document, strategy::Plan},
    solver::{Colour, Ending},
};

/// Where a strategy comes from. The shell gives only names, and JSON may give any of these.
///
/// ```
/// use endlore::commands::options::StrategySource;
///
/// let shipped: StrategySource = serde_json::from_str(r#""krk-bratko""#)?;
/// let inline: StrategySource = serde_json::from_str(r#"{"name": "mine", "text": "ending KRvK\nhorizon 2"}"#)?;
/// assert_eq!([shipped.name(), inline.name()], ["krk-bratko", "mine"]);
/// assert_eq!([shipped.path(), inline.path()], [None, None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "a strategy is a name, {name, text}, {name, side, scores} or {name, side, actions}")]
pub enum StrategySource {
    /// A shipped strategy's name, a `.lore` file's path, or an engine as `uci:COMMAND`.
    Named(String),
    /// The text of a `.lore` file.
    Text {
        /// What stands for it in errors and tables.
        name: String,
        /// Its statements.
        text: String,
    },
    /// A model, which moves to the position that it scores highest.
    Scores {
        /// What stands for it in tables.
        name: String,
        /// The side that it plays.
        side: Turn,
        /// A score for each class with the other side to move, in the order of a dataset's rows.
        scores: Vec<f64>,
    },
    /// A policy, which names its move everywhere.
    Actions {
        /// What stands for it in tables.
        name: String,
        /// The side that it plays.
        side: Turn,
        /// An action of the ending's own planes for each class with that side to move, in the order of a dataset's rows.
        actions: Vec<u32>,
    },
}

impl Default for StrategySource {
    fn default() -> StrategySource {
        StrategySource::Named(String::new())
    }
}

impl From<String> for StrategySource {
    fn from(name: String) -> StrategySource {
        StrategySource::Named(name)
    }
}

/// What a request says about the ending that a strategy is to play.
#[derive(Clone, Copy, Debug)]
pub enum ForEnding<'a> {
    /// Nothing, so the strategy must name its own.
    Own,
    /// This one. A strategy that is written for another is refused.
    Exactly(&'a str),
    /// This one, unless the strategy names its own.
    Otherwise(&'a str),
}

impl<'a> ForEnding<'a> {
    /// The ending of an `--ending` option, if it was given.
    pub fn given(name: Option<&'a str>) -> ForEnding<'a> {
        name.map_or(ForEnding::Own, ForEnding::Exactly)
    }

    /// The ending for a file, with any board and rules that the job's settings give.
    pub fn resolve(self, job: &Job, document: &Document) -> Result<Ending> {
        let Some(written) = &document.ending else { return self.named(job, document.name()) };
        let variant = match job.settings().board()? {
            Some(board) if board != written.board() => written.variant().on(board),
            _ => (**written.variant()).clone(),
        };
        let ending = Ending::new(job.settings().adjusted(variant)?.into(), written.men().iter().copied())?;
        if let ForEnding::Exactly(name) = self {
            let wanted = Ending::parse(ending.variant(), name)?;
            if wanted != ending {
                return Err(Error::Input(format!("{} is written for {ending}, not {wanted}", document.name())));
            }
        }
        Ok(ending)
    }

    /// The ending for a strategy that names none.
    fn named(self, job: &Job, strategy: &str) -> Result<Ending> {
        match self {
            ForEnding::Exactly(name) | ForEnding::Otherwise(name) => job.ending(name),
            ForEnding::Own => Err(Error::Input(format!(
                "{strategy} does not say its ending: that needs a line such as `ending KRvK`, or --ending"
            ))),
        }
    }
}

impl StrategySource {
    /// What stands for it in errors and tables.
    pub fn name(&self) -> &str {
        match self {
            StrategySource::Named(name)
            | StrategySource::Text { name, .. }
            | StrategySource::Scores { name, .. }
            | StrategySource::Actions { name, .. } => name,
        }
    }

    /// The command that starts it, if it is an engine.
    pub fn engine(&self) -> Option<&str> {
        let StrategySource::Named(name) = self else { return None };
        name.strip_prefix(ENGINE_PREFIX)
    }

    /// The file that it is read from, or the engine that it runs, for a request's [`Files`].
    pub fn path(&self) -> Option<PathBuf> {
        let StrategySource::Named(name) = self else { return None };
        self.engine().or(strategies::is_path(name).then_some(name)).map(PathBuf::from)
    }

    /// Its statements. An engine and a model have none.
    pub fn document(&self, job: &Job) -> Result<Document> {
        match self {
            StrategySource::Named(name) if self.engine().is_none() && strategies::is_path(name) => {
                job.read_lore(Path::new(name))
            }
            StrategySource::Named(name) => strategies::find(name),
            StrategySource::Text { name, text } => Ok(Document::parse(name, text)?),
            StrategySource::Scores { name, .. } | StrategySource::Actions { name, .. } => {
                Err(Error::Input(format!("{name} is a model, not `.lore` text")))
            }
        }
    }

    /// Whether it is one of the shipped strategies that play any ending and either side, such as `search-3`.
    pub fn plays_either_side(&self) -> bool {
        let StrategySource::Named(name) = self else { return false };
        let is_general = |text: String| Document::parse(name, &text).is_ok_and(|document| document.ending.is_none());
        self.path().is_none() && Plan::shipped(name).is_some_and(is_general)
    }

    /// The same for one side, if it plays either.
    pub fn playing(&self, side: Colour) -> StrategySource {
        match Plan::shipped(self.name()).filter(|_| side == Colour::Black && self.plays_either_side()) {
            Some(text) => StrategySource::Text { name: self.name().into(), text: format!("side black\n{text}") },
            None => self.clone(),
        }
    }

    /// Its plan, if it is a model.
    fn model(&self) -> Option<Plan> {
        match self {
            StrategySource::Scores { side, scores, .. } => Some(Plan::from_scores((*side).into(), scores.clone())),
            StrategySource::Actions { side, actions, .. } => Some(Plan::from_actions((*side).into(), actions.clone())),
            _ => None,
        }
    }

    /// All that its player is made from, under the job's scoring.
    pub fn recipe(&self, job: &Job, concepts: &Concepts, ending: ForEnding) -> Result<Recipe> {
        let mut recipe = if let Some(plan) = self.model() {
            Recipe::planned(plan, ending.named(job, self.name())?, job.scoring())
        } else {
            let document = self.document(job)?;
            let ending = ending.resolve(job, &document)?;
            Recipe::written(document, ending, job.scoring())
        };
        recipe.concepts = concepts.documents(job)?;
        Ok(recipe)
    }

    /// Its player for commenting on games or playing them. The 50-move rule may score those, but it plays without.
    pub(crate) fn companion(&self, job: &Job, concepts: &Concepts, ending: ForEnding) -> Result<Player> {
        let mut recipe = self.recipe(job, concepts, ending)?;
        recipe.scoring.rule50 = false;
        job.player(&recipe)
    }

    /// Its player, from the workbench's cache if it is there.
    pub fn player(&self, job: &Job, concepts: &Concepts, ending: ForEnding) -> Result<Player> {
        job.player(&self.recipe(job, concepts, ending)?)
    }
}

/// The strategy that a request is about, with its ending and concepts.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct StrategyChoice {
    /// A .lore file, an ending for its plain method, or a shipped strategy such as kbnk-plain-6, krk-bratko, shortest,
    /// fallible-90 or search-3
    pub strategy: StrategySource,
    /// The ending, for a strategy that names none
    #[arg(long)]
    pub ending: Option<String>,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
}

impl StrategyChoice {
    /// A shipped strategy or a file, for its own ending.
    pub fn named(name: &str) -> StrategyChoice {
        StrategyChoice { strategy: StrategySource::Named(name.into()), ..StrategyChoice::default() }
    }

    /// The files that it reads.
    pub fn files(&self) -> Files {
        Files::none().reading(self.strategy.path()).reading(&self.concepts.files)
    }

    /// All that its player is made from.
    pub fn recipe(&self, job: &Job) -> Result<Recipe> {
        self.strategy.recipe(job, &self.concepts, ForEnding::given(self.ending.as_deref()))
    }
}
