//! Checks some goals by what White would really do with them.
//!
//! He wins if, in every won position in which he can force a goal, each of his best moves keeps the win, and he never
//! settles on a position from which he gets no further. This asks less than that every position of a goal be proved,
//! since most are never his choice. It asks more than the proof does, since it holds however ties are broken, which is
//! what a person who plays from the page needs.

use endlore_solver::{Colour, Field, Set, Space, Step};

use super::{terms::Terms, vocabulary::Spot};
use crate::{
    Context, Result,
    strategy::{GoalSets, Ranking},
};

pub(super) struct Review<'a> {
    space: &'a Space,
    pub ranking: Ranking,
    /// With White to move, the best rank that he can move to.
    best: Field<u16>,
    /// With Black to move, the rank of each position that is not lost, or from which White gets no further; else 0.
    traps: Field<u16>,
    /// The won positions in which one of White's best moves is to a trap.
    pub faults: Set,
}

impl<'a> Review<'a> {
    /// The goals before `first_checked` are known to be sound.
    pub fn new(
        context: &'a Context,
        terms: &Terms,
        horizon: u32,
        goals: &[GoalSets],
        first_checked: usize,
    ) -> Result<Self> {
        let space = context.space();
        let ranking = Ranking::new(context, Colour::White, horizon, goals)?;
        let advance = Step::new(space, Colour::White);
        let mut best = advance.back(&ranking.ranks);
        best.paint(
            &context.finishes(Colour::White)?.converting,
            |best, converts| if converts { u16::MAX } else { best },
        );

        // Black's step finds the greatest of the complements, which is the least that White can force after a reply.
        let mut escapes = best.clone();
        escapes.paint(space.legal(Colour::White), |best, is_legal| if is_legal { !best } else { 0 });
        let mut traps = Step::new(space, Colour::Black).back(&escapes);
        let top = if first_checked < goals.len() { ranking.top(first_checked) } else { 0 };
        let low_bits = ranking.low_bits();
        traps.combine(&ranking.ranks, |escape, rank| {
            let is_dead_end = (rank & low_bits == low_bits) & ((!escape | low_bits) <= rank);
            u16::from(is_dead_end)
        });
        traps.paint(&terms.lost, |is_dead_end, is_lost| if is_lost { is_dead_end } else { 1 });
        traps.combine(&ranking.ranks, |is_trap, rank| if (is_trap > 0) & (rank <= top) { rank } else { 0 });

        let mut faults = advance.back(&traps);
        faults.combine(&best, |trap, best| if trap == best { trap } else { 0 });
        let mut faults = faults.select(space, |rank| rank > 0);
        faults.keep(&terms.won);
        Ok(Review { space, ranking, best, traps, faults })
    }

    fn index(&self, spot: Spot) -> usize {
        spot.cell * self.space.board().squares() + spot.lane
    }

    /// The rank of a position with Black to move.
    pub fn rank(&self, spot: Spot) -> u16 {
        self.ranking.ranks[self.index(spot)]
    }

    pub fn is_trap(&self, spot: Spot) -> bool {
        self.traps[self.index(spot)] > 0
    }

    fn successors(&self, turn: Colour, spot: Spot) -> impl Iterator<Item = Spot> + use<> {
        self.space.successors(turn, spot.cell, spot.lane).into_iter().map(|(cell, lane)| Spot { cell, lane })
    }

    /// The positions after White's best moves; none if he can force nothing.
    pub fn best_moves(&self, position: Spot) -> Vec<Spot> {
        let best = self.best[self.index(position)];
        self.successors(Colour::White, position).filter(|&after| best > 0 && self.rank(after) == best).collect()
    }

    /// The positions after Black's legal replies, those that leave White least first.
    pub fn replies(&self, position: Spot) -> Vec<Spot> {
        let legal = self.space.legal(Colour::White);
        let mut replies: Vec<Spot> =
            self.successors(Colour::Black, position).filter(|reply| legal.has(reply.cell, reply.lane)).collect();
        replies.sort_by_key(|&reply| self.best[self.index(reply)]);
        replies
    }
}
