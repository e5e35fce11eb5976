//! A strategy's start, in words and as a picture.

use serde::Serialize;

use super::{Drawing, WordedZone, bounds, pattern_text, phrases};
use crate::{
    analysis::method::Start,
    mining::{Formula, Scope},
    render::words::{capitalised, counted},
    solver::Colour,
};

/// The positions that a strategy is proved from, as a reader meets them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedStart {
    /// The condition, as it is written.
    pub formula: String,
    /// The won positions in which it holds, with the strategy's side to move; for a defence, the drawn ones.
    pub positions: u64,
    /// The same as a sentence, and how to read the picture.
    pub text: String,
    /// What must be so, a phrase for each man or condition.
    pub conditions: Vec<String>,
    /// A typical one of them.
    pub fen: String,
    /// Where the men may stand, with the zones that slide placed for that position.
    pub zones: Vec<WordedZone>,
    /// Its picture.
    #[serde(skip)]
    pub drawing: Drawing,
}

impl WordedStart {
    /// The scope gives the meanings of its concepts.
    pub fn new(start: &Start, scope: &Scope) -> WordedStart {
        let side = start.example.turn();
        let drawing = Drawing::of_start(scope.ending(), start);
        let kind = if side == Colour::White { "won position" } else { "drawn position" };
        let turned = match scope.group().len() {
            1 => "",
            2 => ", as drawn or mirrored",
            _ => ", with the board turned any way",
        };
        let mut text = format!("The start holds {} with {side} to move{turned}.", counted(start.positions, kind));
        if start.picture.is_none() && !start.zones.is_empty() {
            text += " A zone shades every square that its man has in any of them";
            if start.zones.iter().any(|zone| zone.slides) {
                text += &format!("; one that slides, with {} as here", phrases::man(scope.ending(), start.anchor));
            }
            text += ".";
        }
        WordedStart {
            formula: start.formula.on_one_line().text().into(),
            positions: start.positions,
            text,
            conditions: conditions(start, scope),
            fen: start.example.to_string(),
            zones: drawing.zones(),
            drawing,
        }
    }

    /// It in full, for a terminal or a file's comment.
    pub fn full_text(&self) -> String {
        let conditions: String = self.conditions.iter().map(|condition| format!("  - {condition}.\n")).collect();
        format!("{}\n{}{conditions}", self.text, self.drawing.text())
    }
}

fn conditions(start: &Start, scope: &Scope) -> Vec<String> {
    let side = start.example.turn();
    let is_drawn = |conjunct: &Formula| conjunct.as_diagram().is_some();
    let mut conjuncts = start.formula.conjuncts();
    if let Some(place) = conjuncts.iter().position(is_drawn).filter(|_| start.picture.is_some()) {
        conjuncts.remove(place);
    }
    let mut conditions: Vec<String> = conjuncts.iter().map(|conjunct| condition(scope, conjunct, side)).collect();
    conditions.extend(start.picture.iter().flat_map(|picture| bounds::picture(scope.ending(), picture, side)));
    conditions
}

/// A concept by its meaning, a book's condition in its usual words, and anything else as it is written.
fn condition(scope: &Scope, conjunct: &Formula, turn: Colour) -> String {
    let denied = conjunct.as_negation();
    let formula = denied.as_ref().unwrap_or(conjunct);
    let written = formula.on_one_line();
    let meaning = phrases::meaning(scope, &written);
    let words = phrases::condition(scope, &written, denied.is_none(), turn);
    if words == meaning && meaning != written.text() {
        pattern_text(written.text(), &meaning)
    } else if words.ends_with(written.text()) && meaning == written.text() {
        format!("As a formula: {}", conjunct.on_one_line().text())
    } else {
        capitalised(&words)
    }
}
