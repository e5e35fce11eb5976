//! Results go to standard output, and progress to standard error.

use std::{
    fmt::Display,
    io::{BufWriter, IsTerminal, Stdout, Write},
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

pub use crate::words::columns;
use crate::{Result, commands::Listener, solver::Progress};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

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
        if std::io::stderr().is_terminal() {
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
    status: Arc<Mutex<Status>>,
    stdout: Mutex<BufWriter<Stdout>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

impl Output {
    pub fn new(json: bool, quiet: bool) -> Output {
        Output { json, quiet, status: Arc::default(), stdout: Mutex::new(BufWriter::new(std::io::stdout())) }
    }

    pub fn progress(&self) -> Progress {
        let status = (!self.quiet).then(|| self.status.clone());
        Arc::new(move |line| status.iter().for_each(|status| lock(status).show(line)))
    }

    /// Tells the user something that is not a result.
    pub fn notice(&self, line: &str) {
        lock(&self.status).clear();
        note(line);
    }

    pub fn line(&self, text: impl Display) -> Result<()> {
        lock(&self.status).clear();
        Ok(writeln!(lock(&self.stdout), "{text}")?)
    }

    /// Prints a result as one line of JSON or as text, whichever was asked for.
    pub fn result(&self, json: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        if self.json {
            self.line(serde_json::to_string(json).map_err(std::io::Error::from)?)
        } else {
            self.line(text().trim_end())
        }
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

/// Fails if a command would write its result over its own input.
pub fn refuse_to_overwrite(input: &std::path::Path, output: &std::path::Path) -> Result<()> {
    match (input.canonicalize(), output.canonicalize()) {
        (Ok(input), Ok(same)) if input == same => {
            Err(crate::Error::Input(format!("{} is the input; write to another file", output.display())))
        }
        _ => Ok(()),
    }
}

/// Writes a whole file, or nothing.
pub fn save(path: &std::path::Path, text: &str) -> Result<()> {
    let mut file = crate::solver::AtomicFile::create(path)?;
    file.append(text.as_bytes())?;
    Ok(file.commit()?)
}

/// An option as it would be typed into a shell, after a space; nothing if it has no value.
pub fn option(name: &str, value: Option<impl ToString>) -> String {
    let quoted = |text: String| match text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)) {
        true => text,
        false => format!("'{}'", text.replace('\'', r"'\''").replace(['\n', '\r'], " ")),
    };
    value.map_or(String::new(), |value| format!(" --{name} {}", quoted(value.to_string())).trim_end().into())
}
