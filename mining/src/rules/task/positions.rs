//! A task on an ending: the choice of its features, and a row for each class of positions.

use std::mem::take;

use endlore_solver::Colour;

use super::{
    Extras, Gathered, Places, Task, leak, moves,
    vocabulary::{self, Vocabulary, Word},
};
use crate::{
    Context, Document, Error, Feature, Formula, Result, Scope,
    concept::Program,
    dataset::{Column, Omission, Population, Samples},
    lore::Premises,
    rules::{
        Labels,
        target::{Target, Verdict},
        training::{Origin, Unbinned},
        weights::Weights,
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
        Task::on_ending_with(context, target, turn, condition, features, &Extras::default())
    }

    /// The same, with more features or with weights.
    pub fn on_ending_with(
        context: &Context,
        target: &str,
        turn: Option<Colour>,
        condition: Option<&Formula>,
        features: Vec<Feature>,
        extras: &Extras,
    ) -> Result<Task> {
        if let Some(column) = extras.weight.as_ref().filter(|&column| column != "weight") {
            return Err(Error::Input(format!("an ending's rows have no `{column}`; they are weighed by `weight`")));
        }
        let scope = context.scope();
        let target = Target::parse(target);
        let concept = match target {
            Target::Concept(text) => Some(scope.feature("--target", text)?),
            _ => None,
        };
        let mut population = Population::new(context, turn, condition)?;
        let sample = extras.sample.filter(|&classes| classes < population.classes());
        if let Some(classes) = sample {
            population.sample(classes, extras.seed);
        }
        let mut vocabulary = offer(scope, features, target, population.classes(), extras)?;
        let notices = screen(scope, &mut vocabulary.words, target, concept.as_ref())?;
        if turn.is_none() {
            let side_to_move = Feature::expression("a feature", "white_to_move")?;
            vocabulary
                .words
                .push(Word::plain(Feature { meaning: "White has the move".into(), ..side_to_move }, Origin::Given));
        }

        let Vocabulary { words, mut definitions } = vocabulary;
        let features: Vec<Feature> = words.iter().map(|word| word.feature.clone()).collect();
        let is_weighted = extras.weight.is_some();
        let Gathered { mut columns, mut labels, places, weights } = match target {
            Target::Optimal => moves::gather(context, &population, &features, is_weighted)?,
            _ => gather(context, population, features, target, concept, is_weighted)?,
        };
        if let Some(weights) = weights.filter(|weights| !weights.is_empty()) {
            labels.weigh(Weights::new(&weights)?);
        }
        columns.retain(|column| column.ranges.len() > 1);
        let mut origins = Vec::new();
        for column in &mut columns {
            let word = words.iter().find(|word| word.feature.name == column.name);
            origins.push(word.map_or(Origin::Given, |word| word.origin));
            if let Some(written) = word.and_then(|word| word.written.as_ref()) {
                column.usage.clone_from(written);
            }
        }

        definitions.extend(words.into_iter().filter_map(|word| word.definition));
        let scope = Some(scope.clone().with(&Document::parse("the invented features", &definitions)?)?);
        let start = condition.map(|condition| condition.clone().with_origin("--where"));
        let premises = Premises { scoring: context.scoring(), each_move: false, start };
        let mut omitted = match target {
            Target::Optimal => vec![Omission::Conversions],
            Target::DepthBand => vec![Omission::Draws],
            _ => vec![],
        };
        omitted.extend(sample.map(|_| Omission::Unsampled));
        let unbinned = Unbinned::new();
        Ok(Task { columns, unbinned, labels, places, turn, premises, omitted, origins, scope, notices })
    }
}

