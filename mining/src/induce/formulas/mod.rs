//! The search for goals that are formulas over features.
//!
//! Search alone wins if it looks as far as the longest win, so there is always a proved strategy in hand.
//! Two families then take turns at lowering its horizon, with more effort in each round:
//! `cover` adds goals that are sound by construction, and `tune` adjusts a measure against the proof.
//! `polish` then shortens the best.

mod chain;
mod cover;
mod measure;
mod polish;
mod propose;
mod regression;
mod tune;
mod vocabulary;

use super::{
    found::Lengths,
    induction::Induction,
    search::{Guidance, Search},
};
use crate::{Context, Feature, Result, strategy::Strategy};
use cover::Cover;
use polish::polish;
use tune::Tuner;
use vocabulary::Vocabulary;

type SearchState<'a> = super::state::SearchState<'a, Vocabulary>;

/// The first rounds that covering has to itself, unless the ending is small.
const COVERING_ROUNDS: usize = 4;

/// Searches with those of the features that are oracle-free.
///
/// ```
/// use endlore_mining::{Context, Document, Scope, induce::{Search, induce}};
/// use endlore_solver::{Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = Document::parse("example", "ending KRvK\nboard 5x5")?.ending.unwrap();
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let search = Search { time: None, steps: Some(20), ..Search::new(&ending) };
/// let induction = induce(&context, &context.scope().features()?, &search)?;
/// assert!(induction.best().strategy.player(&context)?.prove()?.is_complete());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn induce(context: &Context, features: &[Feature], search: &Search) -> Result<Induction> {
    induce_with(context, features, search, &Guidance::default())
}

/// The same, with guidance.
pub fn induce_with(context: &Context, features: &[Feature], search: &Search, guidance: &Guidance) -> Result<Induction> {
    context.require_bytes("a search", 6.0 + 0.6 * features.len() as f64)?;
    let state = super::state::SearchState::new(context, search, guidance)?;
    if state.has_nothing_to_do(guidance) {
        return Ok(state.finish());
    }
    let mut state = state.with(Vocabulary::new(context, features, guidance.start)?);
    if let Some(start) = guidance.start {
        try_start(&mut state, start)?;
    }
    run_rounds(&mut state)?;
    Ok(state.finish())
}

/// Offers the starting strategy if it wins everywhere already, and shortens it.
fn try_start(state: &mut SearchState, start: &Strategy) -> Result<()> {
    let proof = start.player(state.context)?.prove()?;
    state.results.note_proved(start.horizon, proof.proved);
    if !proof.is_complete() {
        return Ok(());
    }
    let lengths = Lengths { longest: proof.longest_game(), total: (proof.mean_game() * state.won as f64) as u64 };
    state.offer(start.clone(), lengths)?;
    if state.proves_quickly() && state.results.wanted_horizon.is_none_or(|wanted| start.horizon <= wanted) {
        polish(state, start.horizon, &start.goals)?;
    }
    Ok(())
}

/// Covers, tunes and polishes in turn, until the budget is spent.
fn run_rounds(state: &mut SearchState) -> Result<()> {
    let first_tuned_round = if state.is_small() { 0 } else { COVERING_ROUNDS };
    let mut cover = Cover::default();
    let mut tuner = None;
    let mut last_polished = String::new();
    for round in 0.. {
        let used_before = state.budget.used();
        cover.round(state, effort(round))?;
        if round >= first_tuned_round && state.proves_quickly() && !state.budget.is_spent() {
            let tuner = match &mut tuner {
                Some(tuner) => tuner,
                None => tuner.insert(Tuner::new(state)?),
            };
            tuner.round(state, effort(round - first_tuned_round))?;
        }
        let best = state.results.best().strategy.clone();
        let may_polish = round > 0 && state.proves_quickly() && state.results.wanted_horizon.is_none();
        if may_polish && best.statements() != last_polished {
            polish(state, best.horizon, &best.goals)?;
            last_polished = state.results.best().strategy.statements();
        }
        // At horizon 1 covering has nothing left to try.
        if state.budget.is_spent() || state.budget.used() == used_before {
            break;
        }
    }
    Ok(())
}

/// Effort doubles in each of a family's first rounds.
fn effort(round: usize) -> usize {
    1 << round.min(4)
}
