//! What covering, tuning and polishing share.

use endlore_solver::{Colour, Space};
use rand_chacha::ChaCha8Rng;

use super::vocabulary::Vocabulary;
use crate::{
    Context, Error, Result,
    induce::{
        budget::Budget,
        found::{Found, Lengths},
        induction::Induction,
        search::Keeper,
    },
    strategy::{Glossary, GoalSets, Policy, Ranking, Strategy},
};

/// A proof is quick in an ending whose sets take no more bytes than this.
const LARGEST_QUICK: f64 = 4e6;
/// An ending is small if its sets take no more bytes than this.
const LARGEST_SMALL: f64 = 1e5;

pub(super) struct SearchState<'a> {
    pub context: &'a Context<'a>,
    pub vocabulary: Vocabulary,
    pub glossary: Glossary,
    pub keep: Option<Keeper<'a>>,
    /// The positions that a strategy must prove.
    pub won: u64,
    pub max_size: usize,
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

impl SearchState<'_> {
    pub fn report(&self, doing: &str) {
        let best = self.results.best();
        let standing = format!("proved at horizon {}, size {}", best.strategy.horizon, best.size);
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
        self.results.offer(Found { strategy, size, explanations, lengths });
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
