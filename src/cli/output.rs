//! Results go to standard output, and progress to standard error.

use std::{
    fmt::Display,
    io::{BufWriter, IsTerminal, Stdout, Write},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use crate::{
    Result,
    commands::{Listener, Response},
    solver::ANNOUNCEMENT,
};
use indicatif::{ProgressBar, ProgressStyle};

/// How often a log hears of one job.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Writes a line to standard error.
pub fn note(line: &str) {
    // With standard error closed there is no one to tell.
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// What the user has been told of the job at hand.
#[derive(Default)]
struct Status {
    spinner: Option<ProgressBar>,
    logged: Option<(String, Instant)>,
}

impl Status {
    fn show(&mut self, line: &str) {
        if line.starts_with(ANNOUNCEMENT) {
            self.clear();
            return note(line);
        } else if std::io::stderr().is_terminal() {
            let spinner = self.spinner.get_or_insert_with(|| {
                let style =
                    ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}").expect("a valid template");
                let spinner = ProgressBar::new_spinner().with_style(style);
                spinner.enable_steady_tick(Duration::from_millis(120));
                spinner
            });
            return spinner.set_message(line.to_owned());
        }
        let job = line.split(':').next().unwrap_or(line);
        if self.logged.as_ref().is_none_or(|(last, when)| last != job || when.elapsed() >= LOG_INTERVAL) {
            note(line);
            self.logged = Some((job.to_owned(), Instant::now()));
        }
    }

    fn clear(&mut self) {
        self.spinner.take().inspect(ProgressBar::finish_and_clear);
    }
}

pub struct Output {
    pub json: bool,
    quiet: bool,
    stands_aside: AtomicBool,
    status: Arc<Mutex<Status>>,
    stdout: Mutex<BufWriter<Stdout>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

impl Output {
    pub fn new(json: bool, quiet: bool) -> Output {
        Output {
            json,
            quiet,
            stands_aside: AtomicBool::new(false),
            status: Arc::default(),
            stdout: Mutex::new(BufWriter::new(std::io::stdout())),
        }
    }

    /// Sends results to standard error from now on, since a file is being written to standard output.
    pub fn stand_aside(&self) {
        self.stands_aside.store(true, Ordering::Relaxed);
    }

    /// Tells the user something that is not a result.
    pub fn notice(&self, line: &str) {
        lock(&self.status).clear();
        note(line);
    }

    pub fn line(&self, text: impl Display) -> Result<()> {
        lock(&self.status).clear();
        if self.stands_aside.load(Ordering::Relaxed) {
            note(&text.to_string());
            return Ok(());
        }
        Ok(writeln!(lock(&self.stdout), "{text}")?)
    }

    /// Prints a response as JSON or as text, whichever was asked for.
    pub fn show(&self, response: &impl Response) -> Result<()> {
        let text = if self.json { response.json_text()? } else { response.text() };
        if text.is_empty() && !response.ends_line() { Ok(()) } else { self.line(text) }
    }

    pub fn flush(&self) -> Result<()> {
        Ok(lock(&self.stdout).flush()?)
    }
}

impl Listener for Output {
    fn progress(&self, line: &str) {
        if !self.quiet {
            lock(&self.status).show(line);
        }
    }

    fn notice(&self, line: &str) {
        Output::notice(self, line);
    }

    fn waiting(&self) {
        // A failure shows again when the next line is written.
        let _ = self.flush();
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        lock(&self.status).clear();
    }
}
