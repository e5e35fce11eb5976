//! Backs a strategy's goals up through its horizon.
//!
//! Each (goal, measure) gets a key, greater for better, and a rank is a key above a few bits that count
//! down with the moves still needed. Taking the kernel's maximum and minimum of ranks takes those of the
//! keys, so after each round the low bits can be set afresh: a position keeps the rank from the first
//! round that gave it its best key. The least rank, 0, means that nothing can be forced.

use endlore_solver::{
    Colour, Field, Set, Space, Step,
    vector::{unpack, vectorised},
};
use rayon::prelude::*;

use super::evaluated::GoalSets;
use crate::{Context, Error, Result};

/// The rank of every position with the other side to move.
pub(crate) struct Ranking {
    pub ranks: Field<u16>,
    /// The bits of a rank that count moves.
    low_bits: u16,
    /// One for each goal.
    bands: Vec<Band>,
}

/// The ranks that stand for one goal. They run down to the top of the next.
#[derive(Clone, Copy)]
struct Band {
    /// The rank of having reached the goal with its least measure.
    top: u16,
    least_measure: u16,
    /// The number of values that its measure spans.
    keys: u16,
}

/// What a rank stands for.
pub(crate) struct Prospect {
    /// The place of the goal that can be forced, or none for the game's end.
    pub goal: Option<usize>,
    /// The least of that goal's measure that can be forced.
    pub measure: u16,
    pub further_moves: u32,
}

impl Ranking {
    pub fn new(context: &Context, side: Colour, horizon: u32, goals: &[GoalSets]) -> Result<Ranking> {
        let bands = bands(context, horizon, goals)?;
        let low_bits = (horizon.next_power_of_two() - 1) as u16;
        let mut ranking = Ranking { ranks: Field::new(context.space()), low_bits, bands };
        ranking.seed(context.space(), goals, &context.finishes(side)?.finished);
        if goals.iter().all(|goal| goal.holding.is_none()) {
            back_up(context, side, &mut ranking.ranks, horizon, u16::MAX, None)?;
        } else {
            ranking.back_up_apart(context, side, horizon, goals)?;
        }
        Ok(ranking)
    }

    /// The best rank that stands for a goal. The ranks of later goals lie below it. Past the last goal it is 0.
    pub fn top(&self, goal: usize) -> u16 {
        self.bands.get(goal).map_or(0, |band| band.top)
    }

    /// The bits of a rank that count moves. They are all set where the goal is reached already.
    pub fn low_bits(&self) -> u16 {
        self.low_bits
    }

    /// What a rank other than 0 stands for.
    pub fn explain(&self, rank: u16) -> Prospect {
        let goal = self.bands.iter().rposition(|band| rank <= band.top);
        let measure = goal.map_or(0, |goal| {
            let band = self.bands[goal];
            band.least_measure + (band.top - rank) / (self.low_bits + 1)
        });
        Prospect { goal, measure, further_moves: u32::from(!rank & self.low_bits) }
    }

    /// The rank of having reached a goal with some measure.
    pub fn rank_of(&self, goal: usize, measure: u16) -> u16 {
        let band = self.bands[goal];
        band.top - (measure - band.least_measure) * (self.low_bits + 1)
    }

    /// The rank that each position would have if a goal held it. A measure outside the goal's range counts as its end.
    pub fn ranks_in(&self, space: &Space, goal: usize, measure: &Field<u16>) -> Field<u16> {
        let Band { top, least_measure, keys } = self.bands[goal];
        let span = self.low_bits.wrapping_add(1);
        let mut ranks = Field::new(space);
        ranks.combine(measure, |_, value: u16| {
            top.wrapping_sub(value.saturating_sub(least_measure).min(keys).wrapping_mul(span))
        });
        ranks
    }

    /// Ranks the positions that have reached a goal or the game's end already.
    fn seed(&mut self, space: &Space, goals: &[GoalSets], finished: &Set) {
        let span = self.low_bits.wrapping_add(1);
        let squares = space.board().squares();
        let bands = &self.bands;
        self.ranks.update(
            #[inline(always)]
            |row, ranks| {
                let mut keys = Vec::new();
                for (goal, &Band { top, least_measure, .. }) in goals.iter().zip(bands).rev() {
                    if !goal.positions.row_any(row) {
                        continue;
                    }
                    let reached = goal.positions.row(row);
                    let Some(measure) = goal.measure else {
                        unpack(squares, reached, ranks, |old, reached| if reached { top } else { old });
                        continue;
                    };
                    measure.row(row).clone_into(&mut keys);
                    unpack(squares, reached, &mut keys, |value, reached| {
                        if reached { top.wrapping_sub(value.wrapping_sub(least_measure).wrapping_mul(span)) } else { 0 }
                    });
                    replace(ranks, &keys, u16::max);
                }
                unpack(squares, finished.row(row), ranks, |old, finished| if finished { u16::MAX } else { old });
            },
        );
    }

