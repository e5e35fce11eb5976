//! Seidel's question about a subgoal: is it sufficient for the win, necessary, both or neither?

use endlore_solver::{Colour, Metric, Position, Set, Value};

use crate::{Context, Formula, Result, lore::Goal, strategy::plan::Plan};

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
        let is_sufficient = self.not_won == 0;
        let is_necessary = self.bypassed == 0;
        match (is_sufficient, is_necessary) {
            (true, true) => "both",
            (true, false) => "sufficient",
            (false, true) => "necessary",
            (false, false) => "neither",
        }
    }
}

impl Plan {
    /// If White does not win all the positions that reach a subgoal, how many those are, and one of them.
    pub fn exceptions(&self, context: &Context, goal: &Goal) -> Result<Option<(u64, Position)>> {
        let values = context.values(0, Metric::Dtc.into(), Colour::Black)?;
        let lost = values.select(context.space(), |value| Value(value).is_loss());
        let not_won = context.select(Colour::Black, &goal.condition)?.without(&lost);
        Ok(example(context, &not_won, Colour::Black)?.map(|example| (context.space().count(&not_won), example)))
    }

    /// Classifies each of its subgoals that White heads for, or Black avoids.
    pub fn classify(&self, context: &Context) -> Result<Vec<Subgoal>> {
        let is_deep = |value| Value(value).is_win() && Value(value).depth() > Some(self.lexical.horizon);
        let deep_wins = context.values(0, Metric::Dtc.into(), Colour::White)?.select(context.space(), is_deep);
        let mut subgoals = Vec::new();
        for goal in self.subgoals() {
            let is_lexical = self.lexical.goals.iter().any(|lexical| std::ptr::eq(lexical, goal));
            if self.side == Colour::White || !is_lexical {
                subgoals.push(self.classify_one(context, goal, &deep_wins)?);
            }
        }
        Ok(subgoals)
    }

    fn classify_one(&self, context: &Context, goal: &Goal, deep_wins: &Set) -> Result<Subgoal> {
        let space = context.space();
        let reaching = context.select(Colour::Black, &goal.condition)?;
        let moves_needed = Formula::call("moves_to", [goal.condition.clone()]);
        let forcible = moves_needed.at_least(Formula::number(0)).with_origin("a subgoal");
        let bypassed = deep_wins.without(&context.select(Colour::White, &forcible)?);
        let (not_won, not_won_example) = self.exceptions(context, goal)?.unzip();
        Ok(Subgoal {
            goal: goal.clone(),
            positions: space.count(&reaching),
            not_won: not_won.unwrap_or(0),
            not_won_example,
            bypassed: space.count(&bypassed),
            bypassed_example: example(context, &bypassed, Colour::White)?,
        })
    }
}

/// The first member with no en passant right.
fn example(context: &Context, set: &Set, turn: Colour) -> Result<Option<Position>> {
    let space = context.space();
    let plain = set.members().find(|&(cell, _)| cell < space.diagram_rows() * space.cells());
    Ok(plain.map(|(cell, lane)| space.position(cell, lane, turn)).transpose()?)
}
