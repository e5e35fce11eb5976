//! What the Python side asks for. Each call reads the fields that it needs.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use endlore::{
    Error, Result,
    mining::{
        Context, Document, Feature, Formula, Scope,
        dataset::{Layout, Population},
        rules::Learner,
    },
    solver::{Building, Colour, Ending, Progress, Scoring, Tablebase, Variant},
};
use serde::Deserialize;

/// A strategy: the name of a file or a shipped one, `.lore` text, or the place of a model's scores.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Player {
    pub name: String,
    pub text: Option<String>,
    pub scores: Option<usize>,
    pub side: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    pub ending: String,
    pub board: Option<String>,
    pub men: BTreeMap<String, String>,
    pub metric: Option<String>,
    pub rule50: bool,
    pub tables: Option<PathBuf>,
    pub solve_missing: bool,
    pub no_solve: bool,
    pub syzygy: Option<PathBuf>,
    pub concepts: Vec<String>,

    pub features: Option<Vec<String>>,
    pub invent: bool,
    pub oracle_free: bool,
    pub condition: Option<String>,
    pub turn: Option<String>,
    pub sample: Option<usize>,
    pub stratify: Option<String>,
    pub seed: u64,
    pub shard: Option<(usize, usize)>,
    pub fen: bool,
    pub optimal: bool,
    pub moves: bool,
    pub split: Option<f64>,
    pub path: Option<PathBuf>,

    pub target: String,
    pub learner: String,
    pub leaves: Option<usize>,
    pub max_depth: Option<usize>,
    pub max_size: Option<usize>,
    pub lookahead: usize,
    pub one_sided: Option<String>,
    pub steps: Option<u64>,
    pub holdout: Option<f64>,
    pub names: Vec<String>,
    pub classes: Option<Vec<String>>,

    pub horizon: Option<u32>,
    pub budget: Option<f64>,
    pub players: Vec<Player>,
    pub positions: Vec<String>,
    pub text: Option<String>,
    pub man: String,
    pub added: bool,
    pub limit: usize,
}

pub fn colour(name: Option<&str>) -> Result<Option<Colour>> {
    let named = |name: &str| {
        Colour::BOTH
            .into_iter()
            .find(|colour| colour.name() == name)
            .ok_or_else(|| Error::Input(format!("a side is white or black, not `{name}`")))
    };
    name.map(named).transpose()
}

impl Request {
    pub fn parse(json: &str) -> pyo3::PyResult<Request> {
        serde_json::from_str(json).map_err(|cause| {
            crate::EndloreError::new_err(format!("an argument has a wrong type or is out of range: {cause}"))
        })
    }

    pub fn variant(&self) -> Result<Arc<Variant>> {
        let mut variant = Variant::new(self.board.as_deref().unwrap_or("8x8").parse()?);
        self.men.iter().try_for_each(|(letter, moves)| variant.declare(&format!("{letter}={moves}")))?;
        Ok(variant.into())
    }

    pub fn scoring(&self) -> Result<Scoring> {
        Ok(Scoring { metric: self.metric.as_deref().unwrap_or("dtc").parse()?, rule50: self.rule50 })
    }

    pub fn tables(&self, progress: Progress) -> Result<Tablebase> {
        let given = self
            .tables
            .clone()
            .or(std::env::var_os("ENDLORE_TABLES").filter(|folder| !folder.is_empty()).map(PathBuf::from));
        let folder = given
            .or_else(|| Some(dirs::cache_dir()?.join("endlore")))
            .ok_or_else(|| Error::Input("this user has no cache folder; give `tables`".into()))?;
        let building = if self.ending.is_empty() && !self.solve_missing { Building::Small } else { Building::Always };
        Ok(Tablebase::new(folder)
            .with_building(if self.no_solve { Building::Never } else { building })
            .with_progress(progress))
    }

    pub fn documents(&self) -> Result<Vec<Document>> {
        Ok(self
            .concepts
            .iter()
            .map(|text| Document::parse("the concepts", text))
            .collect::<endlore::mining::Result<_>>()?)
    }

    pub fn ending(&self) -> Result<Ending> {
        Ok(Ending::parse(&self.variant()?, &self.ending)?)
    }

    pub fn context<'a>(&self, tables: &'a Tablebase) -> Result<Context<'a>> {
        let scope = self.documents()?.iter().try_fold(Scope::new(&self.ending()?)?, Scope::with)?;
        Ok(Context::new(tables, scope, self.scoring()?)?)
    }

    pub fn features(&self, scope: &Scope) -> Result<Vec<Feature>> {
        let named = |names: &Vec<String>| names.iter().map(|name| scope.feature("a feature", name)).collect();
        let mut features = self.features.as_ref().map_or_else(|| scope.features(), named)?;
        features.extend(if self.invent { endlore::learning::inventions(scope)? } else { vec![] });
        Ok(if self.oracle_free { scope.oracle_free(&features)? } else { features })
    }

    pub fn condition(&self) -> Result<Option<Formula>> {
        Ok(self.condition.as_deref().map(|text| Formula::parse("where", text)).transpose()?)
    }

    pub fn population(&self, context: &Context) -> Result<Population> {
        let mut population = Population::new(context, colour(self.turn.as_deref())?, self.condition()?.as_ref())?;
        match (self.sample, self.stratify.as_deref()) {
            (Some(classes), Some(by @ ("depth" | "result"))) => {
                population.stratify(context, classes, by == "depth", self.seed)?
            }
            (Some(classes), None) => population.sample(classes, self.seed),
            (None, None) => {}
            _ => return Err(Error::Input("a sample is stratified by depth or by result".into())),
        }
        match self.shard {
            Some((shard, shards)) if shard < shards => population.shard(shard + 1, shards),
            Some(_) => return Err(Error::Input("shards are numbered from 0, below their number".into())),
            None => {}
        }
        Ok(population)
    }

    pub fn layout(&self) -> Layout {
        let mut layout = Layout::default();
        (layout.fen, layout.optimal, layout.moves, layout.split, layout.seed) =
            (self.fen, self.optimal, self.moves, self.split, self.seed);
        layout
    }

    pub fn learner(&self) -> Result<Learner> {
        let mut learner = Learner::new(self.learner.parse()?);
        (learner.leaves, learner.depth, learner.size, learner.lookahead) =
            (self.leaves, self.max_depth, self.max_size, self.lookahead);
        (learner.one_sided, learner.steps, learner.seed) =
            (self.one_sided.clone(), self.steps.unwrap_or(learner.steps), self.seed);
        Ok(learner)
    }
}
