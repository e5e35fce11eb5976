//! Finds short forced mates by forward search, where no table has the position.

use crate::{
    Error, Result,
    games::{Played, State},
};

/// The most positions that one search visits.
const MOST_VISITS: u64 = 30_000_000;

/// A search, which fails once it has visited too many positions.
#[derive(Default)]
pub(crate) struct MateSearch {
    visits: u64,
}

impl MateSearch {
    /// The moves that force mate within so many, themselves included.
    pub fn keys(&mut self, state: &State, moves: u32) -> Result<Vec<Played>> {
        let mut keys = Vec::new();
        for played in state.moves() {
            if self.is_lost(&state.play(played), moves - 1)? {
                keys.push(played);
            }
        }
        Ok(keys)
    }

    /// Whether the side to move can force mate within so many moves.
    pub fn is_won(&mut self, state: &State, moves: u32) -> Result<bool> {
        if moves == 0 {
            return Ok(false);
        }
        for played in state.moves() {
            if self.is_lost(&state.play(played), moves - 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the side to move is mated, or will be within so many of the other's moves.
    pub fn is_lost(&mut self, state: &State, moves: u32) -> Result<bool> {
        self.visits += 1;
        if self.visits > MOST_VISITS {
            return Err(Error::Input(format!(
                "no table has this position, and the search passed its limit of {MOST_VISITS} positions"
            )));
        }
        if moves == 0 && !state.in_check() {
            return Ok(false);
        }
        let replies = state.moves();
        if replies.is_empty() {
            return Ok(state.in_check());
        }
        for reply in replies {
            if !self.is_won(&state.play(reply), moves)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
