//! The options of a search for a strategy.

use std::time::Duration;

use clap::Args;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result, analysis::strategies::only_black_has_men, commands::Job, mining::induce::Search, solver::Ending,
};

const LONGEST_HORIZON: u32 = 4096;
const MAX_SIZE: usize = 100;

/// What to look for, and for how long.
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct SearchLimits {
    /// Seconds to search for [default: 8 for three men, about 60 for four, 240 for five]
    #[arg(long, value_name = "SECONDS", alias = "time")]
    pub budget: Option<f64>,
    /// Stop after so many trials instead, which makes the search reproducible from its seed
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Settle for this horizon, and then seek the smallest strategy [default: the lowest that can be reached]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u32).range(1..=i64::from(LONGEST_HORIZON)))]
    pub horizon: Option<u32>,
    /// The greatest size allowed
    #[arg(long, value_name = "N", default_value_t = MAX_SIZE)]
    pub max_size: usize,
    /// The search's seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

impl Default for SearchLimits {
    fn default() -> SearchLimits {
        SearchLimits { budget: None, steps: None, horizon: None, max_size: MAX_SIZE, seed: 0 }
    }
}

impl SearchLimits {
    /// The search for an ending. With neither a budget nor steps, it gets the usual time for so many men.
    pub fn search(&self, ending: &Ending) -> Result<Search> {
        // The shell refuses a horizon out of range, and Python has always been given the nearest.
        let horizon = self.horizon.map(|horizon| horizon.clamp(1, LONGEST_HORIZON));
        let time = match self.budget {
            Some(seconds) => Some(duration(seconds)?),
            None if self.steps.is_some() => None,
            None => Search::new(ending).time,
        };
        Ok(Search { horizon, max_size: self.max_size, time, steps: self.steps, seed: self.seed })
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
