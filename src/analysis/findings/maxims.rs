//! The books' rules of thumb on trial: how often each is right, how it fails, and what is left once it is corrected.

use serde::{Deserialize, Serialize};

use super::{named::typical, tally::Verdicts};
use crate::{
    Result,
    mining::{Context, Formula},
    solver::{Colour, Position, Set},
};

const MAXIMS: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/concepts/maxims.json"));

/// What a rule of thumb promises.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    /// White wins.
    Win,
    /// Black does not lose.
    Draw,
}

/// A rule of thumb in words, with the names of the definitions that state it.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Maxim {
    #[serde(skip_serializing)]
    ending: String,
    /// The condition under which it speaks.
    pub name: String,
    /// What it then promises.
    pub claim: Claim,
    /// What players call it.
    pub title: String,
    /// What it says.
    pub saying: String,
    /// The narrower condition that should have no exception.
    pub corrected: String,
    /// What that adds, in words.
    pub correction: String,
    /// The number, from 1, that tells the kind of an exception.
    pub exception: String,
    /// Each of those kinds in words. The first that fits is the one that counts.
    pub kinds: Vec<String>,
}

/// The positions that a rule speaks of, with either side to move, over the full board.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Precision {
    /// All of them.
    pub positions: u64,
    /// Those in which its promise fails.
    pub exceptions: u64,
}

/// How a rule of thumb fares.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// The rule.
    #[serde(flatten)]
    pub maxim: Maxim,
    /// On every position.
    pub all: Precision,
    /// On the quiet ones.
    pub quiet: Precision,
    /// Its exceptions of each kind.
    pub exceptions_by_kind: Vec<u64>,
    /// The corrected rule, on every position.
    pub once_corrected: Precision,
    /// A typical quiet exception, with the move to the side that the rule favours.
    #[serde(skip)]
    pub example: Option<Position>,
}

impl Maxim {
    fn all() -> Vec<Maxim> {
        serde_json::from_str(MAXIMS).expect("the shipped maxims are well formed")
    }

    /// Those of some positions in which its promise fails.
    fn failures(&self, verdicts: &Verdicts, positions: &Set, turn: Colour) -> Set {
        let won = verdicts.won_by(positions, turn, Some(Colour::White));
        if self.claim == Claim::Win { positions.without(&won) } else { won }
    }
}

impl Trial {
    /// One for each rule of thumb whose definitions the context has. They are shipped for one board only.
    pub(super) fn all(context: &Context, verdicts: &Verdicts) -> Result<Vec<Trial>> {
        let is_defined = |name: &String| !context.scope().definitions_for([&Formula::name(name)]).is_empty();
        let mut trials = Vec::new();
        for maxim in Maxim::all().into_iter().filter(|maxim| maxim.ending == context.ending().to_string()) {
            if [&maxim.name, &maxim.corrected, &maxim.exception].into_iter().all(is_defined) {
                context.report(&format!("counting the exceptions to {}", maxim.name));
                trials.push(Trial::new(context, verdicts, maxim)?);
            }
        }
        Ok(trials)
    }

    fn new(context: &Context, verdicts: &Verdicts, maxim: Maxim) -> Result<Trial> {
        let mut trial = Trial {
            all: Precision::default(),
            quiet: Precision::default(),
            exceptions_by_kind: vec![0; maxim.kinds.len()],
            once_corrected: Precision::default(),
            example: None,
            maxim,
        };
        for turn in Colour::BOTH {
            trial.count(context, verdicts, turn)?;
        }
        Ok(trial)
    }

    /// Adds the positions with one side to move.
    fn count(&mut self, context: &Context, verdicts: &Verdicts, turn: Colour) -> Result<()> {
        let space = context.space();
        let maxim = &self.maxim;
        let add = |precision: &mut Precision, positions: &Set| {
            let failures = maxim.failures(verdicts, positions, turn);
            precision.positions += space.count(positions);
            precision.exceptions += space.count(&failures);
            failures
        };
        add(&mut self.once_corrected, &context.select(turn, &Formula::name(&maxim.corrected))?);

        let mut spoken_of = context.select(turn, &Formula::name(&maxim.name))?;
        let failures = add(&mut self.all, &spoken_of);
        let (kinds, least) = context.measure(turn, &Formula::name(&maxim.exception))?;
        for (kind, count) in (1..).zip(&mut self.exceptions_by_kind) {
            let mut of_kind = kinds.select(space, |above_least| i32::from(above_least) + i32::from(least) == kind);
            of_kind.keep(&failures);
            *count += space.count(&of_kind);
        }

        spoken_of.keep(&verdicts.quiet);
        let quiet_failures = add(&mut self.quiet, &spoken_of);
        if (turn == Colour::White) == (maxim.claim == Claim::Win) {
            self.example = typical(space, quiet_failures, turn);
        }
        Ok(())
    }
}
