//! Tunes a measure: among safe positions, drive down a weighted sum of features.
//!
//! A sum starts as a regression on depth. One that predicts depth well may still fail to win, so it is then changed
//! a term at a time, and each change is judged by the proof itself.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use endlore_solver::{Colour, Field, Set, Space};

use super::{
    SearchState,
    measure::{GUARDS, Measure},
    regression::Regression,
};
use crate::{
    Result,
    concept::Program,
    induce::found::Lengths,
    strategy::{GoalSets, Strategy},
};

const MOST_TERMS: usize = 12;
/// The regressions that an attempt chooses its start from, at the least effort.
const GUESSES: usize = 6;
/// The trials that a climb may go without gain, at the least effort.
const PATIENCE: usize = 40;

/// How good a measure is. Greater is better, and each field counts only where those above it are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    proved: u64,
    size: Reverse<usize>,
    lengths: Reverse<Lengths>,
}

struct Scored {
    measure: Measure,
    score: Score,
}

/// A column that may be a term.
struct TermValues {
    /// Its values, less the least.
    field: Field<u16>,
    /// A bound on those, and on the values themselves.
    bound: i32,
}

pub(super) struct Tuner {
    /// The positions of `safe(1)` and on.
    guards: Vec<Set>,
    /// By column.
    terms: BTreeMap<usize, TermValues>,
    regression: Regression,
    /// The measures tried so far, at each horizon.
    scores: HashMap<(u32, Measure), Score>,
    /// The best measure at the horizon last worked on.
    champion: Option<Measure>,
}

impl Tuner {
    pub fn new(state: &SearchState) -> Result<Tuner> {
        let context = state.context;
        let vocabulary = &state.vocabulary;
        let columns = if state.is_small() { vocabulary.first_given } else { vocabulary.first_invention };
        let usages = &vocabulary.usages[..columns];
        let guards =
            usages[..GUARDS].iter().map(|guard| context.select(Colour::Black, guard)).collect::<Result<_>>()?;
        let mut terms = BTreeMap::new();
        for (column, usage) in usages.iter().enumerate().skip(GUARDS) {
            let varies = vocabulary.samples.columns[column].ranges.len() > 1;
            if varies {
                let (field, low) = context.measure(Colour::Black, usage)?;
                let high = Program::compile(context.scope(), Colour::Black, [(usage, None)])?.outputs[0].high;
                terms.insert(column, TermValues { field, bound: i32::from(low).abs() + i32::from(high).abs() });
            }
        }
        let regression = Regression::new(&vocabulary.samples, columns);
        Ok(Tuner { guards, terms, regression, scores: HashMap::new(), champion: None })
    }

    /// Climbs at ever lower horizons until a climb fails, and then shortens the best.
    pub fn round(&mut self, state: &mut SearchState, effort: usize) -> Result<()> {
        if let Some(horizon) = state.results.wanted_horizon {
            return self.attempt(state, horizon, effort);
        }
        loop {
            let lowest = state.results.horizon();
            self.attempt(state, (lowest - 1).max(1), effort)?;
            if state.results.horizon() == lowest {
                break;
            }
        }
        // The next round goes on from the measure that came nearest at the lower horizon.
        let nearest = self.champion.clone();
        self.attempt(state, state.results.horizon(), effort.div_ceil(2))?;
        if nearest.is_some() {
            self.champion = nearest;
        }
        Ok(())
    }

    /// Climbs from the champion and from a fresh start, and keeps the better result.
    fn attempt(&mut self, state: &mut SearchState, horizon: u32, effort: usize) -> Result<()> {
        let mut guesses = Vec::new();
        for _ in 0..GUESSES * effort {
            if let Some(guess) = self.regression.guess(self.terms.keys().copied(), &mut state.random) {
                guesses.extend(self.score(state, horizon, guess)?);
            }
        }
        let mut summits = Vec::new();
        for start in self.champion.take().into_iter().chain(best_measure(guesses)) {
            summits.extend(self.climb(state, horizon, start, PATIENCE * effort.min(4))?);
            let has_won = summits.iter().any(|summit| summit.score.proved == state.won);
            if has_won && state.results.wanted_horizon.is_none() {
                break;
            }
        }
        self.champion = best_measure(summits);
        Ok(())
    }

    /// Keeps each change that is no worse, until so many in a row have gained nothing.
    fn climb(
        &mut self,
        state: &mut SearchState,
        horizon: u32,
        start: Measure,
        patience: usize,
    ) -> Result<Option<Scored>> {
        let Some(mut best) = self.score(state, horizon, start)? else { return Ok(None) };
        let mut idle = 0;
        while idle < patience {
            state.report(&format!("a measure proves {:.1}% at horizon {horizon}", state.percentage(best.score.proved)));
            let changed = best.measure.changed(self.terms.keys().copied(), &mut state.random);
            let Some(changed) = self.score(state, horizon, changed)? else { break };
            idle = if changed.score > best.score { 0 } else { idle + 1 };
            if changed.score >= best.score {
                best = changed;
            }
        }
        Ok(Some(best))
    }

    /// There is no score once the budget is spent.
    fn score(&mut self, state: &mut SearchState, horizon: u32, measure: Measure) -> Result<Option<Scored>> {
        if !state.budget.spend() {
            return Ok(None);
        }
        let key = (horizon, measure.clone());
        let score = match self.scores.get(&key) {
            Some(&known) => known,
            None => self.prove(state, horizon, &measure)?,
        };
        self.scores.insert(key, score);
        Ok(Some(Scored { measure, score }))
    }

    /// Proves a measure, and offers it if it wins everywhere.
    fn prove(&self, state: &mut SearchState, horizon: u32, measure: &Measure) -> Result<Score> {
        let size = 1 + measure.weights.keys().map(|&column| state.vocabulary.costs[column]).sum::<usize>();
        let bound: i32 = measure.weights.iter().map(|(column, weight)| self.terms[column].bound * weight.abs()).sum();
        if measure.weights.len() > MOST_TERMS || size > state.max_size || bound > i16::MAX.into() {
            return Ok(Score { proved: 0, size: Reverse(usize::MAX), lengths: Reverse(Lengths::default()) });
        }
        let sum = self.sum(state.context.space(), measure);
        let goal = GoalSets { positions: &self.guards[measure.guard], measure: Some(&sum), holding: None };
        let trial = state.trial(horizon, &[goal])?;
        if trial.proved == state.won {
            state.offer(Strategy { horizon, goals: vec![measure.goal(&state.vocabulary.usages)] }, trial.lengths)?;
        }
        Ok(Score { proved: trial.proved, size: Reverse(size), lengths: Reverse(trial.lengths) })
    }

    /// A measure's value in every position, plus a constant that keeps it positive.
    fn sum(&self, space: &Space, measure: &Measure) -> Field<u16> {
        let mut sum = Field::<u16>::new(space);
        sum.update(
            #[inline(always)]
            |row, lanes| {
                lanes.fill(1 << 15);
                for (column, &weight) in &measure.weights {
                    for (lane, value) in lanes.iter_mut().zip(self.terms[column].field.row(row)) {
                        *lane = lane.wrapping_add(value.wrapping_mul(weight as u16));
                    }
                }
            },
        );
        sum
    }
}

fn best_measure(measures: Vec<Scored>) -> Option<Measure> {
    measures.into_iter().max_by_key(|scored| scored.score).map(|scored| scored.measure)
}
