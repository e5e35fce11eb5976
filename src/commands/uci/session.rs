//! The engine's side of the protocol: what it answers, and when.

use std::{
    collections::VecDeque,
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use super::{
    Event,
    worker::{Options, Search, Worker},
};
use crate::{
    Error, Result,
    analysis::choice::Choice,
    commands::{Job, Respond},
    games::uci::{Limits, Order, Situation},
    render,
};

/// The least time that a search gets. It is enough to read a table that is already built.
const LEAST_TIME: Duration = Duration::from_millis(50);
/// The time that a search still gets after `stop`, and after `quit`, which a script sends without waiting for it.
const AFTER_STOP: Duration = Duration::from_millis(500);
const AFTER_QUIT: Duration = Duration::from_secs(3);

/// A `go` that has not had its `bestmove`.
struct Pending {
    /// The answer if the worker has none in time, and then the worker's.
    choice: Choice,
    is_chosen: bool,
    /// Whether the answer is held back until `stop`.
    waits: bool,
    deadline: Option<Instant>,
}

pub(super) struct Session<'a> {
    job: &'a Job,
    options: Options,
    worker: Worker,
    send: Respond<'a, String>,
    situation: Result<Situation>,
    searches: u64,
    pending: Option<Pending>,
    /// The orders that wait for the pending search to end.
    queue: VecDeque<Order>,
    /// Whether the last order has come. Those before it are still carried out, however long that takes.
    is_closed: bool,
}

impl<'a> Session<'a> {
    pub fn new(job: &'a Job, options: Options, worker: Worker, send: Respond<'a, String>) -> Self {
        let situation = Situation::read(job.variant(), &[]);
        Session {
            job,
            options,
            worker,
            send,
            situation,
            searches: 0,
            pending: None,
            queue: VecDeque::new(),
            is_closed: false,
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> Result<()> {
        loop {
            let deadline = self.pending.as_ref().and_then(|pending| pending.deadline);
            let wait = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            match events.recv_timeout(wait) {
                Ok(Event::Order(Order::IsReady)) if self.pending.is_some() => (self.send)("readyok".into())?,
                Ok(Event::Order(order)) => self.queue.push_back(order),
                Ok(Event::Closed) => self.is_closed = true,
                Ok(Event::Chosen(number, choice)) if number == self.searches => self.take(choice)?,
                Ok(Event::Provisional(number, choice)) if number == self.searches => self.hold(choice),
                Ok(Event::Chosen(..) | Event::Provisional(..)) => {}
                Err(RecvTimeoutError::Timeout) => self.conclude()?,
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Cancelled),
            }
            while self.settle()? {
                match self.queue.pop_front() {
                    Some(Order::Quit) => return Ok(()),
                    Some(order) => self.obey(order)?,
                    None if self.is_closed => return Ok(()),
                    None => break,
                }
            }
        }
    }

    /// Lets the waiting orders hurry the pending search, answers it if it is due, and says whether none is left.
    fn settle(&mut self) -> Result<bool> {
        let Some(pending) = &mut self.pending else { return Ok(true) };
        let grace = self.queue.iter().find_map(|order| match order {
            Order::Stop => Some(Some(AFTER_STOP)),
            Order::Quit => Some(Some(AFTER_QUIT)),
            // What follows another `go` is about that one.
            Order::Go(_) => Some(None),
            _ => None,
        });
        pending.waits &= grace.is_none() && !self.is_closed;
        if let Some(Some(grace)) = grace
            && !pending.is_chosen
        {
            let latest = Instant::now() + grace;
            pending.deadline = Some(pending.deadline.map_or(latest, |deadline| deadline.min(latest)));
        }
        if pending.waits || !pending.is_chosen {
            return Ok(false);
        }
        (self.send)(render::uci::best_move(&pending.choice))?;
        self.pending = None;
        Ok(true)
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Uci => self.introduce()?,
            Order::IsReady => (self.send)("readyok".into())?,
            Order::SetOption { name, value } => {
                if let Err(error) = self.set_option(&name, &value) {
                    (self.send)(complaint(&error))?;
                }
            }
            Order::NewGame => self.situation = Situation::read(self.job.variant(), &[]),
            Order::Position(words) => self.situation = Situation::read(self.job.variant(), &words),
            Order::Go(limits) => self.go(&limits)?,
            Order::Stop | Order::Quit => {}
        }
        Ok(())
    }

    /// A strategy that cannot be loaded is kept all the same, since its ending may be the next option.
    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.options = self.options.with(name, value)?;
        self.options.prepare()
    }

    fn introduce(&mut self) -> Result<()> {
        (self.send)(format!("id name Endlore {}", env!("CARGO_PKG_VERSION")))?;
        (self.send)("id author the Endlore developers".into())?;
        self.options.declarations().into_iter().try_for_each(&mut *self.send)?;
        (self.send)("uciok".into())
    }

    fn go(&mut self, limits: &Limits) -> Result<()> {
        self.searches += 1;
        let mut pending = Pending { choice: Choice::default(), is_chosen: false, waits: limits.waits, deadline: None };
        match &self.situation {
            Ok(situation) => {
                let (turn, _) = situation.state.turn();
                let candidates = situation.candidates(limits);
                pending.choice = Choice::blind(&situation.state, &candidates);
                pending.deadline = limits.time(turn).and_then(|time| Instant::now().checked_add(time.max(LEAST_TIME)));
                let options = self.options.clone();
                self.worker.ask(Search { number: self.searches, options, situation: situation.clone(), candidates })?;
            }
            Err(error) => {
                pending.is_chosen = true;
                (self.send)(complaint(error))?;
            }
        }
        self.pending = Some(pending);
        Ok(())
    }

    /// Keeps a move to answer with if the worker has no better one in time.
    fn hold(&mut self, choice: Choice) {
        if let Some(pending) = self.pending.as_mut().filter(|pending| !pending.is_chosen) {
            pending.choice = choice;
        }
    }

    /// Takes the worker's answer. If he failed, a blind move is still better than a forfeit.
    fn take(&mut self, choice: Result<Choice>) -> Result<()> {
        let Some(pending) = self.pending.as_mut().filter(|pending| !pending.is_chosen) else { return Ok(()) };
        match choice {
            Ok(choice) => pending.choice = choice,
            Err(error) => (self.send)(complaint(&error))?,
        }
        self.conclude()
    }

    /// Settles for the choice that the pending search has.
    fn conclude(&mut self) -> Result<()> {
        let Some(pending) = &mut self.pending else { return Ok(()) };
        pending.is_chosen = true;
        pending.deadline = None;
        render::uci::info(&pending.choice).into_iter().try_for_each(&mut *self.send)
    }
}

fn complaint(error: &Error) -> String {
    render::uci::remark(&format!("error: {error}"))
}
