//! How often real games pass through a strategy's start, or could be forced to.

use std::collections::BTreeMap;

use serde::Serialize;

use super::exported::Unreadable;
use crate::{
    Result,
    mining::{
        dataset::Occurrence,
        strategy::{Agent, Bearing, Proof},
    },
    solver::{Colour, Position},
};

/// Counts of games, in either colours and on either wing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reach {
    /// The side that the strategy plays.
    #[serde(skip)]
    pub side: Colour,
    /// The games that reach its ending. In a file of positions, each is a game.
    pub games: usize,
    /// Those in which its side, to move, at some point has a win; for a defence, a draw.
    pub attainable: usize,
    /// Those that pass through its start.
    pub passed: usize,
    /// Those that do, or in which its side could at some point force the start within the horizon.
    pub within_horizon: usize,
    /// The same at any distance.
    pub at_any_distance: usize,
    /// The horizon.
    pub horizon: u32,
    /// The games or lines that are left out.
    pub unreadable: Vec<Unreadable>,
}

/// The best that one game offers.
#[derive(Default)]
struct Chance {
    is_attainable: bool,
    /// The fewest moves to the start.
    moves: Option<u32>,
}

impl Reach {
    /// `found` has every position of the agent's ending in some games.
    pub fn new(agent: &Agent, proof: &Proof, found: &[Occurrence], unreadable: Vec<Unreadable>) -> Result<Reach> {
        let ending = agent.context().ending();
        let mut games: BTreeMap<usize, Chance> = BTreeMap::new();
        let mut numbers = Vec::new();
        let mut positions: Vec<Position> = Vec::new();
        for occurrence in found {
            let Some(recoloured) = occurrence.recoloured(ending) else { continue };
            let number = occurrence.game.unwrap_or(occurrence.line);
            games.entry(number).or_default();
            // With the same men on both sides, either player may take the strategy's part.
            let other = (*ending == ending.swapped()).then(|| recoloured.position.swapped());
            for position in [recoloured.position].into_iter().chain(other) {
                numbers.push(number);
                positions.push(position);
            }
        }
        for (number, Bearing { is_attainable, moves, .. }) in numbers.into_iter().zip(agent.bearings(&positions)?) {
            let chance = games.entry(number).or_default();
            chance.is_attainable |= is_attainable;
            chance.moves = chance.moves.into_iter().chain(moves).min();
        }
        let within =
            |most: u32| games.values().filter(|chance| chance.moves.is_some_and(|moves| moves <= most)).count();
        Ok(Reach {
            side: proof.side,
            games: games.len(),
            attainable: games.values().filter(|chance| chance.is_attainable).count(),
            passed: within(0),
            within_horizon: within(proof.horizon),
            at_any_distance: within(u32::MAX),
            horizon: proof.horizon,
            unreadable,
        })
    }
}
