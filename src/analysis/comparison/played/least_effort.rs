//! Seidel's claim, put directly: does effort predict the move played, once the depth that it loses is known?
//!
//! Each real move is set against its *rivals*: the other winning moves of its position that lose exactly as much depth.
//! Depth cannot tell those apart, so if effort plays no part, the move played is the easier in half of the comparisons.
//! That needs no model of how depth and effort are weighed.

use std::{cmp::Ordering, collections::BTreeMap};

use serde::Serialize;

use super::real_moves::RealMove;
use crate::{
    Result,
    analysis::comparison::Estimate,
    mining::strategy::{Agent, EffortMeter, MoveEffort},
    solver::{Move, Position},
};

/// The positions that are counted between looks at the budget.
const BATCH: usize = 32;

/// Whether people play the easier of equally good moves, by one player's measure of effort.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LeastEffort {
    /// Against every rival that forces one of the player's aims.
    #[serde(flatten)]
    pub any_aim: Contest,
    /// Against those that force the same goal and measure as the move played.
    pub same_aim: Contest,
    /// Positions are taken from the shallowest up. This is the depth at which the budget ran out, if it did.
    pub stopped_at_depth: Option<u32>,
}

/// The real moves that have rivals of some kind.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Contest {
    /// How many there are.
    pub moves: usize,
    /// The share of its rivals that a move is easier than, with a tie as a half. Chance gives 0.5.
    pub easier: Option<Estimate>,
}

/// A position's moves that lose as much depth as the one played.
struct Equals<'a> {
    real: &'a RealMove,
    moves: Vec<Move>,
}

/// How each real move has fared so far, after the number of its game.
#[derive(Default)]
struct Scores {
    any_aim: Vec<(usize, f64)>,
    same_aim: Vec<(usize, f64)>,
}

impl LeastEffort {
    /// Counts trees until they come to `budget` positions in all.
    pub(super) fn new(agent: &Agent, moves: &[RealMove], budget: u64) -> Result<LeastEffort> {
        let mut by_depth: BTreeMap<u32, Vec<Equals>> = BTreeMap::new();
        for real in moves {
            let equals = real.equals();
            if equals.len() > 1 {
                by_depth.entry(real.depth).or_default().push(Equals { real, moves: equals });
            }
        }
        let meter = EffortMeter::new(agent);
        let mut scores = Scores::default();
        let mut spent = 0;
        let mut stopped_at_depth = None;
        for batch in by_depth.values().flat_map(|positions| positions.chunks(BATCH)) {
            if spent >= budget {
                stopped_at_depth = Some(batch[0].real.depth);
                break;
            }
            spent += scores.add_batch(&meter, batch)?;
        }
        Ok(LeastEffort {
            any_aim: Contest::of(scores.any_aim),
            same_aim: Contest::of(scores.same_aim),
            stopped_at_depth,
        })
    }
}

impl Scores {
    /// Gives the positions that were counted.
    fn add_batch(&mut self, meter: &EffortMeter, batch: &[Equals]) -> Result<u64> {
        let mut moves: Vec<(&Position, Move)> = Vec::new();
        for position in batch {
            moves.extend(position.moves.iter().map(|&equal| (&position.real.position, equal)));
        }
        let efforts = meter.of_moves(&moves)?;
        let mut first = 0;
        for position in batch {
            self.add(position, &efforts[first..first + position.moves.len()]);
            first += position.moves.len();
        }
        Ok(efforts.iter().flatten().map(|effort| u64::from(effort.positions)).sum())
    }

    /// A move that forces no aim has no effort, and takes no part.
    fn add(&mut self, Equals { real, moves: equals }: &Equals, efforts: &[Option<MoveEffort>]) {
        let mut played = None;
        let mut rivals = Vec::new();
        for (&equal, &effort) in equals.iter().zip(efforts) {
            if equal == real.played {
                played = effort;
            } else {
                rivals.extend(effort);
            }
        }
        let Some(played) = played else { return };
        self.any_aim.extend(share_easier(played, &rivals).map(|share| (real.game, share)));
        rivals.retain(|rival| rival.goal == played.goal && rival.measure == played.measure);
        self.same_aim.extend(share_easier(played, &rivals).map(|share| (real.game, share)));
    }
}

fn share_easier(played: MoveEffort, rivals: &[MoveEffort]) -> Option<f64> {
    let score = |rival: &MoveEffort| match played.positions.cmp(&rival.positions) {
        Ordering::Less => 1.0,
        Ordering::Equal => 0.5,
        Ordering::Greater => 0.0,
    };
    (!rivals.is_empty()).then(|| rivals.iter().map(score).sum::<f64>() / rivals.len() as f64)
}

impl Contest {
    fn of(scores: Vec<(usize, f64)>) -> Contest {
        Contest { moves: scores.len(), easier: Estimate::by_game(scores) }
    }
}
