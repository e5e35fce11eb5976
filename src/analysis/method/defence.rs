//! The defender's best try in a model line, beside the next best.

use super::{Step, is_hunt, walkthrough::Teacher};
use crate::{
    Result,
    analysis::reasons::Reason,
    mining::{lore::Gauge, strategy::Choice},
    solver::{BLACK_KING, Move, Position, Square},
};

/// The most moves of White's that are shown against a defence.
const LONGEST_ANSWER: usize = 4;
/// A king that comes within so many files plus ranks of a corner is making for it.
const NEAR_CORNER: usize = 3;

/// The defence that lasts longest against the method, and the next longest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BestTry {
    /// The steps that come before it. It may come after them all.
    pub place: usize,
    /// With Black to move.
    pub position: Position,
    /// The longest defence.
    pub stubborn: Defence,
    /// The longest of those that are shorter.
    pub weaker: Defence,
    /// What speaks for the longest, if anything does.
    pub merit: Option<Reason>,
    /// Where it keeps his king, and the other does not.
    pub refuge: Option<Refuge>,
}

/// One of Black's replies, with the method's answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Defence {
    /// The reply, and the play after it until White reaches what he heads for.
    pub line: Vec<Move>,
    /// What White's last move in the line heads for.
    pub choice: Option<Choice>,
    /// The most moves that the method takes after the reply, to mate or conversion.
    pub moves: u32,
}

/// Where a defending king makes for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refuge {
    /// The middle of the board.
    Centre,
    /// This corner.
    Corner(Square),
}

/// A reply, and the moves that the method then takes.
#[derive(Clone, Copy)]
struct Reply {
    played: Move,
    moves: u32,
}

/// A point of a line at which one reply lasts longer than another.
struct Fork {
    place: usize,
    position: Position,
    stubborn: Reply,
    weaker: Reply,
}

impl Teacher<'_> {
    pub(super) fn best_try(&self, steps: &[Step]) -> Result<Option<BestTry>> {
        let forks = (1..=steps.len()).step_by(2).filter_map(|place| self.fork(steps, place));
        let widest = forks.max_by_key(|fork| (fork.place < steps.len(), fork.stubborn.moves - fork.weaker.moves));
        let Some(Fork { place, position, stubborn, weaker }) = widest else { return Ok(None) };
        Ok(Some(BestTry {
            place,
            stubborn: self.defence(&position, stubborn)?,
            weaker: self.defence(&position, weaker)?,
            merit: self.merit(&position, stubborn.played)?,
            refuge: refuge(&position, stubborn.played, weaker.played)
                .filter(|_| is_hunt(&self.method.ending, self.method.side)),
            position,
        }))
    }

    fn fork(&self, steps: &[Step], place: usize) -> Option<Fork> {
        let step = Some(&steps[place - 1]).filter(|step| !step.played.converts())?;
        let position = step.position.play(step.played);
        let reply = |played: Move| {
            Some(Reply { played, moves: self.proof.length(self.agent.context(), &position.play(played))? })
        };
        let mut replies: Vec<Reply> =
            position.moves().into_iter().filter(|played| !played.converts()).filter_map(reply).collect();
        // Of equal defences, the one in the line is named.
        let in_line = steps.get(place).map(|step| step.played);
        replies.sort_by_key(|reply| (reply.moves, Some(reply.played) == in_line));
        let stubborn = *replies.last()?;
        let weaker = *replies.iter().rfind(|reply| reply.moves < stubborn.moves)?;
        Some(Fork { place, position, stubborn, weaker })
    }

    fn defence(&self, position: &Position, reply: Reply) -> Result<Defence> {
        let mut defence = Defence { line: vec![reply.played], choice: None, moves: reply.moves };
        let mut position = position.play(reply.played);
        let game = self.agent.longest_game(self.proof, &position)?;
        for (place, &played) in game.iter().enumerate().take(2 * LONGEST_ANSWER - 1) {
            defence.line.push(played);
            if place % 2 == 0 {
                defence.choice = self.agent.prospects(&position)?.first().copied();
                if defence.choice.is_none_or(|choice| choice.moves == 1) {
                    break;
                }
            }
            position = position.play(played);
        }
        Ok(defence)
    }
}

fn refuge(position: &Position, stubborn: Move, weaker: Move) -> Option<Refuge> {
    let board = position.board();
    let king = position.squares()[BLACK_KING];
    if stubborn.from != king {
        return None;
    }
    let otherwise = position.play(weaker).squares()[BLACK_KING];
    let edge = |square| Gauge::Edge.read(board, square, square);
    if edge(stubborn.to) > edge(otherwise) {
        return Some(Refuge::Centre);
    }
    let taxi = |from, to| board.file(from).abs_diff(board.file(to)) + board.rank(from).abs_diff(board.rank(to));
    let is_neared = |&corner: &Square| {
        let left = taxi(stubborn.to, corner);
        left <= NEAR_CORNER && left < taxi(king, corner) && left < taxi(otherwise, corner)
    };
    let corners = [0, board.files() - 1, board.squares() - board.files(), board.squares() - 1];
    corners.into_iter().find(is_neared).map(Refuge::Corner)
}
