//! The goal that a strategy is heading for, in words and as zones on the board as it stands.

use serde::Serialize;

use super::{WordedZone, bounds, phrases};
use crate::{
    analysis::{
        board::{Arrival, Ply, PresentGoal},
        method::is_condition,
    },
    games::notation::uci,
    mining::{Scope, lore::Zone},
    render::words::capitalised,
    solver::{Position, Square},
};

/// What a strategy wants in one position.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct WordedGoal {
    /// The statement that chooses the move, such as "Goal 2 (the king is cornered)".
    pub name: String,
    /// Why it makes the move, as words that follow the move.
    pub why: String,
    /// The most moves of its own that the aim takes.
    pub within: u32,
    /// A line that forces the aim, against a slow defence. The first is its move.
    pub line: Vec<Ply>,
    /// All the moves that it likes as well, in UCI.
    pub allowed: Vec<String>,
    /// Whether the words have the colours reversed and the ranks flipped, because Black plays White's part.
    pub reversed: bool,
    /// What must be so, a phrase for each man or condition. Only a plain goal has these, or any of what follows.
    pub conditions: Vec<String>,
    /// What to prefer among such positions, most important first.
    pub measure: Vec<String>,
    /// Where the men must stand.
    pub zones: Vec<WordedZone>,
    /// The defending king's pen at the end of the line.
    pub pen: Vec<String>,
}

impl WordedGoal {
    /// The scope is that of the strategy.
    pub fn new(scope: &Scope, position: &Position, present: &PresentGoal) -> WordedGoal {
        let mut worded = WordedGoal {
            name: capitalised(&present.decision.rule),
            why: present.decision.why.clone(),
            within: present.decision.moves,
            line: Ply::line(position, &present.line),
            allowed: present.allowed.iter().map(|&played| uci(position.board(), played)).collect(),
            reversed: present.is_reversed,
            ..WordedGoal::default()
        };
        if let Some(arrival) = &present.arrival {
            let turn = if present.is_reversed { position.turn() } else { !position.turn() };
            worded.conditions = bounds::picture(scope.ending(), &arrival.picture, turn);
            for condition in &arrival.goal.conditions {
                worded.conditions.push(capitalised(&phrases::condition(
                    scope,
                    &condition.formula,
                    condition.holds,
                    turn,
                )));
            }
            for priority in &arrival.goal.measure {
                worded.measure.push(phrases::priority(scope, priority, is_condition(scope, priority), turn));
            }
            worded.zones = zones(scope, present, arrival);
            worded.pen = named(scope, present, arrival.pen.iter().copied());
        }
        worded
    }
}

fn named(scope: &Scope, present: &PresentGoal, squares: impl Iterator<Item = Square>) -> Vec<String> {
    let board = scope.ending().board();
    squares.map(|square| board.name(present.to_board().apply(board, square))).collect()
}

fn zones(scope: &Scope, present: &PresentGoal, arrival: &Arrival) -> Vec<WordedZone> {
    let ending = scope.ending();
    let board = ending.board();
    let picture = &arrival.picture;
    let anchor = arrival.squares[picture.anchor];
    let worded = |title: String, man: String, zone: &Zone| {
        let held = (0..board.squares()).filter(|&square| zone.holds(board, square, anchor));
        WordedZone { man, title, squares: named(scope, present, held), slides: zone.slides() }
    };
    let mut zones = Vec::new();
    for slot in bounds::posted_slots(picture) {
        let written = ending.men()[slot];
        let man = if present.is_reversed { written.swapped() } else { written };
        let title = format!("{}'s {}", man.colour, phrases::kind(ending, man));
        zones.push(worded(title, man.symbol().into(), &picture.zones[slot]));
    }
    if picture.pen.bounds() > 0 {
        zones.push(worded("Pen's limit".into(), "pen".into(), &picture.pen));
    }
    zones
}
