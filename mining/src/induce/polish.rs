//! Shortens a strategy that wins everywhere: drops goals and tests for as long as the proof itself still passes.
//!
//! Covering asks that every position of a goal be won. The proof asks less: a stray position does no harm unless the
//! strategy ever heads for it.

use std::collections::HashMap;

use endlore_solver::{Colour, Field, Set};

use super::Workshop;
use crate::{
    Formula, Result,
    lore::Goal,
    strategy::{Stage, accidents, wording::tests},
};

/// A goal, evaluated a test at a time.
#[derive(Clone)]
struct Parts<'a> {
    goal: &'a Goal,
    tests: Vec<String>,
    measure: Option<&'a Field<u16>>,
    holding: Option<&'a Set>,
}

impl Parts<'_> {
    fn goal(&self) -> Result<Goal> {
        let text = if self.tests.is_empty() { "true".into() } else { self.tests.join(" and ") };
        Ok(Goal { condition: Formula::parse("a goal", &text)?, ..self.goal.clone() })
    }
}

/// Offers each shorter strategy that it finds.
pub(super) fn polish(shop: &mut Workshop, horizon: u32, goals: &[Goal]) -> Result<()> {
    let (context, mut sets) = (shop.context, HashMap::new());
    for test in goals.iter().flat_map(|goal| tests(goal.condition.text())) {
        sets.insert(test.clone(), context.select(Colour::Black, &Formula::parse("a goal", &test)?)?);
    }
    let evaluate = |goal: &Goal| {
        let measure = goal.measure.as_ref().map(|measure| context.measure(Colour::Black, measure)).transpose()?;
        Ok((
            measure.map(|measure| measure.0),
            goal.holding.as_ref().map(|holding| context.select(Colour::Black, holding)).transpose()?,
        ))
    };
    let extras = goals.iter().map(evaluate).collect::<Result<Vec<_>>>()?;
    let parts = |(goal, extra)| {
        let (goal, (measure, holding)): (&Goal, &(Option<_>, Option<_>)) = (goal, extra);
        Parts { goal, tests: tests(goal.condition.text()), measure: measure.as_ref(), holding: holding.as_ref() }
    };
    let mut current: Vec<Parts> = goals.iter().zip(&extras).map(parts).collect();
    let mut attempt = |current: &mut Vec<Parts>, change: &dyn Fn(&mut Vec<Parts>)| -> Result<bool> {
        let mut changed = current.clone();
        change(&mut changed);
        if !shop.budget.spend() {
            return Ok(false);
        }
        let reaching = |own: &Parts| {
            own.tests
                .iter()
                .fold(context.space().legal(Colour::Black).clone(), |mut all, test| (all.keep(&sets[test]), all).1)
        };
        let positions: Vec<Set> = changed.iter().map(reaching).collect();
        let stages = changed.iter().zip(&positions).map(|(own, positions)| Stage {
            positions,
            measure: own.measure,
            holding: own.holding,
        });
        let (proved, lengths) = shop.trial(horizon, &Vec::from_iter(stages))?;
        if proved == shop.won {
            let goals = changed.iter().map(Parts::goal).collect::<Result<Vec<_>>>()?;
            shop.report(&format!(
                "shortening, now size {}",
                context.scope().size(goals.iter().map(|goal| &goal.condition))
            ));
            shop.offer(horizon, goals, lengths)?;
            *current = changed;
        }
        Ok(proved == shop.won)
    };
    loop {
        let mut shorter = false;
        for place in (0..current.len()).rev() {
            shorter |= attempt(&mut current, &|goals| drop(goals.remove(place)))?;
        }
        for place in 0..current.len() {
            // Accidents first, and then the longest.
            let mut own = current[place].tests.clone();
            own.sort_by_cached_key(|test| {
                std::cmp::Reverse((super::goal(test, None).map_or(0, |goal| accidents(&[goal])), test.len()))
            });
            for test in own {
                shorter |= attempt(&mut current, &|goals| goals[place].tests.retain(|own| *own != test))?;
            }
        }
        if !shorter {
            return Ok(());
        }
    }
}
