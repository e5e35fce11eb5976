//! The tiers that are one statement each: preferences, advice, things to avoid, and what was learned.

use std::sync::Arc;

use endlore_solver::{Field, Node, Ply, Web};

use super::tier::{Candidates, Rating, Rule, Tier};
use crate::{Result, concept::ListEvaluator, moves::Oracle, strategy::force::Forcing};

pub(super) struct Advice<'a> {
    pub rule: Rule,
    /// The positions that it applies to, if not all.
    pub when: Option<ListEvaluator<'a>>,
    pub action: Action<'a>,
}

pub(super) enum Action<'a> {
    /// Plays a move for which a condition holds, with the least measure if there is one.
    Play(ListEvaluator<'a>),
    /// Leaves the moves with the least measure for the next tier to choose from.
    LessenByMove(ListEvaluator<'a>),
    /// The same, by a measure of the position that each leads to, in that position's own canonical orientation.
    LessenByPosition { measures: Field<u16>, web: &'a Web },
    /// Plays the quickest move to a goal.
    Force(Arc<Forcing>),
    /// Leaves the moves that put off the other side's goal longest for the next tier to choose from.
    Avoid(Threat<'a>),
}

/// A goal of the other side's.
pub(super) struct Threat<'a> {
    pub forcing: Forcing,
    pub web: &'a Web,
    pub horizon: u32,
}

impl Tier for Advice<'_> {
    fn rules(&self) -> Vec<Rule> {
        vec![self.rule.clone()]
    }

    fn rate(&self, candidates: &Candidates, conversions: &Oracle) -> Result<Vec<Rating>> {
        let mut ratings = self.action.rate(candidates, conversions);
        if let Some(when) = &self.when {
            for (place, &applies) in when.nodes(&candidates.nodes)[0].iter().enumerate() {
                if applies == 0 {
                    ratings[candidates.span(place)].fill(Rating::REFUSED);
                }
            }
        }
        Ok(ratings)
    }

    fn only_narrows(&self) -> bool {
        matches!(self.action, Action::LessenByMove(_) | Action::LessenByPosition { .. } | Action::Avoid(_))
    }

    fn judges_at_sight(&self) -> bool {
        !matches!(self.action, Action::Avoid(_))
    }

    fn target(&self, _: Node, _: Rating) -> Result<Option<Arc<Forcing>>> {
        match &self.action {
            Action::Force(forcing) => Ok(Some(forcing.clone())),
            _ => Ok(None),
        }
    }
}

impl Action<'_> {
    fn rate(&self, candidates: &Candidates, conversions: &Oracle) -> Vec<Rating> {
        let plies = &candidates.plies;
        match self {
            Action::Play(formulas) => {
                let values = formulas.moves(candidates.moves());
                rate_by_measure(plies, Some(&values[0]), values.get(1).map(Vec::as_slice))
            }
            Action::LessenByMove(measure) => rate_by_measure(plies, None, Some(&measure.moves(candidates.moves())[0])),
            Action::LessenByPosition { measures, web } => {
                let score = |ply: &Ply| (1 << 16) - u32::from(measures[web.index(ply.next)]);
                plies.iter().map(|ply| Rating::of(if ply.played.converts() { 0 } else { score(ply) })).collect()
            }
            Action::Force(forcing) => {
                plies.iter().map(|ply| Rating::in_moves(forcing.moves(ply, conversions))).collect()
            }
            Action::Avoid(threat) => {
                let mut replies = Vec::new();
                plies.iter().map(|ply| threat.rate(ply, conversions, &mut replies)).collect()
            }
        }
    }
}

/// Of the moves that stay in the ending and pass a condition, the lower the measure the better.
fn rate_by_measure(plies: &[Ply], holds: Option<&[i16]>, measures: Option<&[i16]>) -> Vec<Rating> {
    let rate = |(place, ply): (usize, &Ply)| {
        if ply.played.converts() || holds.is_some_and(|holds| holds[place] == 0) {
            return Rating::REFUSED;
        }
        let measure = measures.map_or(0, |measures| measures[place]);
        Rating::of((i32::from(i16::MAX) + 1 - i32::from(measure)) as u32)
    };
    plies.iter().enumerate().map(rate).collect()
}

impl Threat<'_> {
    /// The longer the other side then needs, the better. A conversion is best of all if it succeeds, and else worst.
    fn rate(&self, ply: &Ply, conversions: &Oracle, replies: &mut Vec<Ply>) -> Rating {
        let beyond_horizon = self.horizon + 1;
        let delay = if !ply.played.converts() {
            replies.clear();
            self.web.plies(ply.next, replies);
            replies.iter().filter_map(|reply| self.forcing.moves(reply, conversions)).min().unwrap_or(beyond_horizon)
        } else if conversions.succeeds(ply) {
            beyond_horizon + 1
        } else {
            0
        };
        Rating { moves: self.horizon as u16, ..Rating::of(delay + 1) }
    }
}
