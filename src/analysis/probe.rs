//! One position's value, and each of its moves'.

use endlore_solver::{Metric, Outcome, Position, Probe, ProbedMove, Scoring, Value};
use serde::Serialize;

use crate::games::{
    notation::{san, uci},
    syzygy,
};

/// What the tables say of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Probed {
    /// The position.
    #[serde(rename = "fen", serialize_with = "super::displayed")]
    pub position: Position,
    /// Its result and depth together.
    #[serde(skip)]
    pub value: Value,
    /// The result for the side to move.
    pub result: Option<Outcome>,
    /// The moves that the winner still has to make.
    pub depth: Option<u32>,
    /// The same, counting both sides' moves.
    pub plies: Option<u32>,
    /// What depths count to.
    pub metric: Metric,
    /// Always `moves`, as against plies.
    pub unit: &'static str,
    /// Whether the 50-move rule applies.
    pub rule50: bool,
    /// Whether it is a draw only by that rule.
    pub cursed: bool,
    /// The legal moves, best first.
    pub moves: Vec<RatedMove>,
    /// `syzygy`, if the answer is from those files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<&'static str>,
    /// How far that source's depths can be trusted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounding: Option<&'static str>,
}

/// What the tables say of a move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RatedMove {
    /// The move, as people write it.
    pub san: String,
    /// The move, as engines write it.
    pub uci: String,
    /// The mover's result.
    pub result: Option<Outcome>,
    /// The depth after it: 0 if it ends the count, and none if drawn.
    pub depth: Option<u32>,
    /// Whether no move is better.
    pub optimal: bool,
    /// Under the 50-move rule, whether it draws only by that rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursed: Option<bool>,
}

impl Probed {
    /// Spells a probe out.
    pub fn new(position: &Position, probe: &Probe, scoring: Scoring, by_syzygy: bool) -> Probed {
        let rated = |probed: &ProbedMove| RatedMove {
            san: san(position, probed.played),
            uci: uci(position.board(), probed.played),
            result: probed.value.outcome(),
            depth: probed.depth,
            optimal: probed.optimal,
            cursed: scoring.rule50.then_some(probed.cursed),
        };
        Probed {
            position: position.clone(),
            value: probe.value,
            result: probe.value.outcome(),
            depth: probe.value.depth(),
            plies: probe.value.plies(),
            metric: scoring.metric,
            unit: "moves",
            rule50: scoring.rule50,
            cursed: probe.cursed,
            moves: probe.moves.iter().map(rated).collect(),
            source: by_syzygy.then_some("syzygy"),
            rounding: by_syzygy.then_some(syzygy::LABEL),
        }
    }

    /// How its results and depths are counted.
    pub fn scoring(&self) -> Scoring {
        Scoring { metric: self.metric, rule50: self.rule50 }
    }
}
