//! Proposes a chain's next goal.
//!
//! A conjunction is learned on examples, then checked on every class; the positions that it wrongly admits join the
//! examples, until there are none. A goal is useful if many positions can force it, even when few satisfy it, so its
//! good examples are the positions that best play from further out passes through.

use endlore_solver::{Colour, Set};
use rand::{Rng, seq::IndexedRandom};

use super::{SearchState, chain::Chain, vocabulary::GivenGoal};
use crate::{
    Formula, Result,
    dataset::{Column, Conjunction},
    lore::Goal,
    rules::{Examples, pick, separate},
    strategy::{
        Distances, accidents,
        wording::{is_accident, tests},
    },
};

const GOOD_EXAMPLES: usize = 2048;
const BAD_EXAMPLES: usize = 2048;
/// The most mistakes that one check adds to the examples.
const NEW_MISTAKES: usize = 256;
/// The most that are remembered between goals.
const KEPT_MISTAKES: usize = 8192;
const MOST_CHECKS: usize = 24;
/// While no candidate gains anything, so many times the usual number are tried.
const PERSISTENCE: usize = 4;
/// About how many inventions one goal chooses from.
const INVENTIONS: usize = 60;
/// The candidates for the repair of a given goal.
const REPAIRS: usize = 2;
/// What having one more goal costs, besides its size.
const GOAL_PRICE: usize = 3;

#[derive(Default)]
pub(super) struct Proposer {
    /// Rows that have spoiled a conjunction, and are likely to spoil the next.
    mistakes: Vec<u32>,
}

/// A goal that lies within what a chain proves.
pub(super) struct Proposal {
    pub goal: Goal,
    pub positions: Set,
}

/// What sort of goal is wanted.
struct Wanted<'a> {
    /// How many candidates to choose from.
    candidates: usize,
    /// The size that the chain may grow to.
    largest: usize,
    /// The goal that the candidates' tests are added to, if any.
    base: Option<&'a Goal>,
    /// The rows that reach that goal.
    within: Conjunction,
}

impl Proposer {
    /// The best of so many candidates that keep the chain within a size.
    pub fn new_goal(
        &mut self,
        state: &mut SearchState,
        chain: &Chain,
        candidates: usize,
        largest: usize,
    ) -> Result<Option<Proposal>> {
        if chain.size(state.context.scope(), None) >= largest {
            return Ok(None);
        }
        self.best_goal(state, chain, &Wanted { candidates, largest, base: None, within: Conjunction::default() })
    }

    /// A given goal, with whatever further tests make it sound.
    pub fn repaired_goal(
        &mut self,
        state: &mut SearchState,
        chain: &Chain,
        given: &GivenGoal,
    ) -> Result<Option<Proposal>> {
        let column = &state.vocabulary.samples.columns[given.column];
        let Some(holds) = column.ranges.iter().position(|&(least, _)| least == 1) else { return Ok(None) };
        let mut within = Conjunction::default();
        within.ranges.insert(given.column, (holds as u8, holds as u8));
        self.best_goal(
            state,
            chain,
            &Wanted { candidates: REPAIRS, largest: usize::MAX, base: Some(&given.goal), within },
        )
    }

    /// The candidate that gains most for its size.
    fn best_goal(&mut self, state: &mut SearchState, chain: &Chain, wanted: &Wanted) -> Result<Option<Proposal>> {
        let context = state.context;
        self.forget_old_mistakes(chain);
        let size_before = chain.size(context.scope(), None);
        let mut tried = Vec::new();
        let mut best = None;
        let mut best_worth = 0.0;
        for tries in 0..PERSISTENCE * wanted.candidates {
            if tries >= wanted.candidates && best.is_some() {
                break;
            }
            let Some(conjunction) = self.candidate(state, chain, &wanted.within) else { continue };
            if tried.contains(&conjunction) {
                continue;
            }
            let goal = goal_from(conjunction.formula(&state.vocabulary.samples.columns), wanted.base);
            tried.push(conjunction);
            let size = chain.size(context.scope(), Some(&goal));
            if size > wanted.largest {
                continue;
            }
            let positions = context.select(Colour::Black, &goal.condition)?;
            if !chain.proves(context.space(), &positions) {
                continue;
            }
            let price = size - size_before + GOAL_PRICE + accidents(std::slice::from_ref(&goal));
            let worth = gain(state, chain, &positions)? as f64 / price as f64;
            if worth > best_worth {
                best = Some(Proposal { goal, positions });
                best_worth = worth;
            }
        }
        Ok(best)
    }

