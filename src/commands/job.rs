//! One caller's use of the workbench: its settings, its progress and its cancellation.

use std::{
    collections::HashSet,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{Command, Player, Respond, Settings, Workbench};
use crate::{
    Error, Result,
    analysis::strategies::Recipe,
    mining::{Document, text::Encoding},
    solver::{Board, Building, Ending, Progress, Scoring, Tablebase, Variant},
};

/// Hears what a job says besides its responses.
pub trait Listener: Send + Sync {
    /// What long work is doing, as `job: step`. Each line replaces the last.
    fn progress(&self, _line: &str) {}

    /// Something that the user should know, and that is not a result.
    fn notice(&self, _line: &str) {}

    /// The job is about to wait for more input, so responses that are being held back should be shown.
    fn waiting(&self) {}
}

struct Silence;

impl Listener for Silence {}

/// Stops a job from another thread, at its next report of progress.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Asks the job to stop. It then fails with [`Error::Cancelled`], and leaves no unfinished file.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been asked to.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What a cancelled job unwinds with. Unwinding removes its drafts and frees its locks, however deep it is.
struct Cancelled;

/// Runs requests under one set of [`Settings`].
pub struct Job {
    workbench: Workbench,
    settings: Settings,
    variant: Arc<Variant>,
    scoring: Scoring,
    encoding: Option<Encoding>,
    /// The files whose encodings it has said that it guessed.
    guessed: Mutex<HashSet<PathBuf>>,
    listener: Arc<dyn Listener>,
    cancellation: Cancellation,
    has_files: bool,
    tables: Tablebase,
    small_tables: Tablebase,
}

impl Job {
    pub(super) fn new(workbench: Workbench, settings: Settings) -> Result<Job> {
        let tables = |building| {
            let building = if settings.no_solve { Building::Never } else { building };
            workbench.tables.clone().with_building(building)
        };
        Ok(Job {
            scoring: settings.scoring()?,
            encoding: settings.encoding.as_deref().map(str::parse).transpose()?,
            guessed: Mutex::default(),
            variant: settings.variant()?.into(),
            listener: Arc::new(Silence),
            cancellation: Cancellation::default(),
            has_files: true,
            tables: tables(Building::Always),
            small_tables: tables(if settings.solve_missing { Building::Always } else { Building::Small }),
            workbench,
            settings,
        })
    }

    /// Sends its progress and notices to a listener.
    pub fn with_listener(self, listener: Arc<dyn Listener>) -> Job {
        Job { listener, ..self }.reconnected()
    }

    /// Lets another thread stop it.
    pub fn with_cancellation(self, cancellation: Cancellation) -> Job {
        Job { cancellation, ..self }.reconnected()
    }

    /// Makes it refuse any request that names a file or an engine, for callers who are not this machine's user.
    pub fn without_files(self) -> Job {
        Job { has_files: false, ..self }
    }

    /// Whether its requests may name files, and so learn which there are.
    pub fn has_files(&self) -> bool {
        self.has_files
    }

    /// The same caller's job, on another board if one is given.
    pub(super) fn on_board(&self, board: Option<Board>) -> Result<Job> {
        let board = board.map(|board| board.to_string()).or_else(|| self.settings.board.clone());
        let job = Job::new(self.workbench.clone(), Settings { board, ..self.settings.clone() })?;
        let listener = self.listener.clone();
        Ok(Job { listener, cancellation: self.cancellation.clone(), has_files: self.has_files, ..job }.reconnected())
    }

    /// Points the tables' progress at the present listener and cancellation.
    fn reconnected(mut self) -> Job {
        let listener = self.listener.clone();
        let cancellation = self.cancellation.clone();
        let progress: Progress = Arc::new(move |line| {
            if cancellation.is_cancelled() {
                resume_unwind(Box::new(Cancelled));
            }
            if line.starts_with("note: ") { listener.notice(line) } else { listener.progress(line) }
        });
        self.tables = self.tables.with_progress(progress.clone());
        self.small_tables = self.small_tables.with_progress(progress);
        self
    }

    /// Runs a request, and hands over each response as it comes.
    pub fn run<C: Command>(&self, request: &C, respond: Respond<C::Response>) -> Result<()> {
        if !self.has_files && !request.files().is_empty() {
            return Err(no_files());
        }
        request.files().check()?;
        match catch_unwind(AssertUnwindSafe(|| request.run(self, respond))) {
            Ok(result) => result,
            Err(payload) if payload.is::<Cancelled>() => Err(Error::Cancelled),
            Err(payload) => resume_unwind(payload),
        }
    }

    /// Runs a request, and collects its responses.
    pub fn answers<C: Command>(&self, request: &C) -> Result<Vec<C::Response>> {
        let mut responses = Vec::new();
        self.run(request, &mut |response| {
            responses.push(response);
            Ok(())
        })?;
        Ok(responses)
    }

    /// Runs a request that has one response.
    pub fn answer<C: Command>(&self, request: &C) -> Result<C::Response> {
        self.answers(request)?.pop().ok_or_else(|| Error::Input("the request has nothing to answer".into()))
    }

    /// The workbench that it uses.
    pub fn workbench(&self) -> &Workbench {
        &self.workbench
    }

    /// The settings, as they were given.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The board, the men and the pawns' rules.
    pub fn variant(&self) -> &Arc<Variant> {
        &self.variant
    }

    /// How results and depths are counted.
    pub fn scoring(&self) -> Scoring {
        self.scoring
    }

    /// The encoding of the user's files, if one was named.
    pub fn encoding(&self) -> Option<Encoding> {
        self.encoding
    }

    /// Tells the user, once, if a file's encoding had to be guessed.
    pub fn note_guess(&self, path: &Path, guess: Option<Encoding>) {
        let Some(guess) = guess else { return };
        let is_new = self.guessed.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        if is_new {
            let file = path.display();
            self.notice(&format!("note: {file} is not UTF-8, and is read as {guess}; --encoding names another"));
        }
    }

    /// Reads one of the user's `.lore` files.
    pub fn read_lore(&self, path: &Path) -> Result<Document> {
        if !self.has_files {
            return Err(no_files());
        }
        Ok(Document::read_as(path, self.encoding, |guess| self.note_guess(path, Some(guess)))?)
    }

    /// The ending with a name, in its variant.
    pub fn ending(&self, name: &str) -> Result<Ending> {
        Ok(Ending::parse(&self.variant, name)?)
    }

    /// The tables, for a request that names its ending or position. They build whatever is missing.
    pub fn tables(&self) -> &Tablebase {
        &self.tables
    }

    /// The tables as they are on disk, for a request about the files themselves. A file may have been removed or changed
    /// since the workbench read it. What is read through these is not kept.
    pub fn stored_tables(&self) -> Tablebase {
        let building = if self.settings.no_solve { Building::Never } else { Building::Always };
        self.workbench.unopened_tables().with_building(building).with_progress(self.tables.progress().clone())
    }

    /// The tables, for endings that come from a file. They build only those of up to four men.
    pub fn small_tables(&self) -> &Tablebase {
        &self.small_tables
    }

    /// A strategy that is ready to play. The workbench keeps it for later jobs, as far as its memory allows.
    pub fn player(&self, recipe: &Recipe) -> Result<Player> {
        self.workbench.players.lend(recipe, &self.tables, !self.settings.no_solve)
    }

    /// Says what is being done, and stops here if the job is cancelled.
    pub fn report(&self, line: &str) {
        (self.tables.progress())(line);
    }

    /// Tells the user something that is not a result.
    pub fn notice(&self, line: &str) {
        self.listener.notice(line);
    }

    /// Says that the job is about to wait for more input.
    pub fn waiting(&self) {
        self.listener.waiting();
    }
}

fn no_files() -> Error {
    Error::Input("a request here can name no file and no engine".into())
}
