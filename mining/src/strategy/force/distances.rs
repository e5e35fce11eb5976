//! How far every position is from a set of goals: Seidel's table, built back from subgoals.

use endlore_solver::{Colour, Frontier, Movers, Retrograde, Set};

use crate::{Context, Result};

/// How many positions a side, to move, can force into some goals or to the game's end, in each number of moves.
#[derive(Clone, Debug)]
pub(crate) struct Distances {
    /// From one move on.
    counts: Vec<u64>,
}

/// The part of an ending that distances are wanted for.
#[derive(Clone, Copy)]
pub(crate) struct Confines<'a> {
    /// The only positions in which the side may have the move, if not all.
    pub allowed: Option<&'a Set>,
    /// The most moves.
    pub limit: u32,
    /// The positions to count, if not all. The walk ends once it has passed them all.
    pub starts: Option<&'a Set>,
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
        Distances::confined(context, side, goals, Confines { allowed: None, limit, starts: None }, visit)
    }

    /// The same, within some confines.
    pub fn confined(
        context: &Context,
        side: Colour,
        goals: Option<&Set>,
        Confines { allowed, limit, starts }: Confines,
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
        let mut unpassed = starts.map(|starts| space.count(starts));
        for moves in 1..=limit {
            if moves == 1 {
                retrograde.advance(finishes.converting.words());
            } else {
                retrograde.advance([]);
            }
            if retrograde.won.is_empty() {
                break;
            }
            let count = match starts {
                Some(starts) => {
                    let mut passed = retrograde.won.to_set(space);
                    passed.keep(starts);
                    space.count(&passed)
                }
                None => retrograde.won.count(space),
            };
            counts.push(count);
            unpassed = unpassed.map(|unpassed| unpassed - count);
            visit(side, moves, &retrograde.won);
            retrograde.advance([]);
            visit(!side, moves, &retrograde.lost);
            if unpassed == Some(0) {
                break;
            }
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
