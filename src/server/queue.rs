//! How much is done at once.
//!
//! A job is refused if it alone would pass the memory limit, so large ones take turns. Small ones have a few turns of
//! their own, and a look-up in tables that are built needs none. So a long solve holds up only other large work.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::Duration,
};

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{allowed::Reach, refusal::Refusal};
use crate::{
    Error, Result,
    analysis::board::Cost,
    commands::{
        Cancellation, Job,
        options::{ForEnding, StrategySource},
    },
    solver::{Ending, Position},
};

/// The most requests that are being read, waiting or running.
const MOST_REQUESTS: usize = 128;
/// The most of them that wait for a turn of one size, so that there is always room for look-ups.
const MOST_WAITING: usize = 56;
const SMALL_TURNS: usize = 3;
/// How often a waiting job sees whether its request has closed.
const PATIENCE: Duration = Duration::from_millis(50);

pub(super) struct Queue {
    places: Arc<Semaphore>,
    small: Turns,
    large: Turns,
}

fn busy(limit: usize, what: &str) -> Refusal {
    Refusal::new(StatusCode::TOO_MANY_REQUESTS, format!("{limit} requests are {what} already; try again shortly"))
}

impl Queue {
    pub fn new() -> Queue {
        Queue { places: Arc::new(Semaphore::new(MOST_REQUESTS)), small: Turns::new(SMALL_TURNS), large: Turns::new(1) }
    }

    /// A place for one more request, which is given up when it is dropped.
    pub fn enter(&self) -> std::result::Result<OwnedSemaphorePermit, Refusal> {
        self.places.clone().try_acquire_owned().map_err(|_| busy(MOST_REQUESTS, "open"))
    }

    /// The turns of which a request needs one, if it needs any.
    pub fn turns_for(&self, job: &Job, reach: Reach, request: &Map<String, Value>) -> Option<&Turns> {
        let settings = job.settings();
        if reach == Reach::Rules || (reach == Reach::LookUp && settings.no_solve) {
            return None;
        }
        let Some(ending) = subject(job, request) else {
            // It has games or a list, for which it builds only small tables unless it is told to; or else it is wrong.
            let is_large = settings.solve_missing || job.variant().board().squares() > 64;
            return (reach == Reach::Ending).then_some(if is_large { &self.large } else { &self.small });
        };
        let cost = Cost::new(job.tables(), &ending, job.scoring());
        (reach == Reach::Ending || cost.tables > 0).then_some(if cost.small { &self.small } else { &self.large })
    }
}

/// The ending that a request is about, if it can be told. What is wrong with a request is for its command to say.
fn subject(job: &Job, request: &Map<String, Value>) -> Option<Ending> {
    let named = || job.ending(request.get("ending")?.as_str()?).ok();
    let written = || {
        let source = StrategySource::deserialize(request.get("strategy").or(request.get("rules"))?).ok()?;
        ForEnding::Own.resolve(job, &source.document(job).ok()?).ok()
    };
    let placed = || {
        let position = request.get("position")?;
        let words = Vec::<String>::deserialize(position).ok().map(|words| words.join(" "));
        Position::from_fen(job.variant(), words.as_deref().or(position.as_str())?).ok()?.ending().ok()
    };
    [named(), written(), placed()].into_iter().flatten().max_by_key(|ending| ending.men().len())
}

/// Lets so many jobs run at once.
pub(super) struct Turns {
    free: Mutex<usize>,
    freed: Condvar,
    waiting: Semaphore,
}

/// One job's turn, which ends when it is dropped.
pub(super) struct Turn<'a>(&'a Turns);

impl Turns {
    fn new(turns: usize) -> Turns {
        Turns { free: Mutex::new(turns), freed: Condvar::new(), waiting: Semaphore::new(MOST_WAITING) }
    }

    /// Waits for a turn, and calls `waiting` from time to time until it has one.
    pub fn take(&self, cancellation: &Cancellation, waiting: impl Fn()) -> std::result::Result<Turn<'_>, Refusal> {
        let _place = self.waiting.try_acquire().map_err(|_| busy(MOST_WAITING, "waiting"))?;
        Ok(self.wait(cancellation, waiting)?)
    }

    fn wait(&self, cancellation: &Cancellation, waiting: impl Fn()) -> Result<Turn<'_>> {
        let mut free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        while *free == 0 {
            if cancellation.is_cancelled() {
                return Err(Error::Cancelled);
            }
            waiting();
            (free, _) = self.freed.wait_timeout(free, PATIENCE).unwrap_or_else(PoisonError::into_inner);
        }
        *free -= 1;
        Ok(Turn(self))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.freed.notify_one();
    }
}
