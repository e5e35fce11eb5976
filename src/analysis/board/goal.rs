//! What a strategy is heading for in one position, laid on the board as it stands.
//!
//! A diagram holds in any orientation and may slide, so its zones have no place until it is known where it will be
//! reached. That is found by forcing it, against a slow defence.

use crate::{
    Result,
    mining::{
        concept::{Picture, pen},
        strategy::{Agent, Decision, PlainGoal},
    },
    solver::{Move, Position, Square, Symmetry},
};

/// A strategy's move, and its aim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PresentGoal {
    /// The move, and the statement that chose it.
    pub decision: Decision,
    /// All the moves that it likes as well, with that one.
    pub allowed: Vec<Move>,
    /// Both sides' moves of a line that forces the aim, against a slow defence.
    pub line: Vec<Move>,
    /// Whether the position has the strategy's colours reversed.
    pub is_reversed: bool,
    /// Where that line ends, if the aim is a plain goal.
    pub arrival: Option<Arrival>,
}

/// A plain goal, where it is reached. It has the strategy's own colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrival {
    /// The goal as it is written.
    pub goal: PlainGoal,
    /// Its diagram, turned as it is reached.
    pub picture: Picture,
    /// For each of the picture's zones, the square of the man who takes it.
    pub squares: Vec<Square>,
    /// The defending king's pen there.
    pub pen: Vec<Square>,
}

impl PresentGoal {
    /// None if the strategy has no move. It must [play](Agent::plays) the position.
    pub fn new(agent: &Agent, position: &Position) -> Result<Option<PresentGoal>> {
        let Some(decision) = agent.decide(position)? else { return Ok(None) };
        let context = agent.context();
        let goal = plain_goal(agent, &decision);
        let picture = goal.as_ref().map(|goal| goal.picture(context.scope())).transpose()?;
        let fit = |end: &Position| {
            let picture = picture.as_ref().filter(|_| end.ending().is_ok_and(|ending| ending == *context.ending()))?;
            picture.fits(context.space(), end).into_iter().next()
        };
        // Some branches end in a better goal than this one, and those do not show it.
        let line = agent.line_to_aim(position, &|end| picture.is_none() || fit(end).is_some())?;
        let line = line.unwrap_or(vec![decision.played]);

        let is_reversed = position.turn() != agent.plan().side;
        let end = line.iter().fold(position.clone(), |position, &played| position.play(played));
        let end = if is_reversed { end.swapped() } else { end };
        let mut arrival = None;
        if let (Some(goal), Some(picture), Some(fit)) = (goal, &picture, fit(&end)) {
            let board = end.board();
            let back = fit.symmetry.inverse();
            arrival = Some(Arrival {
                goal,
                picture: picture.image(board, back),
                squares: fit.squares.iter().map(|&square| back.apply(board, square)).collect(),
                pen: pen(context.space(), &end),
            });
        }
        Ok(Some(PresentGoal { allowed: agent.allowed_moves(position)?, decision, line, is_reversed, arrival }))
    }

    /// Takes a square of the arrival to the board as it stands.
    pub fn to_board(&self) -> Symmetry {
        if self.is_reversed { Symmetry::FLIP_RANKS } else { Symmetry::IDENTITY }
    }
}

/// The goal that a move heads for, if it is a plain one.
fn plain_goal(agent: &Agent, decision: &Decision) -> Option<PlainGoal> {
    let (_, goal) = agent.statements().into_iter().find(|(name, _)| *name == decision.rule)?;
    PlainGoal::of(agent.context().scope(), &goal?).ok()
}
