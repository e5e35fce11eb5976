//! A plain method in a player's words and in pictures.

mod bounds;
mod deeds;
mod defence_deeds;
mod lore;
mod names;
mod pawn_deeds;
mod phrases;
mod picture;
mod present;
mod start;

pub use lore::{labelled_lore, labelled_lore_of, lore};
pub(crate) use phrases::{amount, figures, kind, list, placement, spelt, values};
pub use picture::{Drawing, WordedZone};
pub use present::WordedGoal;
use serde::Serialize;
pub use start::WordedStart;

use super::words::{capitalised, grouped, percent};
use crate::{
    analysis::method::{Background, LONGEST_DEFENCE, Method, Sign, Stage},
    mining::{Scope, landmarks::title},
    solver::Colour,
};

/// One goal of a plain method, as a reader meets it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedStage {
    /// Its place among the goals, from 1 for the best, as `advise` numbers it.
    pub goal: usize,
    /// Its label, or else a name for what it does. No two that are made up are alike.
    pub name: String,
    /// One sentence on what it is for, and what follows it.
    pub purpose: String,
    /// The named concept that play towards it passes through, with its meaning, if there is one.
    pub pattern: Option<String>,
    /// The share of the sample's moves that head for it, from 0 to 1.
    pub share: f64,
    /// What must be so after the method's move, a phrase for each man or condition. The guard is not among them.
    pub conditions: Vec<String>,
    /// What to prefer among such positions, most important first.
    pub measure: Vec<String>,
    /// The n of its `safe(n)`.
    pub guard: Option<u32>,
    /// A typical position that fits the picture as it is drawn.
    pub fen: Option<String>,
    /// The squares of Black's pen in that position.
    pub pen: Vec<String>,
    /// Its zones, with those that slide placed for that position.
    pub zones: Vec<WordedZone>,
    /// Its share, as in "12.5%".
    #[serde(skip)]
    pub percent: String,
    /// Its picture.
    #[serde(skip)]
    pub drawing: Option<Drawing>,
}

/// Each goal of a method in words, best first. The scope gives the meanings of its concepts.
pub fn stages(method: &Method, scope: &Scope) -> Vec<WordedStage> {
    let mut worded = Vec::new();
    for (place, (stage, name)) in method.stages.iter().zip(names::names(method)).enumerate() {
        let drawing = stage.example.as_ref().map(|example| Drawing::new(&method.ending, &stage.picture, example));
        let priorities = stage.goal.measure.iter().zip(&stage.yes_or_no);
        let pattern = stage.patterns.first();
        worded.push(WordedStage {
            goal: place + 1,
            name: capitalised(&name),
            purpose: names::purpose(method, stage, &name),
            pattern: pattern.map(|pattern| pattern_text(&pattern.name, &pattern.meaning)),
            share: stage.usage.moves as f64 / method.moves.max(1) as f64,
            conditions: conditions(scope, stage, !method.side),
            measure: priorities
                .map(|(priority, &yes_or_no)| phrases::priority(scope, priority, yes_or_no, !method.side))
                .collect(),
            guard: stage.goal.guard,
            fen: stage.example.as_ref().map(|example| example.position.to_string()),
            pen: drawing.as_ref().map_or(Vec::new(), Drawing::pen),
            zones: drawing.as_ref().map_or(Vec::new(), Drawing::zones),
            percent: share(method, Some(place)),
            drawing,
        });
    }
    worded
}

/// A concept's meaning may name squares, which need not be those of the goal's picture.
fn pattern_text(name: &str, meaning: &str) -> String {
    let names_squares =
        meaning.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_digit());
    let turned = if names_squares { ", or the same with the board turned" } else { "" };
    capitalised(&format!("{}: {meaning}{turned}", title(name)))
}

