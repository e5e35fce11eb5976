//! Finds a position that shows what a formula means.

use endlore_solver::{Colour, Move, Node, Position};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    Context, Formula, Result,
    concept::{Kind, Program},
    dataset::Population,
};

/// The diagrams that are tried before the whole ending is searched.
const TRIES: usize = 3000;

/// A formula's value in a position, or for a move from it.
struct Case {
    node: Node,
    played: Option<Move>,
    value: i16,
}

impl Context<'_> {
    /// A position in which a condition holds or a number is typical, with a move if the formula speaks of one, and
    /// the value in words.
    pub fn example(&self, formula: &Formula) -> Result<Option<(Position, Option<Move>, String)>> {
        let program = Program::compile_for_moves(self.scope(), Colour::White, [(formula, None)])?;
        let kind = program.outputs[0].kind;
        let in_words = |value: i16| match kind {
            Kind::Condition => "holds".into(),
            Kind::Number => format!("is {value}"),
            Kind::Square => format!("is {}", self.space().board().name(value as usize)),
        };
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for turn in Colour::BOTH {
            let nodes = random_classes(self, turn, &mut random);
            let cases_of = if program.about_move { move_cases } else { position_cases };
            let mut cases = cases_of(self, formula, turn, &nodes)?;
            cases.retain(|case| kind != Kind::Condition || case.value != 0);
            cases.sort_by_key(|case| case.value);
            if let Some(median) = cases.get(cases.len() / 2) {
                return Ok(Some((self.web().position(median.node)?, median.played, in_words(median.value))));
            }
        }
        if kind == Kind::Condition && !program.about_move {
            return Ok(rare_position(self, formula)?.map(|position| (position, None, in_words(1))));
        }
        Ok(None)
    }
}

/// Those of some random diagrams that are legal and canonical.
fn random_classes(context: &Context, turn: Colour, random: &mut ChaCha8Rng) -> Vec<Node> {
    let space = context.space();
    let mut nodes = Vec::new();
    for _ in 0..TRIES {
        let cell = random.random_range(0..space.diagram_rows() * space.cells());
        let lane = random.random_range(0..space.board().squares());
        if space.legal(turn).has(cell, lane) && space.canonical().has(cell, lane) {
            nodes.push(Node { ending: 0, cell, lane, turn });
        }
    }
    nodes
}

fn position_cases(context: &Context, formula: &Formula, turn: Colour, nodes: &[Node]) -> Result<Vec<Case>> {
    let values = context.for_positions(turn, [(formula, None)])?.nodes(nodes).remove(0);
    Ok(nodes.iter().zip(values).map(|(&node, value)| Case { node, played: None, value }).collect())
}

/// A case for each move that stays in the ending.
fn move_cases(context: &Context, formula: &Formula, turn: Colour, nodes: &[Node]) -> Result<Vec<Case>> {
    let mut moves = Vec::new();
    for &node in nodes {
        let mut plies = Vec::new();
        context.web().plies(node, &mut plies);
        moves.extend(plies.into_iter().filter(|ply| !ply.played.converts()).map(|ply| (node, ply)));
    }
    let values = context.for_moves(turn, [(formula, None)])?.moves(moves.iter().copied()).remove(0);
    let cases =
        moves.into_iter().zip(values).map(|((node, ply), value)| Case { node, played: Some(ply.played), value });
    Ok(cases.collect())
}

/// Searches the whole ending for a position in which a condition holds.
fn rare_position(context: &Context, condition: &Formula) -> Result<Option<Position>> {
    for turn in Colour::BOTH {
        let mut holding = Population::new(context, Some(turn), Some(condition))?;
        holding.sample(1, 0);
        if let Some(position) = holding.iter(context).next() {
            return Ok(Some(position?));
        }
    }
    Ok(None)
}
