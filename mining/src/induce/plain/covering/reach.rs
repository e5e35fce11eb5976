//! Where play can lead from some starts, while Black heads for his goals and White does as he likes.
//!
//! A goal that is added after the others changes nothing where Black could force one of those. So the positions that
//! are reached only grow, and the walk goes on from where it stopped. It follows all of Black's equal moves, which
//! makes the defence hold however a reader breaks ties.

use endlore_solver::{Colour, Field, Frontier, Set, Space};
use rayon::prelude::*;

use crate::{
    Context, Result,
    induce::plain::{terms::Terms, vocabulary::Spot},
    strategy::{Confines, Distances},
};

/// The positions whose moves are listed together.
const BATCH: usize = 1 << 16;

pub(super) struct Reach<'a> {
    context: &'a Context<'a>,
    terms: &'a Terms<'a>,
    horizon: u32,
    /// With White to move, greater for a better goal and for fewer moves to it; 0 if Black can force none.
    ranks: Field<u16>,
    ranked: Set,
    next_rank: u16,
    /// The positions that are reached, for each side to move.
    reached: [Set; 2],
    /// Those in which Black, to move, can force nothing.
    stranded: Set,
}

impl<'a> Reach<'a> {
    /// Before Black has anything to head for.
    pub fn new(context: &'a Context<'a>, terms: &'a Terms<'a>, horizon: u32, starts: &Set) -> Result<Self> {
        let space = context.space();
        Ok(Reach {
            context,
            terms,
            horizon,
            ranks: Field::new(space),
            ranked: Set::new(space),
            next_rank: u16::MAX,
            reached: [Set::new(space), starts.clone()],
            stranded: starts.without(&context.finishes(Colour::Black)?.converting),
        })
    }

    /// Ranks the positions from which Black can force some goals, below all that have been ranked before.
    pub fn rank(&mut self, goals: &Set) -> Result<()> {
        let space = self.context.space();
        let confines = Confines { allowed: Some(&self.terms.won), limit: self.horizon - 1, starts: None };
        Distances::confined(self.context, Colour::Black, Some(goals), confines, |turn, _, forced| {
            if turn == Colour::White {
                let unranked = forced.to_set(space).without(&self.ranked);
                self.ranked.add(&unranked);
                Frontier::from_set(space, unranked).stamp(space, &mut self.ranks, self.next_rank);
                self.next_rank = self.next_rank.saturating_sub(1).max(1);
            }
        })?;
        Ok(())
    }

    /// Plays on from the stranded positions, until nothing new is reached, and gives those that are stranded then.
    pub fn walk(&mut self) -> Result<&Set> {
        let space = self.context.space();
        let saved = &self.context.finishes(Colour::Black)?.converting;
        let stranded = std::mem::replace(&mut self.stranded, Set::new(space));
        let mut waiting: Vec<Spot> = stranded.members().map(|(cell, lane)| Spot { cell, lane }).collect();
        while !waiting.is_empty() {
            let batch = waiting.split_off(waiting.len().saturating_sub(BATCH));
            let choices: Vec<Vec<Spot>> = batch.par_iter().map(|&position| self.best_moves(position)).collect();
            for (position, moves) in batch.iter().zip(&choices) {
                if moves.is_empty() {
                    position.insert_into(space, &mut self.stranded);
                }
            }
            let defended = self.admit(Colour::White, choices.into_iter().flatten());
            let attacks: Vec<Vec<Spot>> =
                defended.par_iter().map(|&position| self.new_attacks(position, saved)).collect();
            waiting.extend(self.admit(Colour::Black, attacks.into_iter().flatten()));
        }
        Ok(&self.stranded)
    }

    /// The positions after Black's best moves; none if he can force nothing.
    fn best_moves(&self, position: Spot) -> Vec<Spot> {
        let space = self.context.space();
        let rank = |after: &Spot| self.ranks[after.cell * space.board().squares() + after.lane];
        let mut moves = position.successors(space, Colour::Black);
        moves.retain(|after| after.is_in(&self.ranked));
        let best = moves.iter().map(rank).max();
        moves.retain(|after| Some(rank(after)) == best);
        moves
    }

    /// The positions after White's moves, but for those that are reached already or in which Black ends the game.
    fn new_attacks(&self, position: Spot, saved: &Set) -> Vec<Spot> {
        let space = self.context.space();
        let reached = &self.reached[Colour::Black.index()];
        let mut moves = position.successors(space, Colour::White);
        moves.retain(|after| !after.is_in(reached) && after.is_in(space.legal(Colour::Black)) && !after.is_in(saved));
        moves
    }

    /// Counts some positions as reached, and gives those that are new.
    fn admit(&mut self, turn: Colour, positions: impl Iterator<Item = Spot>) -> Vec<Spot> {
        let space: &Space = self.context.space();
        let reached = &mut self.reached[turn.index()];
        let mut new = Vec::new();
        for position in positions {
            if !position.is_in(reached) {
                position.insert_into(space, reached);
                new.push(position);
            }
        }
        new
    }
}
