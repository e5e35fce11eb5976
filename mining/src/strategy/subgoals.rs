//! Seidel's question about a subgoal: is it sufficient for the win, necessary, both or neither?

use endlore_solver::{Colour, Metric, Position, Set, Value};

use super::Plan;
use crate::{Context, Formula, Result, lore::Goal};

/// One subgoal's standing, over the full board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subgoal {
    /// The subgoal.
    pub goal: Goal,
    /// The positions, with Black to move, that reach it.
    pub positions: u64,
    /// Those of them that White does not win. With none, it is sufficient.
    pub not_won: u64,
    /// One of those.
    pub not_won_example: Option<Position>,
    /// The wins deeper than the horizon from which White cannot force it. With none, it is necessary.
    pub bypassed: u64,
    /// One of those.
    pub bypassed_example: Option<Position>,
}

impl Subgoal {
    /// `sufficient`, `necessary`, `both` or `neither`.
    pub fn class(&self) -> &'static str {
        [["neither", "necessary"], ["sufficient", "both"]][usize::from(self.not_won == 0)]
            [usize::from(self.bypassed == 0)]
    }
}

/// The first member with no en passant right.
fn example(context: &Context, set: &Set, turn: Colour) -> Result<Option<Position>> {
    let space = context.space();
    let plain = set.members().find(|member| member.0 < space.diagram_rows() * space.cells());
    Ok(plain.map(|(cell, lane)| space.position(cell, lane, turn)).transpose()?)
}

impl Plan {
    /// If White does not win all the positions that reach a subgoal, how many those are, and one of them.
    pub fn exceptions(&self, context: &Context, goal: &Goal) -> Result<Option<(u64, Position)>> {
        let lost = context
            .values(0, Metric::Dtc.into(), Colour::Black)?
            .select(context.space(), |value| Value(value).is_loss());
        let not_won = context.select(Colour::Black, &goal.condition)?.without(&lost);
        Ok(example(context, &not_won, Colour::Black)?.map(|example| (context.space().count(&not_won), example)))
    }

    /// Classifies each of its subgoals that White heads for, or Black avoids.
    pub fn classify(&self, context: &Context) -> Result<Vec<Subgoal>> {
        let space = context.space();
        let is_deep = |value| Value(value).is_win() && Value(value).depth() > Some(self.lexical.horizon);
        let deep = context.values(0, Metric::Dtc.into(), Colour::White)?.select(space, is_deep);
        let is_own = |goal: &&Goal| self.lexical.goals.iter().any(|own| std::ptr::eq(own, *goal));
        let classify = |goal: &Goal| {
            let reaching = context.select(Colour::Black, &goal.condition)?;
            let forcible = Formula::parse("a subgoal", &format!("moves_to({}\n) >= 0", goal.condition.text()))?;
            let bypassed = deep.without(&context.select(Colour::White, &forcible)?);
            let (not_won, not_won_example) = self.exceptions(context, goal)?.unzip();
            Ok(Subgoal {
                goal: goal.clone(),
                positions: space.count(&reaching),
                not_won: not_won.unwrap_or(0),
                not_won_example,
                bypassed: space.count(&bypassed),
                bypassed_example: example(context, &bypassed, Colour::White)?,
            })
        };
        self.subgoals().into_iter().filter(|goal| self.side == Colour::White || !is_own(goal)).map(classify).collect()
    }
}
