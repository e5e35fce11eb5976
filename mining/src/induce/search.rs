//! What a search is asked for.

use std::time::Duration;

use endlore_solver::{Ending, Space};

use crate::{
    Result,
    strategy::{Role, Strategy},
};

/// What to look for, and for how long.
#[derive(Clone, Debug)]
pub struct Search {
    /// A horizon to be content with. With none, the lower the better.
    pub horizon: Option<u32>,
    /// The greatest size allowed.
    pub max_size: usize,
    /// When to stop, if by the clock.
    pub time: Option<Duration>,
    /// When to stop, if by a count of trials. Stopped so, a search is reproducible from its seed.
    pub steps: Option<u64>,
    /// The seed of its random choices.
    pub seed: u64,
}

impl Search {
    /// A search of about 8 seconds for three men, a minute for four and four minutes for five.
    pub fn new(ending: &Ending) -> Search {
        let seconds = (8.0 * (Space::set_bytes(ending) / 5120.0).powf(0.48)).clamp(2.0, 240.0).round();
        Search { horizon: None, max_size: 100, time: Some(Duration::from_secs_f64(seconds)), steps: None, seed: 0 }
    }
}

/// Where a search starts, and who hears of its gains.
#[derive(Default)]
#[non_exhaustive]
pub struct Guidance<'a> {
    /// A strategy to repair, to shorten, or to go on from.
    pub start: Option<&'a Strategy>,
    /// Hears of each new best strategy.
    pub keep: Option<Keeper<'a>>,
    /// The side to play and the positions to play from. Only a plain search heeds it.
    pub role: Role,
    /// Whether a plain search keeps the goals that it starts with, and only narrows them and adds to them.
    pub keeps_goals: bool,
}

impl Guidance<'_> {
    /// Whether any method will do that wins everywhere for White.
    pub fn is_for_all_wins(&self) -> bool {
        self.role.is_whole_attack() && !self.keeps_goals
    }
}

/// Takes a strategy that is proved.
pub type Keeper<'a> = &'a dyn Fn(&Strategy) -> Result<()>;
