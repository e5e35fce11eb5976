//! Whether each of a strategy's subgoals is sufficient for the result, necessary, both or neither.

use serde::Serialize;

use crate::{
    Result,
    mining::{
        Context,
        strategy::{Plan, Subgoal},
    },
    solver::{Colour, Position},
};

/// The standing of each subgoal that a strategy heads for or avoids.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// In the strategy's order.
    pub subgoals: Vec<Standing>,
}

/// One subgoal's standing, over the full board.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The name that its author gave it.
    pub label: Option<String>,
    /// Its condition, as it was written.
    pub condition: String,
    /// `sufficient`, `necessary`, `both` or `neither`.
    pub class: &'static str,
    /// The side that heads for it. What a defence avoids is a goal of White's.
    pub side: Colour,
    /// The positions, with the other side to move, that reach it.
    pub positions: u64,
    /// Those of them that White does not win; or for Black, that he loses. With none, it is sufficient.
    pub not_won: u64,
    /// One of those, as FEN.
    pub not_won_example: Option<String>,
    /// The wins, or draws, beyond the horizon from which that side cannot force it. With none, it is necessary.
    pub bypassed: u64,
    /// One of those, as FEN.
    pub bypassed_example: Option<String>,
}

impl Standings {
    /// Tests every subgoal on every position.
    pub fn new(plan: &Plan, context: &Context) -> Result<Standings> {
        Ok(Standings { subgoals: plan.classify(context)?.iter().map(Standing::new).collect() })
    }
}

impl Standing {
    fn new(subgoal: &Subgoal) -> Standing {
        Standing {
            label: subgoal.goal.label.clone(),
            condition: subgoal.goal.condition.text().to_owned(),
            class: subgoal.class(),
            side: subgoal.side,
            positions: subgoal.positions,
            not_won: subgoal.not_won,
            not_won_example: subgoal.not_won_example.as_ref().map(Position::to_string),
            bypassed: subgoal.bypassed,
            bypassed_example: subgoal.bypassed_example.as_ref().map(Position::to_string),
        }
    }
}
