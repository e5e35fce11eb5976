//! The engine's options, and the thread that chooses its moves by them.

use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::Duration,
};

use super::{Event, Uci};
use crate::{
    Error, Result,
    analysis::{
        choice::{Choice, Chooser},
        judge::Judge,
    },
    commands::{Cancellation, Job, Player, Settings, Workbench, options::ForEnding},
    games::{Played, syzygy::Syzygy, uci::Situation},
    solver::{Metric, excerpt},
};

/// How long a stopped worker is waited for. He may be waiting for a table that another process is solving.
const PARTING: Duration = Duration::from_secs(2);

/// All that `setoption` can change.
#[derive(Clone)]
pub(super) struct Options {
    workbench: Workbench,
    settings: Settings,
    request: Uci,
    /// How often they have changed.
    version: u64,
}

impl Options {
    pub fn new(job: &Job, request: Uci) -> Options {
        Options { workbench: job.workbench().clone(), settings: job.settings().clone(), request, version: 0 }
    }

    /// Fails if they name files that cannot be used. The workbench then has their strategy ready, so that loading it
    /// takes nothing from a move's time.
    pub fn prepare(&self) -> Result<()> {
        Loaded::new(self, &Cancellation::default()).map(drop)
    }

    /// Their declarations, for the answer to `uci`.
    pub fn declarations(&self) -> Vec<String> {
        let text = |name: &str, value: Option<String>| {
            let value = value.unwrap_or("<empty>".into()).replace(char::is_control, " ");
            format!("option name {name} type string default {value}")
        };
        let metric = self.settings.metric.as_deref().unwrap_or("auto").to_lowercase();
        vec![
            text("Tables", Some(self.workbench.tables.folder().display().to_string())),
            text("SyzygyPath", self.request.syzygy.folder.as_ref().map(|folder| folder.display().to_string())),
            format!("option name Metric type combo default {metric} var auto var dtc var dtm var dtz"),
            format!("option name Rule50 type check default {}", self.settings.rule50),
            text("Strategy", self.request.strategy.as_ref().map(|strategy| strategy.name().into())),
            text("Ending", self.request.ending.clone()),
        ]
    }

    /// The same with one changed, if they can then be used.
    pub fn with(&self, name: &str, value: &str) -> Result<Options> {
        let mut changed = Options { version: self.version + 1, ..self.clone() };
        let given = (!value.is_empty()).then(|| value.to_owned());
        match name {
            "tables" => changed.workbench = Workbench::new(Workbench::folder(given.map(PathBuf::from))?),
            "syzygypath" => changed.request.syzygy.folder = given.map(PathBuf::from),
            "metric" if value.eq_ignore_ascii_case("auto") => changed.settings.metric = None,
            "metric" => changed.settings.metric = Some(value.parse::<Metric>()?.to_string()),
            "rule50" => {
                let refusal = |_| Error::Input(format!("Rule50 is true or false, not `{}`", excerpt(value)));
                changed.settings.rule50 = value.to_lowercase().parse().map_err(refusal)?;
            }
            "strategy" => changed.request.strategy = given.map(Into::into),
            "ending" => changed.request.ending = given,
            _ => return Err(Error::Input(format!("there is no option `{}`", excerpt(name)))),
        }
        changed.request.syzygy.open(&changed.workbench.job(changed.settings.clone())?)?;
        Ok(changed)
    }
}

/// One `go`.
pub(super) struct Search {
    pub number: u64,
    pub options: Options,
    pub situation: Situation,
    pub candidates: Vec<Played>,
}

/// What some options have set up.
struct Loaded {
    version: u64,
    job: Job,
    syzygy: Option<Syzygy>,
    player: Option<Player>,
}

impl Loaded {
    fn new(options: &Options, cancellation: &Cancellation) -> Result<Loaded> {
        let Options { workbench, settings, request, version } = options;
        let job = workbench.job(settings.clone())?.with_cancellation(cancellation.clone());
        let ending = ForEnding::given(request.ending.as_deref());
        let player = request.strategy.as_ref().map(|strategy| strategy.companion(&job, &request.concepts, ending));
        Ok(Loaded { version: *version, syzygy: request.syzygy.open(&job)?, player: player.transpose()?, job })
    }

    fn choose(&self, search: &Search, events: &Sender<Event>) -> Result<Choice> {
        let settings = self.job.settings();
        let chooser = Chooser {
            judge: Judge::new(self.job.small_tables(), self.job.scoring(), self.syzygy.as_ref()),
            strategy: self.player.as_ref().map(Player::agent),
            prefers_mate: settings.metric.is_none() && !settings.rule50 && self.syzygy.is_none(),
        };
        // If the session has gone, sending the final choice finds that out.
        let meanwhile = |choice| drop(events.send(Event::Provisional(search.number, choice)));
        chooser.choose(&search.situation, &search.candidates, meanwhile)
    }
}

/// The thread. Dropping this stops it, at the next report of any table that it is building.
pub(super) struct Worker {
    searches: Option<Sender<Search>>,
    /// Nothing is sent on it. It closes when the thread ends.
    ended: Receiver<()>,
    cancellation: Cancellation,
}

impl Worker {
    pub fn start(events: Sender<Event>) -> Worker {
        let (searches, queue) = mpsc::channel::<Search>();
        let cancellation = Cancellation::default();
        let shared = cancellation.clone();
        let (alive, ended) = mpsc::channel();
        thread::spawn(move || {
            let _alive = alive;
            let mut loaded = None;
            while let Ok(first) = queue.recv() {
                // Any search with another behind it has been answered already, for want of time.
                let search = queue.try_iter().last().unwrap_or(first);
                let choice = answer(&mut loaded, &search, &shared, &events);
                if events.send(Event::Chosen(search.number, choice)).is_err() {
                    break;
                }
            }
        });
        Worker { searches: Some(searches), ended, cancellation }
    }

    pub fn ask(&self, search: Search) -> Result<()> {
        self.searches.as_ref().and_then(|searches| searches.send(search).ok()).ok_or(Error::Cancelled)
    }
}

fn answer(
    kept: &mut Option<Loaded>,
    search: &Search,
    cancellation: &Cancellation,
    events: &Sender<Event>,
) -> Result<Choice> {
    let loaded = match kept.take() {
        Some(loaded) if loaded.version == search.options.version => loaded,
        _ => Loaded::new(&search.options, cancellation)?,
    };
    kept.insert(loaded).choose(search, events)
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancellation.cancel();
        self.searches = None;
        // A cancelled thread ends by unwinding, which removes its drafts.
        let _ = self.ended.recv_timeout(PARTING);
    }
}
