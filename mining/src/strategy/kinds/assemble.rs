//! Makes a tier from each statement of a plan.

use std::{mem::discriminant, sync::Arc};

use endlore_solver::{Metric, Value};

use super::{
    actions::Actions,
    advice::{Action, Advice, Threat},
    goals::{RankedGoals, ending_well},
    scores::Scores,
    search::Searcher,
    shortest::Shortest,
    stages::Stages,
    tier::{Rule, Tier},
};
use crate::{
    Context, Formula, Result,
    concept::Kind,
    lore::{Clause, Goal, Wish},
    moves::Oracle,
    rules::OPTIMAL,
    strategy::{
        force::{Forcing, Ranking, holding_positions},
        lexical::typed_formulas,
        plan::{LearnedCost, ModelSays, Plan},
    },
};

/// A plan's tiers, and what they need between them.
pub(crate) struct Tiers<'a> {
    /// In the order that they are asked.
    pub list: Vec<Box<dyn Tier + 'a>>,
    /// The most moves that any of them looks ahead.
    pub horizon: u32,
    /// Whether any of them may read the ending's own table, other than through a formula.
    pub reads_oracle: bool,
    /// If they are goals and nothing else, their ranks.
    pub ranking: Option<Arc<Ranking>>,
}

impl<'a> Tiers<'a> {
    /// `ranked` is the plan's goals, if they have been worked out already.
    pub fn new(
        context: &'a Context<'a>,
        plan: &Plan,
        conversions: &Oracle,
        ranked: Option<&RankedGoals<'a>>,
    ) -> Result<Self> {
        let tiers = Tiers { list: vec![], horizon: 1, reads_oracle: false, ranking: None };
        let mut assembly = Assembly { context, plan, conversions, ranked, tiers };
        let names_its_moves = matches!(plan.model, Some(ModelSays::Actions(_)));
        let clauses = if names_its_moves { Vec::new() } else { with_quick_finish(&plan.clauses) };
        for (place, clause) in clauses.iter().enumerate() {
            let alike = clauses[..place].iter().filter(|&earlier| discriminant(earlier) == discriminant(clause));
            assembly.add_clause(clause, alike.count())?;
        }
        for learned in &plan.learned {
            assembly.add_learned(learned)?;
        }
        if let Some(model) = &plan.model {
            match model {
                ModelSays::Scores(scores) => assembly.add(Scores::new(context, plan.side, scores)?, 1),
                ModelSays::Actions(actions) => assembly.add(Actions::new(context, plan.side, actions)?, 1),
            }
            // Nothing is known of what the model reads.
            assembly.tiers.reads_oracle = true;
        }
        let mut tiers = assembly.tiers;
        if tiers.list.len() > 1 {
            tiers.ranking = None;
        }
        Ok(tiers)
    }
}

/// Whatever does not weigh the game's end itself takes it when it is there, after any preferences.
fn with_quick_finish(clauses: &[Clause]) -> Vec<Clause> {
    let preferences = clauses.iter().take_while(|clause| matches!(clause, Clause::Prefer(..))).count();
    let mut clauses = clauses.to_vec();
    if !matches!(clauses.get(preferences), Some(Clause::Goals | Clause::Search { .. } | Clause::Oracle { .. })) {
        clauses.insert(preferences, Clause::Prefer(Wish::Any, Some(1)));
    }
    clauses
}

/// The tiers so far, and what the next is made from.
struct Assembly<'a, 'plan> {
    context: &'a Context<'a>,
    plan: &'plan Plan,
    conversions: &'plan Oracle<'plan>,
    ranked: Option<&'plan RankedGoals<'a>>,
    tiers: Tiers<'a>,
}