    /// Backs up each run of goals under its own holding condition. Whatever ranks above a goal will do for it.
    fn back_up_apart(&mut self, context: &Context, side: Colour, horizon: u32, goals: &[GoalSets]) -> Result<()> {
        // Both lists start with the game's end, which holds nothing. After the last goal comes failure.
        let mut holdings = vec![None];
        holdings.extend(goals.iter().map(|goal| goal.holding));
        let mut tops = vec![u16::MAX];
        tops.extend(self.bands.iter().map(|band| band.top));
        tops.push(0);

        let seeds = self.ranks.clone();
        let mut first = 0;
        for run in holdings.chunk_by(PartialEq::eq) {
            let ceiling = tops[first];
            let floor = tops[first + run.len()];
            let mut ranks = seeds.clone();
            ranks.update(|_, lanes| {
                for rank in lanes {
                    *rank = if *rank > floor { ceiling.min(*rank) } else { 0 };
                }
            });
            back_up(context, side, &mut ranks, horizon, ceiling, run[0])?;
            self.ranks.combine(&ranks, u16::max);
            first += run.len();
        }
        Ok(())
    }
}

/// Shares the ranks out among the goals, a key for each value of a measure.
fn bands(context: &Context, horizon: u32, goals: &[GoalSets]) -> Result<Vec<Band>> {
    let span = horizon.next_power_of_two();
    let mut bands = Vec::new();
    // Mate has the first key, and failure the last.
    let mut keys_used = 1;
    for goal in goals {
        let extent = goal.measure.and_then(|measure| extent(context, measure, goal.positions)).unwrap_or_default();
        let top = u16::MAX.wrapping_sub((keys_used * span) as u16);
        bands.push(Band { top, least_measure: extent.least, keys: (extent.most - extent.least).saturating_add(1) });
        keys_used += u32::from(extent.most - extent.least) + 1;
        if (keys_used + 1) * span > 1 << 16 {
            let limit = (1 << 16) / span - 2;
            return Err(Error::Input(format!(
                "at horizon {horizon}, goals and their measures may take {limit} values in all; these take more"
            )));
        }
    }
    Ok(bands)
}

#[derive(Clone, Copy, Default)]
struct Extent {
    least: u16,
    most: u16,
}

/// The least and greatest of a measure over a set.
fn extent(context: &Context, measure: &Field<u16>, set: &Set) -> Option<Extent> {
    let space = context.space();
    let squares = space.board().squares();
    let of_row = |spare: &mut Vec<u16>, row: usize| {
        vectorised(
            #[inline(always)]
            || {
                // The least is the complement of the greatest complement.
                let mut greatest = |flip: u16| {
                    spare.copy_from_slice(measure.row(row));
                    unpack(squares, set.row(row), spare, |value, member| if member { value ^ flip } else { 0 });
                    spare.iter().fold(0, |most, &value| value.max(most)) ^ flip
                };
                Extent { least: greatest(u16::MAX), most: greatest(0) }
            },
        )
    };
    let rows = (0..space.rows()).into_par_iter().with_min_len(64).filter(|&row| set.row_any(row));
    rows.map_init(|| vec![0; space.row_len::<u16>()], of_row)
        .reduce_with(|left, right| Extent { least: left.least.min(right.least), most: left.most.max(right.most) })
}

/// Raises each rank to what a side can force within the rest of the horizon. `end` is the rank of a finished game.
fn back_up(
    context: &Context,
    side: Colour,
    ranks: &mut Field<u16>,
    horizon: u32,
    end: u16,
    holding: Option<&Set>,
) -> Result<()> {
    let space = context.space();
    let finishes = context.finishes(side)?;
    let advance = Step::new(space, side);
    let reply = Step::new(space, !side);
    let squares = space.board().squares();
    let legal = space.legal(side);
    let low_bits = (horizon.next_power_of_two() - 1) as u16;
    let mut open = finishes.losable.clone();
    if let Some(holding) = holding {
        open.keep(holding);
    }
    // With the side to move, the complement of what it can force: the reply's step then finds the least.
    let mut escapes = Field::new(space);
    let mut changed = Vec::new();
    for moves in 1..horizon as u16 {
        let wanted = (moves > 1).then(|| advance.origins(&changed));
        changed = advance.back_into(
            ranks,
            None,
            &mut escapes,
            |row| wanted.as_ref().is_none_or(|wanted| wanted[row]),
            #[inline(always)]
            |row, best, out| {
                unpack(
                    squares,
                    finishes.converting.row(row),
                    best,
                    |best, converts| if converts { end } else { best | low_bits },
                );
                unpack(squares, legal.row(row), best, |best, legal| if legal { !best } else { 0 });
                replace(out, best, |_, new| new)
            },
        );
        let wanted = (moves > 1).then(|| reply.origins(&changed));
        changed = reply.back_into(
            &escapes,
            None,
            ranks,
            |row| wanted.as_ref().is_none_or(|wanted| wanted[row]) && open.row_any(row),
            #[inline(always)]
            |row, worst, out| {
                unpack(squares, open.row(row), worst, |worst, open| {
                    if open && !worst > low_bits { (!worst).min(end) - moves } else { 0 }
                });
                replace(out, worst, u16::max)
            },
        );
        if !changed.contains(&true) {
            break;
        }
    }
    Ok(())
}

/// Merges new lanes into old ones, and says whether any changed.
#[inline(always)]
fn replace(old: &mut [u16], new: &[u16], merge: impl Fn(u16, u16) -> u16) -> bool {
    let mut difference = 0;
    for (old, &new) in old.iter_mut().zip(new) {
        let merged = merge(*old, new);
        difference |= merged ^ std::mem::replace(old, merged);
    }
    difference != 0
}
