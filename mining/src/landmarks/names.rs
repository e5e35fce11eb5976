//! Names for landmarks, from the concepts that pick them out.

use endlore_solver::{Colour, Node};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Landmark, best_play::BestPlay};
use crate::{
    Feature, Result, Scope,
    concept::{Kind, ListEvaluator, Program},
};

/// What players call some concepts: a name, a tab and a title on each line.
const TITLES: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../data/concepts/titles.tsv"));

/// A concept that holds in more than this share of Black's losses is too common to be a name.
const COMMONEST: f64 = 0.1;
/// A name must hold on this share of a landmark's traffic.
const LEAST_FIT: f64 = 0.75;
/// So many landmarks may share a name, or half of them if that is more.
const MOST_NAMESAKES: usize = 5;
/// The random diagrams in which losses are looked for.
const TRIES: usize = 400_000;
/// The losses on which a concept's rarity is judged.
const LOSSES: usize = 20_000;

/// A concept that picks a landmark out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Name {
    /// Its name in formulas, such as `philidor`.
    pub concept: String,
    /// Its name as a player would say it, such as `Philidor's position`.
    pub title: String,
    /// What it says, in words.
    pub meaning: String,
}

/// The concepts that are rare enough to be names, the most telling first.
pub(super) struct Namer<'a> {
    concepts: Vec<RareConcept<'a>>,
}

struct RareConcept<'a> {
    feature: Feature,
    evaluator: ListEvaluator<'a>,
    /// The share of Black's losses in which it holds.
    share: f64,
}

impl<'a> Namer<'a> {
    /// One that knows no names.
    pub fn none() -> Self {
        Namer { concepts: Vec::new() }
    }

    /// One that knows the shipped concepts and the user's.
    pub fn new(play: &BestPlay<'a>) -> Result<Self> {
        let losses = random_losses(play);
        let mut concepts = Vec::new();
        for feature in named_conditions(play.context.scope())? {
            let evaluator = play.context.for_positions(Colour::Black, [(&feature.usage, None)])?;
            let share = share_holding(&evaluator, &losses);
            if share <= COMMONEST {
                concepts.push(RareConcept { feature, evaluator, share });
            }
        }
        // A player can see on the board only what does not read the table.
        let reads_table = |concept: &RareConcept| concept.evaluator.program.oracle;
        // Of the shipped concepts, those with a title are the ones that books name positions by.
        let shipped = named_conditions(&Scope::new(play.context.ending())?)?;
        let is_minor = |RareConcept { feature, .. }: &RareConcept| {
            listed_title(&feature.name).is_none() && shipped.iter().any(|known| known.name == feature.name)
        };
        concepts.sort_by(|a, b| a.share.total_cmp(&b.share));
        concepts.sort_by_key(|concept| (reads_table(concept), is_minor(concept)));
        Ok(Namer { concepts })
    }

    /// The name for some canonical positions, each given as often as lines visit it, and for the one that is shown.
    pub fn name(&self, visited: &[Node], typical: Node) -> Option<Name> {
        let fits = |concept: &&RareConcept| {
            share_holding(&concept.evaluator, &[typical]) > 0.0
                && share_holding(&concept.evaluator, visited) >= LEAST_FIT
        };
        let Feature { name, meaning, .. } = &self.concepts.iter().find(fits)?.feature;
        Some(Name { concept: name.clone(), title: title(name), meaning: meaning.clone() })
    }
}

/// The ending's own concepts that are conditions on a position: the shipped ones, and then the user's.
pub fn named_conditions(scope: &Scope) -> Result<Vec<Feature>> {
    let mut conditions = Vec::new();
    for feature in scope.features()?.into_iter().chain(scope.concepts()?) {
        let program = Program::compile_for_moves(scope, Colour::White, [(&feature.usage, None)])?;
        if !scope.is_general(&feature) && !program.about_move && program.outputs[0].kind == Kind::Condition {
            conditions.push(feature);
        }
    }
    Ok(conditions)
}

/// Takes away a name that most of a map's landmarks have, since it tells none from another.
pub(super) fn drop_commonplace(landmarks: &mut [Landmark]) {
    let names = Vec::from_iter(landmarks.iter().filter_map(|landmark| landmark.name.clone()));
    let most = MOST_NAMESAKES.max(landmarks.len() / 2);
    for landmark in landmarks {
        landmark.name.take_if(|name| names.iter().filter(|other| *other == name).count() > most);
    }
}

fn random_losses(play: &BestPlay) -> Vec<Node> {
    let space = play.context.space();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let draw = |_| {
        let cell = random.random_range(0..space.diagram_rows() * space.cells());
        let lane = random.random_range(0..space.board().squares());
        Node { ending: 0, cell, lane, turn: Colour::Black }
    };
    let is_lost = |node: &Node| space.canonical().has(node.cell, node.lane) && play.is_loss(*node);
    (0..TRIES).map(draw).filter(is_lost).take(LOSSES).collect()
}

fn share_holding(evaluator: &ListEvaluator, nodes: &[Node]) -> f64 {
    let holding = evaluator.nodes(nodes)[0].iter().filter(|&&value| value != 0).count();
    holding as f64 / nodes.len().max(1) as f64
}

/// A concept's name as a player would say it, such as `Philidor's position` for `philidor`.
pub fn title(concept: &str) -> String {
    listed_title(concept).map_or_else(|| concept.replace('_', " "), str::to_owned)
}

fn listed_title(concept: &str) -> Option<&'static str> {
    TITLES.lines().filter_map(|line| line.split_once('\t')).find(|&(name, _)| name == concept).map(|(_, title)| title)
}
