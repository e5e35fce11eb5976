//! What the parts of a search share: its budget, its random choices and the best that it has found.

use endlore_solver::{Colour, Space};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    Context, Error, Result,
    induce::{
        budget::Budget,
        found::{Found, Lengths},
        induction::Induction,
        search::{Guidance, Keeper, Search},
    },
    strategy::{Distances, Glossary, GoalSets, Policy, Ranking, Strategy},
};

/// A proof is quick in an ending whose sets take no more bytes than this.
pub(super) const LARGEST_QUICK: f64 = 4e6;
/// An ending is small if its sets take no more bytes than this.
pub(super) const LARGEST_SMALL: f64 = 1e5;

/// `V` is what the search makes its goals from.
pub(super) struct SearchState<'a, V> {
    pub context: &'a Context<'a>,
    pub vocabulary: V,
    pub glossary: Glossary,
    pub keep: Option<Keeper<'a>>,
    /// The positions that a strategy must prove.
    pub won: u64,
    pub max_size: usize,
    /// Whether fewer goals come before a smaller size.
    pub counts_goals: bool,
    pub budget: Budget,
    pub random: ChaCha8Rng,
    pub results: Induction,
}

/// What one whole proof found.
#[derive(Default)]
pub(super) struct Trial {
    pub proved: u64,
    pub lengths: Lengths,
}

impl<'a> SearchState<'a, ()> {
    /// Starts from search alone, which wins if it looks as far as the longest win.
    pub fn new(context: &'a Context<'a>, search: &Search, guidance: &Guidance<'a>) -> Result<Self> {
        let to_the_end = Distances::to(context, None)?;
        let mut results = Induction::new(Found::search_only(to_the_end.furthest().max(1)), search.horizon);
        if let Some(horizon) = search.horizon {
            results.note_proved(horizon, to_the_end.within(horizon));
        }
        if let Some(keep) = guidance.keep {
            keep(&results.best().strategy)?;
        }
        Ok(SearchState {
            context,
            vocabulary: (),
            glossary: Glossary::new(context.scope())?,
            keep: guidance.keep,
            won: to_the_end.within(u32::MAX),
            max_size: search.max_size,
            counts_goals: false,
            budget: Budget::new(search),
            random: ChaCha8Rng::seed_from_u64(search.seed),
            results,
        })
    }

    /// Whether search alone is all that was asked for, or there is neither a budget nor a start to better it with.
    pub fn has_nothing_to_do(&self, guidance: &Guidance) -> bool {
        self.results.horizon() <= self.results.wanted_horizon.unwrap_or(1)
            || (self.budget.is_spent() && guidance.start.is_none())
    }
}

impl<'a, V> SearchState<'a, V> {
    pub fn with<W>(self, vocabulary: W) -> SearchState<'a, W> {
        let SearchState { context, glossary, keep, won, max_size, counts_goals, budget, random, results, .. } = self;
        SearchState { context, vocabulary, glossary, keep, won, max_size, counts_goals, budget, random, results }
    }

    pub fn finish(self) -> Induction {
        Induction { steps: self.budget.used(), ..self.results }
    }

    pub fn report(&self, doing: &str) {
        let best = self.results.best();
        let extent = match self.counts_goals {
            true => format!("{} goals", best.strategy.goals.len()),
            false => format!("size {}", best.size),
        };
        let standing = format!("proved at horizon {}, {extent}", best.strategy.horizon);
        self.context.report(&format!("searching for a strategy: {standing}; {doing}; {}", self.budget));
    }

    /// Some positions, as a percentage of all that are won.
    pub fn percentage(&self, positions: u64) -> f64 {
        100.0 * positions as f64 / self.won as f64
    }

    /// Records a strategy that wins everywhere, if it is not too large.
    pub fn offer(&mut self, strategy: Strategy, lengths: Lengths) -> Result<()> {
        let size = strategy.size(self.context.scope());
        if size > self.max_size {
            return Ok(());
        }
        let best_before = self.results.best().strategy.statements();
        let explanations = strategy.goals.iter().map(|goal| self.glossary.explain(goal)).collect();
        self.results.offer(Found { strategy, size, explanations, lengths, counts_goals: self.counts_goals });
        let best = &self.results.best().strategy;
        match self.keep {
            Some(keep) if best.statements() != best_before => keep(best),
            _ => Ok(()),
        }
    }

    /// Proves some goals at a horizon.
    pub fn trial(&mut self, horizon: u32, goals: &[GoalSets]) -> Result<Trial> {
        let context = self.context;
        let mut trial = Trial::default();
        let ranking = match Ranking::new(context, Colour::White, horizon, goals) {
            // The measures take too many values to be ranked, so they prove nothing.
            Err(Error::Input(_)) => return Ok(trial),
            ranking => ranking?,
        };
        Policy::new(context, &ranking)?.play_out(context, |length, games| {
            let count = games.count(context.space());
            trial.proved += count;
            trial.lengths.longest = length;
            trial.lengths.total += count * u64::from(length);
        })?;
        self.results.note_proved(horizon, trial.proved);
        Ok(trial)
    }

    /// Whether a proof is quick enough to be one trial among many.
    pub fn proves_quickly(&self) -> bool {
        Space::set_bytes(self.context.ending()) <= LARGEST_QUICK
    }

    /// Whether proofs are so quick that measures are tuned from the first round, and with inventions too.
    pub fn is_small(&self) -> bool {
        Space::set_bytes(self.context.ending()) <= LARGEST_SMALL
    }
}
