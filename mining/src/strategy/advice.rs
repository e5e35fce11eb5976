//! The tiers that are one statement each: preferences, advice, and things to avoid.

use std::sync::Arc;

use endlore_solver::{Field, Node, Web};

use super::{
    forcing::Forcing,
    tier::{Options, Rating, Rule, Tier},
};
use crate::{Result, concept::Listed, moves::Oracle};

pub(super) enum Action<'a> {
    /// A move for which a condition holds, with the least measure if there is one.
    Play(Listed<'a>),
    /// The moves with the least measure, for the next tier to choose from.
    Lessen(Listed<'a>),
    /// The same, by a measure of the position that each leads to, in that position's own canonical orientation.
    Judge(Field<u16>, &'a Web),
    Force(Arc<Forcing>),
    /// The moves that put off the other side's goal longest, for the next tier to choose from.
    Avoid(Forcing, &'a Web, u32),
}

pub(super) struct Advice<'a> {
    pub rule: Rule,
    /// The positions that it applies to, if not all.
    pub when: Option<Listed<'a>>,
    pub action: Action<'a>,
}

/// A score that is higher for a lower measure.
fn lower(measure: i16) -> Rating {
    Rating::of((i32::from(i16::MAX) + 1 - i32::from(measure)) as u32)
}

impl Tier for Advice<'_> {
    fn rules(&self) -> Vec<Rule> {
        vec![self.rule.clone()]
    }

    fn rate(&self, options: &Options, conversions: &Oracle) -> Result<Vec<Rating>> {
        let (plies, mut answers) = (options.plies.iter(), Vec::new());
        let mut ratings: Vec<Rating> = match &self.action {
            Action::Play(formulas) | Action::Lessen(formulas) => {
                let mut values = formulas.moves(options.iter().map(|(_, node, ply)| (node, ply)));
                let holds = matches!(self.action, Action::Play(_)).then(|| values.remove(0));
                let rate = |(place, ply): (usize, &endlore_solver::Ply)| {
                    let allowed = !ply.played.converts() && holds.as_ref().is_none_or(|holds| holds[place] != 0);
                    if allowed {
                        lower(values.first().map_or(0, |measures| measures[place]))
                    } else {
                        Rating::default()
                    }
                };
                plies.enumerate().map(rate).collect()
            }
            Action::Judge(measures, web) => {
                let score = |ply: &endlore_solver::Ply| (1 << 16) - u32::from(measures[web.index(ply.next)]);
                plies.map(|ply| Rating::of(if ply.played.converts() { 0 } else { score(ply) })).collect()
            }
            Action::Force(forcing) => plies.map(|ply| Rating::in_moves(forcing.moves(ply, conversions))).collect(),
            Action::Avoid(forcing, web, horizon) => {
                let mut delay = |ply: &endlore_solver::Ply| {
                    if ply.played.converts() {
                        return if conversions.succeeds(ply) { horizon + 3 } else { 1 };
                    }
                    answers.clear();
                    web.plies(ply.next, &mut answers);
                    answers.iter().filter_map(|answer| forcing.moves(answer, conversions)).min().unwrap_or(horizon + 1)
                        + 1
                };
                plies.map(|ply| Rating { moves: *horizon as u16, ..Rating::of(delay(ply)) }).collect()
            }
        };
        for (node, applies) in self.when.iter().flat_map(|when| when.nodes(&options.nodes).remove(0)).enumerate() {
            if applies == 0 {
                ratings[options.span(node)].fill(Rating::default());
            }
        }
        Ok(ratings)
    }

    fn only_narrows(&self) -> bool {
        matches!(self.action, Action::Lessen(_) | Action::Judge(..) | Action::Avoid(..))
    }

    fn target(&self, _: Node, _: Rating) -> Result<Option<Arc<Forcing>>> {
        Ok(if let Action::Force(forcing) = &self.action { Some(forcing.clone()) } else { None })
    }
}
