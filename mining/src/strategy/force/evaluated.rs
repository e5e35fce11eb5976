//! A goal's formulas, evaluated over all positions.

use endlore_solver::{Colour, Field, Set};

use crate::{Context, Result, lore::Goal};

/// A goal as sets and numbers.
pub(crate) struct EvaluatedGoal {
    /// The positions that reach it.
    pub positions: Set,
    /// Its measure, less `measure_base`.
    pub measure: Option<Field<u16>>,
    /// The least that its measure can be.
    pub measure_base: Option<i16>,
    /// The positions that may be passed through on the way, if not all.
    pub holding: Option<Set>,
}

/// The parts of an [`EvaluatedGoal`], borrowed, so that a search can change one and share the others.
#[derive(Clone, Copy)]
pub(crate) struct GoalSets<'a> {
    pub positions: &'a Set,
    pub measure: Option<&'a Field<u16>>,
    pub holding: Option<&'a Set>,
}

impl EvaluatedGoal {
    /// A goal is tested after its side's move, so `turn` is the other side.
    pub fn new(context: &Context, turn: Colour, goal: &Goal) -> Result<EvaluatedGoal> {
        let holding = holding_positions(context, turn, goal)?;
        let measured = goal.measure.as_ref().map(|measure| context.measure(turn, measure)).transpose()?;
        let (measure, measure_base) = measured.unzip();
        let positions = context.select(turn, &goal.condition)?;
        Ok(EvaluatedGoal { positions, measure, measure_base, holding })
    }

    pub fn sets(&self) -> GoalSets<'_> {
        GoalSets { positions: &self.positions, measure: self.measure.as_ref(), holding: self.holding.as_ref() }
    }
}

/// The positions that pass a goal's `holding` condition, if it has one.
pub(crate) fn holding_positions(context: &Context, turn: Colour, goal: &Goal) -> Result<Option<Set>> {
    goal.holding.as_ref().map(|holding| context.select(turn, holding)).transpose()
}
