//! A name and a sentence for each goal, from a landmark that it passes or from what it measurably does.

use super::{
    deeds::{Deed, deeds},
    phrases::{kind, list},
};
use crate::{
    analysis::method::{Method, Sign, Stage, key_pawn},
    mining::landmarks::title,
    render::words::capitalised,
};

/// A sentence has room for so many of a goal's effects.
const MOST_CLAUSES: usize = 2;
/// A deed of this weight can name a goal by itself, even if the goal has a greater one.
const NOTABLE: i32 = 12;
/// A deed of this weight cannot.
const SLIGHT: i32 = 4;
/// The name of a goal that the method only ever counts on, and never plays out.
const SIDE_LINE: &str = "answer a side line";

/// The names that would be true of a goal, best first.
fn candidates(method: &Method, stage: &Stage) -> Vec<String> {
    let deeds = deeds(method, stage);
    let Some(chief) = deeds.first().filter(|_| stage.busiest_man.is_some()) else { return vec![SIDE_LINE.into()] };
    let notable = deeds.iter().enumerate().filter(|&(place, deed)| place == 0 || deed.weight >= NOTABLE);
    let mut names: Vec<String> = notable.map(|(_, deed)| deed.name.clone()).collect();
    for (place, first) in deeds.iter().enumerate() {
        names.push(first.name.clone());
        let others = deeds[place + 1..].iter().filter(|second| second.subject != first.subject);
        names.extend(others.map(|second| format!("{} and {}", first.name, second.name)));
    }
    // To move a man about, or to give check, says little without where that happens.
    names.retain(|name| deeds.iter().all(|deed| deed.weight > SLIGHT || deed.name != *name));
    let is_placed = method.is_defence() && (chief.name.contains("corner") || !stage.patterns.is_empty());
    names.extend(setting(method, stage).filter(|_| !is_placed).map(|setting| format!("{} {setting}", chief.name)));
    if names.is_empty() && method.is_defence() {
        names.push(chief.name.clone());
    }
    let sequel = stage.usage.sequels.first().and_then(|sequel| sequel.goal);
    names.push(match sequel {
        _ if method.is_defence() => return names,
        Some(place) => format!("{}, to prepare goal {}", chief.name, place + 1),
        None => format!("{}, to prepare the finish", chief.name),
    });
    names
}

/// Where the pawn stands in a typical game once the goal is reached, or with none Black's king.
fn setting(method: &Method, stage: &Stage) -> Option<String> {
    let after = |sign: Sign| stage.effects.iter().find(|effect| effect.sign == sign).map(|effect| effect.after);
    if let Some(pawn) = key_pawn(&method.ending, method.side) {
        return Some(format!("with the pawn on rank {}", after(Sign::Rank(pawn))?));
    }
    let [cornered, on_edge, near_edge, in_open] = if method.is_defence() {
        ["in the corner", "on the edge", "near the edge", "in the open"]
    } else {
        [
            "against the cornered king",
            "against the king on the edge",
            "against the king near the edge",
            "against the king in the open",
        ]
    };
    let setting = match (after(Sign::Corner)?, after(Sign::Edge)?) {
        (..=1, _) => cornered,
        (_, 0) => on_edge,
        (_, 1) => near_edge,
        _ => in_open,
    };
    Some(setting.into())
}

/// Each goal's label, or else a name that no other has. The busiest goals choose first.
pub(super) fn names(method: &Method) -> Vec<String> {
    let mut names: Vec<Option<String>> = method.stages.iter().map(|stage| stage.goal.label.clone()).collect();
    let mut taken: Vec<String> = names.iter().flatten().cloned().collect();
    let mut places: Vec<usize> = (0..names.len()).filter(|&place| names[place].is_none()).collect();
    places.sort_by_key(|&place| std::cmp::Reverse(method.stages[place].usage.moves));
    for place in places {
        let stage = &method.stages[place];
        let candidates = candidates(method, stage);
        let numbered = (2..).map(|way| format!("{} ({way})", candidates[0]));
        let is_free = |name: &String| !taken.iter().any(|taken| taken.eq_ignore_ascii_case(name));
        let deed = candidates.iter().cloned().chain(numbered).find(is_free).unwrap_or_default();
        let landmark = stage.patterns.first().map(|pattern| title(&pattern.name)).filter(|title| !deed.contains(title));
        names[place] = Some(capitalised(&landmark.map_or(deed.clone(), |title| format!("{title}: {deed}"))));
        taken.push(deed);
    }
    names.into_iter().flatten().collect()
}

/// What a goal is for, as an order, with the goal that most often follows it. What its name says comes first.
pub(super) fn purpose(method: &Method, stage: &Stage, name: &str) -> String {
    let Some(mover) = stage.busiest_man else {
        let side = method.side;
        let tries = if method.is_defence() { "attacks" } else { "defences" };
        return format!(
            "It shows that some {tries} fail. If {} tries one, {side} finds that he can force a better goal.",
            !side
        );
    };
    // Play that never arrives shows nothing of how the men stand to a pawn in the picture.
    let is_reached = stage.example.as_ref().is_none_or(|example| example.is_reached);
    if !is_reached && key_pawn(&method.ending, method.side).is_some() {
        return format!("Threaten to reach this picture{}", outlook(method, stage));
    }
    let mut subjects = Vec::new();
    let mut clauses = Vec::new();
    let mut deeds = deeds(method, stage);
    deeds.sort_by_key(|deed| !name.to_lowercase().contains(&deed.name));
    for Deed { subject, clause, .. } in deeds {
        if let Some(clause) = clause.filter(|_| clauses.len() < MOST_CLAUSES && !subjects.contains(&subject)) {
            clauses.push(clause);
            subjects.push(subject);
        }
    }
    if clauses.is_empty() {
        clauses.push(format!("regroup, mostly with the {}", kind(&method.ending, mover)));
    }
    capitalised(&format!("{}{}", list(clauses, "and"), outlook(method, stage)))
}

/// The end of a goal's sentence, which says what most often follows it.
fn outlook(method: &Method, stage: &Stage) -> String {
    let place = method.stages.iter().position(|other| std::ptr::eq(other, stage));
    // A defence reaches its finish only by the attacker's choice.
    let mut sequels = stage.usage.sequels.iter().map(|sequel| sequel.goal);
    match sequels.find(|goal| goal.is_some() || !method.is_defence()) {
        None if method.is_defence() && place == Some(0) => ". Hold this for as long as you can.".into(),
        None => ".".into(),
        Some(None) => ", ready for the finish.".into(),
        Some(Some(next)) if Some(next) < place => format!(", ready for goal {}.", next + 1),
        Some(Some(next)) => format!(". If White drives you from it, fall back, most often on goal {}.", next + 1),
    }
}
