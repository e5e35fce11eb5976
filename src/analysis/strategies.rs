//! Finds a strategy by its name or path, and sets its ending up.

use std::path::Path;

use crate::{
    Error, Result,
    mining::{
        Context, Document, Formula, Scope,
        induce::usual_goals,
        strategy::{METHODS, PLAIN, Plan, SHIPPED},
    },
    solver::{Colour, Ending, Position, Scoring, Tablebase},
};

/// What comes before the command of an engine, where a strategy's name would stand.
pub const ENGINE_PREFIX: &str = "uci:";

/// A `.lore` file, or else the shipped strategy with that name. An ending's name stands for its [usual](usual_method) one.
pub fn find(name: &str) -> Result<Document> {
    let path = Path::new(name);
    match Plan::shipped(name) {
        Some(text) if !path.is_file() => Ok(Document::parse(name, &text)?),
        None if name.starts_with(ENGINE_PREFIX) => {
            Err(Error::Input("an engine is sampled, never proved; `compare` and `advise` take one".into()))
        }
        None if !is_path(name) => {
            if let Ok(ending) = Ending::parse(&Default::default(), name) {
                return usual_method(&ending);
            }
            let names: Vec<&str> = PLAIN.iter().chain(SHIPPED).chain(METHODS).map(|(name, _)| *name).collect();
            let general = "shortest, shortest-dtm, shortest-dtz, fallible-90, search-3";
            Err(Error::Input(format!(
                "`{name}` is neither a file nor a shipped strategy ({}, {general})",
                names.join(", ")
            )))
        }
        _ => Ok(Document::read(path)?),
    }
}

/// Those of some shipped files that are written for an ending, with its board and rules.
pub(super) fn shipped_for(ending: &Ending, files: &[(&str, &str)]) -> Result<Vec<Document>> {
    let prefix = format!("{}-", ending.to_string().replace('v', "").to_lowercase());
    let mut documents = Vec::new();
    for (name, text) in files.iter().filter(|(name, _)| name.starts_with(&prefix)) {
        documents.push(Document::parse(name, text)?);
    }
    documents.retain(|document| document.ending.as_ref() == Some(ending));
    Ok(documents)
}

/// The shipped plain method to teach, if the ending has one. Given a horizon, it has the fewest goals within that.
/// Given none, it has the lowest horizon within the usual number of goals, or else the fewest goals.
pub fn plain_method(ending: &Ending, horizon: Option<u32>) -> Result<Option<Document>> {
    let mut methods = shipped_for(ending, PLAIN)?;
    methods.retain(|method| method.start.is_none() && method.side == Colour::White);
    let chosen = match horizon {
        Some(_) => methods.iter().find(|method| method.horizon <= horizon),
        None => methods.iter().rfind(|method| method.goals.len() <= usual_goals(ending)).or(methods.first()),
    };
    Ok(chosen.cloned())
}

/// An ending's shipped methods that are proved from a start of their own, and then its shipped defences.
pub fn further_methods(ending: &Ending) -> Result<Vec<Document>> {
    let mut methods = shipped_for(ending, PLAIN)?;
    methods.retain(|method| method.start.is_some() || method.side == Colour::Black);
    methods.extend(shipped_for(ending, METHODS)?.into_iter().filter(|method| method.side == Colour::Black));
    methods.sort_by_key(|method| method.side.index());
    Ok(methods)
}

/// The shipped strategy that plays an ending when none is named: its plain method, or else any other.
pub fn usual_method(ending: &Ending) -> Result<Document> {
    if let Some(method) = plain_method(ending, None)? {
        return Ok(method);
    }
    shipped_for(ending, &[SHIPPED, METHODS].concat())?.into_iter().next().ok_or_else(|| {
        Error::Input(format!("no strategy is shipped for {ending}; `induce {ending} --plain -o F.lore` finds one"))
    })
}

/// The shipped strategy for the side to move: one whose start holds there; or else the usual method of its men; or
/// else any other, such as a defence.
pub fn method_for(tables: &Tablebase, position: &Position) -> Result<Document> {
    let as_side = |side| if position.turn() == side { position.clone() } else { position.swapped() };
    let mut others = Vec::new();
    for side in Colour::BOTH {
        let position = as_side(side);
        let ending = position.ending()?;
        for document in shipped_for(&ending, &[PLAIN, SHIPPED, METHODS].concat())? {
            if document.side != side {
                continue;
            }
            if let Some(start) = &document.start {
                let context = Context::new(tables, Scope::new(&ending)?.with(&document)?, Scoring::default())?;
                let holds =
                    context.for_few_positions(side, [(start, None)])?.positions(std::slice::from_ref(&position))?;
                if holds[0][0] != 0 {
                    return Ok(document);
                }
            }
            others.push(document);
        }
    }
    let widest = others.into_iter().min_by_key(|other| other.start.is_some());
    usual_method(&as_side(Colour::White).ending()?).or_else(|none| widest.ok_or(none))
}

