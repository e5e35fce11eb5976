//! How far every position is from a set of goals: Seidel's table, built back from subgoals.

use endlore_solver::{Colour, Frontier, Movers, Retrograde, Set};

use crate::{Context, Result};

/// How many positions White to move can force into some goals, or to the game's end, in each number of moves.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    /// From one move on.
    counts: Vec<u64>,
}

impl Reach {
    /// Works back from goals for at most `limit` moves. `forced` hears of the positions, with each
    /// side to move, from which White needs each number of moves.
    pub fn of(
        context: &Context,
        goals: Option<&Set>,
        limit: u32,
        forced: impl FnMut(Colour, u32, &Frontier),
    ) -> Result<Reach> {
        Reach::for_side(context, Colour::White, goals, limit, forced)
    }

    /// The same for either side.
    pub fn for_side(
        context: &Context,
        side: Colour,
        goals: Option<&Set>,
        limit: u32,
        mut forced: impl FnMut(Colour, u32, &Frontier),
    ) -> Result<Reach> {
        let (space, finishes) = (context.space(), context.finishes(side)?);
        let mut reached = finishes.finished.clone();
        goals.inspect(|goals| reached.add(goals));
        let mut retrograde = Retrograde::new(space, side, Movers::All, reached, finishes.losable.clone());
        forced(!side, 0, &retrograde.lost);
        let mut counts = Vec::new();
        for moves in 1..=limit {
            retrograde.advance(finishes.converting.words().take_while(|_| moves == 1));
            if retrograde.won.is_empty() {
                break;
            }
            counts.push(retrograde.won.count(space));
            forced(side, moves, &retrograde.won);
            retrograde.advance([]);
            forced(!side, moves, &retrograde.lost);
        }
        Ok(Reach { counts })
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
