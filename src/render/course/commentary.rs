//! A model line with its reasons, the opponent's best try and the trap, in words.

use serde::Serialize;

use super::remarks::{Ply, Remark, peril, remarks};
use crate::{
    analysis::method::{Attempt, BestTry, Defence, Method, Refuge, Trap, Walkthrough},
    games::notation::numbered,
    render::{reasons::predicate, words::counted},
    solver::{Colour, Move, Position},
};

/// What is said of a model line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Commentary {
    /// Where it starts, with the method to move.
    pub start: String,
    /// Its moves.
    pub line: Vec<Remark>,
    /// The opponent's best try, unless his choice never matters.
    pub best_try: Option<Sideline>,
    /// The trap to avoid, if the method's side has a bad move.
    pub trap: Option<Sideline>,
    #[serde(skip)]
    side: Colour,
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
            side: method.side,
            line: remarks(method, walkthrough),
            best_try: match &walkthrough.attempt {
                Some(found) => Some(attempt(found)),
                None => walkthrough.best_try.as_ref().map(|found| best_try(walkthrough, found)),
            },
            trap: walkthrough.trap.as_ref().map(|found| trap(&steps[found.place].position, found)),
        }
    }

    /// A whole game, with a line for each run of moves that head for one goal.
    pub(super) fn game_text(&self) -> String {
        let mut text = format!("  From {}:\n", self.start);
        let pairs = Vec::from_iter(self.line.chunks(2));
        let mut played = 0;
        for run in pairs.chunk_by(|one, next| one[0].goal == next[0].goal) {
            let label = run[0][0].goal.filter(|&goal| goal > 0).map_or("Finish".into(), |goal| format!("Goal {goal}"));
            let moves = Vec::from_iter(run.iter().copied().flatten().map(|remark| remark.ply.san.as_str())).join(" ");
            // A move of Black's has no number of its own, unless it is the game's first.
            let number =
                if self.side == Colour::Black && played > 0 { format!("{}... ", played + 1) } else { String::new() };
            text += &format!("    {label}: {number}{moves}\n");
            played += run.len();
        }
        text
    }

    pub(super) fn text(&self) -> String {
        let mut text = format!("  Model line, from {}:\n", self.start);
        // White's move opens a row, so a defence's first has only Black's.
        let is_defence = self.side == Colour::Black;
        let (first, rest) = self.line.split_at(usize::from(is_defence));
        for row in [first].into_iter().filter(|first| !first.is_empty()).chain(rest.chunks(2)) {
            let moves = Vec::from_iter(row.iter().map(|remark| remark.ply.san.as_str())).join(" ");
            let mut notes = Vec::new();
            for remark in row {
                let mover = remark.ply.san.rsplit(' ').next().filter(|_| is_defence).map(|san| format!("{san} "));
                notes.extend(remark.reason.iter().map(|reason| mover.clone().unwrap_or_default() + reason));
                notes.extend(remark.aim.clone());
            }
            text += format!("    {moves:<14} {}", notes.join("; ")).trim_end();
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

/// White's try against a defence, and the method's answer.
pub(super) fn attempt_line(attempt: &Attempt) -> [Move; 2] {
    [attempt.played, attempt.answer.played]
}

fn attempt(found: &Attempt) -> Sideline {
    let Attempt { position, played, answer, .. } = found;
    let opening = numbered(position, &[*played]).concat();
    let reply = numbered(&position.play(*played), &[answer.played]).concat();
    let verb = if answer.moves == 1 { "reaches" } else { "heads for" };
    let goal = answer.goal().map_or("the finish".into(), |place| format!("goal {}", place + 1));
    let text = format!("{opening} {}. The method plays {reply}, which {verb} {goal}.", peril(found.peril));
    Sideline::new(text, position, &attempt_line(found))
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
    let cost = match (trap.setback, trap.defeat) {
        (_, Some(..=1)) => format!("{} wins", !position.turn()),
        (_, Some(moves)) => format!("{} wins within {}", !position.turn(), counted(moves - 1, "more move")),
        (Some(moves), None) => format!("the win takes {moves} moves longer"),
        (None, None) => "the win is gone".into(),
    };
    let text = match (trap.refutation.map(|reply| numbered(&after, &[reply]).concat()), fault) {
        (None, _) => format!("{opening} is stalemate."),
        (Some(reply), Some(fault)) => format!("{opening} {fault}: after {reply} {cost}."),
        (Some(reply), None) => format!("{opening} allows {reply}, and {cost}."),
    };
    Sideline::new(text, position, &trap_line(trap))
}