/// Whether [`find`] would take a name as a file's. A file hides the shipped strategy of the same name.
pub fn is_path(name: &str) -> bool {
    let path = Path::new(name);
    if Plan::shipped(name).is_some() { path.is_file() } else { path.exists() || name.contains(['.', '/']) }
}

/// What chooses the moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Method {
    /// The statements of a `.lore` file.
    Written(Box<Document>),
    /// A plan with no text, such as a model's scores.
    Planned(Box<Plan>),
}

/// All that goes into a player. It is cheap to make, whereas the player may take minutes.
///
/// ```
/// use endlore::{
///     analysis::strategies::{Recipe, find},
///     solver::{Ending, Metric, Tablebase},
/// };
///
/// let ending = Ending::parse(&Default::default(), "KRvK")?;
/// let recipe = Recipe::written(find("krk-induced")?, ending, Metric::Dtc.into());
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let (plan, context) = recipe.load(&tables)?;
/// assert!(plan.agent(&context)?.prove()?.is_complete());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// What chooses the moves.
    pub method: Method,
    /// The user's definitions, which are read before the strategy's own.
    pub concepts: Vec<Document>,
    /// The ending that it plays, with its board and men.
    pub ending: Ending,
    /// Which table its concepts mean by the oracle.
    pub scoring: Scoring,
    /// The positions to prove it from, in place of its own `start`.
    pub start: Option<Formula>,
}

impl Recipe {
    /// A file's strategy, with no further concepts.
    pub fn written(document: Document, ending: Ending, scoring: Scoring) -> Recipe {
        Recipe { method: Method::Written(document.into()), concepts: Vec::new(), ending, scoring, start: None }
    }

    /// A plan that has no file, with no further concepts.
    pub fn planned(plan: Plan, ending: Ending, scoring: Scoring) -> Recipe {
        Recipe { method: Method::Planned(plan.into()), concepts: Vec::new(), ending, scoring, start: None }
    }

    /// The strategy's file, if it has one.
    pub fn document(&self) -> Option<&Document> {
        match &self.method {
            Method::Written(document) => Some(document),
            Method::Planned(_) => None,
        }
    }

    /// Checks that the parts fit together, and gives the plan with its context. No table is read yet.
    pub fn load<'a>(&self, tables: &'a Tablebase) -> Result<(Plan, Context<'a>)> {
        refuse_rule50(self.scoring)?;
        let mut plan = match &self.method {
            Method::Written(document) => self.checked(Plan::from_document(document)?)?,
            Method::Planned(plan) => Plan::clone(plan),
        };
        if self.start.is_some() {
            plan.start.clone_from(&self.start);
        }
        let scope = self.concepts.iter().chain(self.document()).try_fold(Scope::new(&self.ending)?, Scope::with)?;
        Ok((plan, Context::new(tables, scope, self.scoring)?))
    }

    fn checked(&self, plan: Plan) -> Result<Plan> {
        let ending = &self.ending;
        if plan.side == Colour::White && only_black_has_men(ending) {
            return Err(Error::Input(format!(
                "strategies play White, who has a bare king in {ending}; write it for {}",
                ending.swapped()
            )));
        }
        Ok(plan)
    }
}

/// The ending with the board and rules that some strategies are all written for. There is none if there are none.
pub fn shared_ending<'a>(recipes: impl IntoIterator<Item = &'a Recipe>) -> Result<Option<&'a Ending>> {
    let mut endings = recipes.into_iter().map(|recipe| &recipe.ending);
    let Some(first) = endings.next() else { return Ok(None) };
    if let Some(other) = endings.find(|&other| other != first) {
        let boards = format!("{} and {}", first.board(), other.board());
        return Err(Error::Input(format!("the strategies are for other boards or rules: {boards}")));
    }
    Ok(Some(first))
}

/// Whether White has a bare king, and Black has more.
pub fn only_black_has_men(ending: &Ending) -> bool {
    ending.side(Colour::White).count() == 1 && ending.men().len() > 2
}

/// Fails under the 50-move rule, which no proof takes account of.
pub(crate) fn refuse_rule50(scoring: Scoring) -> Result<()> {
    if scoring.rule50 {
        let message = "strategies are proved and played without the 50-move rule; leave out --rule50";
        return Err(Error::Input(message.into()));
    }
    Ok(())
}
