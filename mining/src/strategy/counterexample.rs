//! Finds a game that shows why a strategy is not proved.

use std::collections::{HashMap, VecDeque};

use endlore_solver::{Colour, Metric, Move, Position, Set, Square};
use serde::Serialize;

use super::Agent;
use crate::{Error, Result};

/// How a strategy fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The line's last position has occurred before, so the defence can go round for ever.
    Loop,
    /// The line's last move gives the win away, or for a defender the draw.
    LostWin,
    /// In the line's last position nothing can be forced.
    NoMove,
}

/// A won position, and the strategy's moves from it against a defence that beats it.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The won position.
    pub start: Position,
    /// Both sides' moves.
    pub line: Vec<Move>,
    /// What goes wrong.
    pub fault: Fault,
}

/// A position with the strategy to move that the other side can reach.
struct Visit {
    position: Position,
    /// The visit that it was first reached from, and the two moves that lead here.
    parent: Option<(usize, [Move; 2])>,
    /// The unproved visits that follow, each with the two moves that lead there.
    next: Vec<(usize, [Move; 2])>,
}

type Key = (Vec<Square>, Option<Square>);

impl Agent<'_> {
    /// Searches the defences from a won position that is not proved, breadth first. Every such position
    /// either fails at once or has an unproved successor, so the search ends in a fault or closes a cycle.
    pub(super) fn refute(&self, failing: &Set, start: Position) -> Result<Counterexample> {
        let key = |position: &Position| (position.squares(), position.en_passant());
        let mut known: HashMap<Key, usize> = HashMap::from([(key(&start), 0)]);
        let mut visits = vec![Visit { position: start.clone(), parent: None, next: vec![] }];
        let mut current = 0;
        while let Some(position) = visits.get(current).map(|visit| visit.position.clone()) {
            let found = |visits: &[Visit], last: &[Move], fault| {
                let mut line = last.to_vec();
                for (_, moves) in std::iter::successors(visits[current].parent, |&(parent, _)| visits[parent].parent) {
                    line.splice(..0, moves);
                }
                Ok(Counterexample { start: start.clone(), line, fault })
            };
            let Some(choice) = self.decide(&position)? else { return found(&visits, &[], Fault::NoMove) };
            let after = position.play(choice.played);
            let (value, attacking) =
                (self.context.tables().value(&after, Metric::Dtc.into())?, self.plan.side == Colour::White);
            if if attacking { !value.is_loss() } else { value.is_win() } {
                return found(&visits, &[choice.played], Fault::LostWin);
            }
            for reply in after.moves().into_iter().filter(|reply| !reply.converts()) {
                let (position, moves) = (after.play(reply), [choice.played, reply]);
                if self.context.space().place(&position).is_some_and(|(cell, lane)| failing.has(cell, lane)) {
                    let next = *known.entry(key(&position)).or_insert(visits.len());
                    visits[current].next.push((next, moves));
                    if next == visits.len() {
                        visits.push(Visit { position, parent: Some((current, moves)), next: vec![] });
                    } else if attacking && let Some(back) = path(&visits, next, current) {
                        return found(&visits, &[&moves[..], &back].concat(), Fault::Loop).map(cut_at_repetition);
                    }
                }
            }
            current += 1;
        }
        Err(Error::Input(format!("the proof and the table disagree about {start}; `endlore verify` checks the table")))
    }
}

/// The moves of a shortest way between two visits.
fn path(visits: &[Visit], from: usize, to: usize) -> Option<Vec<Move>> {
    let (mut lines, mut queue) = (HashMap::from([(from, vec![])]), VecDeque::from([from]));
    while let Some(visit) = queue.pop_front().filter(|_| !lines.contains_key(&to)) {
        for (next, moves) in &visits[visit].next {
            if !lines.contains_key(next) {
                lines.insert(*next, [&lines[&visit][..], moves].concat());
                queue.push_back(*next);
            }
        }
    }
    lines.remove(&to)
}

/// Ends a looping line where a position with White to move first comes again.
fn cut_at_repetition(mut example: Counterexample) -> Counterexample {
    let (mut position, mut seen) = (example.start.clone(), Vec::new());
    let repeats = |moves: &[Move]| {
        seen.push(position.squares());
        position = position.play(moves[0]).play(moves[1]);
        seen.contains(&position.squares())
    };
    let pairs = example.line.chunks_exact(2).position(repeats);
    example.line.truncate(pairs.map_or(usize::MAX, |pairs| 2 * pairs + 2));
    example
}
