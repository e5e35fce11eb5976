//! What a goal of a defence measurably does, in an ending with no pawn.

use std::cmp::Ordering;

use super::{
    deeds::{Deed, Subject},
    phrases::{amount, kind},
};
use crate::{
    analysis::method::{Effect, Sign, Stage},
    solver::{Colour, Ending},
};

/// A king within so many files plus ranks of a corner is in it or beside it.
const BY_CORNER: i16 = 1;
/// And within so many, he is near it.
const NEAR_CORNER: i16 = 3;

pub(super) fn deed(ending: &Ending, stage: &Stage, effect: &Effect) -> Option<Deed> {
    let Effect { sign, before, after, greatest, .. } = *effect;
    match sign {
        Sign::Corner => cornering(ending, stage, effect),
        Sign::Edge if after > before => Subject::OwnKing.orders("get the king away from the edge", 24),
        Sign::Edge if after >= 2 => Subject::OwnKing.orders("keep the king in the centre", 14),
        Sign::Edge if after == 1 => Subject::OwnKing.orders("keep the king off the edge", 10),
        Sign::Check if after == 1 => Subject::OtherKing.orders("give check", 18),
        Sign::Pinned(man) if after == 1 => Subject::OtherMen.orders(format!("pin the {}", kind(ending, man)), 34),
        Sign::KingsApart if after > before => Subject::OwnKing.orders("step away from White's king", 11),
        Sign::Separation(man) if man.colour == Colour::Black => {
            let kind = kind(ending, man);
            if after <= 1 || greatest <= 2 {
                let verb = if before > after { "bring" } else { "keep" };
                let link = if before > after { "to" } else { "by" };
                Subject::OwnMen.orders(format!("{verb} the {kind} {link} the king"), 17)
            } else {
                let clause = format!("take the {kind} about {} from your king", amount(after, "step"));
                Subject::OwnMen.changes(format!("give the {kind} room"), clause, 12).filter(|_| after > before)
            }
        }
        _ => None,
    }
}

fn cornering(ending: &Ending, stage: &Stage, effect: &Effect) -> Option<Deed> {
    let Effect { before, after, .. } = *effect;
    let coloured = stage.effects.iter().find_map(|other| match other.sign {
        Sign::CornerOf(man) if man.colour == Colour::Black => Some((kind(ending, man), other.after)),
        _ => None,
    });
    let is_own_colour = coloured.as_ref().is_some_and(|&(_, distance)| distance <= after);
    let corner = match coloured {
        Some((kind, _)) if is_own_colour => format!("the {kind}'s corner"),
        Some((kind, _)) => format!("the corner that the {kind} cannot cover"),
        None => "the corner".into(),
    };
    // A landmark goes in front of the name, and says where the king is.
    let order = |short: &str, verb: &str, weight: i32| {
        let clause = format!("{verb} {corner}");
        Subject::OwnKing.changes(if stage.patterns.is_empty() { clause.clone() } else { short.into() }, clause, weight)
    };
    match after.cmp(&before) {
        _ if after <= BY_CORNER && is_own_colour => order("hold out", "hold out by", 20),
        Ordering::Less if after <= BY_CORNER => order("run for it", "run to", 36),
        _ if after <= BY_CORNER => order("sit tight", "stay by", 30),
        Ordering::Less if after <= NEAR_CORNER => {
            order("give ground", "give ground towards", if is_own_colour { 6 } else { 13 })
        }
        Ordering::Greater if before <= NEAR_CORNER => order("break out", "get away from", 16),
        _ => None,
    }
}
