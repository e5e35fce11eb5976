//! A name and a sentence for each goal, from a concept that it holds or from what it measurably does.

use super::{
    finish_name,
    phrases::{amount, kind, list, spelt},
};
use crate::{
    analysis::method::{Effect, Method, Sign, Stage},
    mining::landmarks::title,
    render::words::capitalised,
    solver::Ending,
};

/// A sentence has room for so many of a goal's effects.
const MOST_CLAUSES: usize = 2;
/// A pen of at most so many squares is a real prison, and one of a quarter of that is a net.
const SMALL_PEN: i16 = 16;

/// What a deed is about. A name or a sentence says one thing about each.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    BlackKing,
    Pen,
    WhiteKing,
    OtherMen,
}

/// Something that a goal does. A name that states a place is true of every game that was seen to reach the goal.
struct Deed {
    subject: Subject,
    /// An order, such as "drive him to the edge".
    name: String,
    /// What follows "this", unless nothing changes.
    clause: Option<String>,
    /// How much a player would notice it.
    weight: i32,
}

impl Subject {
    fn changes(self, name: impl Into<String>, clause: impl Into<String>, weight: i32) -> Option<Deed> {
        Some(Deed { subject: self, name: name.into(), clause: Some(clause.into()), weight })
    }

    fn stays(self, name: impl Into<String>, weight: i32) -> Option<Deed> {
        Some(Deed { subject: self, name: name.into(), clause: None, weight })
    }
}

fn deed(ending: &Ending, effect: &Effect) -> Option<Deed> {
    let fall = i32::from(effect.before - effect.after);
    match effect.sign {
        Sign::Pen => on_pen(effect, fall),
        Sign::Edge | Sign::Corner | Sign::CornerOf(_) => on_black_king(ending, effect, fall),
        _ => on_other_men(ending, effect, fall),
    }
}

fn on_pen(effect: &Effect, fall: i32) -> Option<Deed> {
    let Effect { before, after, greatest, .. } = *effect;
    if fall <= 0 || 4 * fall < i32::from(before) {
        return Subject::Pen.stays("keep him penned", 5).filter(|_| greatest <= SMALL_PEN);
    }
    let name = match greatest {
        _ if 4 * greatest <= SMALL_PEN => "close the net",
        ..=SMALL_PEN if before > 2 * SMALL_PEN => "shut him in",
        ..=SMALL_PEN => "tighten his pen",
        _ => "shrink his pen",
    };
    let clause = format!("cuts the squares that he can walk to from {before} to {after}");
    Subject::Pen.changes(name, clause, 40 * fall / i32::from(before))
}

fn on_black_king(ending: &Ending, effect: &Effect, fall: i32) -> Option<Deed> {
    let king = Subject::BlackKing;
    let is_there = effect.greatest <= i16::from(effect.sign != Sign::Edge);
    let (name, place, weight) = match effect.sign {
        Sign::CornerOf(man) => {
            let kind = kind(ending, man);
            (format!("the {kind}'s corner"), format!("a corner of the {kind}'s colour"), 12 + 7 * fall)
        }
        Sign::Corner => ("a corner".into(), "a corner".into(), 8 + 3 * fall),
        _ => ("the edge".into(), "the edge".into(), 18 + 4 * fall),
    };
    match (fall > 0, is_there) {
        (true, true) => {
            king.changes(format!("drive him to {name}"), format!("drives Black's king to {place}"), weight + 16)
        }
        (true, false) => {
            king.changes(format!("push him towards {name}"), format!("pushes Black's king towards {place}"), weight)
        }
        (false, true) if effect.sign == Sign::Edge => king.stays("hold him on the edge", 6),
        (false, true) => king.stays(format!("hold him by {name}"), 7),
        (false, false) => None,
    }
}

