//! `uci`, which is a dialogue rather than one request and response.
//!
//! One thread listens to the GUI, another chooses moves and builds whatever tables that takes, and the caller's keeps
//! the protocol. So `isready` is answered at once, and a move is made in time even while its table is being built.

mod session;
mod worker;

use std::{sync::mpsc, thread};

use clap::Args;

use super::{
    Job, Respond,
    options::{Concepts, StrategySource, SyzygyFolder},
};
use crate::{Result, analysis::choice::Choice, games::uci::Order};
use session::Session;
use worker::{Options, Worker};

/// Be an engine for a chess GUI: the table, or a strategy where it applies
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = "Example:\n  endlore uci --strategy kbnk-staged --solve-missing")]
pub struct Uci {
    /// Play this strategy in its ending
    #[arg(long)]
    pub strategy: Option<StrategySource>,
    /// The ending, for a strategy that names none
    #[arg(long, requires = "strategy")]
    pub ending: Option<String>,
    /// The user's own definitions.
    #[command(flatten)]
    pub concepts: Concepts,
    /// The files to ask first.
    #[command(flatten)]
    pub syzygy: SyzygyFolder,
}

/// What a session hears from the other threads.
enum Event {
    /// A sound move for the search with some number, which is still going on.
    Provisional(u64, Choice),
    Order(Order),
    /// The GUI's lines have ended.
    Closed,
    /// The answer to the search with a number.
    Chosen(u64, Result<Choice>),
}

impl Uci {
    /// Answers a GUI until it quits. `listen` gives its lines, and is called on a thread that may outlive this call.
    pub fn serve<I: Iterator<Item = String>>(
        &self,
        job: &Job,
        listen: impl FnOnce() -> I + Send + 'static,
        send: Respond<String>,
    ) -> Result<()> {
        let options = Options::new(job, self.clone());
        options.prepare()?;
        let (sender, events) = mpsc::channel();
        let worker = Worker::start(sender.clone());
        thread::spawn(move || {
            let orders = listen().filter_map(|line| Order::read(&line)).map(Event::Order);
            orders.chain([Event::Closed]).try_for_each(|event| sender.send(event).ok())
        });
        Session::new(job, options, worker, send).run(&events)
    }
}
