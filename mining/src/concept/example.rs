//! Finds a position that shows what a formula means.

use endlore_solver::{Colour, Move, Node, Position};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Context, Kind, Program};
use crate::{Formula, Result};

/// The diagrams that are tried before the whole ending is searched.
const TRIES: usize = 3000;

impl Context<'_> {
    /// A position in which a condition holds or a number is typical, with a move if the formula speaks of one, and the value.
    pub fn example(&self, formula: &Formula) -> Result<Option<(Position, Option<Move>, String)>> {
        let (space, web, mut random) = (self.space(), self.web(), ChaCha8Rng::seed_from_u64(0));
        let program = Program::compile_for_moves(self.scope(), Colour::White, [(formula, None)])?;
        let kind = program.outputs[0].kind;
        let word = |value: i16| match kind {
            Kind::Condition => "holds".into(),
            Kind::Number => format!("is {value}"),
            Kind::Square => format!("is {}", space.board().name(value as usize)),
        };
        for turn in Colour::BOTH {
            let (cells, squares) = (space.diagram_rows() * space.cells(), space.board().squares());
            let tried = (0..TRIES).map(|_| Node {
                ending: 0,
                cell: random.random_range(0..cells),
                lane: random.random_range(0..squares),
                turn,
            });
            let nodes: Vec<Node> = tried
                .filter(|node| {
                    space.legal(turn).has(node.cell, node.lane) && space.canonical().has(node.cell, node.lane)
                })
                .collect();
            let mut cases: Vec<(i16, Node, Option<Move>)> = if program.about_move {
                let plies = |&node: &Node| {
                    let mut plies = Vec::new();
                    web.plies(node, &mut plies);
                    plies.into_iter().filter(|ply| !ply.played.converts()).map(move |ply| (node, ply))
                };
                let values = self.for_moves(turn, [(formula, None)])?.moves(nodes.iter().flat_map(plies)).remove(0);
                values
                    .into_iter()
                    .zip(nodes.iter().flat_map(plies))
                    .map(|(value, (node, ply))| (value, node, Some(ply.played)))
                    .collect()
            } else {
                let values = self.for_positions(turn, [(formula, None)])?.nodes(&nodes).remove(0);
                values.into_iter().zip(nodes).map(|(value, node)| (value, node, None)).collect()
            };
            cases.retain(|case| kind != Kind::Condition || case.0 != 0);
            cases.sort_by_key(|case| case.0);
            if let Some(&(value, node, played)) = cases.get(cases.len() / 2) {
                return Ok(Some((web.position(node)?, played, word(value))));
            }
        }
        for turn in Colour::BOTH.into_iter().filter(|_| kind == Kind::Condition && !program.about_move) {
            let mut holding = crate::dataset::Population::new(self, Some(turn), Some(formula))?;
            holding.sample(1, 0);
            if let Some(position) = holding.iter(self).next() {
                return Ok(Some((position?, None, word(1))));
            }
        }
        Ok(None)
    }
}
