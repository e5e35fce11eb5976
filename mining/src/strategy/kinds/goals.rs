//! The goals of a lexical strategy, as a tier.

use std::sync::{Arc, OnceLock};

use endlore_solver::{Colour, Node, Ply};

use super::tier::{Candidates, Rating, Rule, Tier};
use crate::{
    Context, Result,
    concept::Program,
    moves::Oracle,
    strategy::{
        force::{EvaluatedGoal, Forcing, GoalSets, Ranking, holding_positions},
        lexical::{Strategy, typed_formulas},
    },
};

/// A lexical strategy, with what it can force from every position.
#[derive(Clone)]
pub(crate) struct RankedGoals<'a> {
    pub context: &'a Context<'a>,
    pub strategy: Strategy,
    side: Colour,
    pub ranking: Arc<Ranking>,
    /// The same with no look ahead. It is made when a tree is first asked for.
    at_once: Arc<OnceLock<Ranking>>,
    /// For each goal with a measure, the value that the ranking calls 0.
    pub measure_bases: Vec<Option<i16>>,
}

/// The rule that ranks above a side's goals.
pub(super) fn ending_well(side: Colour) -> Rule {
    Rule::to_reach(match side {
        Colour::White => "mate or a winning conversion",
        Colour::Black => "a stalemate or a conversion that saves the game",
    })
}

fn evaluate(context: &Context, strategy: &Strategy, side: Colour) -> Result<Vec<EvaluatedGoal>> {
    let mut evaluated = Vec::new();
    for (place, goal) in strategy.goals.iter().enumerate() {
        context.report(&format!("working out the strategy: goal {}", place + 1));
        evaluated.push(EvaluatedGoal::new(context, !side, goal)?);
    }
    Ok(evaluated)
}

impl<'a> RankedGoals<'a> {
    pub fn new(context: &'a Context<'a>, strategy: &Strategy, side: Colour) -> Result<Self> {
        // A mistake in the last goal is reported before any time is spent on the first.
        Program::compile(context.scope(), !side, strategy.goals.iter().flat_map(typed_formulas))?;
        let measures = strategy.goals.iter().filter(|goal| goal.measure.is_some()).count();
        context.require_bytes("a strategy", 12.0 + 2.0 * measures as f64 + strategy.goals.len() as f64 / 4.0)?;
        let evaluated = evaluate(context, strategy, side)?;
        context.report(&format!("working out the strategy: horizon {}", strategy.horizon));
        let sets: Vec<GoalSets> = evaluated.iter().map(EvaluatedGoal::sets).collect();
        let ranking = Arc::new(Ranking::new(context, side, strategy.horizon, &sets)?);
        let measure_bases = evaluated.iter().map(|goal| goal.measure_base).collect();
        Ok(RankedGoals { context, strategy: strategy.clone(), side, ranking, at_once: Arc::default(), measure_bases })
    }

    /// The best goal that each position has reached already.
    fn at_once(&self) -> Result<&Ranking> {
        if let Some(ranking) = self.at_once.get() {
            return Ok(ranking);
        }
        let evaluated = evaluate(self.context, &self.strategy, self.side)?;
        let sets: Vec<GoalSets> = evaluated.iter().map(|goal| GoalSets { holding: None, ..goal.sets() }).collect();
        let ranking = Ranking::new(self.context, self.side, 1, &sets)?;
        Ok(self.at_once.get_or_init(|| ranking))
    }

    /// The rating of a move to a position of some rank, with the goal and measure that the rank stands for.
    fn explained(&self, rank: u16) -> Rating {
        let prospect = self.ranking.explain(rank);
        let base = prospect.goal.and_then(|goal| self.measure_bases[goal]);
        Rating {
            score: rank.into(),
            rule: prospect.goal.map_or(0, |goal| goal as u16 + 1),
            moves: prospect.further_moves as u16 + 1,
            measure: base.map(|base| base.wrapping_add_unsigned(prospect.measure)),
        }
    }
}

impl Tier for RankedGoals<'_> {
    fn rules(&self) -> Vec<Rule> {
        let mut rules = vec![ending_well(self.side)];
        for (place, goal) in self.strategy.goals.iter().enumerate() {
            rules.push(Rule::to_reach("goal").numbered(place, goal));
        }
        rules
    }

    fn rate(&self, candidates: &Candidates, conversions: &Oracle) -> Result<Vec<Rating>> {
        let web = self.context.web();
        let rank = |ply: &Ply| {
            if !ply.played.converts() {
                self.ranking.ranks[web.index(ply.next)]
            } else if conversions.succeeds(ply) {
                u16::MAX
            } else {
                0
            }
        };
        let mut ratings: Vec<Rating> = candidates.plies.iter().map(|ply| Rating::of(rank(ply).into())).collect();
        // Only a position's best moves can be chosen, so only those are explained.
        for place in 0..candidates.nodes.len() {
            let ratings = &mut ratings[candidates.span(place)];
            let best = ratings.iter().map(|rating| rating.score).max().unwrap_or(0);
            for rating in ratings {
                if best > 0 && rating.score == best {
                    *rating = self.explained(best as u16);
                }
            }
        }
        Ok(ratings)
    }

    /// The rated goal with a measure that is no worse, or any goal above it.
    fn target(&self, _: Node, rating: Rating) -> Result<Option<Arc<Forcing>>> {
        let context = self.context;
        let mut reached = None;
        let mut holding = None;
        if let Some(aim) = usize::from(rating.rule).checked_sub(1) {
            let measure = rating.measure.zip(self.measure_bases[aim]).map_or(0, |(most, base)| most.wrapping_sub(base));
            let at_once = self.at_once()?;
            let least_rank = at_once.rank_of(aim, measure as u16);
            reached = Some(at_once.ranks.select(context.space(), |rank| rank >= least_rank));
            holding = holding_positions(context, !self.side, &self.strategy.goals[aim])?;
        }
        let forcing = Forcing::to_goal(context, self.side, reached, holding.as_ref(), self.strategy.horizon)?;
        Ok(Some(forcing.into()))
    }
}
