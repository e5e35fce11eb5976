//! What a goal measurably does, as the orders that a teacher would give.

use super::{
    defence_deeds,
    pawn_deeds::PawnPlay,
    phrases::{amount, kind, list, spelt},
};
use crate::{
    analysis::method::{Effect, Method, Sign, Stage, key_pawn},
    mining::lore::Extreme,
    solver::{Colour, Ending},
};

/// A pen of at most so many squares is a real prison, and one of a quarter of that is a net.
const SMALL_PEN: i16 = 16;

/// What a deed is about. A name or a sentence says one thing about each.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    OtherKing,
    Pen,
    OwnKing,
    OwnMen,
    OtherMen,
    Pawn,
    Finish,
}

/// Something that a goal does in a typical game.
pub(super) struct Deed {
    pub subject: Subject,
    /// A short order, such as "shut him in".
    pub name: String,
    /// The same in full, unless nothing changes.
    pub clause: Option<String>,
    /// How much a player would notice it.
    pub weight: i32,
}

impl Subject {
    pub fn changes(self, name: impl Into<String>, clause: impl Into<String>, weight: i32) -> Option<Deed> {
        Some(Deed { subject: self, name: name.into(), clause: Some(clause.into()), weight })
    }

    /// A deed whose name says it all.
    pub fn orders(self, name: impl Into<String>, weight: i32) -> Option<Deed> {
        let name = name.into();
        self.changes(name.clone(), name, weight)
    }

    fn stays(self, name: impl Into<String>, weight: i32) -> Option<Deed> {
        Some(Deed { subject: self, name: name.into(), clause: None, weight })
    }
}

/// What a goal does, most noticeable first.
pub(super) fn deeds(method: &Method, stage: &Stage) -> Vec<Deed> {
    let ending = &method.ending;
    let pawn = key_pawn(ending, method.side);
    let of_effect = |effect: &Effect| match pawn {
        Some(pawn) => PawnPlay { method, stage, pawn }.deed(effect),
        None if method.is_defence() => defence_deeds::deed(ending, stage, effect),
        None => deed(ending, stage, effect),
    };
    let mut deeds: Vec<Deed> = stage.effects.iter().filter_map(of_effect).collect();
    if !method.is_defence() {
        deeds.extend(preparing(method, stage));
        deeds.extend(keeping_together(ending, stage));
    }
    for condition in stage.goal.conditions.iter().filter(|condition| condition.holds) {
        deeds.extend(match condition.formula.as_use().unwrap_or_default().0 {
            "opposition" => Subject::OwnKing.changes("take the opposition", "take the opposition", 24),
            "forks" => Subject::OtherMen.stays("look for the fork", 11),
            "pinned" => Subject::OtherMen.stays("use the pin", 11),
            _ => None,
        });
    }
    if let Some(man) = stage.busiest_man {
        let subject = if man.is_king() { Subject::OwnKing } else { Subject::OwnMen };
        deeds.extend(subject.stays(format!("manoeuvre the {}", kind(ending, man)), 3));
    }
    if method.stages.len() > 1 && method.stages.last().is_some_and(|last| std::ptr::eq(last, stage)) {
        deeds.extend(
            Subject::OwnMen.stays(if method.is_defence() { "keep out of danger" } else { "get your men into play" }, 5),
        );
    }
    deeds.sort_by_key(|deed| -deed.weight);
    deeds
}

fn deed(ending: &Ending, stage: &Stage, effect: &Effect) -> Option<Deed> {
    let fall = i32::from(effect.before - effect.after);
    match effect.sign {
        Sign::Pen => on_pen(stage, effect, fall),
        Sign::Check if ends_in_check(stage) => Subject::OtherKing.stays("give check", 4),
        // In check a man has no moves, however free he is.
        Sign::Freedom(_) if ends_in_check(stage) => None,
        Sign::CornerOf(man) if fall > 0 && starts_in_wrong_corner(stage, effect) => {
            let clause = format!("drive Black's king from the corner that the {} cannot cover", kind(ending, man));
            Subject::OtherKing.changes("drive him from the wrong corner", clause, 40)
        }
        Sign::Edge | Sign::Corner | Sign::CornerOf(_) => on_black_king(ending, effect, fall),
        _ => on_other_men(ending, effect, fall),
    }
}

fn ends_in_check(stage: &Stage) -> bool {
    stage.effects.iter().any(|effect| effect.sign == Sign::Check && effect.after == 1)
}

fn starts_in_wrong_corner(stage: &Stage, own_corner: &Effect) -> bool {
    let is_cornered = |effect: &Effect| effect.sign == Sign::Corner && effect.before <= 2;
    stage.effects.iter().any(is_cornered) && own_corner.before > 4
}

/// For a goal that nearly always leads straight to the finish, unless it is the whole method.
fn preparing(method: &Method, stage: &Stage) -> Option<Deed> {
    let sequel = stage.usage.sequels.first().filter(|sequel| sequel.goal.is_none() && method.stages.len() > 1)?;
    let ending = &method.ending;
    let prizes = Vec::from_iter(ending.side(Colour::Black).filter(|man| !man.is_king()).map(|man| kind(ending, man)));
    let name = if 2 * method.mates > method.games {
        "weave the mating net".into()
    } else if ending.side(Colour::White).any(|man| man.is_pawn()) || prizes.is_empty() {
        "prepare to promote".into()
    } else {
        format!("prepare to win the {}", list(prizes, "or"))
    };
    // With a pawn in play the finish is never far, so that tells few goals apart.
    let weight = if key_pawn(ending, method.side).is_some() { 11 } else { 30 };
    Subject::Finish.stays(name, weight).filter(|_| 5 * sequel.games >= 4 * stage.usage.games)
}

