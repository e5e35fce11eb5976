//! The names that a formula about an ending may use, with what each means.

use serde::Serialize;

use crate::{
    Result,
    games::notation::san,
    mining::{
        self, Context, Feature, Scope,
        concept::{BUILTINS, Program},
    },
    solver::{self, Colour, Position},
};

/// An ending's features and concepts, and the language's built-ins.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Glossary {
    /// The columns of a dataset.
    pub features: Vec<Entry>,
    /// The other definitions.
    pub concepts: Vec<Entry>,
    /// The names that every ending has.
    pub builtins: Vec<BuiltinEntry>,
    /// The ending, White's men first.
    #[serde(skip)]
    pub ending: String,
    /// Whether examples were looked for.
    #[serde(skip)]
    pub with_examples: bool,
    /// Whether it is about some chosen features alone.
    #[serde(skip)]
    pub is_selection: bool,
}

/// One feature or concept.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its name as a column.
    pub name: String,
    /// What it stands for.
    pub meaning: String,
    /// Its definition in `.lore`.
    pub definition: String,
    /// Whether it reads nothing of the ending's table.
    pub oracle_free: bool,
    /// Whether its value depends on which way round the board is.
    pub oriented: bool,
    /// Whether it describes a move rather than a position.
    pub about_move: bool,
    /// A position that shows it.
    pub example: Option<Example>,
    /// How a formula writes it.
    #[serde(skip)]
    pub usage: String,
}

/// A feature's value in one position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// The position.
    #[serde(rename = "fen", serialize_with = "super::displayed")]
    pub position: Position,
    /// The move, for a feature that describes one.
    pub san: Option<String>,
    /// The value there.
    pub value: String,
}

/// One of the language's own names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BuiltinEntry {
    /// How it is written.
    pub signature: &'static str,
    /// What it stands for.
    pub meaning: &'static str,
}

impl Glossary {
    /// Describes the `selection`, or else all that a scope has. With a context, each entry gets an example.
    pub fn new(scope: &Scope, selection: Option<Vec<Feature>>, context: Option<&Context>) -> Result<Glossary> {
        let is_selection = selection.is_some();
        let concepts = if is_selection { vec![] } else { scope.concepts()? };
        let features = selection.map_or_else(|| scope.features(), Ok)?;
        let entries = |features: Vec<Feature>| -> Result<Vec<Entry>> {
            features.into_iter().map(|feature| Entry::new(feature, scope, context)).collect()
        };
        let builtins =
            BUILTINS.iter().map(|builtin| BuiltinEntry { signature: builtin.signature, meaning: builtin.meaning });
        Ok(Glossary {
            features: entries(features)?,
            concepts: entries(concepts)?,
            builtins: builtins.collect(),
            ending: scope.ending().to_string(),
            with_examples: context.is_some(),
            is_selection,
        })
    }
}

impl Entry {
    fn new(feature: Feature, scope: &Scope, context: Option<&Context>) -> Result<Entry> {
        let program = Program::compile_for_moves(scope, Colour::White, [(&feature.usage, None)])?;
        let example = match context {
            Some(context) => Example::find(&feature, context)?,
            None => None,
        };
        Ok(Entry {
            usage: feature.usage.text().into(),
            name: feature.name,
            meaning: feature.meaning,
            definition: feature.definition,
            oracle_free: program.is_oracle_free(),
            oriented: program.oriented && scope.group().len() > 1,
            about_move: program.about_move,
            example,
        })
    }
}

impl Example {
    /// A feature that needs a table which may not be built goes without.
    fn find(feature: &Feature, context: &Context) -> Result<Option<Example>> {
        let found = match context.example(&feature.usage) {
            Err(mining::Error::Solver(solver::Error::Missing { .. })) => None,
            found => found?,
        };
        let Some((position, played, value)) = found else { return Ok(None) };
        let san = played.map(|played| san(&position, played));
        Ok(Some(Example { position, san, value }))
    }
}
