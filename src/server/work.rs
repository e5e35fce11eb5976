//! Runs one request on a thread of its own, and stops it when no one is listening.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::{body::Bytes, http::StatusCode};
use serde_json::{Map, Value};
use tokio::sync::{OwnedSemaphorePermit, mpsc};

use super::{Shared, allowed, refusal::Refusal};
use crate::{
    Error, Result,
    commands::{Cancellation, Listener, Reply, Settings},
};

/// The most events that are made ahead of their reader.
const READ_AHEAD: usize = 16;
/// How often a client hears of progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Something that a job says.
pub(super) enum Event {
    Progress(String),
    Notice(String),
    /// What `--json` prints for one response, and whether that stands for bad input.
    Response {
        json: String,
        is_refusal: bool,
    },
    /// What the shell prints for the response before.
    Text(String),
    /// That response as SVG or HTML.
    Markup(String),
    /// The last event of a job that fails.
    Failed(Refusal),
}

/// A request as it has come.
pub(super) struct Order {
    pub command: String,
    pub body: Bytes,
    pub with_text: bool,
    pub with_markup: bool,
}

/// A job in progress. Dropping this cancels it.
pub(super) struct Work {
    events: mpsc::Receiver<Option<Event>>,
    cancellation: Cancellation,
}

impl Work {
    /// The request keeps its `place` until its thread has stopped, however soon it is closed.
    pub fn start(shared: Arc<Shared>, order: Order, place: OwnedSemaphorePermit) -> Work {
        let (sender, events) = mpsc::channel(READ_AHEAD);
        let cancellation = Cancellation::default();
        let outlet = Arc::new(Outlet { sender, cancellation: cancellation.clone(), last_progress: Mutex::default() });
        tokio::task::spawn_blocking(move || {
            let crashed =
                || Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the job crashed; the server's log says why");
            let ran =
                catch_unwind(AssertUnwindSafe(|| run(&shared, &order, &outlet))).unwrap_or_else(|_| Err(crashed()));
            drop(place);
            // If the client has gone, there is no one to tell.
            let _ = outlet.sender.blocking_send(ran.err().map(Event::Failed));
        });
        Work { events, cancellation }
    }

    /// The next event, or none once the job has ended.
    pub async fn next(&mut self) -> Option<Event> {
        let event = self.events.recv().await.flatten();
        if matches!(event, None | Some(Event::Failed(_))) {
            self.events.close();
        }
        event
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}

/// The job's end of a [`Work`]. It sends none to say that the job has ended well.
struct Outlet {
    sender: mpsc::Sender<Option<Event>>,
    cancellation: Cancellation,
    last_progress: Mutex<Option<Instant>>,
}

impl Outlet {
    fn send(&self, event: Event) -> Result<()> {
        self.sender.blocking_send(Some(event)).map_err(|_| Error::Cancelled)
    }

    fn respond(&self, order: &Order, reply: &dyn Reply) -> Result<()> {
        self.send(Event::Response { json: reply.printed()?, is_refusal: reply.code() == 2 })?;
        if order.with_text {
            self.send(Event::Text(reply.words()))?;
        }
        if order.with_markup
            && let Some(markup) = reply.view()?
        {
            self.send(Event::Markup(markup))?;
        }
        Ok(())
    }
}

impl Listener for Outlet {
    /// Progress never holds the work up: a line is dropped if the client is behind.
    fn progress(&self, line: &str) {
        let mut last = self.last_progress.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_none_or(|when| when.elapsed() >= PROGRESS_INTERVAL) {
            *last = Some(Instant::now());
            let _ = self.sender.try_send(Some(Event::Progress(line.into())));
        }
    }

    fn notice(&self, line: &str) {
        let _ = self.send(Event::Notice(line.into()));
    }
}

fn run(shared: &Shared, order: &Order, outlet: &Arc<Outlet>) -> std::result::Result<(), Refusal> {
    let mut request = parse(&order.body)?;
    let reach = allowed::admit(&order.command, &mut request)?;
    let job = shared.workbench.job(settings(&shared.defaults, &mut request)?)?;
    let job = job.without_files().with_listener(outlet.clone()).with_cancellation(outlet.cancellation.clone());
    let waiting = || outlet.progress("waiting: other work has to finish first");
    let turns = shared.queue.turns_for(&job, reach, &request);
    let _turn = turns.map(|turns| turns.take(&outlet.cancellation, waiting)).transpose()?;
    Ok(job.call(&order.command, request, &mut |reply| outlet.respond(order, reply))?)
}

/// No body is a request with no keys. The parser refuses nesting beyond 128.
fn parse(body: &[u8]) -> Result<Map<String, Value>> {
    if body.is_empty() {
        return Ok(Map::new());
    }
    serde_json::from_slice(body).map_err(|cause| Error::Input(format!("the request is not a JSON object: {cause}")))
}

/// Takes the settings out of a request, with the server's own for those that it leaves out.
fn settings(defaults: &Settings, request: &mut Map<String, Value>) -> Result<Settings> {
    if let Value::Object(own) = serde_json::to_value(defaults).map_err(std::io::Error::from)? {
        for (key, value) in own {
            request.entry(key).or_insert(value);
        }
    }
    let mut settings = Settings::take_from(request)?;
    settings.no_solve |= defaults.no_solve;
    Ok(settings)
}
