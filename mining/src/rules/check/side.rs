//! Counts a statement's errors on positions with one side to move.

use endlore_solver::{Move, Node, Outcome, Space, WHITE_KING};

use super::statement::Statement;
use crate::{
    Result,
    concept::{Kind, Listed},
    dataset::{MoveColumn, MoveRows},
    rules::target::{Target, Verdict},
};

/// A statement that is compiled for one side to move.
pub(super) struct Side<'a> {
    pub statement: &'a Statement<'a>,
    pub formulas: Vec<Listed<'a>>,
    pub truth: Listed<'a>,
    /// Whether that is evaluated on moves.
    pub asks_of_move: bool,
    pub space: &'a Space,
    /// What labels the moves, if the statement is about those.
    pub move_rows: Option<&'a MoveRows<'a>>,
    /// The most errors to list.
    pub listed: usize,
}

/// Some positions or moves, evaluated.
struct Evaluated {
    places: Vec<(Node, Option<Move>)>,
    truths: Vec<i16>,
    /// By formula.
    values: Vec<Vec<i16>>,
}

/// How a statement fares on some rows.
#[derive(Default)]
pub(super) struct Tally {
    pub rows: u64,
    pub errors: u64,
    pub weight: u64,
    pub weighted_errors: u64,
    pub first_errors: Vec<Mistake>,
}

pub(super) struct Mistake {
    pub node: Node,
    pub played: Option<Move>,
    pub said: Verdict,
    pub truth: Verdict,
}

impl Side<'_> {
    /// For positions that have White's king on one square.
    pub fn tally(&self, nodes: &[Node]) -> Result<Tally> {
        let Evaluated { places, truths, values } = self.evaluate(nodes)?;
        let mut tally = Tally::default();
        let diagram = |node: &Node| self.space.diagram(node.cell, node.lane);
        // Only with White's king on an axis can a diagram be its own image.
        let on_axis = nodes.first().is_some_and(|node| self.space.stabiliser(diagram(node)[WHITE_KING]).count() > 1);
        for (row, (&(node, played), &value)) in places.iter().zip(&truths).enumerate() {
            if value < 0 && self.statement.unnumbered().is_some() {
                continue;
            }
            let said = self.statement.verdict(&values, row);
            let truth = self.true_verdict(value);
            let is_right = match said {
                Verdict::Band { first, last } => (first..=last).contains(&value.into()),
                _ => said == truth,
            };
            let weight = if on_axis { self.space.weight(&diagram(&node)) } else { self.space.group().len() } as u64;
            tally.rows += 1;
            tally.weight += weight;
            if !is_right {
                tally.errors += 1;
                tally.weighted_errors += weight;
                if tally.first_errors.len() < self.listed {
                    tally.first_errors.push(Mistake { node, played, said, truth });
                }
            }
        }
        Ok(tally)
    }

    fn evaluate(&self, nodes: &[Node]) -> Result<Evaluated> {
        let Some(move_rows) = self.move_rows else {
            return Ok(Evaluated {
                places: nodes.iter().map(|&node| (node, None)).collect(),
                truths: self.truth.nodes(nodes).remove(0),
                values: self.formulas.iter().map(|formula| formula.nodes(nodes).remove(0)).collect(),
            });
        };
        let mut moves = move_rows.legal(nodes)?;
        moves.drop_conversions();
        let truths = match (self.statement.target, self.statement.move_column) {
            (_, Some(column)) => moves.values(column),
            (Target::Optimal, _) => moves.are_optimal().into_iter().map(i16::from).collect(),
            _ if self.asks_of_move => self.truth.moves(moves.made()).remove(0),
            _ => self.truth.nodes(&Vec::from_iter(moves.made().map(|(node, _)| node))).remove(0),
        };
        Ok(Evaluated {
            places: moves.made().map(|(node, ply)| (node, Some(ply.played))).collect(),
            truths,
            values: self.formulas.iter().map(|formula| formula.moves(moves.made()).remove(0)).collect(),
        })
    }

    /// What a value of the target means.
    fn true_verdict(&self, value: i16) -> Verdict {
        match (self.statement.target, self.statement.move_column) {
            (Target::Result, _) | (_, Some(MoveColumn::Result)) => {
                Verdict::Outcome([Outcome::Loss, Outcome::Draw, Outcome::Win][(value + 1) as usize])
            }
            (Target::Depth | Target::DepthBand, _) | (_, Some(MoveColumn::Depth)) if value < 0 => Verdict::DRAW,
            (_, Some(MoveColumn::DepthLost)) if value < 0 => Verdict::missing(),
            (_, Some(_)) => Verdict::Number(value.into()),
            (Target::Optimal, _) => Verdict::Truth(value != 0),
            _ if self.truth.program.outputs[0].kind == Kind::Condition => Verdict::Truth(value != 0),
            _ => Verdict::Number(value.into()),
        }
    }
}
