//! How hard an attacker makes it for a defence: the replies that lose, and his best try in a model line.

use super::{Step, walkthrough::Teacher};
use crate::{
    Result,
    mining::strategy::Choice,
    solver::{Metric, Move, Position, Tablebase},
};

/// How many of a defender's moves lose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peril {
    /// Those that lose.
    pub losing: usize,
    /// All that he has.
    pub moves: usize,
}

/// The attacker's move that leaves the defender most ways to go wrong, with the method's answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// The steps that come before it. It may come after them all.
    pub place: usize,
    /// With White to move.
    pub position: Position,
    /// His move.
    pub played: Move,
    /// What Black then faces.
    pub peril: Peril,
    /// The method's answer.
    pub answer: Choice,
}

impl Peril {
    /// That of the side to move.
    pub(super) fn of(tables: &Tablebase, position: &Position) -> Result<Peril> {
        let moves = tables.probe(position, Metric::Dtc.into())?.moves;
        Ok(Peril { losing: moves.iter().filter(|probed| probed.value.is_loss()).count(), moves: moves.len() })
    }

    /// The moves that do not lose.
    pub fn holding(self) -> usize {
        self.moves - self.losing
    }

    /// The percentage of the moves that lose.
    pub fn percent(self) -> usize {
        100 * self.losing / self.moves.max(1)
    }
}

impl Teacher<'_> {
    /// There is none unless some move of White's in a defence's line leaves Black a losing reply.
    pub(super) fn attempt(&self, steps: &[Step]) -> Result<Option<Attempt>> {
        let tables = self.agent.context().tables();
        let mut attempts = Vec::new();
        for place in (1..=steps.len()).step_by(2).filter(|&place| !steps[place - 1].played.converts()) {
            let position = steps[place - 1].position.play(steps[place - 1].played);
            for played in position.moves().into_iter().filter(|played| !played.converts()) {
                let next = position.play(played);
                let Some(&answer) = self.agent.prospects(&next)?.first() else { continue };
                let peril = Peril::of(tables, &next)?;
                // To leave a man to be taken is no try, however many other replies lose.
                if peril.losing > 0 && answer.goal().is_some() {
                    attempts.push(Attempt { place, position: position.clone(), played, peril, answer });
                }
            }
        }
        Ok(attempts.into_iter().max_by_key(|attempt| (attempt.peril.percent(), attempt.place < steps.len())))
    }
}
