//! The columns that speak of moves.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Int16Array, builder::StringBuilder};
use arrow_schema::DataType;
use endlore_solver::{Colour, Move, Node, Ply, Value};

use super::export::results;
use crate::{Context, Formula, Result, concept::Listed, moves::Oracle};

/// Each one's name and type, and whether it has gaps.
pub(crate) const MOVE_COLUMNS: [(&str, DataType, bool); 7] = [
    ("move", DataType::Utf8, false),
    ("move_from", DataType::Int16, false),
    ("move_to", DataType::Int16, false),
    ("move_result", DataType::Utf8, false),
    ("move_depth", DataType::Int16, true),
    ("depth_lost", DataType::Int16, true),
    ("optimal", DataType::Boolean, false),
];

pub(crate) struct MoveRows<'a> {
    context: &'a Context<'a>,
    oracle: Oracle<'a>,
    /// By the side that moves.
    formulas: [Listed<'a>; 2],
    names: Vec<String>,
}

/// Some positions' moves.
#[derive(Default)]
pub(crate) struct Moves {
    nodes: Vec<Node>,
    /// Whether it has all the legal moves, rather than the optimal ones.
    all: bool,
    /// For each move, its position's place.
    pub owners: Vec<u32>,
    pub plies: Vec<Ply>,
    /// For each move, its worth and that of its position's best.
    worths: Vec<(Value, Value)>,
}

impl Moves {
    pub fn drop_conversions(&mut self) {
        let all = self.owners.iter().zip(&self.plies).zip(&self.worths).filter(|((_, ply), _)| !ply.played.converts());
        ((self.owners, self.plies), self.worths) = all.map(|((&owner, &ply), &worth)| ((owner, ply), worth)).unzip();
    }

    pub fn conversions(&self) -> Vec<bool> {
        self.plies.iter().map(|ply| ply.played.converts()).collect()
    }
}

impl<'a> MoveRows<'a> {
    pub fn new(context: &'a Context<'a>, oracle: Oracle<'a>, formulas: &[Formula]) -> Result<Self> {
        let [white, black] =
            Colour::BOTH.map(|mover| context.for_moves(mover, formulas.iter().map(|formula| (formula, None))));
        let board = context.ending().board();
        let names = (0..board.squares()).map(|square| board.name(square)).collect();
        Ok(MoveRows { context, oracle, formulas: [white?, black?], names })
    }

    /// The legal moves of positions with one side to move; or if not `all`, the optimal ones.
    pub fn of(&self, nodes: &[Node], all: bool) -> Result<Moves> {
        let (mut moves, mut plies) = (Moves { nodes: nodes.into(), all, ..Moves::default() }, Vec::new());
        for (place, &node) in nodes.iter().enumerate() {
            plies.clear();
            self.context.web().plies(node, &mut plies);
            let worths = self.oracle.worths(node, &plies)?;
            let best = worths.iter().copied().max().unwrap_or(Value::DRAW);
            for (ply, worth) in
                plies.iter().zip(worths).filter(|&(_, worth)| all || self.oracle.is_optimal(worth, best))
            {
                moves.owners.push(place as u32);
                moves.plies.push(*ply);
                moves.worths.push((worth, best));
            }
        }
        Ok(moves)
    }

    fn uci(&self, played: Move, text: &mut String) {
        text.extend([&*self.names[played.from], &self.names[played.to]]);
        text.extend(played.promotion.map(|letter| letter.to_ascii_lowercase()));
    }

    pub fn are_optimal(&self, moves: &Moves) -> Vec<bool> {
        moves.worths.iter().map(|&(worth, best)| self.oracle.is_optimal(worth, best)).collect()
    }

    /// The values of the formulas.
    pub fn features(&self, moves: &Moves) -> Vec<Vec<i16>> {
        let mover = moves.nodes.first().map_or(0, |node| node.turn.index());
        self.formulas[mover]
            .moves(moves.owners.iter().zip(&moves.plies).map(|(&owner, &ply)| (moves.nodes[owner as usize], ply)))
    }

    /// The [`MOVE_COLUMNS`].
    pub fn columns(&self, moves: &Moves) -> Vec<ArrayRef> {
        let (mut names, mut name) = (StringBuilder::new(), String::new());
        for ply in &moves.plies {
            name.clear();
            self.uci(ply.played, &mut name);
            names.append_value(&name);
        }
        let squares = |square: fn(Move) -> usize| {
            Arc::new(Int16Array::from_iter_values(moves.plies.iter().map(|ply| square(ply.played) as i16)))
        };
        let depths = |depth: fn(Value, Value) -> Option<u32>| {
            Arc::new(Int16Array::from_iter(
                moves.worths.iter().map(|&(worth, best)| depth(worth, best).map(|depth| depth as i16)),
            ))
        };
        vec![
            Arc::new(names.finish()),
            squares(|played| played.from),
            squares(|played| played.to),
            results(&Vec::from_iter(moves.worths.iter().map(|worth| worth.0))),
            depths(|worth, _| Oracle::depth_after(worth)),
            depths(Oracle::depth_lost),
            Arc::new(BooleanArray::from(self.are_optimal(moves))),
        ]
    }

    /// For each row, its position's optimal moves with spaces between.
    pub fn optimal(&self, moves: &Moves) -> ArrayRef {
        let (mut column, mut text, mut next) = (StringBuilder::new(), String::new(), 0);
        for owner in 0..moves.nodes.len() as u32 {
            let first = next;
            text.clear();
            while moves.owners.get(next) == Some(&owner) {
                if !moves.all || self.oracle.is_optimal(moves.worths[next].0, moves.worths[next].1) {
                    self.uci(moves.plies[next].played, &mut text);
                    text.push(' ');
                }
                next += 1;
            }
            (0..if moves.all { next - first } else { 1 }).for_each(|_| column.append_value(text.trim_end()));
        }
        Arc::new(column.finish())
    }
}
