//! A strategy's move in one position.

use endlore_solver::{Colour, Metric, Move, Position, Set};

use super::{Ranking, Stage, Strategy};
use crate::{
    Context, Error, Result,
    concept::{Kind, Program},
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

/// A strategy that is ready to play any position of its ending.
pub struct Player<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) strategy: Strategy,
    pub(super) ranking: Ranking,
    /// Its formulas, compiled together.
    pub(super) program: Program,
    /// For each goal with a measure, the value that the ranking calls 0.
    zeros: Vec<Option<i16>>,
}

impl<'a> Player<'a> {
    pub(super) fn new(context: &'a Context<'a>, strategy: &Strategy) -> Result<Self> {
        let typed = strategy.goals.iter().flat_map(|goal| {
            [
                (Some(&goal.condition), Kind::Condition),
                (goal.measure.as_ref(), Kind::Number),
                (goal.holding.as_ref(), Kind::Condition),
            ]
        });
        let program = Program::compile(
            context.scope(),
            Colour::Black,
            typed.filter_map(|(formula, kind)| Some((formula?, Some(kind)))),
        )?;
        let measures = strategy.goals.iter().filter(|goal| goal.measure.is_some()).count();
        context.require_bytes("a strategy", 12.0 + 2.0 * measures as f64 + strategy.goals.len() as f64 / 4.0)?;
        let mut evaluated = Vec::new();
        for (place, goal) in strategy.goals.iter().enumerate() {
            context.report(&format!("working out the strategy: goal {}", place + 1));
            let holding: Option<Set> =
                goal.holding.as_ref().map(|holding| context.select(Colour::Black, holding)).transpose()?;
            let measure = goal.measure.as_ref().map(|measure| context.measure(Colour::Black, measure)).transpose()?;
            evaluated.push((context.select(Colour::Black, &goal.condition)?, measure, holding));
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
        let ranking = Ranking::new(context, strategy.horizon, &stages)?;
        let zeros = evaluated.iter().map(|(_, measure, _)| measure.as_ref().map(|measure| measure.1)).collect();
        Ok(Player { context, strategy: strategy.clone(), ranking, program, zeros })
    }

    /// The strategy.
    pub fn strategy(&self) -> &Strategy {
        &self.strategy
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
