//! Whether each of a strategy's subgoals is sufficient for the win, necessary, both or neither.

use serde::Serialize;

use crate::{
    Result,
    mining::{
        Context,
        strategy::{Plan, Subgoal},
    },
    solver::Position,
};

/// The standing of each subgoal that White heads for, or Black avoids.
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
    /// The positions, with Black to move, that reach it.
    pub positions: u64,
    /// Those of them that White does not win. With none, it is sufficient.
    pub not_won: u64,
    /// One of those, as FEN.
    pub not_won_example: Option<String>,
    /// The wins deeper than the horizon from which White cannot force it. With none, it is necessary.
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
            positions: subgoal.positions,
            not_won: subgoal.not_won,
            not_won_example: subgoal.not_won_example.as_ref().map(Position::to_string),
            bypassed: subgoal.bypassed,
            bypassed_example: subgoal.bypassed_example.as_ref().map(Position::to_string),
        }
    }
}
