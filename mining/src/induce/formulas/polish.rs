//! Shortens a strategy that wins everywhere: drops goals and tests for as long as the proof itself still passes.
//!
//! Covering asks that every position of a goal be won. The proof asks less: a stray position does no harm unless the
//! strategy ever heads for it. While the result is still too large, tests are widened too, which saves nothing in
//! itself, but lets one goal do the work of others.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use endlore_solver::{Colour, Field, Set};

use super::SearchState;
use crate::{
    Context, Formula, Result,
    lore::{Bounds, Goal, Test},
    strategy::{
        GoalSets, Strategy,
        wording::{is_accidental_test, tests},
    },
};

/// Offers each shorter strategy that it finds.
pub(super) fn polish(state: &mut SearchState, horizon: u32, goals: &[Goal]) -> Result<()> {
    let originals = goals.iter().map(|goal| Original::new(state.context, goal)).collect::<Result<Vec<_>>>()?;
    let drafts = originals.iter().map(|original| Draft { original, tests: tests(&original.goal.condition) }).collect();
    Polisher { state, horizon, drafts, passing: HashMap::new(), refused: HashSet::new(), is_hurried: false }.run()
}

/// A goal as it was given, with the parts that polishing leaves alone evaluated.
struct Original<'a> {
    goal: &'a Goal,
    measure: Option<Field<u16>>,
    holding: Option<Set>,
}

impl<'a> Original<'a> {
    fn new(context: &Context, goal: &'a Goal) -> Result<Self> {
        let measured = goal.measure.as_ref().map(|measure| context.measure(Colour::Black, measure)).transpose()?;
        let holding = goal.holding.as_ref().map(|holding| context.select(Colour::Black, holding)).transpose()?;
        Ok(Original { goal, measure: measured.map(|(values, _)| values), holding })
    }
}

/// A goal with the tests that it has left.
#[derive(Clone)]
struct Draft<'a> {
    original: &'a Original<'a>,
    tests: Vec<Formula>,
}

impl Draft<'_> {
    /// A label speaks of the tests that it was written for, so it goes when they change.
    fn goal(&self) -> Goal {
        let original = self.original.goal;
        let label = original.label.clone().filter(|_| self.tests == tests(&original.condition));
        Goal { label, condition: Formula::all(self.tests.clone()), ..original.clone() }
    }

    fn sets<'a>(&'a self, positions: &'a Set) -> GoalSets<'a> {
        GoalSets { positions, measure: self.original.measure.as_ref(), holding: self.original.holding.as_ref() }
    }
}

struct Polisher<'a, 'search> {
    state: &'a mut SearchState<'search>,
    horizon: u32,
    /// These win everywhere.
    drafts: Vec<Draft<'a>>,
    /// The positions that pass each test seen so far.
    passing: HashMap<Formula, Set>,
    /// The tests of each goal that has once admitted too much.
    refused: HashSet<Vec<Formula>>,
    /// Such a goal seldom passes later, so it is not tried again while others gain.
    is_hurried: bool,
}

