//! A row for each move that stays in an ending, labelled by whether it is optimal.

use endlore_solver::{Colour, Move, Node, require_memory};
use rayon::prelude::*;

use super::{Gathered, Places};
use crate::{
    Context, Feature, Formula, Result,
    concept::{Kind, Program},
    dataset::{Column, MoveRows, Population},
    lore::men::kinds,
    moves::Oracle,
    rules::{Labels, OPTIMAL, target::Verdict},
};

/// The positions whose moves a thread takes at a time.
const POSITIONS_AT_ONCE: usize = 4096;
/// About how many moves a position has, for judging the memory needed.
const USUAL_MOVES: usize = 20;

/// The moves of some positions.
struct Part {
    /// Each feature's value for each move.
    features: Vec<Vec<i16>>,
    optimal: Vec<bool>,
    places: Vec<(Node, Move)>,
}

pub(super) fn gather(
    context: &Context,
    population: &Population,
    features: &[Feature],
    is_weighted: bool,
) -> Result<Gathered> {
    let features = features_of_moves(context, features)?;
    let bytes_a_move = 3 * features.len() + 120;
    require_memory(|| "holding every move".into(), (population.classes() * USUAL_MOVES * bytes_a_move) as f64)?;

    let formulas: Vec<Formula> = features.iter().map(|feature| feature.usage.clone()).collect();
    let rows = MoveRows::new(context, Oracle::new(context, context.scoring())?, &formulas)?;
    let nodes: Vec<Node> = population.nodes().collect();
    let sides = nodes.chunk_by(|left, right| left.turn == right.turn);
    let runs: Vec<&[Node]> = sides.flat_map(|side| side.chunks(POSITIONS_AT_ONCE)).collect();
    let parts: Vec<Part> = runs.into_par_iter().map(|nodes| Part::of(&rows, nodes)).collect::<Result<_>>()?;

    let untyped = formulas.iter().map(|formula| (formula, None));
    let outputs = Program::compile_for_moves(context.scope(), Colour::White, untyped)?.outputs;
    let column = |(place, feature): (usize, &Feature)| {
        let values: Vec<i16> = parts.iter().flat_map(|part| part.features[place].iter().copied()).collect();
        let mut column = Column::of_feature(feature, outputs[place].kind);
        column.fill(&values);
        column
    };
    let columns = features.par_iter().enumerate().map(column).collect();

    let optimal: Vec<bool> = parts.iter().flat_map(|part| part.optimal.iter().copied()).collect();
    let labels = Labels::new(OPTIMAL, optimal.len(), |row| Some(optimal[row].into()), |key| Verdict::Truth(key != 0))?;
    let moves: Vec<(Node, Move)> = parts.into_iter().flat_map(|part| part.places).collect();
    let space = context.space();
    let weight = |(node, _): &(Node, Move)| space.weight(&space.diagram(node.cell, node.lane)) as f64;
    let weights = is_weighted.then(|| moves.par_iter().map(weight).collect());
    Ok(Gathered { columns, labels, places: Places::Moves(moves), weights })
}

impl Part {
    fn of(rows: &MoveRows, nodes: &[Node]) -> Result<Part> {
        let mut moves = rows.legal(nodes)?;
        moves.drop_conversions();
        let places = moves.made().map(|(node, ply)| (node, ply.played)).collect();
        Ok(Part { features: rows.features(&moves), optimal: moves.are_optimal(), places })
    }
}

/// Which man moves, and each feature after the move, with how the move has changed it.
fn features_of_moves(context: &Context, features: &[Feature]) -> Result<Vec<Feature>> {
    let mut all = Vec::new();
    let mut kinds = kinds(context.ending());
    kinds.sort_by_key(|kind| kind.symbol);
    for kind in kinds {
        let moved = Formula::call("moved", [Formula::name(&kind.symbol.to_string())]);
        all.push(explained(&moved, format!("the move is made by {}", kind.any))?);
    }
    for feature in features {
        all.push(feature.clone());
        let program = Program::compile_for_moves(context.scope(), Colour::White, [(&feature.usage, None)])?;
        if program.about_move {
            continue;
        }
        let before = Formula::call("before", [feature.usage.clone()]);
        all.push(match program.outputs[0].kind {
            Kind::Condition => explained(&before, format!("before the move, {}", feature.meaning))?,
            _ => explained(&(feature.usage.clone() - before), format!("the change in {}", feature.meaning))?,
        });
    }
    Ok(all)
}

/// A feature that is named by its formula.
fn explained(formula: &Formula, meaning: String) -> Result<Feature> {
    Ok(Feature { meaning, ..Feature::expression("a feature", formula.text())? })
}
