//! A strategy's move in one position.

use std::sync::Arc;

use endlore_solver::{Colour, Metric, Move, Position, Set};

use super::{Agent, Plan, Proof, Ranking, Stage, Strategy, plan::typed};
use crate::{Context, Error, Result, concept::Program};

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

/// A strategy that is ready to play any position of its ending.
#[derive(Clone)]
pub struct Player<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) strategy: Strategy,
    pub(super) side: Colour,
    pub(super) ranking: Arc<Ranking>,
    /// For each goal with a measure, the value that the ranking calls 0.
    pub(super) zeros: Vec<Option<i16>>,
}

impl<'a> Player<'a> {
    pub(super) fn new(context: &'a Context<'a>, strategy: &Strategy, side: Colour) -> Result<Self> {
        Program::compile(context.scope(), !side, strategy.goals.iter().flat_map(typed))?;
        let measures = strategy.goals.iter().filter(|goal| goal.measure.is_some()).count();
        context.require_bytes("a strategy", 12.0 + 2.0 * measures as f64 + strategy.goals.len() as f64 / 4.0)?;
        let mut evaluated = Vec::new();
        for (place, goal) in strategy.goals.iter().enumerate() {
            context.report(&format!("working out the strategy: goal {}", place + 1));
            let holding: Option<Set> =
                goal.holding.as_ref().map(|holding| context.select(!side, holding)).transpose()?;
            let measure = goal.measure.as_ref().map(|measure| context.measure(!side, measure)).transpose()?;
            evaluated.push((context.select(!side, &goal.condition)?, measure, holding));
        }
        let stages: Vec<Stage> = evaluated
            .iter()
            .map(|(positions, measure, holding)| Stage {
                positions,
                measure: measure.as_ref().map(|measure| &measure.0),
                holding: holding.as_ref(),
            })
            .collect();
        context.report(&format!("working out the strategy: horizon {}", strategy.horizon));
        let ranking = Ranking::new(context, side, strategy.horizon, &stages)?.into();
        let zeros = evaluated.iter().map(|(_, measure, _)| measure.as_ref().map(|measure| measure.1)).collect();
        Ok(Player { context, strategy: strategy.clone(), side, ranking, zeros })
    }

    /// The strategy.
    pub fn strategy(&self) -> &Strategy {
        &self.strategy
    }

    /// The same player, as one of those that any [`Plan`] makes.
    pub fn agent(&self) -> Result<Agent<'a>> {
        Agent::new(self.context, &Plan::from(&self.strategy), Some(self))
    }

    /// Plays every won position out against every defence. Depths are `dtc`, as game lengths are.
    pub fn prove(&self) -> Result<Proof> {
        self.agent()?.prove()
    }

    /// The game from a proved position against the defence that lasts longest, to mate or conversion.
    pub fn longest_game(&self, proof: &Proof, start: &Position) -> Result<Vec<Move>> {
        self.agent()?.longest_game(proof, start)
    }

    /// The move in a position of the ending with White to move, or none if nothing can be forced.
    pub fn choose(&self, position: &Position) -> Result<Option<Choice>> {
        let (space, ending) = (self.context.space(), self.context.ending());
        if space.place(position).is_none() || position.turn() != Colour::White {
            return Err(Error::Input(format!(
                "the strategy plays {ending} with White to move, and this is not such a position: {position}"
            )));
        }
        let image = space.images(position.orientation(space.group()));
        let mut moves = position.moves();
        moves.sort_by_key(|played| (image[played.from], image[played.to], played.promotion));
        let mut best: Option<(u16, Move)> = None;
        for played in moves {
            let next = position.play(played);
            let rank = match space.place(&next) {
                Some((cell, lane)) => self.ranking.ranks[cell * space.board().squares() + lane],
                None if self.context.tables().value(&next, Metric::Dtc.into())?.is_loss() => u16::MAX,
                None => 0,
            };
            if rank > best.map_or(0, |best| best.0) {
                best = Some((rank, played));
            }
        }
        Ok(best.map(|(rank, played)| {
            let (goal, further) = self.ranking.explain(rank);
            let aim = |(place, measure): (usize, u16)| Aim::Goal {
                place,
                measure: self.zeros[place].map(|zero| i32::from(zero) + i32::from(measure)),
            };
            Choice { played, aim: goal.map_or(Aim::End, aim), moves: further + 1 }
        }))
    }
}
