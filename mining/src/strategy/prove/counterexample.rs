//! Finds a game that shows why a strategy is not proved.

use std::collections::{HashMap, VecDeque};

use endlore_solver::{Colour, Metric, Move, Position, Set, Square};
use serde::Serialize;

use crate::{Error, Result, strategy::play::Agent};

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

impl Counterexample {
    /// The start, and the position after each move.
    pub(super) fn positions(&self) -> Vec<Position> {
        let mut positions = vec![self.start.clone()];
        for (place, &played) in self.line.iter().enumerate() {
            positions.push(positions[place].play(played));
        }
        positions
    }

    /// Ends a looping line where a position with White to move first comes again.
    fn cut_at_repetition(mut self) -> Counterexample {
        let mut seen = Vec::new();
        for (plies, position) in self.positions().iter().enumerate().step_by(2) {
            if seen.contains(&position.squares()) {
                self.line.truncate(plies);
                break;
            }
            seen.push(position.squares());
        }
        self
    }
}

/// The strategy's move and a reply, which join two visits.
#[derive(Clone, Copy)]
struct Link {
    /// The visit at the other end.
    visit: usize,
    moves: [Move; 2],
}

/// A position with the strategy to move that the other side can reach.
struct Visit {
    position: Position,
    /// How it was first reached.
    parent: Option<Link>,
    /// The unproved visits that follow.
    children: Vec<Link>,
}

/// The positions reached so far, in the order that they were found.
#[derive(Default)]
struct Visits {
    list: Vec<Visit>,
    /// Their places, by the men's squares and the en passant square.
    places: HashMap<(Vec<Square>, Option<Square>), usize>,
}

impl Visits {
    /// The place of a position, which is added if it is new.
    fn visit(&mut self, position: Position, parent: Option<Link>) -> usize {
        *self.places.entry((position.squares(), position.en_passant())).or_insert_with(|| {
            self.list.push(Visit { position, parent, children: vec![] });
            self.list.len() - 1
        })
    }

    /// The game from the start to a visit, and then on by some last moves.
    fn game(&self, mut visit: usize, last_moves: &[Move], fault: Fault) -> Counterexample {
        let mut line = last_moves.to_vec();
        while let Some(parent) = self.list[visit].parent {
            line.splice(..0, parent.moves);
            visit = parent.visit;
        }
        Counterexample { start: self.list[visit].position.clone(), line, fault }
    }

    /// The moves of a shortest way between two visits.
    fn path(&self, from: usize, to: usize) -> Option<Vec<Move>> {
        let mut lines = HashMap::from([(from, vec![])]);
        let mut queue = VecDeque::from([from]);
        while !lines.contains_key(&to)
            && let Some(visit) = queue.pop_front()
        {
            for child in &self.list[visit].children {
                if !lines.contains_key(&child.visit) {
                    lines.insert(child.visit, [&lines[&visit][..], &child.moves].concat());
                    queue.push_back(child.visit);
                }
            }
        }
        lines.remove(&to)
    }
}

impl Agent<'_> {
    /// Searches the defences from a won position that is not proved, breadth first. Every such position
    /// either fails at once or has an unproved successor, so the search ends in a fault or closes a cycle.
    pub(super) fn refute(&self, failing: &Set, start: Position) -> Result<Counterexample> {
        let attacking = self.plan.side == Colour::White;
        let mut visits = Visits::default();
        let mut current = visits.visit(start.clone(), None);
        while current < visits.list.len() {
            let position = &visits.list[current].position;
            let Some(decision) = self.decide(position)? else { return Ok(visits.game(current, &[], Fault::NoMove)) };
            let after = position.play(decision.played);
            let value = self.context.tables().value(&after, Metric::Dtc.into())?;
            let throws_result = if attacking { !value.is_loss() } else { value.is_win() };
            if throws_result {
                return Ok(visits.game(current, &[decision.played], Fault::LostWin));
            }
            for reply in after.moves().into_iter().filter(|reply| !reply.converts()) {
                let next = after.play(reply);
                if !self.context.space().place(&next).is_some_and(|(cell, lane)| failing.has(cell, lane)) {
                    continue;
                }
                let moves = [decision.played, reply];
                let known = visits.list.len();
                let child = visits.visit(next, Some(Link { visit: current, moves }));
                visits.list[current].children.push(Link { visit: child, moves });
                // Going round for ever is a fault only for the side that must win.
                if attacking
                    && child < known
                    && let Some(way_back) = visits.path(child, current)
                {
                    let round = [&moves[..], &way_back].concat();
                    return Ok(visits.game(current, &round, Fault::Loop).cut_at_repetition());
                }
            }
            current += 1;
        }
        Err(Error::Input(format!("the proof and the table disagree about {start}; `endlore verify` checks the table")))
    }
}
