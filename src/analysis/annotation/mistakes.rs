//! Sums up many games by ending and pattern: what was on the board when the result was thrown away.

use std::cmp::Reverse;

use endlore_solver::{Colour, Ending, Outcome, Variant};
use serde::{Deserialize, Serialize};

use crate::Result;

/// The version of a [`Mistakes`] as JSON.
pub(super) const FORMAT: u32 = 1;
/// What `annotate --by-pattern --json` says of some masters' games, a line for each ending.
const MASTERS: &str = include_str!("../../../data/games/master-mistakes.jsonl");

/// How people fare in one ending. Colours are the ending's; where both sides have the same men, the mover is White.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Mistakes {
    /// The version of these keys.
    pub format: u32,
    /// The ending, in the colours that its concepts are written for, or else with the stronger side as White.
    pub ending: String,
    /// The games that have a move in it.
    pub games: usize,
    /// The main-line moves made in it, by both sides.
    pub moves: usize,
    /// Those that change the result.
    pub mistakes: usize,
    /// The moves that had something to lose, by side and result. Those with most mistakes come first.
    pub stakes: Vec<Stake>,
}

/// One side's moves in positions with one result.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Stake {
    /// The mover.
    #[serde(with = "SideName")]
    pub side: Colour,
    /// What he had: `win` or `draw`.
    #[serde(with = "OutcomeName")]
    pub result: Outcome,
    /// The moves.
    pub moves: usize,
    /// Those that threw it away.
    pub mistakes: usize,
    /// Their commonest first reasons.
    pub themes: Vec<Theme>,
    /// The same by the patterns that were on the board before the move, those with most mistakes first. A position may
    /// have several.
    pub patterns: Vec<PatternRecord>,
}

/// The moves that were made with one pattern on the board.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct PatternRecord {
    /// Its concept's name, or none for the positions that have no pattern.
    pub pattern: Option<String>,
    /// What players call it.
    pub title: String,
    /// What the concept says.
    pub meaning: String,
    /// The moves.
    pub moves: usize,
    /// Those that threw the result away.
    pub mistakes: usize,
    /// The one over the other.
    pub rate: f64,
    /// Their commonest first reasons.
    pub themes: Vec<Theme>,
    /// A typical one.
    pub example: Option<Blunder>,
}

/// What some mistakes have in common.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Theme {
    /// Such as `allows a fork`.
    pub theme: String,
    /// How many there are.
    pub count: usize,
}

/// One move that threw a result away, in its ending's colours.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Blunder {
    /// Its game's number in the file, from 1.
    pub game: usize,
    /// The position that it is made from.
    pub fen: String,
    /// The move.
    pub san: String,
    /// The moves that keep the result, best first.
    pub better: Vec<String>,
    /// What is wrong with it, if a reason was found.
    pub reason: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Colour", rename_all = "lowercase")]
enum SideName {
    White,
    Black,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Outcome", rename_all = "lowercase")]
enum OutcomeName {
    Loss,
    Draw,
    Win,
}

impl Mistakes {
    /// The figures that come with the program, for every ending that has them.
    pub fn all_of_masters() -> Result<Vec<Mistakes>> {
        let read = |line| Ok(serde_json::from_str(line).map_err(std::io::Error::from)?);
        MASTERS.lines().map(read).collect()
    }

    /// Those for one ending, in its own colours. Another board or other rules have none.
    pub fn of_masters(ending: &Ending) -> Result<Option<Mistakes>> {
        if **ending.variant() != Variant::default() {
            return Ok(None);
        }
        Ok(Mistakes::all_of_masters()?.into_iter().find(|mistakes| mistakes.ending == ending.to_string()))
    }

    /// What a strategy for one side is to keep: White's win, or Black's draw.
    pub fn stake_of(&self, side: Colour) -> Option<&Stake> {
        let result = if side == Colour::White { Outcome::Win } else { Outcome::Draw };
        self.stakes.iter().find(|stake| stake.side == side && stake.result == result)
    }

    /// The same with the commonest mistakes first, and of equally common ones the likelier.
    pub(super) fn sorted(mut self) -> Mistakes {
        self.stakes.sort_by_key(|stake| Reverse(stake.mistakes));
        for stake in &mut self.stakes {
            stake.patterns.sort_by_key(|record| (Reverse(record.mistakes), record.moves));
        }
        self
    }
}
