//! Marks each move of a game with what the tables say, and sums up each player or each pattern.

mod acquittal;
mod annotator;
mod concepts;
mod fifty_moves;
mod habits;
mod ledger;
mod marking;
mod mistakes;
mod reasons;

use std::collections::BTreeMap;

use endlore_solver::{Colour, Metric, Outcome};
use serde::{Serialize, Serializer};

pub use annotator::{Annotator, read_only};
pub(crate) use concepts::Material;
pub use habits::{Example, Habit, Record, Records};
pub use ledger::Ledger;
pub use mistakes::{Blunder, Mistakes, PatternRecord, Stake, Theme};
pub use reasons::{Explained, Reasoner};

use super::reasons::WordedReason;

/// All that is said of a game.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Annotation {
    /// The marks of the main line, and of its variations.
    #[serde(flatten)]
    pub marks: Marks,
    /// Who played, or what the game is called.
    pub title: String,
    /// What its depths count to.
    pub metric: Metric,
    /// Always `moves`, as against plies.
    pub unit: &'static str,
    /// The metric's meaning, and where the depths come from.
    pub depths: String,
    /// White's moves, added up.
    pub white: Tally,
    /// Black's moves, added up.
    pub black: Tally,
    /// The moves at which the 50-move rule began or ceased to spoil the win.
    pub fifty_move_rule: Vec<Turning>,
    /// For each concept that arose in the main line, the moves after which it held.
    pub concepts: BTreeMap<String, Vec<String>>,
    /// Why any variations could not be played to the end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
}

impl Annotation {
    /// One player's moves, added up.
    pub fn tally(&self, side: Colour) -> &Tally {
        match side {
            Colour::White => &self.white,
            Colour::Black => &self.black,
        }
    }
}

/// The marks of one line.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Marks {
    /// One for each move that a table covers.
    pub moves: Vec<Mark>,
    /// Those of every variation in order, each with the place of the move that it replaces.
    #[serde(serialize_with = "marked_variations")]
    pub variations: Vec<(usize, Marks)>,
}

impl Marks {
    fn has_any_from(&self, source: Source) -> bool {
        self.moves.iter().any(|mark| mark.source == Some(source))
            || self.variations.iter().any(|(_, marks)| marks.has_any_from(source))
    }
}

/// Serialises the variations that have any marks, each with its ply counted from 1.
fn marked_variations<S: Serializer>(variations: &[(usize, Marks)], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Variation<'a> {
        ply: usize,
        #[serde(flatten)]
        marks: &'a Marks,
    }
    let marked = variations.iter().filter(|(_, marks)| !marks.moves.is_empty() || !marks.variations.is_empty());
    serializer.collect_seq(marked.map(|(place, marks)| Variation { ply: place + 1, marks }))
}

/// What the tables say of one move. A null move has no `result`, `depth` or `optimal`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// The move's number in the game.
    pub number: u32,
    /// Who makes it.
    pub side: Colour,
    /// The move.
    pub san: String,
    /// The mover's result after it.
    pub result: Option<Outcome>,
    /// The depth after it, unless drawn.
    pub depth: Option<u32>,
    /// Whether no move is better by the metric.
    pub optimal: Option<bool>,
    /// The position that it is made from.
    pub fen: String,
    /// The mover's result in that position.
    pub result_before: Option<Outcome>,
    /// The depth of that position.
    pub depth_before: Option<u32>,
    /// The depth after an optimal move.
    pub best_depth: Option<u32>,
    /// How many moves worse than optimal it is; none if it changes the result.
    pub depth_lost: Option<u32>,
    /// All the optimal moves.
    pub optimal_moves: Vec<String>,
    /// Whether it alone keeps the win or the draw.
    pub only_move: bool,
    /// 1 for losing depth, unless it is best for mate, and 6 for giving the result away.
    pub question_marks: u32,
    /// Whether it is the strategy's move, where a strategy applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<bool>,
    /// The strategy's move, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy_move: Option<String>,
    /// The ending's conditions that hold after it.
    pub concepts: Vec<String>,
    /// The phases that it goes back through, in an ending that defines `phase`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phases_lost: Option<u32>,
    /// Whether it is not optimal by the metric, and yet is the fastest mate or puts mate off longest.
    #[serde(skip_serializing_if = "crate::analysis::is_unset")]
    pub best_for_mate: bool,
    /// Where its depths are from, if Syzygy files were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// Whether those files leave any of its values unsettled.
    #[serde(skip_serializing_if = "crate::analysis::is_unset")]
    pub uncertain: bool,
    /// Why it works or fails, the simplest first, if that was looked into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasons: Option<Vec<WordedReason>>,
    /// Its place in its line, from 0.
    #[serde(skip)]
    pub place: usize,
}

/// The tables that a mark is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// The user's Syzygy files.
    Syzygy,
    /// Our own, since those lack the position.
    Endlore,
}

impl Mark {
    /// Whether it is marked for losing depth, but not the result.
    pub fn is_dubious(&self) -> bool {
        self.question_marks > 0 && self.depth_lost.is_some()
    }

    /// Whether it gives away the win or the draw.
    pub fn changes_result(&self) -> bool {
        self.question_marks > 0 && self.depth_lost.is_none()
    }

    /// Whether the move is a pass, which the tables cannot judge.
    pub fn is_null(&self) -> bool {
        self.optimal.is_none()
    }
}

/// One player's main-line moves, added up.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Those that a table covers.
    pub moves: usize,
    /// Those that are optimal.
    pub optimal: usize,
    /// The depth given away by those that keep the result.
    pub depth_lost: u32,
    /// Those that change the result.
    pub results_lost: usize,
    /// The sum of their question marks.
    pub question_marks: u32,
    /// Those made where the strategy applies.
    pub strategy_moves: usize,
    /// Those that are the strategy's.
    pub followed: usize,
}

impl Tally {
    fn add(&mut self, mark: &Mark) {
        self.moves += 1;
        self.optimal += usize::from(mark.optimal == Some(true));
        self.depth_lost += mark.depth_lost.unwrap_or(0);
        self.results_lost += usize::from(mark.depth_lost.is_none());
        self.question_marks += mark.question_marks;
        self.strategy_moves += usize::from(mark.follows.is_some());
        self.followed += usize::from(mark.follows == Some(true));
    }
}

/// A move after which a win within the 50-move rule became possible, or stopped being so.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Turning {
    /// The move, with its number.
    pub after: String,
    /// The side that would win with no such rule.
    pub winner: Colour,
    /// Whether he can now win within it.
    pub within: bool,
}
