//! What a goal measurably does where play turns on a pawn, for either side.

use super::{
    deeds::{Deed, Subject},
    phrases::{amount, kind, spelt},
};
use crate::{
    analysis::method::{Effect, Method, Sign, Stage, Station},
    solver::Piece,
};

/// One goal's play about a pawn.
pub(super) struct PawnPlay<'a> {
    pub method: &'a Method,
    pub stage: &'a Stage,
    pub pawn: Piece,
}

impl PawnPlay<'_> {
    pub fn deed(&self, effect: &Effect) -> Option<Deed> {
        match effect.sign {
            Sign::Check if effect.after == 1 => self.checking(),
            Sign::Pinned(man) if effect.after == 1 => {
                Subject::OtherMen.orders(format!("pin the {}", self.kind(man)), 34)
            }
            Sign::Rank(man) if man == self.pawn => self.advancing(effect),
            Sign::Rank(man) if self.is_own(man) && !man.is_king() => self.holding_rank(man, effect),
            Sign::Stands(man, station) if effect.after == 1 => self.standing(man, station, effect.before == 0),
            Sign::Stands(man, Station::Front) if effect.before == 1 && man.is_king() => self.leaving_front(man),
            Sign::FromPawn(man) if effect.after != effect.before => self.approaching(man, effect),
            Sign::FilesFromPawn(man) if !man.is_king() && effect.after >= 4 && effect.after > effect.before => {
                Subject::OwnMen.orders(format!("take the {} far to the side", self.kind(man)), 13)
            }
            Sign::Divides(man) if effect.after == 1 => {
                let name = if effect.before == 0 { "cut his king off" } else { "keep his king cut off" };
                let clause = format!("{name} with the {}", self.kind(man));
                Subject::OtherKing.changes(name, clause, if effect.before == 0 { 16 } else { 9 })
            }
            _ => None,
        }
    }

    fn kind(&self, man: Piece) -> String {
        kind(&self.method.ending, man)
    }

    fn is_own(&self, man: Piece) -> bool {
        man.colour == self.method.side
    }

    fn checking(&self) -> Option<Deed> {
        let is_behind = |effect: &Effect| {
            matches!(effect.sign, Sign::Stands(man, Station::Behind) if !man.is_king()) && effect.after == 1
        };
        let name = if self.stage.effects.iter().any(is_behind) { "check from behind" } else { "give check" };
        Subject::OtherKing.orders(name, if self.stage.picture.check == Some(true) { 28 } else { 12 })
    }

    fn advancing(&self, effect: &Effect) -> Option<Deed> {
        let Effect { before, after, least, greatest, .. } = *effect;
        if !self.is_own(self.pawn) || before == after {
            return None;
        }
        let is_exact = least == greatest;
        let name = if is_exact { format!("push the pawn to rank {after}") } else { "push the pawn".into() };
        Subject::Pawn.changes(
            name,
            format!("push the pawn to {}rank {after}", if is_exact { "" } else { "about " }),
            32,
        )
    }

    /// Only a rank that every game ends on is worth naming.
    fn holding_rank(&self, man: Piece, effect: &Effect) -> Option<Deed> {
        let verb = if effect.before == effect.after { "keep the" } else { "bring the" };
        let link = if effect.before == effect.after { "on" } else { "to" };
        let name = format!("{verb} {} {link} rank {}", self.kind(man), effect.after);
        Subject::OwnMen.orders(name, 31).filter(|_| effect.least == effect.greatest)
    }

    fn standing(&self, man: Piece, station: Station, is_new: bool) -> Option<Deed> {
        let kind = self.kind(man);
        let weight = if is_new { 30 } else { 15 };
        let verb = if is_new { "get" } else { "keep" };
        match station {
            Station::Front if !self.is_own(man) => {
                let verb = if is_new { "force" } else { "keep" };
                let name = format!("{verb} his king in front of his pawn");
                Subject::OtherKing.orders(name, weight + 6).filter(|_| man.colour == self.pawn.colour)
            }
            Station::Front if man.is_king() => {
                Subject::OwnKing.orders(format!("{verb} the king in front of the pawn"), weight)
            }
            Station::Front => Subject::OwnMen.orders(format!("{verb} the {kind} in front of the pawn"), weight),
            Station::Behind => Subject::OwnMen.orders(format!("{verb} the {kind} behind the pawn"), weight),
            _ => Subject::OwnMen.orders(format!("{verb} the {kind} on the pawn's rank"), weight),
        }
    }

    fn leaving_front(&self, king: Piece) -> Option<Deed> {
        let is_escort = self.is_own(king) && self.is_own(self.pawn);
        Subject::OwnKing.orders("bring the king out", 26).filter(|_| is_escort)
    }

    fn approaching(&self, man: Piece, effect: &Effect) -> Option<Deed> {
        let Effect { before, after, .. } = *effect;
        let fall = i32::from(before - after);
        let steps = amount(after, "step");
        match (self.is_own(man), man.is_king()) {
            (true, true) if fall > 0 => {
                let clause =
                    format!("bring your king from about {} from the pawn to {}", amount(before, "step"), spelt(after));
                Subject::OwnKing.changes("bring the king to the pawn", clause, 14 + 6 * fall)
            }
            (true, false) if fall > 0 => {
                let kind = self.kind(man);
                let clause = format!("close in with the {kind} to about {steps} from the pawn");
                Subject::OwnMen.changes(format!("close in with the {kind}"), clause, 6 + 4 * fall)
            }
            (false, true) if fall < 0 && !self.method.is_defence() => {
                let clause = format!("drive his king about {steps} from the pawn");
                Subject::OtherKing.changes("drive his king from the pawn", clause, 20 - 6 * fall)
            }
            _ => None,
        }
    }
}
