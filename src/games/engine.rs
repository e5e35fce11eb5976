//! Plays a UCI engine against the table, on a sample of positions.

use std::{
    collections::BTreeMap,
    fmt,
    io::{BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, sync_channel},
    time::{Duration, Instant},
};

use endlore_mining::{Context, Formula, dataset::Population, text};
use endlore_solver::{Board, Colour, Metric, Move, Position, excerpt};
use serde::Serialize;

use crate::{Error, Result, games::notation::uci};

/// How long past its time an engine is waited for.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long it may take to start.
const START: Duration = Duration::from_secs(10);
/// An engine that has hung or died so often in a row plays no more.
const MOST_RESTARTS: u32 = 3;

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
        let mut words =
            if std::path::Path::new(command).is_file() { vec![command] } else { command.split_whitespace().collect() }
                .into_iter();
        let failed =
            |cause: &dyn fmt::Display| Error::Input(format!("cannot start the engine `{}`: {cause}", excerpt(command)));
        let mut program = Command::new(words.next().unwrap_or_default());
        let mut child = program
            .args(words)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|cause| failed(&cause))?;
        let (output, (sender, lines)) = (child.stdout.take().expect("piped"), sync_channel(64));
        std::thread::spawn(move || {
            text::lines(BufReader::new(output))
                .map_while(std::result::Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut engine = Engine { child, lines, time };
        engine
            .ask("uci", "uciok", START)
            .and_then(|_| engine.ask("isready", "readyok", START))
            .map_err(|lapse| failed(&format!("it {lapse}")))?;
        Ok(engine)
    }

    /// The word after the one that an answer starts with.
    fn ask(&mut self, question: &str, answer: &str, wait: Duration) -> std::result::Result<String, Lapse> {
        writeln!(self.child.stdin.as_ref().expect("piped"), "{question}").map_err(|_| Lapse::Died)?;
        let deadline = Instant::now() + wait;
        loop {
            let line = self.lines.recv_timeout(deadline.checked_duration_since(Instant::now()).ok_or(Lapse::Hung)?);
            let line =
                line.map_err(|cause| if cause == RecvTimeoutError::Timeout { Lapse::Hung } else { Lapse::Died })?;
            let mut words = line.split_whitespace();
            if words.next() == Some(answer) {
                return Ok(words.next().unwrap_or_default().into());
            }
        }
    }

    /// Its move after a line from a position.
    pub fn choose(&mut self, start: &Position, line: &[Move]) -> std::result::Result<Move, Lapse> {
        let (board, position) =
            (start.board(), line.iter().fold(start.clone(), |position, &played| position.play(played)));
        let moves: String = line.iter().map(|&played| format!(" {}", uci(board, played))).collect();
        let question = format!(
            "position fen {start}{}{moves}\ngo movetime {}",
            if line.is_empty() { "" } else { " moves" },
            self.time.as_millis()
        );
        let word = self.ask(&question, "bestmove", self.time + PATIENCE)?;
        position.moves().into_iter().find(|&played| uci(board, played) == word).ok_or(Lapse::Illegal(word))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// An engine's games from a sample of won classes. They are evidence, not proof.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sampled {
    /// The games started.
    pub games: u64,
    /// Those won, by their length in the engine's moves to mate or conversion.
    pub lengths: BTreeMap<u32, u64>,
    /// The others, by how they ended.
    pub failures: BTreeMap<&'static str, u64>,
    /// The mean of optimal / played, with a failure scoring 0.
    pub path_efficiency: f64,
    /// The sum of optimal over the sum of played, over the games won.
    pub roycroft_ratio: f64,
    /// The share of its moves that are optimal.
    pub optimal_move_rate: f64,
}

/// Plays an engine as White, against the defence that the table says lasts longest.
pub fn sample(context: &Context, command: &str, time: Duration, games: usize, seed: u64) -> Result<Sampled> {
    if context.ending().board() != Board::STANDARD
        || context.ending().men().iter().any(|piece| !"KQRBNP".contains(piece.letter))
    {
        return Err(Error::Input("engines are played at orthodox chess only".into()));
    }
    let (mut engine, tables, dtc) = (Some(Engine::start(command, time)?), context.tables(), Metric::Dtc.into());
    let mut starts = Population::new(context, Some(Colour::White), Some(&Formula::parse("the starts", "win")?))?;
    starts.sample(games, seed);
    let (mut sampled, mut restarts, [mut moves, mut optimal, mut depths, mut played]) =
        (Sampled::default(), 0, [0.0f64; 4]);
    for start in starts.iter(context) {
        let (start, mut line, mut seen) = (start?, Vec::new(), Vec::new());
        context.report(&format!("playing the engine: game {}", sampled.games + 1));
        let (mut position, depth) = (start.clone(), tables.value(&start, dtc)?.depth().unwrap_or(1));
        let failure = loop {
            if seen.contains(&position.squares()) || seen.len() as u32 >= 100 + 4 * depth {
                break Some("no_progress");
            }
            seen.push(position.squares());
            let chosen = match engine.as_mut().map_or(Err(Lapse::Died), |engine| engine.choose(&start, &line)) {
                Ok(chosen) => chosen,
                Err(Lapse::Illegal(_)) => break Some("illegal_move"),
                Err(lapse) => {
                    (engine, restarts) = (None, restarts + 1);
                    engine = engine.or_else(|| Engine::start(command, time).ok().filter(|_| restarts < MOST_RESTARTS));
                    break Some(if matches!(lapse, Lapse::Hung) { "hung" } else { "died" });
                }
            };
            let probed = tables
                .probe(&position, dtc)?
                .moves
                .into_iter()
                .find(|probed| probed.played == chosen)
                .expect("a legal move");
            (moves, optimal, position) =
                (moves + 1.0, optimal + f64::from(u8::from(probed.optimal)), position.play(chosen));
            if !probed.value.is_win() || probed.depth == Some(0) {
                break (!probed.value.is_win()).then_some("lost_win");
            }
            let reply = tables.probe(&position, dtc)?.moves[0].played;
            line.extend([chosen, reply]);
            position = position.play(reply);
        };
        sampled.games += 1;
        match failure {
            Some(failure) => *sampled.failures.entry(failure).or_default() += 1,
            None => {
                *sampled.lengths.entry(seen.len() as u32).or_default() += 1;
                sampled.path_efficiency += f64::from(depth) / seen.len() as f64;
                (depths, played, restarts) = (depths + f64::from(depth), played + seen.len() as f64, 0);
            }
        }
        if engine.is_none() {
            break;
        }
    }
    sampled.path_efficiency /= sampled.games.max(1) as f64;
    Ok(Sampled { roycroft_ratio: depths / played.max(1.0), optimal_move_rate: optimal / moves.max(1.0), ..sampled })
}
