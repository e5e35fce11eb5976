//! A task on an ending: the choice of its features, and a row for each class of positions.

use std::mem::take;

use endlore_solver::Colour;

use super::{Gathered, Places, Task, leak, moves};
use crate::{
    Context, Document, Error, Feature, Formula, Result, Scope,
    concept::Program,
    dataset::{Column, Omission, Population, Samples},
    lore::{self, Premises},
    rules::{
        Labels,
        target::{Target, Verdict},
        training::Unbinned,
    },
};

impl Task {
    /// Every class of an ending for which a condition holds. The target is `result`, `depth`, `depth_band`, or any
    /// number or condition; or `optimal`, whose rows are the moves that neither capture nor promote.
    pub fn on_ending(
        context: &Context,
        target: &str,
        turn: Option<Colour>,
        condition: Option<&Formula>,
        features: Vec<Feature>,
    ) -> Result<Task> {
        let scope = context.scope();
        let target = Target::parse(target);
        let concept = match target {
            Target::Concept(text) => Some(scope.feature("--target", text)?),
            _ => None,
        };
        let Screened { mut features, notices } = screen(scope, features, target, concept.as_ref())?;
        if turn.is_none() {
            let side_to_move = Feature::expression("a feature", "white_to_move")?;
            features.push(Feature { meaning: "White has the move".into(), ..side_to_move });
        }
        let is_defined = |feature: &&Feature| target != Target::Optimal && is_invention(scope, feature);
        let inventions: Vec<Feature> = features.iter().filter(is_defined).cloned().collect();

        let population = Population::new(context, turn, condition)?;
        let Gathered { mut columns, labels, places } = match target {
            Target::Optimal => moves::gather(context, &population, &features)?,
            _ => gather(context, population, features, target, concept)?,
        };
        columns.retain(|column| column.ranges.len() > 1);
        let invented: Vec<String> = inventions.iter().map(|feature| feature.name.clone()).collect();
        for column in &mut columns {
            if invented.contains(&column.name) {
                column.usage = column.name.clone();
            }
        }

        let scope = Some(scope.clone().with(&define(&inventions)?)?);
        let start = condition.map(|condition| condition.clone().with_origin("--where"));
        let premises = Premises { scoring: context.scoring(), each_move: false, start };
        let omitted = match target {
            Target::Optimal => vec![Omission::Conversions],
            Target::DepthBand => vec![Omission::Draws],
            _ => vec![],
        };
        let unbinned = Unbinned::new();
        Ok(Task { columns, unbinned, labels, places, turn, premises, omitted, invented, scope, notices })
    }
}

/// The features that may be learned from, and a notice for each of the others.
struct Screened {
    features: Vec<Feature>,
    notices: Vec<String>,
}

/// Leaves out the target itself, and if that comes from the oracle, every feature that reads the oracle too.
fn screen(scope: &Scope, features: Vec<Feature>, target: Target, concept: Option<&Feature>) -> Result<Screened> {
    let asks_oracle = match concept {
        Some(concept) => !scope.is_oracle_free(concept)?,
        None => true,
    };
    let mut screened = Screened { features: vec![], notices: vec![] };
    for feature in features {
        let is_target = concept.is_some_and(|concept| are_alike(scope, &concept.usage, &feature.usage));
        if is_target || (asks_oracle && !scope.is_oracle_free(&feature)?) {
            screened.notices.push(leak(&feature.name, target.name()));
        } else {
            screened.features.push(feature);
        }
    }
    Ok(screened)
}

/// Whether two formulas are one, however they are spaced or named: with either side to move, they compile alike.
fn are_alike(scope: &Scope, left: &Formula, right: &Formula) -> bool {
    let compile_alike = |turn| match Program::compile(scope, turn, [(left, None), (right, None)]) {
        Ok(program) => program.outputs[0].node == program.outputs[1].node,
        Err(_) => false,
    };
    left == right || Colour::BOTH.into_iter().all(compile_alike)
}

/// Whether a feature is an expression with a new name of its own, which rules can use once it is defined.
fn is_invention(scope: &Scope, feature: &Feature) -> bool {
    lore::identifier(&feature.name) == feature.name
        && feature.name != feature.usage.text()
        && scope.find(&feature.name, usize::MAX).is_none()
        && scope.size([&feature.usage]) > 1
}

/// A file that defines some invented features.
fn define(inventions: &[Feature]) -> Result<Document> {
    let mut text = String::new();
    for Feature { name, meaning, definition, .. } in inventions {
        text += &format!("define {name} {} =\n    {definition}\n", lore::quoted(meaning));
    }
    Document::parse("the invented features", &text)
}

/// A row for each class. A concept that is the target is evaluated with the features, as a last column.
fn gather(
    context: &Context,
    population: Population,
    mut features: Vec<Feature>,
    target: Target,
    concept: Option<Feature>,
) -> Result<Gathered> {
    let feature_count = features.len();
    features.extend(concept);
    let mut samples = Samples::gather(context, population, &features)?;
    // From here on the samples serve only to find a row's position.
    let mut columns = take(&mut samples.columns);
    let values = take(&mut samples.values);
    samples.weights = vec![];

    let labels = match target {
        Target::Result | Target::Optimal => Labels::result(&values)?,
        Target::Depth => Labels::depth(&values)?,
        Target::DepthBand => Labels::depth_band(&values)?,
        Target::Concept(text) => concept_labels(text, &columns.remove(feature_count))?,
    };
    Ok(Gathered { columns, labels, places: Places::Classes(samples) })
}

fn concept_labels(target: &str, answers: &Column) -> Result<Labels> {
    if answers.ranges.iter().any(|(least, greatest)| least != greatest) {
        return Err(Error::Input(format!("`{target}` has more than 256 values, the limit for a concept as a target")));
    }
    let verdict = |value: i64| if answers.is_condition { Verdict::Truth(value != 0) } else { Verdict::Number(value) };
    Labels::new(target, answers.bins.len(), |row| Some(answers.value(row)), verdict)
}
