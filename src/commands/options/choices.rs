//! The strategies whose choices become columns and features.

use std::{path::Path, sync::Arc};

use clap::Args;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Concepts, ForEnding, StrategySource, typed};
use crate::{
    Error, Result,
    analysis::strategies::{Recipe, shared_ending},
    commands::{Job, Player},
    mining::{
        Context, Document,
        strategy::{Agent, Choices, HoldsAgent},
    },
};

impl HoldsAgent for Player {
    fn agent(&self) -> &Agent<'_> {
        Player::agent(self)
    }
}

/// Any number of strategies for a request's ending.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ChoicesOf {
    /// A strategy whose choices formulas may use: depth_lost, goal_number, look_ahead, allowed_count, game_length,
    /// proved, effort. Repeat it for several, and each name has the strategy's in front
    #[arg(long = "strategy", value_name = "S")]
    #[serde(rename = "strategy", alias = "strategies", deserialize_with = "one_or_several")]
    pub sources: Vec<StrategySource>,
}

fn one_or_several<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<StrategySource>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a strategy, or a list of them")]
    enum Given {
        Several(Vec<StrategySource>),
        One(StrategySource),
    }
    Ok(match Given::deserialize(deserializer)? {
        Given::Several(sources) => sources,
        Given::One(source) => vec![source],
    })
}

/// An ending whose formulas may use some strategies' choices.
#[non_exhaustive]
pub struct WithChoices<'a> {
    /// The ending, on the board that the strategies are written for.
    pub context: Context<'a>,
    /// Each strategy's choices.
    pub choices: Vec<Arc<Choices<'static>>>,
}

impl ChoicesOf {
    /// The files that they are read from.
    pub fn files(&self) -> impl Iterator<Item = impl AsRef<Path>> {
        self.sources.iter().filter_map(StrategySource::path)
    }

    /// What formulas are evaluated in: an ending with its concepts, and with the strategies' choices as features.
    pub fn context<'a>(&self, job: &'a Job, concepts: &Concepts, ending: &str) -> Result<Context<'a>> {
        Ok(self.open(job, concepts, ending, false)?.context)
    }

    /// The same, with the choices themselves. `with_effort` gives them columns of effort.
    pub fn open<'a>(
        &self,
        job: &'a Job,
        concepts: &Concepts,
        ending: &str,
        with_effort: bool,
    ) -> Result<WithChoices<'a>> {
        let mut recipes = Vec::new();
        for source in &self.sources {
            if source.engine().is_some() {
                return Err(Error::Input("an engine has no choices as data; `compare` samples its games".into()));
            }
            let recipe = source.recipe(job, concepts, ForEnding::Exactly(ending))?;
            // A mistake in the last strategy should show before the first has been worked out.
            recipe.load(job.tables())?;
            recipes.push(recipe);
        }
        let ending = shared_ending(&recipes)?.map_or_else(|| job.ending(ending), |ending| Ok(ending.clone()))?;
        let mut scope = concepts.scope(job, &ending)?;
        // Where a strategy tells orientations apart, so must the rows and counts.
        if recipes.iter().filter_map(Recipe::document).any(|document| !document.symmetric) {
            scope = scope.with(&Document::parse("a strategy's symmetry", "symmetry none")?)?;
        }

        let mut all = Vec::new();
        for (recipe, name) in recipes.iter().zip(self.names()) {
            let mut choices = Choices::new(job.player(recipe)?);
            if recipes.len() > 1 {
                choices = choices.named(&name);
            }
            let choices = Arc::new(if with_effort { choices.with_effort() } else { choices });
            for feature in choices.features() {
                scope = scope.supplied_with(feature);
            }
            all.push(choices);
        }
        Ok(WithChoices { context: Context::new(job.tables(), scope, job.scoring())?, choices: all })
    }

    /// Each one's name, less any folder and extension. Where several would be alike, the later ones are numbered.
    fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for source in &self.sources {
            let stem = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
            let stem = stem.replace(|c: char| !c.is_alphanumeric(), "_");
            let mut name = stem.clone();
            let mut number = 1;
            while names.contains(&name) {
                number += 1;
                name = format!("{stem}_{number}");
            }
            names.push(name);
        }
        names
    }

    /// The strategies, as they would be typed into a shell.
    pub fn typed(&self) -> String {
        self.sources.iter().map(|source| typed("strategy", Some(source.name()))).collect()
    }
}