/// For a goal whose first preference is that White's king be near one of his men. The effects do not show that.
fn keeping_together(ending: &Ending, stage: &Stage) -> Option<Deed> {
    let first = stage.goal.measure.first().filter(|first| first.extreme == Extreme::Least)?;
    let ("distance", men) = first.feature.as_use()? else { return None };
    let [king, other] = &men[..] else { return None };
    let letter = other.as_use().filter(|_| king.text() == "K")?.0;
    let man = ending.side(Colour::White).find(|man| man.symbol().to_string() == letter)?;
    let name = format!("keep king and {} together", kind(ending, man));
    Subject::OwnMen.changes(name.clone(), name, 45)
}

fn on_pen(stage: &Stage, effect: &Effect, fall: i32) -> Option<Deed> {
    let Effect { before, after, greatest, .. } = *effect;
    if fall <= 0 || 4 * fall < i32::from(before) {
        return Subject::Pen.stays("keep him penned", 5).filter(|_| greatest <= SMALL_PEN);
    }
    let name = match greatest {
        _ if 4 * greatest <= SMALL_PEN && before <= SMALL_PEN => "close the net",
        ..=SMALL_PEN if before > 2 * SMALL_PEN => "shut him in",
        ..=SMALL_PEN if before <= SMALL_PEN => "tighten his pen",
        _ => "shrink his pen",
    };
    let is_measured = !stage.goal.measure.is_empty();
    let pace = if is_measured { ", a little at a time," } else { "" };
    let clause = format!("cut Black's pen{pace} from about {before} squares to {after}");
    // A reader looks for the pen among the conditions of a goal that is named for it.
    let weight = if is_measured || stage.picture.pen.bounds() > 0 { 44 } else { 20 };
    Subject::Pen.changes(name, clause, weight * fall / i32::from(before))
}

fn on_black_king(ending: &Ending, effect: &Effect, fall: i32) -> Option<Deed> {
    let king = Subject::OtherKing;
    let is_there = effect.after <= i16::from(effect.sign != Sign::Edge);
    let (place, weight) = match effect.sign {
        Sign::CornerOf(man) => (format!("the {}'s corner", kind(ending, man)), 8 + 7 * fall),
        Sign::Corner => ("a corner".into(), 8 + 3 * fall),
        _ => ("the edge".into(), 18 + 4 * fall),
    };
    match (fall > 0, is_there) {
        (true, true) => {
            king.changes(format!("drive him to {place}"), format!("drive Black's king to {place}"), weight + 16)
        }
        (true, false) => {
            king.changes(format!("push him towards {place}"), format!("push Black's king towards {place}"), weight)
        }
        (false, true) if effect.sign == Sign::Edge => king.stays("hold him on the edge", 6),
        (false, true) => king.stays(format!("hold him by {place}"), 7),
        (false, false) => None,
    }
}

fn on_other_men(ending: &Ending, effect: &Effect, fall: i32) -> Option<Deed> {
    let Effect { sign, before, after, least, greatest, .. } = *effect;
    match sign {
        Sign::KingsApart if fall > 0 => {
            let clause = format!("bring your king from about {} away to {}", amount(before, "step"), spelt(after));
            Subject::OwnKing.changes("bring up the king", clause, 8 + 6 * fall)
        }
        Sign::Centre if fall < 0 => {
            Subject::OwnKing.changes("centralise the king", "centralise your king", 7 - 7 * fall)
        }
        Sign::Centrality(man) if fall < 0 && after >= 2 => {
            let name = format!("centralise the {}", kind(ending, man));
            Subject::OwnMen.changes(name.clone(), name, 4 - 6 * fall)
        }
        Sign::Nearness(man) if fall > 0 => {
            let kind = kind(ending, man);
            let clause = format!("close in with the {kind} to about {} from Black's king", amount(after, "step"));
            Subject::OwnMen.changes(format!("close in with the {kind}"), clause, 4 + 4 * fall)
        }
        Sign::Separation(man) if fall < 0 => {
            let kind = kind(ending, man);
            let clause = format!("force Black's {kind} about {} from its king", amount(after, "step"));
            Subject::OtherMen.changes(format!("part the {kind} from its king"), clause, 16 - 7 * fall)
        }
        Sign::Freedom(man) if fall > 0 && 4 * fall >= i32::from(before) => {
            let kind = kind(ending, man);
            let name = format!("{} the {kind}", if greatest == 0 { "trap" } else { "hem in" });
            let clause = format!("cut the safe moves of Black's {kind} from about {before} to {after}");
            Subject::OtherMen.changes(name, clause, 32 * fall / i32::from(before))
        }
        Sign::PawnSteps if fall > 0 => {
            let rank = ending.board().ranks() as i16 - after;
            let is_exact = least == greatest;
            let name = if is_exact { format!("push the pawn to rank {rank}") } else { "push the pawn".into() };
            let clause = format!("push the pawn to {}rank {rank}", if is_exact { "" } else { "about " });
            Subject::OwnMen.changes(name, clause, 32)
        }
        _ => None,
    }
}
