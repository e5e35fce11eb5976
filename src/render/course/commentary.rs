//! A model line with its reasons, the defender's best try and the trap, in words.

use serde::Serialize;

use crate::{
    analysis::method::{BestTry, Step, Trap, Walkthrough},
    games::notation::{numbered, san, uci},
    render::{
        method::{amount, kind},
        reasons::predicate,
        words::counted,
    },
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
    pub best_try: Option<String>,
    /// The trap to avoid, if White has a bad move.
    pub trap: Option<String>,
}

/// One move of a model line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// The move, after its number if it is White's.
    pub san: String,
    /// The move as engines write it.
    pub uci: String,
    /// What it does, as words that follow it, if there is something to say.
    pub reason: Option<String>,
    /// How far the aim is after it, if it is White's.
    pub progress: Option<String>,
}

impl Commentary {
    pub(super) fn new(walkthrough: &Walkthrough) -> Commentary {
        let steps = &walkthrough.steps;
        let mut line: Vec<Remark> = Vec::new();
        for (place, san) in numbered(walkthrough.start(), &walkthrough.line()).into_iter().enumerate() {
            let step = &steps[place];
            // A reason that has just been given is not given again.
            let is_new = |reason: &String| !line.iter().any(|earlier| earlier.reason.as_ref() == Some(reason));
            let reason = step.merit.as_ref().map(|merit| predicate(&step.position, merit)).filter(is_new);
            let reason =
                reason.filter(|_| !step.position.play(step.played).is_mate()).or_else(|| posting(&steps[place..]));
            line.push(Remark { san, uci: uci(step.position.board(), step.played), reason, progress: progress(step) });
        }
        Commentary {
            start: walkthrough.start().to_string(),
            line,
            best_try: walkthrough.best_try.as_ref().map(best_try),
            trap: walkthrough.trap.as_ref().map(|found| trap(&steps[found.place].position, found)),
        }
    }

    pub(super) fn text(&self) -> String {
        let word = |remark: &Remark| match &remark.reason {
            Some(reason) => format!("{} ({reason})", remark.san),
            None => remark.san.clone(),
        };
        let mut text = format!(
            "  Model line, from {}:\n    {}\n",
            self.start,
            Vec::from_iter(self.line.iter().map(word)).join(" ")
        );
        text.extend(self.best_try.iter().map(|words| format!("  Best try: {words}\n")));
        text.extend(self.trap.iter().map(|words| format!("  Trap: {words}\n")));
        text
    }
}

/// Says so if the first of some steps puts a man where he stands when the last reaches the goal.
fn posting(steps: &[Step]) -> Option<String> {
    let [step, later @ ..] = steps else { return None };
    let arrival = steps.last()?.choice.filter(|choice| choice.moves == 1 && choice.goal().is_some())?;
    if step.choice?.aim != arrival.aim || later.iter().any(|later| later.played.from == step.played.to) {
        return None;
    }
    let man = step.position.piece_at(step.played.from)?;
    let ending = step.position.ending().ok()?;
    Some(if later.is_empty() { "reaches the goal".into() } else { format!("posts the {}", kind(&ending, man)) })
}

fn progress(step: &Step) -> Option<String> {
    let choice = step.choice?;
    Some(match (choice.goal(), choice.moves) {
        (None, 1) => "That is the finish.".into(),
        (Some(_), 1) => "The goal is reached.".into(),
        (goal, moves) => {
            format!(
                "The {} is at most {} further.",
                if goal.is_some() { "goal" } else { "finish" },
                amount(moves - 1, "move")
            )
        }
    })
}

/// A move with its number, whoever makes it.
fn named(position: &Position, played: Move) -> String {
    numbered(position, &[played]).concat()
}

fn best_try(found: &BestTry) -> String {
    let BestTry { position, stubborn, meek, .. } = found;
    let does = found.merit.as_ref().map_or(String::new(), |merit| format!(" {} and", predicate(position, merit)));
    format!(
        "{}{does} holds out for {}, where {} lasts {}. Answer {}.",
        named(position, stubborn.played),
        counted(stubborn.moves, "more move"),
        san(position, meek.played),
        meek.moves,
        named(&position.play(stubborn.played), stubborn.answer),
    )
}

fn trap(position: &Position, trap: &Trap) -> String {
    let after = position.play(trap.played);
    let played = format!("{}?", named(position, trap.played));
    let looks = if trap.fits_picture && trap.setback.is_none() { " puts the men in their zones, but" } else { "" };
    let Some(reply) = trap.refutation else { return format!("{played}{looks} is stalemate.") };
    let reply = named(&after, reply);
    let cost =
        trap.setback.map_or("the win is gone".into(), |moves| format!("even perfect play needs {moves} moves more"));
    match &trap.fault {
        Some(fault) => format!("{played}{looks} {}. After {reply} {cost}.", predicate(position, fault)),
        None => format!("{played}{looks} allows {reply}, and {cost}."),
    }
}
