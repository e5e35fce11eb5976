//! Shortens a strategy that wins everywhere: drops goals and tests for as long as the proof itself still passes.
//!
//! Covering asks that every position of a goal be won. The proof asks less: a stray position does no harm unless the
//! strategy ever heads for it. While the result is still too large, tests are widened too, which saves nothing in
//! itself, but lets one goal do the work of others.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
};

use endlore_solver::{Colour, Field, Set};

use super::Workshop;
use crate::{
    Formula, Result,
    lore::Goal,
    strategy::{GoalSets, Strategy, accidents, wording::tests},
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

/// The comparisons that admit a little more than one does, and are no larger.
fn widenings(test: &str) -> Vec<String> {
    let split = |sign| test.rsplit_once(sign).and_then(|(rest, last)| Some((rest, last.parse::<i32>().ok()?)));
    let first = test.split_once(" <= ").and_then(|(first, rest)| Some((first.parse::<i32>().ok()?, rest)));
    let mut wider = Vec::from_iter(first.map(|(low, rest)| format!("{} <= {rest}", low - 1)));
    wider.extend(split(" <= ").map(|(rest, high)| format!("{rest} <= {}", high + 1)));
    wider.extend(split(" >= ").map(|(rest, low)| format!("{rest} >= {}", low - 1)));
    wider.extend(split(" == ").iter().flat_map(|(rest, own)| ["<=", ">="].map(|sign| format!("{rest} {sign} {own}"))));
    wider
}

/// Offers each shorter strategy that it finds.
pub(super) fn polish(shop: &mut Workshop, horizon: u32, goals: &[Goal]) -> Result<()> {
    let (context, max_size, mut sets) = (shop.context, shop.max_size, HashMap::new());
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
    // A goal that has once admitted too much seldom passes later, so it is not tried again while others gain.
    let (is_hurried, mut refused) = (Cell::new(false), HashSet::new());
    let mut attempt = |current: &mut Vec<Parts>, change: &dyn Fn(&mut Vec<Parts>)| -> Result<bool> {
        let mut changed = current.clone();
        change(&mut changed);
        let altered = changed.iter().zip(&*current).find(|(new, old)| new.tests != old.tests);
        let altered = altered.filter(|_| changed.len() == current.len()).map(|(new, _)| new.tests.clone());
        if (is_hurried.get() && altered.as_ref().is_some_and(|own| refused.contains(own))) || !shop.budget.spend() {
            return Ok(false);
        }
        for test in changed.iter().flat_map(|own| &own.tests) {
            if !sets.contains_key(test) {
                sets.insert(test.clone(), context.select(Colour::Black, &Formula::parse("a goal", test)?)?);
            }
        }
        let reaching = |own: &Parts| {
            own.tests
                .iter()
                .fold(context.space().legal(Colour::Black).clone(), |mut all, test| (all.keep(&sets[test]), all).1)
        };
        let positions: Vec<Set> = changed.iter().map(reaching).collect();
        let stages = changed.iter().zip(&positions).map(|(own, positions)| GoalSets {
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
        } else {
            refused.extend(altered);
        }
        Ok(proved == shop.won)
    };
    let mut is_widened = false;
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
        let goals = current.iter().map(Parts::goal).collect::<Result<Vec<_>>>()?;
        let fits = Strategy { horizon, goals }.size(context.scope()) <= max_size;
        if !shorter && (fits || (is_widened && !is_hurried.get())) {
            return Ok(());
        }
        is_hurried.set(!fits && (shorter || !is_widened));
        is_widened = !fits && (is_widened || !shorter);
        for place in (0..current.len()).rev().filter(|_| is_widened) {
            for index in 0..current[place].tests.len() {
                for wider in widenings(&current[place].tests[index]) {
                    if attempt(&mut current, &|goals| goals[place].tests[index] = wider.clone())? {
                        break;
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod checks {
    #[test]
    fn each_bound_is_widened() {
        assert_eq!(super::widenings("-1 <= (edge(K) - edge(k)) <= 2").len(), 2);
        assert_eq!(super::widenings("room(k) <= 7"), ["room(k) <= 8"]);
        assert_eq!(super::widenings("edge(K) == 1"), ["edge(K) <= 1", "edge(K) >= 1"]);
        assert!(super::widenings("safe(2)").is_empty());
    }
}
