//! A model line with its reasons, the defender's best try and the trap, in words.

use serde::Serialize;

use super::remarks::{Ply, Remark, remarks};
use crate::{
    analysis::method::{BestTry, Defence, Method, Refuge, Trap, Walkthrough},
    games::notation::numbered,
    render::{reasons::predicate, words::counted},
    solver::{Move, Position},
};

/// What is said of a model line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Commentary {
    /// Where it starts, with White to move.
    pub start: String,
    /// Its moves.
    pub line: Vec<Remark>,
    /// The defender's best try, unless his choice never matters.
    pub best_try: Option<Sideline>,
    /// The trap to avoid, if White has a bad move.
    pub trap: Option<Sideline>,
}

/// A note on moves that branch from a model line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sideline {
    /// The note.
    pub text: String,
    /// Where it branches.
    pub fen: String,
    /// Its moves from there.
    pub line: Vec<Ply>,
}

impl Sideline {
    fn new(text: String, position: &Position, line: &[Move]) -> Sideline {
        Sideline { text, fen: position.to_string(), line: Ply::all(position, line) }
    }
}

impl Commentary {
    pub(super) fn new(method: &Method, walkthrough: &Walkthrough) -> Commentary {
        let steps = &walkthrough.steps;
        Commentary {
            start: walkthrough.start().to_string(),
            line: remarks(method, walkthrough),
            best_try: walkthrough.best_try.as_ref().map(|found| best_try(walkthrough, found)),
            trap: walkthrough.trap.as_ref().map(|found| trap(&steps[found.place].position, found)),
        }
    }

    pub(super) fn text(&self) -> String {
        let mut text = format!("  Model line, from {}:\n", self.start);
        for pair in self.line.chunks(2) {
            let moves = Vec::from_iter(pair.iter().map(|remark| remark.ply.san.as_str())).join(" ");
            let notes = Vec::from_iter(pair[0].reason.iter().chain(&pair[0].aim).map(String::as_str)).join("; ");
            text += format!("    {moves:<14} {notes}").trim_end();
            text += "\n";
        }
        text.extend(self.best_try.iter().map(|note| format!("  Best try: {}\n", note.text)));
        text.extend(self.trap.iter().map(|note| format!("  Trap: {}\n", note.text)));
        text
    }
}

/// Whether the best try is the model line's own move.
pub(super) fn is_in_line(walkthrough: &Walkthrough, found: &BestTry) -> bool {
    walkthrough.steps.get(found.place).is_some_and(|step| step.played == found.stubborn.line[0])
}

fn best_try(walkthrough: &Walkthrough, found: &BestTry) -> Sideline {
    let BestTry { position, stubborn, weaker, .. } = found;
    let does = match (&found.merit, found.refuge) {
        (Some(merit), _) => format!("{} and ", predicate(position, merit)),
        (None, Some(Refuge::Centre)) => "keeps to the centre and ".into(),
        (None, Some(Refuge::Corner(corner))) => format!("makes for {} and ", position.board().name(corner)),
        (None, None) => String::new(),
    };
    let holds = format!("{} {does}lasts {}", first(position, stubborn), counted(stubborn.moves, "more move"));
    let falls = format!("{} lasts {}", first(position, weaker), weaker.moves);
    // The reader is shown how to meet whichever of the two the model line leaves out.
    if is_in_line(walkthrough, found) {
        Sideline::new(format!("{holds}. {falls}: {}.", answer(position, weaker)), position, &weaker.line)
    } else {
        Sideline::new(format!("{holds}: {}. {falls}.", answer(position, stubborn)), position, &stubborn.line)
    }
}

fn first(position: &Position, defence: &Defence) -> String {
    numbered(position, &defence.line[..1]).concat()
}

fn answer(position: &Position, defence: &Defence) -> String {
    let moves = numbered(position, &defence.line)[1..].join(" ");
    match defence.choice.map(|choice| (choice.goal(), choice.moves)) {
        Some((Some(place), 1)) => format!("{moves} reaches goal {}", place + 1),
        Some((Some(place), _)) => format!("{moves} heads for goal {}", place + 1),
        Some((None, 2..)) => format!("{moves} forces the finish"),
        _ => moves,
    }
}

/// The trap's move and its refutation.
pub(super) fn trap_line(trap: &Trap) -> Vec<Move> {
    [trap.played].into_iter().chain(trap.refutation).collect()
}

fn trap(position: &Position, trap: &Trap) -> Sideline {
    let after = position.play(trap.played);
    let looks = if trap.fits_picture && trap.setback.is_none() { " puts the men in their zones, but" } else { "" };
    let opening = format!("{}?{looks}", numbered(position, &[trap.played]).concat());
    let fault = match &trap.fault {
        Some(fault) => Some(predicate(position, fault)),
        None => trap.frees_king.then(|| "lets Black's king out".into()),
    };
    let cost = trap.setback.map_or("the win is gone".into(), |moves| format!("the win takes {moves} moves longer"));
    let text = match (trap.refutation.map(|reply| numbered(&after, &[reply]).concat()), fault) {
        (None, _) => format!("{opening} is stalemate."),
        (Some(reply), Some(fault)) => format!("{opening} {fault}: after {reply} {cost}."),
        (Some(reply), None) => format!("{opening} allows {reply}, and {cost}."),
    };
    Sideline::new(text, position, &trap_line(trap))
}