impl<'a> Polisher<'a, '_> {
    fn run(&mut self) -> Result<()> {
        let mut is_widening = false;
        loop {
            let dropped_goal = self.drop_goals()?;
            let dropped_test = self.drop_tests()?;
            let is_shorter = dropped_goal || dropped_test;
            let fits = self.strategy().size(self.state.context.scope()) <= self.state.max_size;
            let has_tried_all = is_widening && !self.is_hurried;
            if !is_shorter && (fits || has_tried_all) {
                return Ok(());
            }
            self.is_hurried = !fits && (is_shorter || !is_widening);
            is_widening = !fits && (is_widening || !is_shorter);
            if is_widening {
                self.widen_tests()?;
            }
        }
    }

    fn strategy(&self) -> Strategy {
        Strategy { horizon: self.horizon, goals: self.drafts.iter().map(Draft::goal).collect() }
    }

    /// Tries without each goal, last first, and says whether any could go.
    fn drop_goals(&mut self) -> Result<bool> {
        let mut dropped = false;
        for place in (0..self.drafts.len()).rev() {
            let mut fewer = self.drafts.clone();
            fewer.remove(place);
            dropped |= self.state.budget.spend() && self.adopt_if_proved(fewer)?;
        }
        Ok(dropped)
    }

    /// Tries without each test, accidents first and then the longest, and says whether any could go.
    fn drop_tests(&mut self) -> Result<bool> {
        let mut dropped = false;
        for place in 0..self.drafts.len() {
            let mut order = self.drafts[place].tests.clone();
            order.sort_by_cached_key(|test| Reverse((is_accidental_test(test), test.text().len())));
            for test in order {
                let mut fewer = self.drafts[place].tests.clone();
                fewer.retain(|kept| *kept != test);
                // A test that was written twice has gone already.
                if fewer.len() < self.drafts[place].tests.len() {
                    dropped |= self.try_tests(place, fewer)?;
                }
            }
        }
        Ok(dropped)
    }

    /// Widens each test by one step, if the proof allows it.
    fn widen_tests(&mut self) -> Result<()> {
        for place in (0..self.drafts.len()).rev() {
            for index in 0..self.drafts[place].tests.len() {
                for wider in widenings(&self.drafts[place].tests[index]) {
                    let mut tests = self.drafts[place].tests.clone();
                    tests[index] = wider;
                    if self.try_tests(place, tests)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives one goal other tests, and says whether they were kept.
    fn try_tests(&mut self, place: usize, tests: Vec<Formula>) -> Result<bool> {
        if (self.is_hurried && self.refused.contains(&tests)) || !self.state.budget.spend() {
            return Ok(false);
        }
        let mut changed = self.drafts.clone();
        changed[place].tests = tests.clone();
        let is_adopted = self.adopt_if_proved(changed)?;
        if !is_adopted {
            self.refused.insert(tests);
        }
        Ok(is_adopted)
    }

    fn adopt_if_proved(&mut self, drafts: Vec<Draft<'a>>) -> Result<bool> {
        let positions = drafts.iter().map(|draft| self.positions(&draft.tests)).collect::<Result<Vec<Set>>>()?;
        let goals: Vec<GoalSets> =
            drafts.iter().zip(&positions).map(|(draft, positions)| draft.sets(positions)).collect();
        let trial = self.state.trial(self.horizon, &goals)?;
        if trial.proved != self.state.won {
            return Ok(false);
        }
        self.drafts = drafts;
        let strategy = self.strategy();
        let size = self.state.context.scope().size(strategy.goals.iter().map(|goal| &goal.condition));
        self.state.report(&format!("shortening, now size {size}"));
        self.state.offer(strategy, trial.lengths)?;
        Ok(true)
    }

    /// The positions that pass all of some tests.
    fn positions(&mut self, tests: &[Formula]) -> Result<Set> {
        let context = self.state.context;
        let mut positions = context.space().legal(Colour::Black).clone();
        for test in tests {
            if !self.passing.contains_key(test) {
                self.passing.insert(test.clone(), context.select(Colour::Black, test)?);
            }
            positions.keep(&self.passing[test]);
        }
        Ok(positions)
    }
}

/// The comparisons that admit a little more than one does, and are no larger.
fn widenings(test: &Formula) -> Vec<Formula> {
    let Some(Test { feature, range }) = test.as_test() else { return vec![] };
    let wider = match (range.least, range.most) {
        (Some(least), Some(most)) if least == most => vec![Bounds::at_most(most), Bounds::at_least(least)],
        (Some(least), Some(most)) => vec![Bounds::between(least - 1, most), Bounds::between(least, most + 1)],
        (Some(least), None) => vec![Bounds::at_least(least - 1)],
        (None, Some(most)) => vec![Bounds::at_most(most + 1)],
        (None, None) => vec![],
    };
    wider.into_iter().map(|range| Test::new(feature.clone(), range).formula()).collect()
}

#[cfg(test)]
mod checks {
    use super::*;

    fn widened(test: &str) -> Vec<String> {
        widenings(&Formula::parse("a test", test).unwrap()).iter().map(Formula::to_string).collect()
    }

    #[test]
    fn each_bound_is_widened() {
        assert_eq!(widened("-1 <= (a - b) <= 2"), ["-2 <= (a - b) <= 2", "-1 <= (a - b) <= 3"]);
        assert_eq!(widened("room(k) <= 7"), ["room(k) <= 8"]);
        assert_eq!(widened("room(k)>=7"), ["room(k) >= 6"]);
        assert_eq!(widened("edge(K) == 1"), ["edge(K) <= 1", "edge(K) >= 1"]);
        assert!(widened("safe(2)").is_empty());
    }
}
