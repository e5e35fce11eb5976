//! How far every position is from a set of goals: Seidel's table, built back from subgoals.

use endlore_solver::{Colour, Frontier, Movers, Retrograde, Set};

use crate::{Context, Result};

/// How many positions a side, to move, can force into some goals or to the game's end, in each number of moves.
#[derive(Clone, Debug)]
pub(crate) struct Distances {
    /// From one move on.
    counts: Vec<u64>,
}

impl Distances {
    /// White's distances, however long.
    pub fn to(context: &Context, goals: Option<&Set>) -> Result<Distances> {
        Distances::visiting(context, Colour::White, goals, u32::MAX, |_, _, _| {})
    }

    /// Works back from goals for at most `limit` moves. `visit` gets a side to move, a number of moves, and the
    /// positions from which `side` needs that many.
    pub fn visiting(
        context: &Context,
        side: Colour,
        goals: Option<&Set>,
        limit: u32,
        visit: impl FnMut(Colour, u32, &Frontier),
    ) -> Result<Distances> {
        Distances::walk(context, side, goals, None, limit, visit)
    }

    /// White's distances by ways on which he has the move only in some positions.
    pub fn among(
        context: &Context,
        goals: &Set,
        allowed: &Set,
        visit: impl FnMut(Colour, u32, &Frontier),
    ) -> Result<Distances> {
        Distances::walk(context, Colour::White, Some(goals), Some(allowed), u32::MAX, visit)
    }

    fn walk(
        context: &Context,
        side: Colour,
        goals: Option<&Set>,
        allowed: Option<&Set>,
        limit: u32,
        mut visit: impl FnMut(Colour, u32, &Frontier),
    ) -> Result<Distances> {
        let space = context.space();
        let finishes = context.finishes(side)?;
        let mut reached = finishes.finished.clone();
        if let Some(goals) = goals {
            reached.add(goals);
        }
        let mut retrograde = Retrograde::new(space, side, Movers::All, reached, finishes.losable.clone());
        retrograde.winnable = allowed;
        visit(!side, 0, &retrograde.lost);
        let mut counts = Vec::new();
        for moves in 1..=limit {
            if moves == 1 {
                retrograde.advance(finishes.converting.words());
            } else {
                retrograde.advance([]);
            }
            if retrograde.won.is_empty() {
                break;
            }
            counts.push(retrograde.won.count(space));
            visit(side, moves, &retrograde.won);
            retrograde.advance([]);
            visit(!side, moves, &retrograde.lost);
        }
        Ok(Distances { counts })
    }

    /// The most moves that any position needs.
    pub fn furthest(&self) -> u32 {
        self.counts.len() as u32
    }

    /// The positions that need no more than so many moves.
    pub fn within(&self, moves: u32) -> u64 {
        self.counts.iter().take(moves as usize).sum()
    }

    /// The moves by which positions overshoot a horizon, added up.
    pub fn excess(&self, horizon: u32) -> u64 {
        self.counts.iter().skip(horizon as usize).zip(1..).map(|(count, over)| count * over).sum()
    }
}
