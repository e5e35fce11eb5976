//! Why a move works or fails.
//!
//! A reason is a [`Fact`] that can be checked on the board or in the table, and a [`Role`] that ties it to the move. The
//! finders know nothing of which move is right: each says only what is so after a move. `merits` and `faults` then keep
//! the facts that tell the good moves from the bad.
//!
//! | Part | Job |
//! |---|---|
//! | `sight`, `kings`, `pawns`, `pieces`, `patterns` | what is on the board |
//! | `tactics`, `motifs`, `combination`, `draws`, `tempo`, `pursuit` | what can be forced |
//! | `merits` | what a good move has, and no failing one |
//! | `faults`, with `blunders`, `replies`, `resources` and `plans` | what a bad move gives up or misses; what it allows at once, and later |

mod aims;
mod blunders;
mod combination;
mod draws;
mod explainer;
mod fact;
mod faults;
mod finding;
mod inquiry;
mod kinds;
mod kings;
mod merits;
mod motifs;
mod patterns;
mod pawns;
mod pieces;
mod plans;
mod pursuit;
mod replies;
mod resources;
mod sight;
mod tactics;
mod tempo;
mod worded;

use endlore_solver::{Colour, Move, Position, Square, Value};
use serde::Serialize;

pub use explainer::Explainer;
pub use fact::{Direction, Fact, Line, Means, Opposition, Pattern, Refuted, Source};
use finding::Finding;
pub use kinds::KINDS;
pub(crate) use sight::material;
pub use worded::WordedReason;

/// A position's moves, each with its reasons.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The position.
    pub position: Position,
    /// Its value for the side to move.
    pub value: Value,
    /// Whether it is a draw only by the 50-move rule.
    pub cursed: bool,
    /// Whether the side to move would rather pass.
    pub in_zugzwang: bool,
    /// The moves that were asked about, best first.
    pub moves: Vec<ExplainedMove>,
}

/// One move, and why it works or fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainedMove {
    /// The move.
    pub played: Move,
    /// Its value for the mover.
    pub value: Value,
    /// The depth after it, unless drawn.
    pub depth: Option<u32>,
    /// How it compares with the best.
    pub grade: Grade,
    /// The simplest comes first. There may be none.
    pub reasons: Vec<Reason>,
    /// The first reason's line, or else a few moves of best play. It starts after the move.
    pub line: Vec<Move>,
}

/// How a move compares with the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Grade {
    /// No move is better.
    Best,
    /// It keeps the result, but wins later or loses sooner.
    Inferior,
    /// It gives away the win or the draw.
    Fails,
}

/// A fact that tells a move from the moves that fail, or a failing move from the best.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reason {
    /// What is so.
    pub fact: Fact,
    /// What the move has to do with it.
    pub role: Role,
    /// The side that brings the fact about, or could have.
    pub side: Colour,
    /// The squares to mark.
    pub squares: Vec<Square>,
    /// The moves that show it, from after the move.
    pub line: Vec<Move>,
    /// Why the first move of the line would not have worked against the best move, if that is plain to see.
    pub contrast: Option<Contrast>,
}

/// What is wrong with a reply, had a better move been played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contrast {
    /// The better move.
    pub better: Move,
    /// What stands in the reply's way.
    pub obstacle: Obstacle,
}

/// What stands in the way of a move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Obstacle {
    /// It goes to a square where the man could be taken for nothing.
    Guarded,
    /// It runs into a tactic.
    Tactic {
        /// The tactic.
        fact: Fact,
        /// Its first move.
        answer: Move,
    },
    /// It is met by a move that brings something about.
    Resource {
        /// What that move brings about.
        fact: Fact,
        /// That move.
        answer: Move,
    },
}

/// What a move has to do with a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A good move brings it about.
    Makes,
    /// It held before a good move, and still does.
    Keeps,
    /// A bad move brings it about, to the mover's cost.
    Concedes,
    /// The other side brings it about with the first move of the line.
    Allows,
    /// The other side cannot be kept from bringing it about, or something better. The line shows one way.
    AllowsLater,
    /// It held before a bad move, and no longer does.
    GivesUp,
    /// This better move would have brought it about.
    Misses(Move),
}

impl Role {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Role::Makes => "makes",
            Role::Keeps => "keeps",
            Role::Concedes => "concedes",
            Role::Allows => "allows",
            Role::AllowsLater => "allows_later",
            Role::GivesUp => "gives_up",
            Role::Misses(_) => "misses",
        }
    }

    /// Whether it speaks for the move, rather than against it.
    pub fn is_merit(self) -> bool {
        matches!(self, Role::Makes | Role::Keeps)
    }
}

impl Reason {
    fn new(finding: Finding, role: Role, side: Colour) -> Reason {
        Reason { fact: finding.fact, role, side, squares: finding.squares, line: finding.line, contrast: None }
    }

    /// One of [`KINDS`]. What was only missed is not on the board, so it has `missed_` in front.
    pub fn kind(&self) -> String {
        let prefix = if matches!(self.role, Role::Misses(_)) { "missed_" } else { "" };
        format!("{prefix}{}", self.fact.kind())
    }

    /// The better move that it speaks of, if any.
    pub fn better(&self) -> Option<Move> {
        match self.role {
            Role::Misses(better) => Some(better),
            _ => self.contrast.as_ref().map(|contrast| contrast.better),
        }
    }

    /// The moves to draw as arrows on the board after the move.
    pub fn arrows(&self) -> Vec<Move> {
        match (self.role, &self.fact) {
            (Role::Misses(better), _) => vec![better],
            (Role::Makes, Fact::Threat { by, .. }) => vec![*by],
            (Role::Allows | Role::AllowsLater, _) => self.line.iter().take(1).copied().collect(),
            _ => Vec::new(),
        }
    }
}
