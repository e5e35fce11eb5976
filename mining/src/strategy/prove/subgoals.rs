//! Seidel's question about a subgoal: is it sufficient for the result, necessary, both or neither?

use endlore_solver::{Colour, Metric, Movers, Position, Retrograde, Set, Value};

use crate::{
    Context, Result,
    lore::{Clause, Goal},
    strategy::{force::Distances, plan::Plan},
};

/// One subgoal's standing, over the full board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subgoal {
    /// The subgoal.
    pub goal: Goal,
    /// The side that heads for it. What a defence avoids is a goal of White's.
    pub side: Colour,
    /// The positions, with the other side to move, that reach it.
    pub positions: u64,
    /// Those of them that White does not win; or for Black, that he loses. With none, it is sufficient.
    pub not_won: u64,
    /// One of those.
    pub not_won_example: Option<Position>,
    /// The wins deeper than the horizon from which White cannot force it; or for Black, the same of the draws that he
    /// cannot end within the horizon. With none, it is necessary. If its side has a start, only that counts.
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
        exceptions(context, Colour::White, &context.select(Colour::Black, &goal.condition)?)
    }

    /// Classifies each subgoal that it heads for or avoids.
    pub fn classify(&self, context: &Context) -> Result<Vec<Subgoal>> {
        let is_avoided =
            |goal| self.clauses.iter().any(|clause| matches!(clause, Clause::Avoid(own) if std::ptr::eq(own, goal)));
        let mut distant = [None, None];
        let mut subgoals = Vec::new();
        for goal in self.subgoals() {
            let side = if is_avoided(goal) { Colour::White } else { self.side };
            let distant = match &mut distant[side.index()] {
                Some(known) => known,
                unknown => unknown.insert(self.beyond_horizon(context, side)?),
            };
            subgoals.push(classify_one(context, side, goal, distant)?);
        }
        Ok(subgoals)
    }

    /// The positions in which a side, to move, has the result that it wants, and cannot see it home within the horizon.
    fn beyond_horizon(&self, context: &Context, side: Colour) -> Result<Set> {
        let horizon = self.lexical.horizon;
        let is_wanted = |value| match side {
            Colour::White => Value(value).is_win() && Value(value).depth() > Some(horizon),
            Colour::Black => Value(value) == Value::DRAW,
        };
        let mut positions = context.values(0, Metric::Dtc.into(), side)?.select(context.space(), is_wanted);
        if side == Colour::Black {
            Distances::visiting(context, side, None, horizon, |turn, _, frontier| {
                if turn == side {
                    positions.remove(&frontier.to_set(context.space()));
                }
            })?;
        }
        if let Some(start) = self.start.as_ref().filter(|_| side == self.side) {
            positions.keep(&context.select(side, start)?);
        }
        Ok(positions)
    }
}

fn classify_one(context: &Context, side: Colour, goal: &Goal, distant: &Set) -> Result<Subgoal> {
    let space = context.space();
    let reaching = context.select(!side, &goal.condition)?;
    let (not_won, not_won_example) = exceptions(context, side, &reaching)?.unzip();
    let positions = space.count(&reaching);
    let mut bypassed = unable_to_force(context, side, reaching)?;
    bypassed.keep(distant);
    Ok(Subgoal {
        goal: goal.clone(),
        side,
        positions,
        not_won: not_won.unwrap_or(0),
        not_won_example,
        bypassed: space.count(&bypassed),
        bypassed_example: example(context, &bypassed, side)?,
    })
}

/// Of some positions after a side's move, how many lack the result that it wants, and one of those.
fn exceptions(context: &Context, side: Colour, positions: &Set) -> Result<Option<(u64, Position)>> {
    let is_wanted = |value| if side == Colour::White { Value(value).is_loss() } else { !Value(value).is_win() };
    let wanted = context.values(0, Metric::Dtc.into(), !side)?.select(context.space(), is_wanted);
    let others = positions.without(&wanted);
    Ok(example(context, &others, !side)?.map(|example| (context.space().count(&others), example)))
}

/// The positions from which a side, to move, cannot force a goal before the game ends.
fn unable_to_force(context: &Context, side: Colour, goal: Set) -> Result<Set> {
    let finishes = context.finishes(side)?;
    let open = finishes.losable.without(&finishes.finished);
    let mut retrograde = Retrograde::new(context.space(), side, Movers::All, goal, open);
    while !retrograde.is_settled() {
        retrograde.advance([]);
    }
    Ok(retrograde.unwon)
}

/// The first member with no en passant right.
fn example(context: &Context, set: &Set, turn: Colour) -> Result<Option<Position>> {
    let space = context.space();
    let plain = set.members().find(|&(cell, _)| cell < space.diagram_rows() * space.cells());
    Ok(plain.map(|(cell, lane)| space.position(cell, lane, turn)).transpose()?)
}
