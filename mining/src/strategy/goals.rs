//! The goals of a lexical strategy, as a tier.

use std::sync::Arc;

use endlore_solver::{Colour, Node, Set};

use super::{
    Player,
    forcing::Forcing,
    tier::{Options, Rating, Rule, Tier},
};
use crate::{Result, moves::Oracle};

/// The rule that ranks above a side's goals.
pub(super) fn ending_well(side: Colour) -> Rule {
    let name = if side == Colour::White {
        "mate or a winning conversion"
    } else {
        "a stalemate or a conversion that saves the game"
    };
    Rule { name: name.into(), is_aim: true, goal: None }
}

impl Tier for Player<'_> {
    fn rules(&self) -> Vec<Rule> {
        let goals =
            self.strategy.goals.iter().enumerate().map(|(place, goal)| Rule::numbered("goal", place, goal, true));
        [ending_well(self.side)].into_iter().chain(goals).collect()
    }

    fn rate(&self, options: &Options, conversions: &Oracle) -> Result<Vec<Rating>> {
        let web = self.context.web();
        let rank = |ply: &endlore_solver::Ply| match ply.played.converts() {
            true => u16::MAX * u16::from(conversions.succeeds(ply)),
            false => self.ranking.ranks[web.index(ply.next)],
        };
        let mut ratings: Vec<Rating> = options.plies.iter().map(|ply| Rating::of(rank(ply).into())).collect();
        // Only a position's best moves can be chosen, so only those are explained.
        for node in 0..options.nodes.len() {
            let ratings = &mut ratings[options.span(node)];
            let best = ratings.iter().map(|rating| rating.score).max().unwrap_or(0);
            for rating in ratings.iter_mut().filter(|rating| best > 0 && rating.score == best) {
                let (goal, further) = self.ranking.explain(best as u16);
                (rating.rule, rating.moves) = (goal.map_or(0, |goal| goal.0 as u16 + 1), further as u16 + 1);
                rating.measure =
                    goal.and_then(|(place, measure)| Some(self.zeros[place]?.wrapping_add_unsigned(measure)));
            }
        }
        Ok(ratings)
    }

    fn target(&self, _: Node, rating: Rating) -> Result<Option<Arc<Forcing>>> {
        let (context, turn, goals) = (self.context, !self.side, &self.strategy.goals[..rating.rule.into()]);
        let mut reached = Set::new(context.space());
        for (place, goal) in goals.iter().enumerate() {
            let mut own = context.select(turn, &goal.condition)?;
            if let Some((measure, most)) =
                goal.measure.as_ref().zip(rating.measure).filter(|_| place + 1 == goals.len())
            {
                let (values, low) = context.measure(turn, measure)?;
                own.keep(&values.select(context.space(), |value| value <= most.wrapping_sub(low) as u16));
            }
            reached.add(&own);
        }
        let holding = goals
            .last()
            .and_then(|goal| goal.holding.as_ref())
            .map(|holding| context.select(turn, holding))
            .transpose()?;
        Ok(Some(Forcing::to_goal(context, self.side, Some(reached), holding.as_ref(), self.strategy.horizon)?.into()))
    }
}
