//! A lexical strategy's move in one position, with the goal that it heads for.

use endlore_solver::{Colour, Metric, Move, Position};

use super::agent::Agent;
use crate::{
    Context, Error, Result,
    strategy::{kinds::RankedGoals, lexical::Strategy, plan::Plan},
};

/// What a move heads for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Mate, or a conversion that wins.
    End,
    /// One of the strategy's goals.
    Goal {
        /// Its place in the list, from 0.
        place: usize,
        /// The value of its measure that can be forced, if it has one.
        measure: Option<i32>,
    },
}

/// A strategy's move, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The move.
    pub played: Move,
    /// The best that can be forced.
    pub aim: Aim,
    /// The moves that this takes against the worst defence, this one included.
    pub moves: u32,
}

/// A lexical strategy that is ready to play any position of its ending. [`Strategy::player`] makes one.
#[derive(Clone)]
pub struct Player<'a> {
    goals: RankedGoals<'a>,
}

impl Strategy {
    /// Works out what it would play everywhere. Unless a goal reads the oracle, this needs no table of the ending.
    pub fn player<'a>(&self, context: &'a Context<'a>) -> Result<Player<'a>> {
        Ok(Player { goals: RankedGoals::new(context, self, Colour::White)? })
    }
}

impl<'a> Player<'a> {
    /// What it plays by.
    pub fn strategy(&self) -> &Strategy {
        &self.goals.strategy
    }

    /// The same player, as one of those that any [`Plan`] makes.
    pub fn agent(&self) -> Result<Agent<'a>> {
        Agent::new(self.goals.context, &Plan::from(self.strategy()), Some(&self.goals))
    }

    /// The move in a position of the ending with White to move, or none if nothing can be forced.
    pub fn choose(&self, position: &Position) -> Result<Option<Choice>> {
        let space = self.goals.context.space();
        if space.place(position).is_none() || position.turn() != Colour::White {
            let ending = space.ending();
            return Err(Error::Input(format!(
                "the strategy plays {ending} with White to move, and this is not such a position: {position}"
            )));
        }
        // Ties go to the move that is least in the canonical orientation.
        let image = space.images(position.orientation(space.group()));
        let mut moves = position.moves();
        moves.sort_by_key(|played| (image[played.from], image[played.to], played.promotion));
        let mut best = None;
        let mut best_rank = 0;
        for played in moves {
            let rank = self.rank(&position.play(played))?;
            if rank > best_rank {
                best = Some(played);
                best_rank = rank;
            }
        }
        Ok(best.map(|played| self.choice(played, best_rank)))
    }

    /// The rank of a position after White's move, which may have left the ending.
    fn rank(&self, position: &Position) -> Result<u16> {
        let context = self.goals.context;
        let space = context.space();
        Ok(match space.place(position) {
            Some((cell, lane)) => self.goals.ranking.ranks[cell * space.board().squares() + lane],
            None if context.tables().value(position, Metric::Dtc.into())?.is_loss() => u16::MAX,
            None => 0,
        })
    }

    fn choice(&self, played: Move, rank: u16) -> Choice {
        let prospect = self.goals.ranking.explain(rank);
        let aim = match prospect.goal {
            None => Aim::End,
            Some(place) => {
                let base = self.goals.measure_bases[place];
                Aim::Goal { place, measure: base.map(|base| i32::from(base) + i32::from(prospect.measure)) }
            }
        };
        Choice { played, aim, moves: prospect.further_moves + 1 }
    }
}
