//! Another program as a player, through the Universal Chess Interface.

mod sampling;

use std::{
    fmt,
    io::Write,
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, sync_channel},
    time::{Duration, Instant},
};

use endlore_mining::text;
use endlore_solver::{Move, Position, excerpt};

use super::notation::uci;
use crate::{Error, Result};
pub use sampling::{Sampled, sample};
pub(crate) use sampling::{require_orthodox, sample_from};

/// How long past its time an engine is waited for.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long it may take to start, or to get ready for a game.
const START: Duration = Duration::from_secs(10);
/// How long it may take to end by itself.
const PARTING: Duration = Duration::from_millis(500);

/// Why an engine gave no move.
#[derive(Clone, Debug)]
pub enum Lapse {
    /// It did not answer in time.
    Hung,
    /// Its process ended.
    Died,
    /// Its answer is not a legal move.
    Illegal(String),
}

impl fmt::Display for Lapse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Lapse::Hung => f.write_str("did not answer in time"),
            Lapse::Died => f.write_str("stopped running"),
            Lapse::Illegal(word) => write!(f, "played `{}`, which is not legal", excerpt(word)),
        }
    }
}

/// An engine's process, which ends when this is dropped.
pub struct Engine {
    child: Child,
    lines: Receiver<String>,
    time: Duration,
}

impl Engine {
    /// Starts a program, with any arguments after spaces, and gives it a time for each move.
    pub fn start(command: &str, time: Duration) -> Result<Engine> {
        let failed = |cause: String| Error::Input(format!("cannot start the engine `{}`: {cause}", excerpt(command)));
        let mut child = spawn(command).map_err(|cause| failed(cause.to_string()))?;
        let output = child.stdout.take().expect("piped");
        let (sender, lines) = sync_channel(64);
        std::thread::spawn(move || {
            text::lines(output).map_while(|line| line.ok()).try_for_each(|line| sender.send(line))
        });
        let mut engine = Engine { child, lines, time };
        for (question, answer) in [("uci", "uciok"), ("isready", "readyok")] {
            engine.ask(question, answer, START).map_err(|lapse| failed(format!("it {lapse}")))?;
        }
        Ok(engine)
    }

    fn tell(&mut self, order: &str) -> std::result::Result<(), Lapse> {
        writeln!(self.child.stdin.as_ref().expect("piped"), "{order}").map_err(|_| Lapse::Died)
    }

    fn hear(&mut self, deadline: Instant) -> std::result::Result<String, Lapse> {
        let wait = deadline.checked_duration_since(Instant::now()).ok_or(Lapse::Hung)?;
        self.lines.recv_timeout(wait).map_err(|cause| match cause {
            RecvTimeoutError::Timeout => Lapse::Hung,
            RecvTimeoutError::Disconnected => Lapse::Died,
        })
    }

    /// The word after the one that an answer starts with. Unknown words before that are skipped, as the protocol asks.
    fn ask(&mut self, question: &str, answer: &str, wait: Duration) -> std::result::Result<String, Lapse> {
        self.tell(question)?;
        let deadline = Instant::now() + wait;
        loop {
            let line = self.hear(deadline)?;
            let mut words = line.split_whitespace();
            if words.find(|word| [answer, "info", "id", "option"].contains(word)) == Some(answer) {
                return Ok(words.next().unwrap_or_default().into());
            }
        }
    }

    /// Its move after a line from a position. With no moves in the line, it is told that a new game begins.
    pub fn choose(&mut self, start: &Position, line: &[Move]) -> std::result::Result<Move, Lapse> {
        let mut order = format!("position fen {start}");
        if line.is_empty() {
            self.tell("ucinewgame")?;
            self.ask("isready", "readyok", START)?;
        } else {
            order += " moves";
        }
        let mut position = start.clone();
        for &played in line {
            order += &format!(" {}", uci(start.board(), played));
            position = position.play(played);
        }
        self.tell(&order)?;
        let word = self.ask(&format!("go movetime {}", self.time.as_millis()), "bestmove", self.time + PATIENCE)?;
        let is_named = |played: &Move| uci(start.board(), *played).eq_ignore_ascii_case(&word);
        position.moves().into_iter().find(is_named).ok_or(Lapse::Illegal(word))
    }
}

fn spawn(command: &str) -> std::io::Result<Child> {
    let words: Vec<&str> =
        if Path::new(command).is_file() { vec![command] } else { command.split_whitespace().collect() };
    let (program, arguments) = words.split_first().unwrap_or((&"", &[]));
    Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

impl Drop for Engine {
    fn drop(&mut self) {
        if self.tell("quit").is_ok() {
            self.child.stdin = None;
            let deadline = Instant::now() + PARTING;
            while self.hear(deadline).is_ok() {}
        }
        // It has usually ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
