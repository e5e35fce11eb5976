//! Checks some goals by what White would really do with them.
//!
//! He wins if, in every won position in which he can force a goal, each of his best moves keeps the win, and he never
//! settles on a position from which he gets no further. This asks less than that every position of a goal be proved,
//! since most are never his choice. It asks more than the proof does, since it holds however ties are broken, which is
//! what a person who plays from the page needs.

use std::sync::OnceLock;

use endlore_solver::{Colour, Field, Set, Space, Step, vector::unpack};

use super::{terms::Terms, vocabulary::Spot};
use crate::{
    Context, Result,
    strategy::{GoalSets, Ranking},
};

pub(super) struct Review<'a> {
    space: &'a Space,
    terms: &'a Terms<'a>,
    pub ranking: Ranking,
    /// With White to move, the best rank that he can move to.
    best: Field<u16>,
    /// With Black to move, the complement of the least that White can force after a reply.
    escapes: Field<u16>,
    /// With Black to move, the complement of the least that White has in any won position from which he could move there.
    /// Pieces move the same way backwards, so without pawns one step of the kernel finds it.
    alternatives: OnceLock<Field<u16>>,
    /// With Black to move, the rank of each position that is not lost, or from which White gets no further; else 0.
    traps: Field<u16>,
    /// The won positions in which one of White's best moves is to a trap.
    pub faults: Set,
}

/// The safe positions with Black to move, sorted by whether one goal could hold them.
pub(super) struct Room {
    /// From these White goes on to something better.
    pub proved: Set,
    /// From these he does not, and he might head for them.
    pub hazards: Set,
}

/// The complement of each rank in a set, and 0 elsewhere. The kernel's greatest of those is the least of the ranks.
fn complements(ranks: &Field<u16>, positions: &Set) -> Field<u16> {
    let mut complements = ranks.clone();
    complements.paint(positions, |rank, is_member| if is_member { !rank } else { 0 });
    complements
}

impl<'a> Review<'a> {
    /// The goals before `first_checked` are known to be sound.
    pub fn new(
        context: &'a Context,
        terms: &'a Terms<'a>,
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

        let escapes = Step::new(space, Colour::Black).back(&complements(&best, space.legal(Colour::White)));
        let top = ranking.top(first_checked);
        let low_bits = ranking.low_bits();
        let mut traps = Field::new(space);
        traps.update(
            #[inline(always)]
            |row, traps: &mut [u16]| {
                let ranks = ranking.ranks.row(row);
                for ((trap, &rank), &escape) in traps.iter_mut().zip(ranks).zip(escapes.row(row)) {
                    *trap = u16::from((rank & low_bits == low_bits) & ((!escape | low_bits) <= rank));
                }
                let squares = space.board().squares();
                unpack(
                    squares,
                    terms.lost.row(row),
                    traps,
                    |is_dead_end, is_lost| if is_lost { is_dead_end } else { 1 },
                );
                for (trap, &rank) in traps.iter_mut().zip(ranks) {
                    *trap = if (*trap > 0) & (rank <= top) { rank } else { 0 };
                }
            },
        );

        let trapped: Vec<bool> = (0..space.rows()).map(|row| traps.row_any(row)).collect();
        let wanted = advance.origins(&trapped);
        let mut faults = Field::new(space);
        advance.back_into(
            &traps,
            Some(&trapped),
            &mut faults,
            |row| wanted[row] && terms.won.row_any(row),
            #[inline(always)]
            |row, traps, faults| {
                for ((fault, &trap), &best) in faults.iter_mut().zip(&*traps).zip(best.row(row)) {
                    *fault = if trap == best { trap } else { 0 };
                }
                true
            },
        );
        let mut faults = faults.select(space, |rank| rank > 0);
        faults.keep(&terms.won);
        Ok(Review { space, terms, ranking, best, escapes, alternatives: OnceLock::new(), traps, faults })
    }

    /// The won positions in which White can force nothing.
    pub fn stranded(&self) -> Set {
        let mut stranded = self.best.select(self.space, |best| best == 0);
        stranded.keep(&self.terms.won);
        stranded
    }

    /// What one of the goals could hold, if all else stayed as it is. `measure` is that goal's.
    pub fn room(&self, goal: usize, measure: Option<&Field<u16>>) -> Room {
        let Some(measure) = measure else { return self.room_before(goal) };
        let ranks = self.ranking.ranks_in(self.space, goal, measure);
        self.room_by(|complements| {
            let mut margins = complements.clone();
            margins.combine(&ranks, |complement, rank| u16::from(!complement > rank));
            margins.select(self.space, |is_above| is_above > 0)
        })
    }

    /// What a goal with no measure could hold, if it came after so many of the others.
    pub fn room_before(&self, place: usize) -> Room {
        let top = self.ranking.top(place);
        self.room_by(|complements| complements.select(self.space, |complement| !complement > top))
    }

    /// `outranking` takes complements of ranks, and gives the positions where those ranks are above the goal's.
    fn room_by(&self, outranking: impl Fn(&Field<u16>) -> Set) -> Room {
        let space = self.space;
        let mut proved = outranking(&self.escapes);
        proved.keep(&self.terms.lost);
        proved.keep(&self.terms.safe);
        let mut hazards = self.terms.safe.without(&proved);
        if !space.ending().side(Colour::White).any(|piece| piece.is_pawn()) {
            let approach = || Step::new(space, Colour::White).back(&complements(&self.best, &self.terms.won));
            hazards.remove(&outranking(self.alternatives.get_or_init(approach)));
        }
        Room { proved, hazards }
    }

    /// The best rank that White, to move, can move to.
    pub fn best(&self, position: Spot) -> u16 {
        self.best[self.index(position)]
    }

    /// The least that White can force after any of Black's replies.
    pub fn onward(&self, position: Spot) -> u16 {
        !self.escapes[self.index(position)]
    }

    fn index(&self, spot: Spot) -> usize {
        spot.cell * self.space.board().squares() + spot.lane
    }

    /// The rank of a position with Black to move.
    pub fn rank(&self, spot: Spot) -> u16 {
        self.ranking.ranks[self.index(spot)]
    }

    /// Whether White, to move, wins.
    pub fn is_won(&self, spot: Spot) -> bool {
        self.terms.won.has(spot.cell, spot.lane)
    }

    /// Whether Black, to move, loses.
    pub fn is_lost(&self, spot: Spot) -> bool {
        self.terms.lost.has(spot.cell, spot.lane)
    }

    pub fn is_trap(&self, spot: Spot) -> bool {
        self.traps[self.index(spot)] > 0
    }

    pub fn successors(&self, turn: Colour, spot: Spot) -> impl Iterator<Item = Spot> + use<> {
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
