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

impl Plan {
    /// Classifies each of its subgoals that White heads for, or Black avoids.
    pub fn classify(&self, context: &Context) -> Result<Vec<Subgoal>> {
        let space = context.space();
        let [white, black] = Colour::BOTH.map(|turn| context.values(0, Metric::Dtc.into(), turn));
        let deep =
            white?.select(space, |value| Value(value).is_win() && Value(value).depth() > Some(self.lexical.horizon));
        let lost = black?.select(space, |value| Value(value).is_loss());
        let example = |set: &Set, turn| {
            let plain = set.members().find(|member| member.0 < space.diagram_rows() * space.cells());
            plain.map(|(cell, lane)| space.position(cell, lane, turn)).transpose()
        };
        let is_own = |goal: &&Goal| self.lexical.goals.iter().any(|own| std::ptr::eq(own, *goal));
        let classify = |goal: &Goal| {
            let reaching = context.select(Colour::Black, &goal.condition)?;
            let forcible = Formula::parse("a subgoal", &format!("moves_to({}\n) >= 0", goal.condition.text()))?;
            let (not_won, bypassed) =
                (reaching.without(&lost), deep.without(&context.select(Colour::White, &forcible)?));
            Ok(Subgoal {
                goal: goal.clone(),
                positions: space.count(&reaching),
                not_won: space.count(&not_won),
                not_won_example: example(&not_won, Colour::Black)?,
                bypassed: space.count(&bypassed),
                bypassed_example: example(&bypassed, Colour::White)?,
            })
        };
        self.subgoals().into_iter().filter(|goal| self.side == Colour::White || !is_own(goal)).map(classify).collect()
    }
}
