//! Backs a strategy's goals up through its horizon.
//!
//! Each (goal, measure) gets a key, greater for better, and a rank is a key above a few bits that count
//! down with the moves still needed. Taking the kernel's maximum and minimum of ranks takes those of the
//! keys, so after each round the low bits can be set afresh: a position keeps the rank from the first
//! round that gave it its best key. The least rank, 0, means that nothing can be forced.

use std::ops::Range;

use endlore_solver::{
    Colour, Field, Set, Step,
    vector::{unpack, vectorised},
};
use rayon::prelude::*;

use crate::{Context, Error, Result};

/// A goal, evaluated.
pub(crate) struct Stage<'a> {
    pub positions: &'a Set,
    pub measure: Option<&'a Field<u16>>,
    pub holding: Option<&'a Set>,
}

/// The rank of every position with the other side to move.
pub(crate) struct Ranking {
    pub ranks: Field<u16>,
    /// The bits of a rank that count moves.
    low_bits: u16,
    /// For each goal, the top rank of its best key, and the measure that has that key.
    tops: Vec<(u16, u16)>,
}

impl Ranking {
    pub fn new(context: &Context, side: Colour, horizon: u32, stages: &[Stage]) -> Result<Ranking> {
        let space = context.space();
        let span = horizon.next_power_of_two();
        let mut tops = Vec::new();
        // Mate has the first key, and failure the last.
        let mut used = 1;
        for stage in stages {
            let (least, most) =
                stage.measure.and_then(|measure| extent(context, measure, stage.positions)).unwrap_or((0, 0));
            tops.push((u16::MAX.wrapping_sub((used * span) as u16), least));
            used += u32::from(most - least) + 1;
            if (used + 1) * span > 1 << 16 {
                let limit = (1 << 16) / span - 2;
                return Err(Error::Input(format!(
                    "at horizon {horizon}, goals and their measures may take {limit} values in all; these take more"
                )));
            }
        }
        let mut seeds = Field::new(space);
        for (stage, &(top, least)) in stages.iter().zip(&tops).rev() {
            let Some(measure) = stage.measure else {
                seeds.paint(stage.positions, |old, reached| if reached { top } else { old });
                continue;
            };
            let mut keys = measure.clone();
            keys.paint(stage.positions, |value, reached| {
                if reached { top.wrapping_sub(value.wrapping_sub(least).wrapping_mul(span as u16)) } else { 0 }
            });
            seeds.combine(&keys, u16::max);
        }
        seeds.paint(&context.finishes(side)?.finished, |old, finished| if finished { u16::MAX } else { old });

        let mut ranking = Ranking { ranks: seeds, low_bits: (span - 1) as u16, tops };
        if stages.iter().all(|stage| stage.holding.is_none()) {
            back_up(context, side, &mut ranking.ranks, horizon, u16::MAX, None)?;
            return Ok(ranking);
        }
        // Goals with their own holding conditions are backed up apart. Whatever ranks above a goal will do for it.
        let seeds = ranking.ranks.clone();
        for run in runs(stages) {
            let top =
                |place: usize| place.checked_sub(1).map_or(Some(u16::MAX), |goal| Some(ranking.tops.get(goal)?.0));
            let (ceiling, floor) = (top(run.start).unwrap_or(0), top(run.end).unwrap_or(0));
            let mut own = seeds.clone();
            own.update(|_, ranks| {
                ranks.iter_mut().for_each(|rank| *rank = if *rank > floor { ceiling.min(*rank) } else { 0 })
            });
            back_up(
                context,
                side,
                &mut own,
                horizon,
                ceiling,
                run.start.checked_sub(1).and_then(|goal| stages[goal].holding),
            )?;
            ranking.ranks.combine(&own, u16::max);
        }
        Ok(ranking)
    }

    /// For a rank other than 0: its goal and measure, unless it stands for the game's end, and the further moves needed.
    pub fn explain(&self, rank: u16) -> (Option<(usize, u16)>, u32) {
        let goal = self.tops.iter().rposition(|&(top, _)| rank <= top);
        let measure = |goal: usize| self.tops[goal].1 + (self.tops[goal].0 - rank) / (self.low_bits + 1);
        (goal.map(|goal| (goal, measure(goal))), u32::from(!rank & self.low_bits))
    }
}

/// Runs of places that hold the same condition on the way. Place 0 is the game's end, and goals follow.
fn runs(stages: &[Stage]) -> Vec<Range<usize>> {
    let holding = |place: usize| place.checked_sub(1).and_then(|goal| stages[goal].holding);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for place in 0..=stages.len() {
        match runs.last_mut() {
            Some(run) if holding(run.start) == holding(place) => run.end += 1,
            _ => runs.push(place..place + 1),
        }
    }
    runs
}

/// The least and greatest of a measure over a set.
fn extent(context: &Context, measure: &Field<u16>, set: &Set) -> Option<(u16, u16)> {
    let space = context.space();
    let row = |spare: &mut Vec<u16>, row: usize| {
        vectorised(
            #[inline(always)]
            || {
                let mut greatest = |flip: u16| {
                    spare.copy_from_slice(measure.row(row));
                    unpack(
                        space.board().squares(),
                        set.row(row),
                        spare,
                        |value, member| if member { value ^ flip } else { 0 },
                    );
                    spare.iter().fold(0, |most, &value| value.max(most)) ^ flip
                };
                (greatest(u16::MAX), greatest(0))
            },
        )
    };
    let rows = (0..space.rows()).into_par_iter().with_min_len(64).filter(|&row| set.row_any(row));
    rows.map_init(|| vec![0; space.row_len::<u16>()], row)
        .reduce_with(|one, other| (one.0.min(other.0), one.1.max(other.1)))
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
    let (space, finishes) = (context.space(), context.finishes(side)?);
    let (own, other) = (Step::new(space, side), Step::new(space, !side));
    let (squares, legal, low_bits) =
        (space.board().squares(), space.legal(side), (horizon.next_power_of_two() - 1) as u16);
    let mut open = finishes.losable.clone();
    holding.inspect(|holding| open.keep(holding));
    // With the side to move, the complement of what it can force: the other's step then finds the least.
    let mut escapes = Field::new(space);
    let mut changed = Vec::new();
    for moves in 1..horizon as u16 {
        let wanted = (moves > 1).then(|| own.origins(&changed));
        changed = own.back_into(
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
        let wanted = (moves > 1).then(|| other.origins(&changed));
        changed = other.back_into(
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