fn on_other_men(ending: &Ending, effect: &Effect, fall: i32) -> Option<Deed> {
    let Effect { sign, before, after, least, greatest, .. } = *effect;
    match sign {
        Sign::KingsApart if fall > 0 => {
            let clause = format!("brings White's king from {} away to {}", amount(before, "step"), spelt(after));
            Subject::WhiteKing.changes("bring up the king", clause, 10 + 6 * fall)
        }
        Sign::Centre if fall < 0 => {
            Subject::WhiteKing.changes("centralise the king", "brings White's king towards the centre", 7 - 7 * fall)
        }
        Sign::Separation(man) if fall < 0 => {
            let kind = kind(ending, man);
            let clause = format!("leaves Black's {kind} {} from its king", amount(after, "step"));
            Subject::OtherMen.changes(format!("part the {kind} from its king"), clause, 16 - 7 * fall)
        }
        Sign::Freedom(man) if fall > 0 && 4 * fall >= i32::from(before) => {
            let kind = kind(ending, man);
            let name = format!("{} the {kind}", if greatest == 0 { "trap" } else { "hem in" });
            let clause = format!("cuts the safe moves of Black's {kind} from {before} to {after}");
            Subject::OtherMen.changes(name, clause, 32 * fall / i32::from(before))
        }
        Sign::PawnSteps if fall > 0 => {
            let rank = ending.board().ranks() as i16 - after;
            let target = if least == greatest { format!(" to rank {rank}") } else { String::new() };
            Subject::OtherMen.changes(format!("push the pawn{target}"), format!("takes the pawn to rank {rank}"), 30)
        }
        _ => None,
    }
}

/// What a goal does, most noticeable first.
fn deeds(ending: &Ending, stage: &Stage) -> Vec<Deed> {
    let mut deeds: Vec<Deed> = stage.effects.iter().filter_map(|effect| deed(ending, effect)).collect();
    if let Some(man) = stage.busiest_man {
        let subject = if man.is_king() { Subject::WhiteKing } else { Subject::OtherMen };
        deeds.extend(subject.stays(format!("manoeuvre the {}", kind(ending, man)), 3));
    }
    if stage.picture.check == Some(true) {
        deeds.extend(Subject::BlackKing.stays("give check", 4));
    }
    deeds.sort_by_key(|deed| -deed.weight);
    deeds
}

/// The names that would be true of a goal, best first.
fn candidates(ending: &Ending, stage: &Stage) -> Vec<String> {
    let titles: Vec<String> = stage.patterns.iter().map(|pattern| title(&pattern.name)).collect();
    let deeds = deeds(ending, stage);
    let mut names = titles.clone();
    for title in &titles {
        names.extend(deeds.iter().take(2).map(|deed| format!("{title}: {}", deed.name)));
    }
    // A second deed is added to the first before a lesser one stands alone.
    for (place, first) in deeds.iter().enumerate() {
        names.push(first.name.clone());
        let others = deeds[place + 1..].iter().filter(|second| second.subject != first.subject);
        names.extend(others.map(|second| format!("{} and {}", first.name, second.name)));
    }
    if names.is_empty() {
        names.push("unused goal".into());
    }
    names
}

/// Each goal's label, or else a name that no other has. The busiest goals choose first.
pub(super) fn names(method: &Method) -> Vec<String> {
    let mut names: Vec<Option<String>> = method.stages.iter().map(|stage| stage.goal.label.clone()).collect();
    let mut places: Vec<usize> = (0..names.len()).filter(|&place| names[place].is_none()).collect();
    places.sort_by_key(|&place| std::cmp::Reverse(method.stages[place].usage.moves));
    for place in places {
        let candidates = candidates(&method.ending, &method.stages[place]);
        let numbered = (2..).map(|way| format!("{} ({way})", candidates[0]));
        let is_free = |name: &String| !names.iter().flatten().any(|taken| taken.eq_ignore_ascii_case(name));
        names[place] = candidates.iter().cloned().chain(numbered).find(is_free).map(|name| capitalised(&name));
    }
    names.into_iter().flatten().collect()
}

/// What a goal typically does, and the goal that most often follows it.
pub(super) fn purpose(method: &Method, stage: &Stage, names: &[String]) -> String {
    let Some(mover) = stage.busiest_man else {
        return "White never heads for this goal, because he can always force a better one.".into();
    };
    let mut subjects = Vec::new();
    let mut clauses = Vec::new();
    for Deed { subject, clause, .. } in deeds(&method.ending, stage) {
        if let Some(clause) = clause.filter(|_| clauses.len() < MOST_CLAUSES && !subjects.contains(&subject)) {
            let is_named = subjects.contains(&Subject::BlackKing);
            clauses.push(if is_named { clause } else { clause.replace("that he can", "that Black's king can") });
            subjects.push(subject);
        }
    }
    if clauses.is_empty() {
        clauses.push(format!("regroups White's men, mostly by {} moves", kind(&method.ending, mover)));
    }
    let deeds = list(clauses, "and");
    match stage.usage.sequels.first() {
        None => format!("Typically this {deeds}."),
        Some(sequel) => {
            let next = sequel.goal.map_or_else(|| finish_name(method), |goal| capitalised(&names[goal]));
            format!("Typically this {deeds}, ready for “{next}”.")
        }
    }
}
