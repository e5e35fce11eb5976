//! The commands that a GUI sends to an engine, in the Universal Chess Interface.

use std::{sync::Arc, time::Duration};

use endlore_solver::{Colour, Position, Variant, excerpt};

use super::{Letters, Misread, Played, State};
use crate::{Error, Result};

/// The share of its clock that an engine spends on one move, at most.
const CLOCK_SHARE: u64 = 10;

/// The words that start the arguments of `go`.
#[rustfmt::skip]
const LIMITS: [&str; 12] = [
    "searchmoves", "ponder", "wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "infinite",
];

/// One line from a GUI.
///
/// ```
/// use endlore::games::uci::Order;
///
/// assert!(matches!(Order::read("joho isready"), Some(Order::IsReady)));
/// assert!(Order::read("hello").is_none());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Order {
    /// Say who you are, and list your options.
    Uci,
    /// Say that you are listening.
    IsReady,
    /// Change an option.
    SetOption {
        /// Its name, in lower case.
        name: String,
        /// Its new value.
        value: String,
    },
    /// The next position is from another game.
    NewGame,
    /// Set up a position, from the words that follow the command.
    Position(Vec<String>),
    /// Choose a move.
    Go(Limits),
    /// Answer now. A hit while pondering is the same to an engine that does not search.
    Stop,
    /// End the program.
    Quit,
}

impl Order {
    /// The first command in a line. The protocol asks for unknown words before it to be skipped.
    pub fn read(line: &str) -> Option<Order> {
        let words: Vec<&str> = line.split_whitespace().collect();
        for (place, &word) in words.iter().enumerate() {
            let rest = &words[place + 1..];
            return Some(match word {
                "uci" => Order::Uci,
                "isready" => Order::IsReady,
                "setoption" => option(line)?,
                "ucinewgame" => Order::NewGame,
                "position" => Order::Position(rest.iter().map(|&word| word.into()).collect()),
                "go" => Order::Go(Limits::read(rest)),
                "stop" | "ponderhit" => Order::Stop,
                "quit" => Order::Quit,
                "debug" | "register" => return None,
                _ => continue,
            });
        }
        None
    }
}

/// A value keeps its spaces, since it may be a path.
fn option(line: &str) -> Option<Order> {
    let line = line.replace('\t', " ");
    let (_, rest) = line.split_once(" name ")?;
    let (name, value) = rest.split_once(" value").unwrap_or((rest, ""));
    let value = if value.trim() == "<empty>" { "" } else { value.trim() };
    Some(Order::SetOption { name: name.trim().to_lowercase(), value: value.into() })
}

/// What `go` asks for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The moves to choose from; all, if there are none.
    pub moves: Vec<String>,
    /// Whether the answer must wait for `stop`.
    pub waits: bool,
    move_time: Option<u64>,
    /// White's and Black's, in milliseconds.
    clocks: [Option<u64>; 2],
}

impl Limits {
    fn read(words: &[&str]) -> Limits {
        let after = |name: &'static str| words.iter().copied().skip_while(move |&word| word != name).skip(1);
        // A clock that has run out may be sent as negative.
        let number = |name| Some(after(name).next()?.parse::<i64>().ok()?.max(0).unsigned_abs());
        Limits {
            moves: after("searchmoves").take_while(|word| !LIMITS.contains(word)).map(String::from).collect(),
            waits: words.contains(&"infinite") || words.contains(&"ponder"),
            move_time: number("movetime"),
            clocks: [number("wtime"), number("btime")],
        }
    }

    /// The time that a side may take, if it is limited.
    pub fn time(&self, side: Colour) -> Option<Duration> {
        let share = self.clocks[side as usize].map(|clock| clock / CLOCK_SHARE);
        self.move_time.or(share).filter(|_| !self.waits).map(Duration::from_millis)
    }
}

/// A game so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Situation {
    /// Where it stands.
    pub state: State,
    /// The positions before that, as far as a table could hold them.
    pub earlier: Vec<Position>,
}

impl Situation {
    /// Reads the words that follow `position`.
    pub fn read(variant: &Arc<Variant>, words: &[String]) -> Result<Situation> {
        let mut parts = words.splitn(2, |word| word == "moves");
        let fen = match parts.next().unwrap_or_default() {
            [first, fields @ ..] if first == "fen" => Some(fields.join(" ")),
            [first, ..] if first != "startpos" => return Err(Error::Input("`position` takes startpos or fen".into())),
            _ => None,
        };
        let mut situation = Situation { state: State::start(variant, fen.as_deref(), false)?, earlier: Vec::new() };
        for word in parts.next().unwrap_or_default() {
            let Situation { state, earlier } = &mut situation;
            earlier.extend(state.position().cloned());
            let next = match word.as_str() {
                "0000" => state.pass().ok_or(Misread::Illegal),
                _ => state.read(word, &Letters::default()).map(|played| state.play(played)),
            };
            *state = next.map_err(|cause| Error::Input(format!("`{}` {cause}", excerpt(word))))?;
        }
        Ok(situation)
    }

    /// The legal moves among those that `go` names, or all if it names no legal one.
    pub fn candidates(&self, limits: &Limits) -> Vec<Played> {
        let mut named = self.state.moves();
        named.retain(|&played| limits.moves.iter().any(|word| word.eq_ignore_ascii_case(&self.state.uci(played))));
        if named.is_empty() { self.state.moves() } else { named }
    }
}
