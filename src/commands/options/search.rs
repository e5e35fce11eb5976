//! The options of a search for a strategy.

use std::time::Duration;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::within;
use crate::{
    Error, Result,
    analysis::{
        search::{GoalForm, StrategySearch},
        strategies::only_black_has_men,
    },
    commands::Job,
    mining::induce::Search,
    solver::Ending,
};

const LONGEST_HORIZON: u32 = 4096;
const MAX_SIZE: usize = 100;
const MOST_GOALS: usize = 1000;

/// What to look for, and for how long.
#[derive(Args, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct SearchLimits {
    /// Seconds to search for [default: 8 for three men, about 60 for four, 240 for five]
    #[arg(long, value_name = "SECONDS", alias = "time")]
    pub budget: Option<f64>,
    /// Stop after so many trials instead, which makes the search reproducible from its seed
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Settle for this horizon, and then seek the fewest goals or the least size [default: the lowest that can be reached]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u32).range(1..=i64::from(LONGEST_HORIZON)))]
    pub horizon: Option<u32>,
    /// The greatest size allowed [default: 100 for formulas, and none for a plain method]
    #[arg(long, value_name = "N")]
    pub max_size: Option<usize>,
    /// The most goals in a plain method [default: 5 for three men, 12 for four, 24 for five; 200 with --horizon]
    #[arg(long, value_name = "N")]
    pub max_goals: Option<usize>,
    /// The search's seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

impl SearchLimits {
    /// The search for an ending. With neither a budget nor steps, it gets the usual time for so many men.
    pub fn search(&self, ending: &Ending, is_plain: bool) -> Result<StrategySearch> {
        within("max_goals", self.max_goals, 1..=MOST_GOALS)?;
        if self.max_goals.is_some() && !is_plain {
            return Err(Error::Input("--max-goals limits a plain method; --max-size limits one of formulas".into()));
        }
        // The shell refuses a horizon out of range, and Python has always been given the nearest.
        let horizon = self.horizon.map(|horizon| horizon.clamp(1, LONGEST_HORIZON));
        let time = match self.budget {
            Some(seconds) => Some(duration(seconds)?),
            None if self.steps.is_some() => None,
            None => Search::new(ending).time,
        };
        let max_size = self.max_size.unwrap_or(if is_plain { usize::MAX } else { MAX_SIZE });
        let limits = Search { horizon, max_size, time, steps: self.steps, seed: self.seed };
        let form = if is_plain { GoalForm::Plain { most_goals: self.max_goals } } else { GoalForm::Formulas };
        Ok(StrategySearch::new(limits, form))
    }
}

fn duration(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| Error::Input(format!("--budget takes seconds, not {seconds}")))
}

/// The ending with a name, with its colours reversed if only Black has something to win with: strategies play White.
pub fn attacker_as_white(job: &Job, name: &str) -> Result<Ending> {
    let ending = job.ending(name)?;
    if only_black_has_men(&ending) {
        job.notice(&format!("strategies play White, so {ending} is taken as {}", ending.swapped()));
        return Ok(ending.swapped());
    }
    Ok(ending)
}
