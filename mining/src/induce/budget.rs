//! When a search must stop.

use std::{fmt, time::Instant};

use super::search::Search;

/// The time and the trials that a search has left.
pub(super) struct Budget {
    deadline: Option<Instant>,
    steps: Option<u64>,
    used: u64,
}

impl Budget {
    pub fn new(search: &Search) -> Budget {
        Budget { deadline: search.time.and_then(|time| Instant::now().checked_add(time)), steps: search.steps, used: 0 }
    }

    pub fn used(&self) -> u64 {
        self.used
    }

    pub fn is_spent(&self) -> bool {
        self.steps.is_some_and(|steps| self.used >= steps)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Counts one trial, if there is room for it.
    pub fn spend(&mut self) -> bool {
        let has_room = !self.is_spent();
        self.used += u64::from(has_room);
        has_room
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.deadline {
            Some(deadline) => {
                write!(formatter, "{} s left", deadline.saturating_duration_since(Instant::now()).as_secs())
            }
            None => write!(formatter, "trial {}", self.used),
        }
    }
}
