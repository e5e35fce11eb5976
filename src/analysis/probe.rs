//! One position's value, and each of its moves'.

use endlore_solver::{Metric, Outcome, Position, Probe, ProbedMove, Scoring, Value};
use serde::Serialize;

use super::judge::{Finding, Judge};
use crate::{
    Result,
    games::{
        notation::{san, uci},
        syzygy,
    },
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
    /// Whether the source leaves the depth unsettled, or under the 50-move rule the result.
    #[serde(skip_serializing_if = "crate::analysis::is_unset")]
    pub uncertain: bool,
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
    /// Whether the source leaves its value unsettled.
    #[serde(skip_serializing_if = "crate::analysis::is_unset")]
    pub uncertain: bool,
}

impl Probed {
    /// Asks a judge.
    pub fn ask(judge: Judge, position: &Position) -> Result<Probed> {
        let Finding { probe, by_syzygy, doubts } = judge.ask(position)?;
        let mut probed = Probed::new(position, &probe, judge.scoring, by_syzygy);
        probed.uncertain = doubts.position;
        for (rated, found) in probed.moves.iter_mut().zip(&probe.moves) {
            rated.uncertain = doubts.moves.contains(&found.played);
        }
        Ok(probed)
    }

    /// Spells out a probe whose values are all certain.
    pub fn new(position: &Position, probe: &Probe, scoring: Scoring, by_syzygy: bool) -> Probed {
        let rated = |probed: &ProbedMove| RatedMove {
            san: san(position, probed.played),
            uci: uci(position.board(), probed.played),
            result: probed.value.outcome(),
            depth: probed.depth,
            optimal: probed.optimal,
            cursed: scoring.rule50.then_some(probed.cursed),
            uncertain: false,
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
            uncertain: false,
        }
    }

    /// How its results and depths are counted.
    pub fn scoring(&self) -> Scoring {
        Scoring { metric: self.metric, rule50: self.rule50 }
    }
}