impl<'a> Assembly<'a, '_> {
    fn add(&mut self, tier: impl Tier + 'a, horizon: u32) {
        self.tiers.list.push(Box::new(tier));
        self.tiers.horizon = self.tiers.horizon.max(horizon);
    }

    /// `place` counts the earlier statements of the same kind.
    fn add_clause(&mut self, clause: &Clause, place: usize) -> Result<()> {
        let horizon = self.plan.lexical.horizon;
        match clause {
            Clause::Goals => self.add_goals()?,
            Clause::Stages(stages) => self.add(Stages::new(self.context, self.plan.side, horizon, stages)?, horizon),
            Clause::Prefer(wish, within) => self.add_preference(wish, within.unwrap_or(horizon))?,
            Clause::Advice { when, goal, within } => self.add_advice(place, when.as_ref(), goal, *within)?,
            Clause::Avoid(goal) => self.add_avoidance(place, goal, horizon)?,
            Clause::Search { plies, evaluation } => {
                let searcher = Searcher::new(self.context, *plies, evaluation.as_ref())?;
                let horizon = searcher.horizon();
                self.add(searcher, horizon);
            }
            &Clause::Oracle { metric, skill, seed } => self.add_shortest(metric, skill, seed)?,
        }
        Ok(())
    }

    fn add_goals(&mut self) -> Result<()> {
        let goals = match self.ranked {
            Some(ranked) => ranked.clone(),
            None => RankedGoals::new(self.context, &self.plan.lexical, self.plan.side)?,
        };
        self.tiers.ranking = Some(goals.ranking.clone());
        self.add(goals, self.plan.lexical.horizon);
        Ok(())
    }

    fn add_preference(&mut self, wish: &Wish, within: u32) -> Result<()> {
        let rule = match wish {
            Wish::Any => ending_well(self.plan.side),
            Wish::Mate => Rule::to_reach("mate"),
            Wish::Capture => Rule::to_reach("a capture"),
            Wish::Promotion => Rule::to_reach("a promotion"),
            Wish::Ending(name) => Rule::to_reach(name.text()),
        };
        let forcing = Forcing::to_wish(self.context, self.plan.side, wish, within, self.conversions)?;
        self.add(Advice { rule, when: None, action: Action::Force(forcing.into()) }, within);
        Ok(())
    }

    fn add_advice(&mut self, place: usize, when: Option<&Formula>, goal: &Goal, within: Option<u32>) -> Result<()> {
        let context = self.context;
        let side = self.plan.side;
        let when = when.map(|when| context.for_positions(side, [(when, Some(Kind::Condition))])).transpose()?;
        let Some(within) = within else {
            let rule = Rule::to_follow("advice").numbered(place, goal);
            self.add(Advice { rule, when, action: Action::Play(context.for_moves(side, typed_formulas(goal))?) }, 1);
            return Ok(());
        };
        let holding = holding_positions(context, !side, goal)?;
        let reached = context.select(!side, &goal.condition)?;
        let forcing = Forcing::to_goal(context, side, Some(reached), holding.as_ref(), within)?;
        let rule = Rule::to_reach("advice").numbered(place, goal);
        self.add(Advice { rule, when, action: Action::Force(forcing.into()) }, within);
        Ok(())
    }

    fn add_avoidance(&mut self, place: usize, goal: &Goal, horizon: u32) -> Result<()> {
        let avoided = self.context.select(self.plan.side, &goal.condition)?;
        let forcing = Forcing::to_goal(self.context, !self.plan.side, Some(avoided), None, horizon)?;
        let action = Action::Avoid(Threat { forcing, web: self.context.web(), horizon });
        self.add(Advice { rule: Rule::to_follow("avoidance").numbered(place, goal), when: None, action }, horizon);
        Ok(())
    }

    fn add_shortest(&mut self, metric: Metric, skill: u32, seed: u64) -> Result<()> {
        let values = self.context.values(0, metric.into(), self.plan.side)?;
        let longest = values.iter().filter_map(|&value| Value(value).depth()).max().unwrap_or(1);
        let oracle = Oracle::new(self.context, metric.into())?;
        self.add(Shortest { oracle, metric, skill, seed }, longest);
        self.tiers.reads_oracle = true;
        Ok(())
    }

    fn add_learned(&mut self, LearnedCost { target, cost }: &LearnedCost) -> Result<()> {
        let action = if target == OPTIMAL {
            Action::LessenByMove(self.context.for_moves(self.plan.side, [(cost, Some(Kind::Number))])?)
        } else {
            let (measures, _) = self.context.measure(!self.plan.side, cost)?;
            Action::LessenByPosition { measures, web: self.context.web() }
        };
        self.add(Advice { rule: Rule::to_follow(format!("what was learned of {target}")), when: None, action }, 1);
        Ok(())
    }
}
