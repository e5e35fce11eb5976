//! What a strategy is heading for in one position, laid on the board as it stands.
//!
//! A diagram holds in any orientation and may slide, so its zones have no place until it is known where it will be
//! reached. That is found by playing on, against a defence that puts it off longest.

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
    /// Both sides' moves until the aim is reached, against the defence that puts it off longest.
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
        let line = line_to_aim(agent, position, &decision)?;
        let is_reversed = position.turn() != agent.plan().side;
        let end = line.iter().fold(position.clone(), |position, &played| position.play(played));
        let end = if is_reversed { end.swapped() } else { end };
        let arrival = if line.iter().any(|played| played.converts()) { None } else { arrival(agent, &decision, &end)? };
        Ok(Some(PresentGoal { allowed: agent.allowed_moves(position)?, decision, line, is_reversed, arrival }))
    }

    /// Takes a square of the arrival to the board as it stands.
    pub fn to_board(&self) -> Symmetry {
        if self.is_reversed { Symmetry::FLIP_RANKS } else { Symmetry::IDENTITY }
    }
}

/// The worst defence leaves the same aim just one move nearer. Any other leaves it nearer still, or allows a better one.
fn line_to_aim(agent: &Agent, start: &Position, first: &Decision) -> Result<Vec<Move>> {
    let mut line = vec![first.played];
    let mut position = start.play(first.played);
    'moves: for left in (1..first.moves).rev() {
        for reply in position.moves().into_iter().filter(|reply| !reply.converts()) {
            let next = position.play(reply);
            if let Some(answer) = agent.decide(&next)?
                && answer.rule == first.rule
                && answer.moves == left
            {
                line.extend([reply, answer.played]);
                position = next.play(answer.played);
                continue 'moves;
            }
        }
        break;
    }
    Ok(line)
}

fn arrival(agent: &Agent, decision: &Decision, end: &Position) -> Result<Option<Arrival>> {
    let context = agent.context();
    let written = agent.statements().into_iter().find(|(name, _)| *name == decision.rule).and_then(|(_, goal)| goal);
    let Some(goal) = written.and_then(|goal| PlainGoal::of(context.scope(), &goal).ok()) else { return Ok(None) };
    let picture = goal.picture(context.scope())?;
    let Some(fit) = picture.fits(context.space(), end).into_iter().next() else { return Ok(None) };
    let board = end.board();
    let back = fit.symmetry.inverse();
    Ok(Some(Arrival {
        goal,
        picture: picture.image(board, back),
        squares: fit.squares.iter().map(|&square| back.apply(board, square)).collect(),
        pen: pen(context.space(), end),
    }))
}
