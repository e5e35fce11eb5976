//! Counts of positions by who wins them.
//!
//! Most random positions are decided by a man that hangs, which says nothing of a pawn or of a pattern. A *quiet*
//! diagram has no check, and no man that is attacked and not defended. It is legal with either side to move, so the two
//! sides' counts are of the same diagrams.

use std::{iter::Sum, ops::Add};

use serde::Serialize;

use crate::{
    Result,
    mining::{Context, Formula},
    solver::{Colour, Set, Space, Value},
};

const QUIET: &str = "not attacked(K) and not attacked(k) and all(man in men: defended(man) or not attacked(man))";

/// Some positions with one side to move, counted over the full board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Those that White wins.
    pub white_wins: u64,
    /// Those that are drawn.
    pub draws: u64,
    /// Those that Black wins.
    pub black_wins: u64,
}

/// A tally for each side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ByTurn {
    /// With White to move.
    pub white_to_move: Tally,
    /// With Black to move.
    pub black_to_move: Tally,
}

impl Tally {
    /// `count` gives the positions that a side wins, or with none, the draws.
    pub(super) fn new(count: impl Fn(Option<Colour>) -> u64) -> Tally {
        Tally { white_wins: count(Some(Colour::White)), draws: count(None), black_wins: count(Some(Colour::Black)) }
    }

    /// All the positions.
    pub fn total(&self) -> u64 {
        self.white_wins + self.draws + self.black_wins
    }

    /// Those that a side wins, or with none, the draws.
    pub fn won_by(&self, winner: Option<Colour>) -> u64 {
        match winner {
            Some(Colour::White) => self.white_wins,
            Some(Colour::Black) => self.black_wins,
            None => self.draws,
        }
    }

    /// The side that wins most often, or none if a draw is commonest.
    pub fn usual_winner(&self) -> Option<Colour> {
        [Some(Colour::Black), Some(Colour::White), None].into_iter().max_by_key(|&winner| self.won_by(winner))?
    }
}

impl Add for Tally {
    type Output = Tally;

    fn add(self, other: Tally) -> Tally {
        Tally::new(|winner| self.won_by(winner) + other.won_by(winner))
    }
}

impl ByTurn {
    pub(super) fn new(tally: impl Fn(Colour) -> Tally) -> ByTurn {
        ByTurn { white_to_move: tally(Colour::White), black_to_move: tally(Colour::Black) }
    }

    /// The tally with a side to move.
    pub fn turn(&self, turn: Colour) -> Tally {
        match turn {
            Colour::White => self.white_to_move,
            Colour::Black => self.black_to_move,
        }
    }

    /// Both tallies together.
    pub fn either(&self) -> Tally {
        self.white_to_move + self.black_to_move
    }
}

impl Sum for ByTurn {
    fn sum<I: Iterator<Item = ByTurn>>(parts: I) -> ByTurn {
        parts.fold(ByTurn::default(), |sum, part| ByTurn::new(|turn| sum.turn(turn) + part.turn(turn)))
    }
}

/// Who wins each of an ending's positions, as sets.
pub(super) struct Verdicts<'a> {
    pub space: &'a Space,
    pub quiet: Set,
    /// By the side to move, its wins.
    wins: Vec<Set>,
    /// By the side to move, its losses.
    losses: Vec<Set>,
}

impl<'a> Verdicts<'a> {
    pub fn new(context: &'a Context) -> Result<Self> {
        let space = context.space();
        let mut wins = Vec::new();
        let mut losses = Vec::new();
        for turn in Colour::BOTH {
            let values = context.table()?.load(turn)?;
            wins.push(values.select(space, |value| Value(value).is_win()));
            losses.push(values.select(space, |value| Value(value).is_loss()));
        }
        let quiet = context.select(Colour::White, &Formula::parse("the quiet positions", QUIET)?)?;
        Ok(Verdicts { space, quiet, wins, losses })
    }

    /// Those of some positions that a side wins, or with none, the draws.
    pub fn won_by(&self, positions: &Set, turn: Colour, winner: Option<Colour>) -> Set {
        let wins = &self.wins[turn.index()];
        let losses = &self.losses[turn.index()];
        let mut chosen = positions.clone();
        match winner {
            Some(side) => chosen.keep(if side == turn { wins } else { losses }),
            None => {
                chosen.remove(wins);
                chosen.remove(losses);
            }
        }
        chosen
    }

    pub fn tally(&self, positions: &Set, turn: Colour) -> Tally {
        Tally::new(|winner| self.space.count(&self.won_by(positions, turn, winner)))
    }
}
