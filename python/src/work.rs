//! Runs a job on a thread of its own, so that Python's can show progress and hear Ctrl-C.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    time::Duration,
};

use endlore::{
    Error, Result,
    commands::{Cancellation, Job, Listener},
    mining,
    solver::ANNOUNCEMENT,
};
use pyo3::prelude::*;

use crate::process::{self, Busy};

/// How often Python is asked for signals, and told of progress.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The most results that are made ahead of their reader.
const READ_AHEAD: usize = 4;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a job has said that Python has not yet heard.
#[derive(Default)]
struct Mailbox {
    progress: Mutex<Option<String>>,
    notices: Mutex<Vec<String>>,
}

impl Listener for Mailbox {
    fn progress(&self, line: &str) {
        let mut unheard = lock(&self.progress);
        // Any other line is only worth hearing while it is the latest.
        if !unheard.as_ref().is_some_and(|earlier| earlier.starts_with(ANNOUNCEMENT)) {
            *unheard = Some(line.to_owned());
        }
    }

    fn notice(&self, line: &str) {
        lock(&self.notices).push(line.to_owned());
    }
}

/// A job in progress, which hands over any number of results. Dropping this cancels it.
pub struct Work<T> {
    /// Each result, and then none or a failure.
    results: Mutex<Receiver<Result<Option<T>>>>,
    mailbox: Arc<Mailbox>,
    cancellation: Cancellation,
}

/// The job's end of a [`Work`].
pub struct Outlet<T>(SyncSender<Result<Option<T>>>);

impl<T> Outlet<T> {
    pub fn send(&self, result: T) -> mining::Result<()> {
        self.0.send(Ok(Some(result))).map_err(|_| mining::Error::Input("no one is reading".into()))
    }
}

impl<T: Send + 'static> Work<T> {
    pub fn start(job: Job, work: impl FnOnce(&Job, &Outlet<T>) -> Result<()> + Send + 'static) -> Self {
        Work::spawn(job, |job, outlet| work(job, outlet).map(|()| None))
    }

    /// Starts work that has one result.
    pub fn single(job: Job, work: impl FnOnce(&Job) -> Result<T> + Send + 'static) -> Self {
        Work::spawn(job, |job, _| work(job).map(Some))
    }

    /// What `work` returns is handed over last, when the thread has finished with the job.
    fn spawn(job: Job, work: impl FnOnce(&Job, &Outlet<T>) -> Result<Option<T>> + Send + 'static) -> Self {
        let (sender, results) = sync_channel(READ_AHEAD);
        let mailbox = Arc::new(Mailbox::default());
        let cancellation = Cancellation::default();
        let job = job.with_listener(mailbox.clone()).with_cancellation(cancellation.clone());
        let busy = Busy::new();
        std::thread::spawn(move || {
            let outlet = Outlet(sender);
            let ending = busy.run(|| work(&job, &outlet));
            // If the reader has gone, there is no one to tell.
            let _ = outlet.0.send(ending);
        });
        Work { results: Mutex::new(results), mailbox, cancellation }
    }

    /// The next result, or none at the end; or nothing yet, once the time is up.
    pub fn wait(&self, time: Duration) -> Option<Result<Option<T>>> {
        if let Err(error) = process::check() {
            return Some(Err(error));
        }
        match lock(&self.results).recv_timeout(time) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::Input("the work ended without an answer".into()))),
        }
    }

    /// Waits without the interpreter's lock, passing progress on, until there is a result or a signal.
    pub fn next(&self, py: Python<'_>, progress: &Bound<'_, PyAny>) -> PyResult<Option<T>> {
        loop {
            py.check_signals()?;
            if let Some(result) = py.detach(|| self.wait(POLL_INTERVAL)) {
                return result.map_err(crate::exception);
            }
            let line = lock(&self.mailbox.progress).take();
            if let Some(line) = line {
                progress.call1((line,))?;
            }
        }
    }

    /// Waits in the same way for the first result, of work that always has one.
    pub fn first(&self, py: Python<'_>, progress: &Bound<'_, PyAny>) -> PyResult<T> {
        Ok(self.next(py, progress)?.expect("a result before the end"))
    }

    /// What the job has told its user, besides results and progress.
    pub fn notices(&self) -> Vec<String> {
        lock(&self.mailbox.notices).clone()
    }
}

impl<T> Drop for Work<T> {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}
