//! When a search must stop.

use std::{fmt, time::Instant};

use super::search::Search;

/// The time and the trials that a search has left.
pub(super) struct Budget {
    start: Instant,
    deadline: Option<Instant>,
    steps: Option<u64>,
    used: u64,
}

impl Budget {
    pub fn new(search: &Search) -> Budget {
        let start = Instant::now();
        Budget { start, deadline: search.time.and_then(|time| start.checked_add(time)), steps: search.steps, used: 0 }
    }

    pub fn used(&self) -> u64 {
        self.used
    }

    pub fn is_spent(&self) -> bool {
        self.steps.is_some_and(|steps| self.used >= steps)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether so great a share of the time is gone. With no time limit, it never is.
    pub fn is_past(&self, share: f64) -> bool {
        self.deadline.is_some_and(|deadline| self.start.elapsed() >= (deadline - self.start).mul_f64(share))
    }

    /// Whether there are trials left, and less than some share of the time is gone.
    pub fn lasts(&self, share: f64) -> bool {
        !self.is_spent() && !self.is_past(share)
    }

    /// Counts some trials that have been made together.
    pub fn charge(&mut self, trials: usize) {
        self.used += trials as u64;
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