/// If the best goal leaves Black's king by a corner of one man's colour, a sentence that says so.
fn mating_corner(method: &Method) -> Option<String> {
    let man = method.stages.first()?.effects.iter().find_map(|effect| match effect.sign {
        Sign::CornerOf(man) if effect.after <= 2 && method.conversions.is_empty() && !method.is_defence() => Some(man),
        _ => None,
    })?;
    Some(format!(" The method mates by a corner of the {}'s colour.", kind(&method.ending, man)))
}

/// What ranks above every goal, as goal 0.
pub fn finish(method: &Method) -> WordedStage {
    let end = match method.side {
        Colour::White if method.conversions.is_empty() => "mate",
        Colour::White => "mate, or a capture or promotion that wins,",
        Colour::Black if method.ending.has_pawns() => "stalemate, or a capture or promotion that does not lose,",
        Colour::Black => "stalemate, or a capture that does not lose,",
    };
    let within = amount(method.horizon, "move");
    WordedStage {
        goal: 0,
        name: finish_name(method),
        purpose: format!("As soon as you can force {end} within {within}, forget the goals and take the quickest way.")
            + &mating_corner(method).unwrap_or_default(),
        pattern: None,
        share: method.finish.moves as f64 / method.moves.max(1) as f64,
        conditions: Vec::new(),
        measure: Vec::new(),
        pen: Vec::new(),
        zones: Vec::new(),
        guard: None,
        fen: None,
        percent: share(method, None),
        drawing: None,
    }
}

/// How the shares of play were counted, as a sentence.
pub fn sample(method: &Method) -> String {
    format!(
        "Shares are of {}'s {} moves in {}.",
        method.side,
        grouped(method.moves),
        games(method.games, &method.background)
    )
}

/// What some of a strategy's games are, as in "1,000 seeded games from random won positions, against the longest defence".
pub fn games(count: u64, background: &Background) -> String {
    let games = grouped(count);
    let start = if background.start.is_some() { " of the start" } else { "" };
    let far = if background.skips_short_games { " that cannot be finished within the horizon" } else { "" };
    if background.side == Colour::Black {
        return format!(
            "{games} seeded games of up to {LONGEST_DEFENCE} moves from random drawn positions{start}{far}, \
             against an attacker who sets traps"
        );
    }
    format!("{games} seeded games from random won positions{start}{far}, against the longest defence")
}

/// How to read a picture in letters, as a sentence.
pub fn legend(method: &Method) -> String {
    let pen = if method.uses_pen() { " with Black's pen as o" } else { "" };
    format!("A picture shows a typical position{pen}, and then each zone as *.")
}

/// The name of what ranks above every goal.
pub fn finish_name(method: &Method) -> String {
    let ending = &method.ending;
    let has_pawn = ending.side(Colour::White).any(|man| man.is_pawn());
    let gain = if has_pawn { "Promote or capture" } else { "Win material" };
    let is_lone_pawn = ending.side(Colour::Black).filter(|man| !man.is_king()).map(|man| man.is_pawn()).eq([true]);
    match (method.mates > 0, method.conversions.is_empty()) {
        _ if method.is_defence() => "Force the draw".into(),
        (_, true) => "Force mate".into(),
        _ if is_lone_pawn && !has_pawn => "Win the pawn".into(),
        (true, false) => format!("{gain}, or mate"),
        (false, false) if has_pawn && ending.men().len() == 3 => "Promote".into(),
        (false, false) => gain.into(),
    }
}

/// The share of the sample's moves that head for a goal, or with none for the finish. A goal that the sample misses
/// may still be needed, so it is not said to have none.
pub fn share(method: &Method, goal: Option<usize>) -> String {
    let usage = method.usage(goal);
    if usage.moves == 0 && usage.model.is_some() { "<0.1%".into() } else { percent(usage.moves, method.moves) }
}

fn conditions(scope: &Scope, stage: &Stage, turn: Colour) -> Vec<String> {
    let mut conditions = bounds::picture(scope.ending(), &stage.picture, turn);
    for condition in &stage.goal.conditions {
        conditions.push(capitalised(&phrases::condition(scope, &condition.formula, condition.holds, turn)));
    }
    conditions
}