/// The features that were given, and those that may be added for so many rows.
fn offer(scope: &Scope, given: Vec<Feature>, target: Target, rows: usize, extras: &Extras) -> Result<Vocabulary> {
    let of_positions = target != Target::Optimal;
    let mut words: Vec<Word> = given.into_iter().map(|feature| Word::given(scope, feature, of_positions)).collect();
    if extras.writes_out {
        words.iter_mut().for_each(|word| word.write_out(scope));
    }
    if extras.coordinates {
        words.extend(vocabulary::coordinates(scope.ending()));
    }
    if !of_positions || !extras.allow_inventing(rows, words.len()) {
        return Ok(Vocabulary { words, ..Vocabulary::default() });
    }
    let Vocabulary { words: mut invented, definitions } = vocabulary::inventions(scope, extras.must_invent)?;
    if extras.coordinates {
        let mut offsets = vocabulary::offsets(&vocabulary::coordinates(scope.ending()));
        offsets.retain(|offset| invented.iter().all(|word| word.feature.definition != offset.feature.definition));
        invented.extend(offsets);
    }
    invented.retain(|new| {
        words
            .iter()
            .all(|word| word.feature.name != new.feature.name && word.feature.definition != new.feature.definition)
    });
    if extras.allow_inventing(rows, words.len() + invented.len()) {
        words.extend(invented);
    }
    Ok(Vocabulary { words, definitions })
}

/// Leaves out the target itself, and if that comes from the oracle, every feature that reads the oracle too. It gives
/// a notice for each of those that was asked for.
fn screen(scope: &Scope, words: &mut Vec<Word>, target: Target, concept: Option<&Feature>) -> Result<Vec<String>> {
    let asks_oracle = match concept {
        Some(concept) => !scope.is_oracle_free(concept)?,
        None => true,
    };
    let mut notices = Vec::new();
    for word in take(words) {
        let feature = &word.feature;
        let is_target = concept.is_some_and(|concept| are_alike(scope, &concept.usage, &feature.usage));
        if !is_target && (!asks_oracle || scope.is_oracle_free(feature)?) {
            words.push(word);
        } else if word.origin == Origin::Given {
            notices.push(leak(&feature.name, target.name()));
        }
    }
    Ok(notices)
}

/// Whether two formulas are one, however they are spaced or named: with either side to move, they compile alike.
fn are_alike(scope: &Scope, left: &Formula, right: &Formula) -> bool {
    let compile_alike = |turn| match Program::compile(scope, turn, [(left, None), (right, None)]) {
        Ok(program) => program.outputs[0].node == program.outputs[1].node,
        Err(_) => false,
    };
    left == right || Colour::BOTH.into_iter().all(compile_alike)
}

/// A row for each class. A concept that is the target is evaluated with the features, as a last column.
fn gather(
    context: &Context,
    population: Population,
    mut features: Vec<Feature>,
    target: Target,
    concept: Option<Feature>,
    is_weighted: bool,
) -> Result<Gathered> {
    let feature_count = features.len();
    features.extend(concept);
    let mut samples = Samples::gather(context, population, &features)?;
    // From here on the samples serve only to find a row's position.
    let mut columns = take(&mut samples.columns);
    let values = take(&mut samples.values);
    let weights = take(&mut samples.weights);
    let weights = is_weighted.then(|| weights.into_iter().map(f64::from).collect());

    let labels = match target {
        Target::Result | Target::Optimal => Labels::result(&values)?,
        Target::Depth => Labels::depth(&values)?,
        Target::DepthBand => Labels::depth_band(&values)?,
        Target::Concept(text) => concept_labels(text, &columns.remove(feature_count))?,
    };
    Ok(Gathered { columns, labels, places: Places::Classes(samples), weights })
}

fn concept_labels(target: &str, answers: &Column) -> Result<Labels> {
    if answers.ranges.iter().any(|(least, greatest)| least != greatest) {
        return Err(Error::Input(format!("`{target}` has more than 256 values, the limit for a concept as a target")));
    }
    let verdict = |value: i64| if answers.is_condition { Verdict::Truth(value != 0) } else { Verdict::Number(value) };
    Labels::new(target, answers.bins.len(), |row| Some(answers.value(row)), verdict)
}
