//! A proof's figures, as `prove`, `induce` and `summary.json` give them.

use serde::Serialize;

use crate::{
    games::notation::{san, uci},
    mining::strategy::{Blame, Counterexample, Fault, Proof},
    solver::{Colour, Metric, Position},
};

/// What a strategy achieves. Counts are of positions with its side to move, over the full board.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProofFigures {
    /// What game lengths count to. It is always `dtc`.
    pub metric: Metric,
    /// What they are counted in: the winner's `moves`.
    pub unit: &'static str,
    /// The positions that White wins; for a defender, those that are drawn.
    pub won: u64,
    /// Those in which the strategy succeeds, whatever its opponent does.
    pub proved: u64,
    /// Whether it reads nothing of its own ending's table.
    pub oracle_free: bool,
    /// Whether it has no goals.
    pub search_only: bool,
    /// The most moves of its own that it looks ahead.
    pub horizon: u32,
    /// The largest n in a `safe(n)`.
    pub guard: u32,
    /// How much there is to remember, with the definitions that it uses.
    pub size: usize,
    /// Its games from the proved positions.
    #[serde(flatten)]
    pub games: GameLengths,
    /// The mean of optimal / played over the won positions, with a failure scoring 0.
    pub path_efficiency: f64,
    /// The sum of optimal over the sum of played, over the proved positions.
    pub roycroft_ratio: f64,
    /// The positions that the same horizon proves with no goals.
    pub proved_by_search: u64,
    /// The games of best play, from all the won positions.
    pub shortest_path: GameLengths,
    /// A game that it does not win, if there is one.
    pub counterexample: Option<FailedGame>,
    /// The side that it plays.
    pub side: Colour,
    /// Whether it is proved from a stated start set rather than from everywhere.
    pub from_start: bool,
    /// How many positions that set holds, whatever their result.
    pub start_positions: Option<u64>,
    /// The ways in which it fails, costliest first.
    pub faults: Vec<Blame>,
    /// Whether its every goal is a picture that a person can learn.
    pub plain: bool,
    /// If not, why.
    pub not_plain: Option<String>,
    /// The number of its goals or stages.
    pub goals: usize,
    /// The bounds of its diagrams.
    pub bounds: usize,
}

/// Game lengths, against the defence that lasts longest.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct GameLengths {
    /// The greatest.
    pub longest_game: u32,
    /// The mean over the starting positions.
    pub mean_game: f64,
}

/// A game in which a strategy fails.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FailedGame {
    /// Where it starts.
    #[serde(rename = "fen", serialize_with = "super::displayed")]
    pub start: Position,
    /// What goes wrong.
    pub fault: Fault,
    /// The statements at fault.
    pub rules: Vec<String>,
    /// Its moves in algebraic notation.
    pub san: Vec<String>,
    /// Its moves as engines write them.
    pub uci: Vec<String>,
    /// The whole game, for a chess program to open.
    pub pgn: String,
}

impl ProofFigures {
    /// `pgn` writes the counterexample out, if there is one.
    pub fn new(proof: &Proof, pgn: impl Fn(&Proof, &Counterexample) -> String) -> ProofFigures {
        let (longest_game, mean_game) = proof.shortest_path();
        let failed_game = |example| FailedGame::new(example, &proof.rules_at_fault, pgn(proof, example));
        ProofFigures {
            metric: Metric::Dtc,
            unit: "moves",
            won: proof.won,
            proved: proof.proved,
            oracle_free: proof.oracle_free,
            search_only: proof.search_only,
            horizon: proof.horizon,
            guard: proof.guard,
            size: proof.size,
            games: GameLengths { longest_game: proof.longest_game(), mean_game: proof.mean_game() },
            path_efficiency: proof.path_efficiency,
            roycroft_ratio: proof.roycroft_ratio,
            proved_by_search: proof.proved_by_search,
            shortest_path: GameLengths { longest_game, mean_game },
            counterexample: proof.counterexample.as_ref().map(failed_game),
            side: proof.side,
            from_start: proof.from_start,
            start_positions: proof.start_positions,
            faults: proof.faults.clone(),
            plain: proof.not_plain.is_none(),
            not_plain: proof.not_plain.clone(),
            goals: proof.goals,
            bounds: proof.bounds,
        }
    }
}

impl FailedGame {
    fn new(example: &Counterexample, rules: &[String], pgn: String) -> FailedGame {
        let mut position = example.start.clone();
        let mut algebraic = Vec::new();
        for &played in &example.line {
            algebraic.push(san(&position, played));
            position = position.play(played);
        }
        FailedGame {
            start: example.start.clone(),
            fault: example.fault,
            rules: rules.to_vec(),
            san: algebraic,
            uci: example.line.iter().map(|&played| uci(position.board(), played)).collect(),
            pgn,
        }
    }
}
