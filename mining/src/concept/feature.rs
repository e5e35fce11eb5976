//! Features: named formulas that make columns.

use endlore_solver::Colour;

use super::compile::{MAX_GUARD, Program};
use crate::{Formula, Result, Scope};

/// A formula with a name and a meaning.
///
/// ```
/// use endlore_mining::Feature;
///
/// let feature = Feature::expression("example", "edge(K) - edge(k)")?;
/// assert_eq!(feature.usage.text(), "(edge(K) - edge(k))");
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Feature {
    /// Its column's name.
    pub name: String,
    /// What it says, in words.
    pub meaning: String,
    /// The shortest way to use it in another formula.
    pub usage: Formula,
    /// Its definition's text.
    pub definition: String,
}

impl Feature {
    /// The items of a list that is separated by commas, outside brackets.
    pub fn split(list: &str) -> impl Iterator<Item = &str> {
        let mut depth = 0;
        let separates = move |c: char| {
            depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
            c == ',' && depth == 0
        };
        list.split(separates).map(str::trim).filter(|item| !item.is_empty())
    }

    /// `safe(n)` for each n that is oracle-free, from 1 up.
    pub(crate) fn guards() -> Vec<Feature> {
        let guard = |moves: u32| {
            let usage = Formula::call("safe", [Formula::number(moves.into())]).with_origin("a guard");
            let within = if moves == 1 { "at once".into() } else { format!("within {moves} moves") };
            Feature { meaning: format!("Black cannot force a draw or a win {within}"), ..Feature::of(usage) }
        };
        (1..=MAX_GUARD).map(guard).collect()
    }

    /// A feature that is only an expression, and is named by its text.
    pub fn expression(origin: &str, text: &str) -> Result<Feature> {
        Ok(Feature::of(Formula::parse(origin, text)?))
    }

    /// The same, from a formula.
    pub(crate) fn of(formula: Formula) -> Feature {
        let name = formula.text().split_whitespace().collect::<Vec<_>>().join(" ");
        let usage = if formula.as_use().is_some() { formula } else { formula.bracketed() };
        Feature { meaning: name.clone(), definition: name.clone(), name, usage }
    }
}

impl Scope {
    /// The default features: the general ones, and those that files declare with `feature`.
    pub fn features(&self) -> Result<Vec<Feature>> {
        let declared = self.visible().filter(|(_, definition)| definition.is_feature);
        declared.map(|(_, definition)| self.feature("a feature", &definition.name)).collect()
    }

    /// The feature that a name or an expression stands for. `origin` stands for a file's name in errors.
    pub fn feature(&self, origin: &str, text: &str) -> Result<Feature> {
        let mut feature = Feature::expression(origin, text)?;
        if let Some(((file, _), definition)) = self.find(&feature.name, usize::MAX) {
            feature.definition = definition.body.text().to_owned();
            feature.meaning = definition.meaning.clone().unwrap_or(feature.meaning);
            // A general feature is one use of a built-in, which says more than its name, unless hidden.
            let builtin = feature.definition.split('(').next().unwrap_or_default();
            if file == 0 && self.find(builtin, usize::MAX).is_none() {
                feature.usage = definition.body.clone();
            }
        }
        Ok(feature)
    }

    /// Whether a feature is one of those that every ending has.
    pub fn is_general(&self, feature: &Feature) -> bool {
        self.find(&feature.name, usize::MAX).is_some_and(|((file, _), _)| file == 0)
    }

    /// Whether a feature reads nothing of the ending's own table.
    pub fn is_oracle_free(&self, feature: &Feature) -> Result<bool> {
        Ok(Program::compile_for_moves(self, Colour::White, [(&feature.usage, None)])?.is_oracle_free())
    }

    /// Those of some features that are oracle-free.
    pub fn oracle_free(&self, features: &[Feature]) -> Result<Vec<Feature>> {
        let mut kept = Vec::new();
        for feature in features {
            if self.is_oracle_free(feature)? {
                kept.push(feature.clone());
            }
        }
        Ok(kept)
    }

    /// The definitions that take no arguments and are not default features, but have a meaning. A set of squares is
    /// left out, since it makes no column.
    pub fn concepts(&self) -> Result<Vec<Feature>> {
        let mut concepts = Vec::new();
        for (_, definition) in self.visible() {
            let is_concept = !definition.is_feature && definition.parameters.is_empty() && definition.meaning.is_some();
            if is_concept && !self.is_set_of_squares(&definition.name) {
                concepts.push(self.feature("a concept", &definition.name)?);
            }
        }
        Ok(concepts)
    }

    /// Whether a name has no value of its own, but can be counted.
    pub(super) fn is_set_of_squares(&self, name: &str) -> bool {
        let compiles = |formula: &Formula| Program::compile_for_moves(self, Colour::White, [(formula, None)]).is_ok();
        let usage = Formula::name(name);
        !compiles(&usage) && compiles(&Formula::call("count", [usage]))
    }

    /// The features in a list, as [`Feature::split`] cuts it.
    pub fn feature_list(&self, origin: &str, list: &str) -> Result<Vec<Feature>> {
        Feature::split(list).map(|item| self.feature(origin, item)).collect()
    }
}
