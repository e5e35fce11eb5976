//! Runs long work on a thread of its own, so that Python's can show progress and hear Ctrl-C.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    time::Duration,
};

use endlore::{Error, Result, solver::Progress};
use pyo3::prelude::*;

/// Work in progress, which hands over any number of results. Dropping this stops it at its next report.
pub struct Job<T> {
    results: Mutex<Receiver<Result<Option<T>>>>,
    line: Arc<Mutex<Option<String>>>,
    stopped: Arc<AtomicBool>,
}

/// The work's end of a [`Job`].
pub struct Outlet<T>(SyncSender<Result<Option<T>>>);

impl<T> Outlet<T> {
    pub fn send(&self, result: T) -> endlore::mining::Result<()> {
        self.0.send(Ok(Some(result))).map_err(|_| endlore::mining::Error::Input("no one is reading".into()))
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(Progress, &Outlet<T>) -> Result<()> + Send + 'static) -> Self {
        let ((sender, results), line, stopped) =
            (sync_channel(4), Arc::new(Mutex::new(None)), Arc::new(AtomicBool::new(false)));
        let job = Job { results: Mutex::new(results), line: line.clone(), stopped: stopped.clone() };
        let progress: Progress = Arc::new(move |step| {
            if stopped.load(Ordering::Relaxed) {
                // Unwinding removes unfinished files and frees locks, and this way it prints nothing.
                std::panic::resume_unwind(Box::new(()));
            }
            line.lock().into_iter().for_each(|mut line| *line = Some(step.to_owned()));
        });
        std::thread::spawn(move || {
            let outlet = Outlet(sender);
            outlet.0.send(work(progress, &outlet).map(|()| None)).is_ok()
        });
        job
    }

    /// The next result, or none at the end; or nothing yet, once the time is up.
    pub fn wait(&self, time: Duration) -> Option<Result<Option<T>>> {
        match self.results.lock().ok()?.recv_timeout(time) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::Input("the work ended without an answer".into()))),
        }
    }

    /// Waits without the interpreter's lock, passing progress on, until there is a result or a signal.
    pub fn next(&self, py: Python<'_>, progress: &Bound<'_, PyAny>) -> PyResult<Option<T>> {
        loop {
            py.check_signals()?;
            if let Some(result) = py.detach(|| self.wait(Duration::from_millis(100))) {
                return result.map_err(crate::exception);
            } else if let Some(line) = self.line.lock().ok().and_then(|mut line| line.take()) {
                progress.call1((line,))?;
            }
        }
    }

    /// Runs work that has one result.
    pub fn run(
        py: Python<'_>,
        progress: &Bound<'_, PyAny>,
        work: impl FnOnce(Progress) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let job = Job::start(|progress, outlet| Ok(outlet.send(work(progress)?)?));
        Ok(job.next(py, progress)?.expect("a result before the end"))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}
