//! A goal's measure as a player reads it: a number for each feature.

use super::Method;
use crate::{
    Result,
    mining::{
        Scope,
        concept::ListEvaluator,
        lore::{Extreme, Priority},
        strategy::{Agent, Aim, Choice},
    },
    solver::Position,
};

/// Reads the measures of a method's goals.
pub(super) struct Scales<'a> {
    scope: &'a Scope,
    by_goal: Vec<Option<Scale<'a>>>,
}

struct Scale<'a> {
    priorities: Vec<Priority>,
    /// Whether it was written with `seek`, which packs its features into one number.
    is_packed: bool,
    evaluator: ListEvaluator<'a>,
}

impl<'a> Scales<'a> {
    pub fn new(agent: &'a Agent<'a>, method: &Method) -> Result<Self> {
        let context = agent.context();
        let mut by_goal = Vec::new();
        for (stage, written) in method.stages.iter().zip(agent.plan().subgoals()) {
            let Some(measure) = &written.measure else {
                by_goal.push(None);
                continue;
            };
            let priorities = stage.goal.measure.clone();
            let features = priorities.iter().map(|priority| (&priority.feature, None));
            let evaluator = context.for_positions(!method.side, features)?;
            by_goal.push(Some(Scale { priorities, is_packed: measure.as_priorities().is_some(), evaluator }));
        }
        Ok(Scales { scope: context.scope(), by_goal })
    }

    /// The features of a goal's measure in a position of the ending just after the method's move.
    pub fn read(&self, goal: usize, position: &Position) -> Result<Vec<i32>> {
        let Some(scale) = &self.by_goal[goal] else { return Ok(Vec::new()) };
        let columns = scale.evaluator.positions(std::slice::from_ref(position))?;
        Ok(columns.iter().map(|column| column[0].into()).collect())
    }

    /// The features of the measure that a move can force.
    pub fn aimed(&self, choice: Choice) -> Result<Vec<i32>> {
        let Aim::Goal { place, measure: Some(measure) } = choice.aim else { return Ok(Vec::new()) };
        let Some(scale) = &self.by_goal[place] else { return Ok(Vec::new()) };
        Ok(match scale.priorities[0].extreme {
            _ if scale.is_packed => self.scope.digits(&scale.priorities, measure)?,
            Extreme::Least => vec![measure],
            Extreme::Greatest => vec![-measure],
        })
    }
}
