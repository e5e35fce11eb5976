//! Results, depths, and the metrics that they are counted in.

use std::{fmt, str::FromStr};

use serde::Serialize;

use crate::error::{Error, excerpt, refuse};

/// The plies without a capture or pawn move that the 50-move rule allows.
pub const RULE50_PLIES: u32 = 100;

/// What a depth counts to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Mate, or a capture or promotion by either side that keeps the win.
    #[default]
    Dtc,
    /// Mate.
    Dtm,
    /// As `Dtc`, or a pawn move.
    Dtz,
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["dtc", "dtm", "dtz"][*self as usize])
    }
}

impl FromStr for Metric {
    type Err = Error;
    fn from_str(text: &str) -> Result<Metric, Error> {
        Ok(match text.to_ascii_lowercase().as_str() {
            "dtc" => Metric::Dtc,
            "dtm" => Metric::Dtm,
            "dtz" => Metric::Dtz,
            _ => refuse!("the metric is dtc, dtm or dtz, not `{}`", excerpt(text)),
        })
    }
}

/// How a table counts: its metric, and whether the 50-move rule applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Scoring {
    /// What depths count to.
    pub metric: Metric,
    /// Whether a win must survive the 50-move rule, from a clock of zero.
    pub rule50: bool,
}

impl From<Metric> for Scoring {
    fn from(metric: Metric) -> Scoring {
        Scoring { metric, rule50: false }
    }
}

/// A position's result for the side to move, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The other side can force mate.
    Loss,
    /// Neither can.
    Draw,
    /// This side can force mate.
    Win,
}

impl Outcome {
    /// `loss`, `draw` or `win`.
    pub fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }
}

/// A result and its depth in plies. Greater is better for the side to move, so values fill the kernel's lanes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u16);

impl Value {
    /// No legal position. It is below every other value.
    pub const ILLEGAL: Value = Value(0);
    /// A draw.
    pub const DRAW: Value = Value(0x8000);
    /// The greatest depth that a table can hold.
    pub const MAX_PLIES: u32 = 32_000;

    /// A win in so many plies.
    #[inline(always)]
    pub const fn win(plies: u32) -> Value {
        Value(!(plies as u16))
    }

    /// A loss in so many plies; 0 is mate.
    #[inline(always)]
    pub const fn loss(plies: u32) -> Value {
        Value(plies as u16 + 1)
    }

    /// Whether the side to move wins.
    #[inline(always)]
    pub fn is_win(self) -> bool {
        self > Value::DRAW
    }

    /// Whether the side to move loses.
    #[inline(always)]
    pub fn is_loss(self) -> bool {
        self > Value::ILLEGAL && self < Value::DRAW
    }

    /// The result, if the position is legal.
    #[inline(always)]
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Value::ILLEGAL => None,
            Value::DRAW => Some(Outcome::Draw),
            _ if self.is_win() => Some(Outcome::Win),
            _ => Some(Outcome::Loss),
        }
    }

    /// The plies to the end of the metric's count, unless drawn.
    #[inline(always)]
    pub fn plies(self) -> Option<u32> {
        if self.is_win() { Some((!self.0).into()) } else { self.is_loss().then(|| u32::from(self.0) - 1) }
    }

    /// The moves that the winner still has to make, unless drawn.
    #[inline(always)]
    pub fn depth(self) -> Option<u32> {
        self.plies().map(|plies| (plies + u32::from(self.is_win())) / 2)
    }

    /// What moving into a position of this value is worth to the mover. If the move ends the metric's
    /// count, only the result carries over.
    #[inline(always)]
    pub fn before(self, ends_count: bool) -> Value {
        match self.plies().map(|plies| if ends_count { 1 } else { plies + 1 }) {
            None => self,
            Some(plies) if self.is_win() => Value::loss(plies),
            Some(plies) => Value::win(plies),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.outcome(), self.plies()) {
            (None, _) => f.write_str("illegal"),
            (Some(outcome), None) => f.write_str(outcome.name()),
            (Some(outcome), Some(plies)) => write!(f, "{} in {plies} plies", outcome.name()),
        }
    }
}
