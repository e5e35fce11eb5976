//! Where a strategy parts from the shortest path, with its goals and squares named.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Difference;
use crate::{
    Result,
    mining::strategy::{self, Agent, Cost},
    solver::Board,
};

/// What a strategy's moves cost by `dtc`, over the won positions in which it has one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Costs {
    /// In all of them.
    pub total: Cost,
    /// For each of its statements, in order.
    pub by_goal: Vec<NamedCost>,
    /// By the position's depth.
    pub by_depth: BTreeMap<u32, Cost>,
    /// For each square of Black's king, from a1.
    pub by_king_square: Vec<NamedCost>,
    /// The kinds of difference that lose most depth between them, each with an example that is drawn at random.
    pub typical: Vec<Typical>,
    /// The board that the squares are on.
    #[serde(skip)]
    pub board: Board,
}

/// The cost at one goal, or one square.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NamedCost {
    /// The goal or square.
    pub name: String,
    /// What is lost there.
    #[serde(flatten)]
    pub cost: Cost,
}

/// One of the positions in which some goal loses some depth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Typical {
    /// The goal.
    pub goal: String,
    /// The positions in which it loses just as much.
    pub positions: u64,
    /// The example.
    #[serde(flatten)]
    pub example: Difference,
}

impl Costs {
    pub(super) fn new(agent: &Agent, costs: strategy::Costs) -> Result<Costs> {
        let board = agent.context().ending().board();
        let goals: Vec<String> = agent.statements().into_iter().map(|(name, _)| name).collect();
        let mut typical = Vec::new();
        for kind in &costs.kinds {
            if let Some(example) = Difference::at(agent, &kind.example, kind.depth_lost)? {
                typical.push(Typical { goal: goals[kind.goal].clone(), positions: kind.positions, example });
            }
        }
        let mut total = Cost::default();
        for &cost in &costs.by_goal {
            total += cost;
        }
        Ok(Costs {
            total,
            by_goal: named(goals, costs.by_goal),
            by_depth: costs.by_depth,
            by_king_square: named((0..board.squares()).map(|square| board.name(square)), costs.by_king),
            typical,
            board,
        })
    }
}

fn named(names: impl IntoIterator<Item = String>, costs: Vec<Cost>) -> Vec<NamedCost> {
    names.into_iter().zip(costs).map(|(name, cost)| NamedCost { name, cost }).collect()
}