    fn forget_old_mistakes(&mut self, chain: &Chain) {
        self.mistakes.retain(|&row| chain.unproved().contains(&chain.class_distances[row as usize]));
        self.mistakes.drain(..self.mistakes.len().saturating_sub(KEPT_MISTAKES));
    }

    /// Tests that, among the rows `within` a conjunction, admit only proved positions, and many of those by which best
    /// play enters them.
    fn candidate(&mut self, state: &mut SearchState, chain: &Chain, within: &Conjunction) -> Option<Conjunction> {
        if !state.budget.spend() {
            return None;
        }
        let horizon = chain.horizon as u16;
        let thickness = *[0, 1, 2, horizon / 4, horizon / 2].choose(&mut state.random)?;
        let gateways = chain.gateways(state, thickness.min(horizon - 1), GOOD_EXAMPLES);
        let costs = costs_on_offer(state);
        let usages = &state.vocabulary.usages;
        let columns = &state.vocabulary.samples.columns;
        let random = &mut state.random;
        let distances = &chain.class_distances;

        let mut good_rows = admitted(columns, within, &gateways);
        if good_rows.is_empty() {
            good_rows = pick(columns, random, distances, within, 1..=horizon, GOOD_EXAMPLES);
        }
        let mut bad_rows = pick(columns, random, distances, within, chain.unproved(), BAD_EXAMPLES);
        bad_rows.extend(admitted(columns, within, &self.mistakes));
        let good = Examples::new(columns, &costs, &good_rows);
        let mut bad = Examples::new(columns, &costs, &bad_rows);

        let costs_extra = |column: usize, threshold: u8, above: bool| {
            above && is_accident(&usages[column], columns[column].ranges[usize::from(threshold) + 1].0)
        };
        let caution = random.random_range(0.15..0.6);
        for _ in 0..MOST_CHECKS {
            let conjunction = separate(columns, &costs, &good, &bad, caution, costs_extra)?;
            let mut whole = conjunction.clone();
            whole.ranges.extend(&within.ranges);
            let mistakes = pick(columns, random, distances, &whole, chain.unproved(), NEW_MISTAKES);
            if mistakes.is_empty() {
                return Some(conjunction);
            }
            bad.extend(columns, &costs, &mistakes);
            self.mistakes.extend(mistakes);
        }
        None
    }
}

/// Each column's cost, or 0 if it is withheld, as the given goals' columns and a random part of the inventions are.
fn costs_on_offer(state: &mut SearchState) -> Vec<usize> {
    let inventions = state.vocabulary.first_invention..state.vocabulary.first_given;
    let mut costs = state.vocabulary.costs.clone();
    for cost in &mut costs[inventions.clone()] {
        if state.random.random_range(inventions.clone()) >= inventions.start + INVENTIONS {
            *cost = 0;
        }
    }
    costs[inventions.end..].fill(0);
    costs
}

/// Those of some rows that pass a conjunction.
fn admitted(columns: &[Column], conjunction: &Conjunction, rows: &[u32]) -> Vec<u32> {
    let passes = |&row: &u32| conjunction.misses(|column| columns[column].bins[row as usize]).next().is_none();
    rows.iter().copied().filter(passes).collect()
}

/// The goal with a condition, or a base goal narrowed by it. The base keeps its label only if it stays as it was.
fn goal_from(condition: Formula, base: Option<&Goal>) -> Goal {
    let Some(base) = base else { return Goal::new(condition) };
    let mut all = tests(&base.condition);
    all.extend(tests(&condition).into_iter().filter(|test| *test != Formula::truth(true)));
    let is_unchanged = all == tests(&base.condition) && base.holding.is_none();
    let label = base.label.clone().filter(|_| is_unchanged);
    Goal { label, condition: Formula::all(all), holding: None, ..base.clone() }
}

/// By how much a goal with some positions would lower a chain's excess.
fn gain(state: &SearchState, chain: &Chain, positions: &Set) -> Result<u64> {
    let mut goals = positions.clone();
    goals.add(&chain.positions);
    let excess = Distances::to(state.context, Some(&goals))?.excess(chain.horizon);
    Ok(chain.excess().saturating_sub(excess))
}
